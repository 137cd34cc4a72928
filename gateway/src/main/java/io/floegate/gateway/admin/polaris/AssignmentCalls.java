package io.floegate.gateway.admin.polaris;

import static io.floegate.eventlog.model.Privilege.CATALOG_ROLE_LIST_GRANTS;
import static io.floegate.eventlog.model.Privilege.CATALOG_ROLE_MANAGE_GRANTS_ON_SECURABLE;
import static io.floegate.eventlog.model.Privilege.PRINCIPAL_LIST_GRANTS;
import static io.floegate.eventlog.model.Privilege.PRINCIPAL_MANAGE_GRANTS_FOR_GRANTEE;
import static io.floegate.eventlog.model.Privilege.PRINCIPAL_ROLE_LIST_GRANTS;
import static io.floegate.eventlog.model.Privilege.PRINCIPAL_ROLE_MANAGE_GRANTS_ON_SECURABLE;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent.RoleAssigned;
import io.floegate.eventlog.event.AccessEvent.RoleUnassigned;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.PolarisJson;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Who holds which role, in the management API. Assigning or revoking a second time changes nothing. */
@Internal
public final class AssignmentCalls {
    private AssignmentCalls() {}

    public static Future<Reply> rolesOfPrincipal(AdminCall call) {
        return call.read(authority -> {
            Directory.requireOnService(authority, PRINCIPAL_LIST_GRANTS);
            return rolesIn(authority.state(), null, principal(call, authority.state()));
        });
    }

    public static Future<Reply> members(AdminCall call) {
        return call.read(authority -> {
            Role role = RoleCalls.find(call, authority, PRINCIPAL_ROLE_LIST_GRANTS);
            AccessState state = authority.state();
            return PolarisJson.principals(Directory.holders(state, role.id(), Grantee.Type.PRINCIPAL)
                    .flatMap(id -> state.principals().get(id).stream()));
        });
    }

    public static Future<Reply> assignPrincipalRole(AdminCall call) {
        String name = call.body().object("principalRole").text("name");
        return call.perform(201, edit -> {
            Directory.requireOnService(edit.authority(), PRINCIPAL_ROLE_MANAGE_GRANTS_ON_SECURABLE);
            assign(edit, Directory.role(edit.state(), null, name), principal(call, edit.state()));
        });
    }

    public static Future<Reply> revokePrincipalRole(AdminCall call) {
        return call.perform(204, edit -> {
            Directory.requireOnService(edit.authority(), PRINCIPAL_MANAGE_GRANTS_FOR_GRANTEE);
            Role role = RoleCalls.find(call, edit.authority(), PRINCIPAL_ROLE_MANAGE_GRANTS_ON_SECURABLE);
            unassign(edit, role, principal(call, edit.state()));
        });
    }

    public static Future<Reply> catalogRolesOfRole(AdminCall call) {
        String catalog = call.parameter("catalog");
        return call.read(authority -> {
            Directory.requireOnService(authority, PRINCIPAL_ROLE_LIST_GRANTS);
            Directory.requireOnCatalog(authority, catalog, Privilege.CATALOG_LIST);
            return rolesIn(authority.state(), catalog, holder(call, authority.state()));
        });
    }

    public static Future<Reply> holdersOfCatalogRole(AdminCall call) {
        return call.read(authority -> {
            Role role = RoleCalls.find(call, authority, CATALOG_ROLE_LIST_GRANTS);
            AccessState state = authority.state();
            return PolarisJson.roles(Directory.holders(state, role.id(), Grantee.Type.ROLE)
                    .flatMap(id -> state.roles().get(id).stream()));
        });
    }

    public static Future<Reply> assignCatalogRole(AdminCall call) {
        String catalog = call.parameter("catalog");
        String name = call.body().object("catalogRole").text("name");
        return call.perform(201, edit -> {
            Directory.requireOnCatalog(edit.authority(), catalog, CATALOG_ROLE_MANAGE_GRANTS_ON_SECURABLE);
            assign(edit, Directory.role(edit.state(), catalog, name), holder(call, edit.state()));
        });
    }

    public static Future<Reply> revokeCatalogRole(AdminCall call) {
        return call.perform(204, edit -> {
            Role role = RoleCalls.find(call, edit.authority(), CATALOG_ROLE_MANAGE_GRANTS_ON_SECURABLE);
            unassign(edit, role, holder(call, edit.state()));
        });
    }

    private static void assign(Edit edit, Role role, Grantee to) {
        if (!edit.state().roles().assignedTo(to).contains(role.id())) {
            edit.emit(new RoleAssigned(role.id(), to));
        }
    }

    private static void unassign(Edit edit, Role role, Grantee from) {
        if (edit.state().roles().assignedTo(from).contains(role.id())) {
            edit.emit(new RoleUnassigned(role.id(), from));
        }
    }

    private static JsonNode rolesIn(AccessState state, @Nullable String catalog, Grantee grantee) {
        return PolarisJson.roles(state.roles().assignedTo(grantee).stream()
                .flatMap(id -> state.roles().get(id).stream())
                .filter(role -> Objects.equals(role.catalog(), catalog)));
    }

    private static Grantee principal(AdminCall call, AccessState state) {
        return Grantee.principal(
                Directory.principal(state, call.parameter("principal")).id());
    }

    private static Grantee holder(AdminCall call, AccessState state) {
        return Grantee.role(
                Directory.role(state, null, call.parameter("holder")).id());
    }
}
