package io.floegate.gateway.enforce.input;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Narrowing;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Target;
import io.floegate.projections.state.AccessState;
import java.util.EnumSet;
import java.util.Set;

/**
 * What one narrowing of a token leaves open on one target.
 *
 * @param below whether it names something under the target, which may then be seen
 */
record NarrowingFacts(Set<Privilege> privileges, boolean below) {
    static NarrowingFacts of(AccessState state, Narrowing narrowing, Target target) {
        var privileges = EnumSet.noneOf(Privilege.class);
        boolean below = target.path().kind() == Kind.SERVICE;
        for (Narrowing.Limit limit : narrowing.limits()) {
            boolean covers = limit.on() instanceof Securable.Container container
                    ? container.path().covers(target.path())
                    : ((Securable.Entity) limit.on()).object().equals(target.object());
            if (covers) {
                privileges.addAll(limit.privileges());
            } else {
                below |= target.path().kind().holdsOthers()
                        && state.pathOf(limit.on())
                                .filter(target.path()::covers)
                                .isPresent();
            }
        }
        return new NarrowingFacts(privileges, below);
    }
}
