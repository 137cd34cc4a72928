package io.floegate.gateway.admin;

import static java.util.stream.Collectors.joining;

import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.util.stream.Stream;

/** The administrative calls of one principal, over HTTP. */
record Admin(Client http) {
    static Admin of(User user) {
        return new Admin(user.http());
    }

    Client polaris() {
        return http.under("/api/management/v1");
    }

    Client own() {
        return http.under("/api/floegate/v1");
    }

    /** More fields may follow, as in {@code "'for':'1h'"}. */
    Answer grant(String what, Object on, String to, String... more) {
        return own().post("/grants", body(what, on, "to", to, more));
    }

    Answer deny(String what, Object on, String to) {
        return grant(what, on, to, "'effect':'deny'");
    }

    Answer revoke(String what, Object on, String from, String... more) {
        return own().post("/revocations", body(what, on, "from", from, more));
    }

    Answer inherit(Object on, boolean inherits) {
        return own().put("/inheritance", "{'on':'%s','inherits':%s}".formatted(on, inherits));
    }

    Answer explain(String principal, String what, Object on) {
        return own().get("/explain?principal=%s&privilege=%s&on=%s".formatted(principal, what, on));
    }

    /** Returns the name of a new principal role with these members. */
    String role(User... members) {
        String name = Rig.unique("role");
        polaris()
                .post("/principal-roles", "{'principalRole':{'name':'%s'}}".formatted(name))
                .expect(201);
        Stream.of(members).forEach(member -> assign(name, member.name()).expect(201));
        return name;
    }

    Answer assign(String role, String principal) {
        return polaris()
                .put(
                        "/principals/" + principal + "/principal-roles",
                        "{'principalRole':{'name':'%s'}}".formatted(role));
    }

    Answer assignCatalogRole(String catalogRole, String role) {
        return polaris()
                .put(
                        "/principal-roles/" + role + "/catalog-roles/prod",
                        "{'catalogRole':{'name':'%s'}}".formatted(catalogRole));
    }

    Answer grantOnService(String what, String role, String... more) {
        return own().post(
                        "/grants",
                        "{'privileges':['%s'],'kind':'service','to':'%s'%s}".formatted(what, role, following(more)));
    }

    static String direct(User user) {
        return "principal:" + user.name();
    }

    /** The catalog role that a grant was put into. */
    static String carrier(Answer granted) {
        return granted.expect(201).json().at("/grants/0/role").asText();
    }

    private static String body(String what, Object on, String field, String who, String... more) {
        return "{'privileges':['%s'],'on':'%s','%s':'%s'%s}".formatted(what, on, field, who, following(more));
    }

    private static String following(String... fields) {
        return Stream.of(fields).map(field -> "," + field).collect(joining());
    }
}
