package io.floegate.gateway.admin;

import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.admin.call.AdminRoutes;
import io.floegate.gateway.admin.polaris.AssignmentCalls;
import io.floegate.gateway.admin.polaris.CatalogCalls;
import io.floegate.gateway.admin.polaris.CredentialCalls;
import io.floegate.gateway.admin.polaris.PrincipalCalls;
import io.floegate.gateway.admin.polaris.RoleCalls;
import io.floegate.gateway.admin.polaris.RoleGrantCalls;
import io.floegate.gateway.admin.polaris.SecretTerms;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.vertx.core.Future;

/** Polaris's management API, mounted at {@code /api/management/v1}. */
public final class ManagementApi implements Service {
    private final AdminRoutes routes;

    /** Its secrets have no end. */
    public ManagementApi(Administration administration, Locator locator) {
        this(administration, locator, new SecretTerms(null, null));
    }

    @Internal
    public ManagementApi(Administration administration, Locator locator, SecretTerms secrets) {
        routes = new AdminRoutes(administration, "/api/management/v1");

        routes.add(GET, "/catalogs", "listCatalogs", CatalogCalls::list);
        routes.add(POST, "/catalogs", "createCatalog", CatalogCalls::refuseChange);
        String catalog = "/catalogs/{catalog}";
        routes.add(GET, catalog, "getCatalog", CatalogCalls::get);
        routes.add(PUT, catalog, "updateCatalog", CatalogCalls::refuseChange);
        routes.add(DELETE, catalog, "deleteCatalog", CatalogCalls::refuseChange);

        routes.add(GET, "/principals", "listPrincipals", PrincipalCalls::list);
        routes.add(POST, "/principals", "createPrincipal", call -> PrincipalCalls.create(call, secrets));
        String principal = "/principals/{principal}";
        routes.add(GET, principal, "getPrincipal", PrincipalCalls::get);
        routes.add(PUT, principal, "updatePrincipal", PrincipalCalls::update);
        routes.add(DELETE, principal, "deletePrincipal", PrincipalCalls::delete);
        routes.add(POST, principal + "/rotate", "rotateCredentials", call -> CredentialCalls.rotate(call, secrets));
        routes.add(POST, principal + "/reset", "resetCredentials", call -> CredentialCalls.reset(call, secrets));

        addRoleRoutes("/principal-roles", "PrincipalRole", RoleCalls.PRINCIPAL_ROLES);
        addRoleRoutes(catalog + "/catalog-roles", "CatalogRole", RoleCalls.CATALOG_ROLES);

        String ownRoles = principal + "/principal-roles";
        routes.add(GET, ownRoles, "listPrincipalRolesAssigned", AssignmentCalls::rolesOfPrincipal);
        routes.add(PUT, ownRoles, "assignPrincipalRole", AssignmentCalls::assignPrincipalRole);
        routes.add(DELETE, ownRoles + "/{role}", "revokePrincipalRole", AssignmentCalls::revokePrincipalRole);
        routes.add(
                GET,
                "/principal-roles/{role}/principals",
                "listAssigneePrincipalsForPrincipalRole",
                AssignmentCalls::members);
        String heldRoles = "/principal-roles/{holder}/catalog-roles/{catalog}";
        routes.add(GET, heldRoles, "listCatalogRolesForPrincipalRole", AssignmentCalls::catalogRolesOfRole);
        routes.add(PUT, heldRoles, "assignCatalogRoleToPrincipalRole", AssignmentCalls::assignCatalogRole);
        routes.add(
                DELETE,
                heldRoles + "/{role}",
                "revokeCatalogRoleFromPrincipalRole",
                AssignmentCalls::revokeCatalogRole);

        String catalogRole = catalog + "/catalog-roles/{role}";
        routes.add(
                GET,
                catalogRole + "/principal-roles",
                "listAssigneePrincipalRolesForCatalogRole",
                AssignmentCalls::holdersOfCatalogRole);
        var grants = new RoleGrantCalls(locator);
        routes.add(GET, catalogRole + "/grants", "listGrantsForCatalogRole", RoleGrantCalls::list);
        routes.add(PUT, catalogRole + "/grants", "addGrantToCatalogRole", grants::add);
        routes.add(POST, catalogRole + "/grants", "revokeGrantFromCatalogRole", grants::revoke);
    }

    @Internal
    public AdminRoutes routes() {
        return routes;
    }

    @Override
    public Future<Reply> serve(Call call, Caller caller) {
        return routes.serve(call, caller);
    }

    private void addRoleRoutes(String all, String noun, RoleCalls calls) {
        routes.add(GET, all, "list" + noun + "s", calls::list);
        routes.add(POST, all, "create" + noun, calls::create);
        routes.add(GET, all + "/{role}", "get" + noun, calls::get);
        routes.add(PUT, all + "/{role}", "update" + noun, calls::update);
        routes.add(DELETE, all + "/{role}", "delete" + noun, calls::delete);
    }
}
