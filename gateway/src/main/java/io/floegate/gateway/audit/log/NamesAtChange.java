package io.floegate.gateway.audit.log;

import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.Securable;
import io.floegate.gateway.audit.log.Entry.About;
import io.floegate.projections.state.AccessState;
import java.util.Optional;
import java.util.function.Function;

/** Calls everything by its name at the time of one change. */
record NamesAtChange(AccessState before, AccessState after) {
    About about(Securable securable) {
        return securable instanceof Securable.Entity entity
                ? about(entity.object())
                : new About(((Securable.Container) securable).path(), null, null);
    }

    About about(Id object) {
        return find(state -> state.bindings().get(object))
                .map(binding -> new About(binding.path(), object, binding.uuid()))
                .orElse(About.SERVICE);
    }

    /** As the command line writes a grantee. */
    String nameOf(Grantee grantee) {
        return switch (grantee.type()) {
            case PRINCIPAL -> "principal:" + principalName(new Id(grantee.key()));
            case ROLE -> role(new Id(grantee.key())).map(Role::name).orElse(grantee.key());
            case GROUP -> "group:" + grantee.key();
        };
    }

    String principalName(Id id) {
        return find(state -> state.principals().get(id)).map(Principal::name).orElse(id.value());
    }

    Optional<Role> role(Id id) {
        return find(state -> state.roles().get(id));
    }

    /** What a change made is only in the state after it, and what it deleted only in the one before. */
    <T> Optional<T> find(Function<AccessState, Optional<T>> lookUp) {
        return lookUp.apply(after).or(() -> lookUp.apply(before));
    }
}
