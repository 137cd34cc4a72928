package io.floegate.gateway.admin.call;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds principals, roles and catalogs by name. Ask the policy first: a 404 from here tells what exists. */
@Internal
public final class Directory {
    private Directory() {}

    public static Principal principal(AccessState state, String name) {
        return state.principals()
                .named(name)
                .orElseThrow(() -> Refusal.notFound("Principal %s not found".formatted(name)));
    }

    /** A role of that catalog; without one, a principal role. */
    public static Role role(AccessState state, @Nullable String catalog, String name) {
        return state.roles()
                .named(catalog, name)
                .orElseThrow(() -> Refusal.notFound(
                        catalog == null
                                ? "PrincipalRole %s not found".formatted(name)
                                : "CatalogRole %s not found in catalog %s".formatted(name, catalog)));
    }

    public static void requireOnService(Authority authority, Privilege... privileges) {
        authority.require(Target.of(ObjectPath.SERVICE, privileges));
    }

    /** A catalog that does not exist gets the same answer as one that is hidden. */
    public static void requireOnCatalog(Authority authority, String catalog, Privilege privilege) {
        var path = ObjectPath.ofCatalog(catalog);
        if (!authority.state().realm().catalogs().containsKey(catalog)) {
            authority.require(Target.of(path, Need.SEE));
            throw Refusal.missing(path);
        }
        authority.require(Target.of(path, privilege));
    }

    /** For a call that anybody may make. */
    public static void requireLogin(Authority authority) {
        authority.require(Target.of(ObjectPath.SERVICE, Need.SEE));
    }

    /** For a call that anybody may make in their own name, but no job and no actor. */
    public static void requireOwnLogin(Authority authority) {
        requireLogin(authority);
        if (authority.subject().narrowings() != null) {
            throw Refusal.forbidden("This cannot be done with a job's token, or in another's name");
        }
    }

    public static Stream<Grant> grantsOf(AccessState state, Grantee grantee) {
        return state.roles().reachedBy(grantee).stream().flatMap(state.grants()::ofRole);
    }

    /** What comes with a role: its own grants, and those of its catalog roles. */
    public static Stream<Grant> grantsThrough(AccessState state, Id role) {
        return Stream.concat(state.grants().ofRole(role), grantsOf(state, Grantee.role(role)));
    }

    public static Stream<Id> holders(AccessState state, Id role, Grantee.Type type) {
        return state.roles().holdersOf(role).stream()
                .filter(holder -> holder.type() == type)
                .map(holder -> new Id(holder.key()));
    }
}
