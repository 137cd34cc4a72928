package io.floegate.gateway.trino;

import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.upstream.Sighting;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of Trino's checks in the policy's terms.
 *
 * @param seen what the upstream has at the first target, if it was asked
 */
record Question(
        List<Target> targets,
        boolean writes,
        Limit limit,
        @Nullable Sighting seen) {
    /** About nothing that the gateway guards. A suspended user is still refused. */
    static final Question HARMLESS = reading(Target.of(ObjectPath.SERVICE, Need.SEE));

    static final Question CLOSED = HARMLESS.limitedTo(Limit.NEVER);

    /** When an allow by the policy counts, for what Trino would do past its masks and row filters. */
    enum Limit {
        NONE,
        /** If nothing is hidden from this user. */
        NO_OBLIGATIONS,
        /** If nothing is hidden from anybody, since others may get what this user reads. */
        NO_RULES,
        /** If this user gains nothing by the rename. */
        NO_GAIN,
        NEVER
    }

    static Question reading(Target target) {
        return new Question(List.of(target), false, Limit.NONE, null);
    }

    static Question writing(List<Target> targets) {
        return new Question(targets, true, Limit.NONE, null);
    }

    Question limitedTo(Limit other) {
        return new Question(targets, writes, other, seen);
    }

    Question about(Sighting found) {
        return new Question(targets, writes, limit, found);
    }

    ObjectPath path() {
        return targets.get(0).path();
    }

    /**
     * With a need for administrative power, which no user has through Trino. So the log shows what is past the limit as refused, and a
     * replay agrees.
     */
    List<Target> targetsPastLimit() {
        Need power = Need.of(path().depth() == 0 ? Privilege.SERVICE_MANAGE_ACCESS : Privilege.CATALOG_MANAGE_ACCESS);
        return Stream.concat(
                        Stream.of(new Target(
                                path(),
                                Stream.concat(targets.get(0).needs().stream(), Stream.of(power))
                                        .toList(),
                                null)),
                        targets.stream().skip(1))
                .toList();
    }
}
