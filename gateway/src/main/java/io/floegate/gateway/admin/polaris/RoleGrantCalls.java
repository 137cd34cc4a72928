package io.floegate.gateway.admin.polaris;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.gateway.admin.Locator;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.admin.call.NameCandidates;
import io.floegate.gateway.admin.call.PolarisJson;
import io.floegate.gateway.admin.grants.GrantEdits;
import io.floegate.gateway.admin.grants.GrantTerms;
import io.floegate.gateway.admin.grants.PrivilegeWord;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The grants of a catalog role, in the management API. */
@Internal
public final class RoleGrantCalls {
    private static final List<Kind> KINDS = List.of(Kind.CATALOG, Kind.NAMESPACE, Kind.TABLE, Kind.VIEW);

    private final Locator locator;

    private record Resource(ObjectPath path, Set<Privilege> privilege, GrantTerms terms) {}

    public RoleGrantCalls(Locator locator) {
        this.locator = locator;
    }

    /** A table or view that is gone shows under its last name, as long as something is bound to it. */
    public static Future<Reply> list(AdminCall call) {
        return call.read(authority -> {
            Role role = RoleCalls.find(call, authority, Privilege.CATALOG_ROLE_LIST_GRANTS);
            AccessState state = authority.state();
            return PolarisJson.list(
                    "grants",
                    state.grants()
                            .ofRole(role.id())
                            .map(grant -> PolarisJson.grant(grant, state.lastPathOf(grant.on())))
                            .sorted(Comparator.comparing(JsonNode::toString)));
        });
    }

    public Future<Reply> add(AdminCall call) {
        Resource grant = parse(call);
        return locator.find(call, NameCandidates.of(grant.path()), authority -> managedRole(call, authority, grant))
                .compose(path -> call.perform(
                        201,
                        edit -> GrantEdits.add(
                                edit,
                                managedRole(call, edit.authority(), grant),
                                path,
                                grant.privilege(),
                                grant.terms())));
    }

    public Future<Reply> revoke(AdminCall call) {
        if ("true".equalsIgnoreCase(call.call().query().get("cascade"))) {
            throw new Refusal(501, "UnsupportedOperationException", "A revoke cannot cascade");
        }
        Resource grant = parse(call);
        return locator.revoking(
                        call,
                        NameCandidates.of(grant.path()),
                        edit -> {
                            Id role = managedRole(call, edit.authority(), grant);
                            Directory.requireOnCatalog(
                                    edit.authority(),
                                    grant.path().catalog(),
                                    Privilege.CATALOG_ROLE_MANAGE_GRANTS_FOR_GRANTEE);
                            List<Grant> found = GrantEdits.revocable(
                                            edit.state(), Set.of(role), grant.path(), grant.privilege(), grant.terms())
                                    .toList();
                            found.forEach(each -> edit.emit(new AccessEvent.Revoked(each)));
                            return found;
                        },
                        List::isEmpty)
                .map(revoked -> Reply.empty(201).decidedBy(revoked.decision()));
    }

    private static Id managedRole(AdminCall call, Authority authority, Resource grant) {
        NameCandidates.of(grant.path()).managed(authority);
        return Directory.role(authority.state(), grant.path().catalog(), call.parameter("role"))
                .id();
    }

    private static Resource parse(AdminCall call) {
        // A misspelt limit must not turn into a grant without it.
        Fields grant = call.body()
                .only("grant")
                .object("grant")
                .only(
                        "type",
                        "namespace",
                        "tableName",
                        "viewName",
                        "privilege",
                        "effect",
                        "notBefore",
                        "expiresAt",
                        "refs",
                        "reason");
        Kind kind = Inputs.oneOf("type", grant.text("type"), KINDS);
        var parts = new ArrayList<>(List.of(call.parameter("catalog")));
        if (kind != Kind.CATALOG) {
            parts.addAll(grant.texts("namespace"));
        }
        if (kind.hasIdentity()) {
            parts.add(grant.text(kind.label() + "Name"));
        }
        long naming = Stream.of("namespace", "tableName", "viewName")
                .filter(grant::has)
                .count();
        if (naming > (kind == Kind.CATALOG ? 0 : kind == Kind.NAMESPACE ? 1 : 2)) {
            throw Refusal.badRequest("The grant names more than a %s: check its 'type'".formatted(kind.label()));
        }
        var word = PrivilegeWord.of(grant.text("privilege"));
        if (word.preset() != null) {
            throw Refusal.badRequest("This API takes one privilege at a time; presets are for /api/floegate/v1/grants");
        }
        GrantTerms terms = GrantTerms.parse(
                grant.optionalText("effect"),
                grant.optionalText("notBefore"),
                grant.optionalText("expiresAt"),
                null,
                grant.has("refs") ? grant.texts("refs") : null,
                grant.optionalText("reason"));
        return new Resource(
                Inputs.valid(() -> new ObjectPath(kind, parts)), word.privileges(kind, terms.effect()), terms);
    }
}
