package io.floegate.loadtests.harness;

import com.fasterxml.jackson.databind.JsonNode;

/** Sets access up through the management API. Each principal gets a principal role and a catalog role of its own name. */
public record Management(Api api) {
    private static final String BASE = "/api/management/v1";
    private static final String CATALOG_ROLES = BASE + "/catalogs/" + Product.CATALOG + "/catalog-roles";

    public Api.Credentials createPrincipal(String name) {
        String named = "{\"name\": \"" + name + "\"}";
        Api.Credentials credentials = createPrincipalWithoutRoles(name);
        String principalRole = "{\"principalRole\": " + named + "}";
        String catalogRole = "{\"catalogRole\": " + named + "}";
        api.call("POST", BASE + "/principal-roles", principalRole);
        createCatalogRole(name);
        api.call("PUT", BASE + "/principals/" + name + "/principal-roles", principalRole);
        api.call("PUT", BASE + "/principal-roles/" + name + "/catalog-roles/" + Product.CATALOG, catalogRole);
        return credentials;
    }

    public Api.Credentials createPrincipalWithoutRoles(String name) {
        JsonNode created = api.call("POST", BASE + "/principals", "{\"principal\": {\"name\": \"" + name + "\"}}");
        return new Api.Credentials(
                created.requiredAt("/credentials/clientId").asText(),
                created.requiredAt("/credentials/clientSecret").asText());
    }

    public void createCatalogRole(String name) {
        api.call("POST", CATALOG_ROLES, "{\"catalogRole\": {\"name\": \"" + name + "\"}}");
    }

    public void grant(String principal, String grant) {
        api.call("PUT", CATALOG_ROLES + "/" + principal + "/grants", grant);
    }

    public void revoke(String principal, String grant) {
        api.call("POST", CATALOG_ROLES + "/" + principal + "/grants", grant);
    }

    public static String onCatalog(String privilege) {
        return "{\"grant\": {\"type\": \"catalog\", \"privilege\": \"" + privilege + "\"}}";
    }

    public static String onNamespace(String namespace, String privilege) {
        return "{\"grant\": {\"type\": \"namespace\", \"namespace\": [\"" + namespace + "\"], \"privilege\": \""
                + privilege + "\"}}";
    }
}
