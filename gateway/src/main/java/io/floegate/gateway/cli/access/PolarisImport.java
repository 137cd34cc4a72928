package io.floegate.gateway.cli.access;

import static io.floegate.gateway.cli.client.GatewayClient.management;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.config.AccessFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a Polaris's management API into an access file. It warns of each thing that is left out, or is wider here. */
final class PolarisImport {
    /** What the gateway's privilege of that name allows beyond Polaris's. */
    private static final Map<String, String> WIDER = Map.of(
            "TABLE_MANAGE_STRUCTURE", "the updates set-default-spec and remove-schemas",
            "CATALOG_MANAGE_ACCESS", "tagging, and reading the audit trail");

    private final GatewayClient polaris;
    private final Consumer<String> warn;
    private final List<AccessFile.RoleEntry> roles = new ArrayList<>();
    private final List<AccessFile.GrantEntry> grants = new ArrayList<>();

    PolarisImport(GatewayClient polaris, Consumer<String> warn) {
        this.polaris = polaris;
        this.warn = warn;
    }

    /** @param chosen the gateway's name for each catalog to take; absent for all */
    SortedMap<String, String> catalogs(@Nullable Map<String, String> chosen) {
        var catalogs = new TreeMap<>(
                chosen != null
                        ? chosen
                        : names(polaris.get(management("catalogs")), "catalogs").stream()
                                .collect(Collectors.toMap(name -> name, name -> name)));
        if (catalogs.isEmpty()) {
            throw new Failure("That Polaris has no catalog");
        }
        if (Set.copyOf(catalogs.values()).size() < catalogs.size()) {
            throw new Failure(
                    "Two catalogs would get one name, which would merge their roles: give each --catalog its own");
        }
        return catalogs;
    }

    /**
     * @param leftOut why, for each name or client id of a principal that is not to be taken
     * @param skipped those that the user named, which must exist
     */
    AccessFile read(SortedMap<String, String> catalogs, Map<String, String> leftOut, List<String> skipped) {
        JsonNode all = polaris.get(management("principals")).path("principals");
        var reasons = new HashMap<>(leftOut);
        for (String name : skipped) {
            if (all.valueStream().flatMap(PolarisImport::aliases).noneMatch(name::equals)) {
                throw new Failure("--skip-principal: that Polaris has no principal with the name or client id " + name);
            }
            reasons.put(name, "--skip-principal names it");
        }
        UnaryOperator<String> roleNames = principalRoles();
        catalogs.forEach((theirs, ours) -> catalog(theirs, ours, roleNames));
        var principals = new ArrayList<AccessFile.PrincipalEntry>();
        for (JsonNode principal : all) {
            aliases(principal)
                    .flatMap(alias -> Stream.ofNullable(reasons.get(alias)))
                    .findFirst()
                    .ifPresentOrElse(
                            why -> leftOut(
                                    why,
                                    "the principal " + principal.path("name").asText()),
                            () -> principals.add(principal(
                                    principal, catalogs.values().iterator().next(), roleNames)));
        }
        return new AccessFile(principals, roles, grants, List.of(), AccessFile.Tags.NONE);
    }

    /** Returns the name that each has here. */
    private UnaryOperator<String> principalRoles() {
        JsonNode all = polaris.get(management("principal-roles"));
        UnaryOperator<String> renamed = avoiding(Role.SERVICE_ADMIN, names(all, "roles"));
        for (JsonNode role : all.path("roles")) {
            String name = role.path("name").asText();
            roles.add(new AccessFile.RoleEntry(0, null, renamed.apply(name), properties(role), List.of()));
            if (name.equals(Role.SERVICE_ADMIN)) {
                leftOut(
                        "the gateway's service_admin manages all of its catalogs",
                        "SERVICE_MANAGE_ACCESS of the role service_admin, which becomes %s with its rights on the imported catalogs"
                                .formatted(renamed.apply(name)));
            }
            if (role.path("federated").asBoolean()) {
                warn.accept("the role %s is federated, so it has no members here: give its catalog roles to group:NAME"
                        .formatted(name));
            }
        }
        return renamed;
    }

    /** Under its own name, a built-in role would merge with the gateway's, and the holders of each would gain the other's rights. */
    private static UnaryOperator<String> avoiding(String builtIn, List<String> taken) {
        String free = Stream.iterate("polaris_" + builtIn, name -> name + "_")
                .filter(name -> !taken.contains(name))
                .findFirst()
                .orElseThrow();
        return name -> name.equals(builtIn) ? free : name;
    }

    private AccessFile.PrincipalEntry principal(JsonNode principal, String catalog, UnaryOperator<String> roleNames) {
        String name = principal.path("name").asText();
        String clientId = principal.path("clientId").textValue();
        return new AccessFile.PrincipalEntry(
                0,
                name,
                clientId,
                clientId == null ? null : catalog,
                properties(principal),
                unlessBroken("the roles of the principal " + name, management("principals", name, "principal-roles"))
                        .stream()
                        .flatMap(reply -> names(reply, "roles").stream())
                        .map(roleNames)
                        .toList());
    }

    private void catalog(String theirs, String ours, UnaryOperator<String> roleNames) {
        JsonNode all = polaris.get(management("catalogs", theirs, "catalog-roles"));
        UnaryOperator<String> renamed = avoiding(Role.CATALOG_ADMIN, names(all, "roles"));
        for (JsonNode role : all.path("roles")) {
            String name = role.path("name").asText();
            String label = "the role %s in %s".formatted(name, theirs);
            Optional<JsonNode> granted =
                    unlessBroken(label, management("catalogs", theirs, "catalog-roles", name, "grants"));
            Optional<JsonNode> holders = granted.flatMap(unused ->
                    unlessBroken(label, management("catalogs", theirs, "catalog-roles", name, "principal-roles")));
            if (holders.isEmpty()) {
                continue;
            }
            roles.add(new AccessFile.RoleEntry(
                    0,
                    ours,
                    renamed.apply(name),
                    properties(role),
                    names(holders.get(), "roles").stream()
                            .map(roleNames)
                            .map(holder -> holder.contains(":") ? "role:" + holder : holder)
                            .toList()));
            grants(ours, renamed.apply(name), label, granted.orElseThrow().path("grants"));
        }
    }

    private void grants(String catalog, String role, String label, JsonNode granted) {
        var byPath = new TreeMap<ObjectPath, List<String>>(Comparator.comparing(path -> path + " " + path.kind()));
        for (JsonNode grant : granted) {
            String privilege = grant.path("privilege").asText();
            if (Stream.of("effect", "notBefore", "expiresAt", "refs").anyMatch(grant::has)) {
                throw new Failure(
                        "The grants of %s have limits, which Polaris's do not: for a Floegate, use 'floegate export'"
                                .formatted(label));
            }
            Optional<ObjectPath> on = pathOf(catalog, grant)
                    .filter(path -> Stream.of(Privilege.values())
                            .anyMatch(known -> known.name().equals(privilege) && known.grantableOn(path.kind())));
            String what = "%s on the %s, of %s".formatted(privilege, describe(grant), label);
            if (on.isEmpty()) {
                leftOut("the gateway has no such right", what);
                continue;
            }
            byPath.computeIfAbsent(on.get(), key -> new ArrayList<>()).add(privilege);
            if (WIDER.containsKey(privilege)) {
                warn.accept("wider here, by %s: %s".formatted(WIDER.get(privilege), what));
            }
        }
        byPath.forEach((path, privileges) -> grants.add(new AccessFile.GrantEntry(
                Effect.ALLOW,
                privileges.stream().sorted().toList(),
                AccessFile.Place.of(path),
                AccessFile.CATALOG_ROLE + role,
                null,
                null,
                List.of(),
                null)));
    }

    /** Polaris 1.7 answers 500 for the grants of any role that has one on a generic table. Other failures may pass, and end the import. */
    private Optional<JsonNode> unlessBroken(String what, String path) {
        try {
            return Optional.of(polaris.get(path));
        } catch (Failure e) {
            if (e.httpStatus() != 500) {
                throw e;
            }
            leftOut("Polaris answered 500 (%s)".formatted(e.getMessage()), what);
            return Optional.empty();
        }
    }

    private void leftOut(String why, String what) {
        warn.accept("left out, as %s: %s".formatted(why, what));
    }

    private static Stream<String> aliases(JsonNode principal) {
        return Stream.of("name", "clientId")
                .flatMap(field -> Stream.ofNullable(principal.path(field).textValue()));
    }

    /** Each type of grant has its object's name in a field such as tableName or policyName. */
    private static String describe(JsonNode grant) {
        String name = Stream.concat(
                        grant.path("namespace").valueStream(),
                        grant.propertyStream()
                                .filter(field -> field.getKey().endsWith("Name"))
                                .map(Map.Entry::getValue))
                .map(JsonNode::asText)
                .collect(Collectors.joining("."));
        return (grant.path("type").asText() + " " + name).strip();
    }

    private static Optional<ObjectPath> pathOf(String catalog, JsonNode grant) {
        var parts = new ArrayList<>(List.of(catalog));
        grant.path("namespace").forEach(level -> parts.add(level.asText()));
        return switch (grant.path("type").asText()) {
            case "catalog", "namespace" -> Optional.of(ObjectPath.ofContainer(parts));
            case "table" ->
                Optional.of(ObjectPath.ofContainer(parts)
                        .child(Kind.TABLE, grant.path("tableName").asText()));
            case "view" ->
                Optional.of(ObjectPath.ofContainer(parts)
                        .child(Kind.VIEW, grant.path("viewName").asText()));
            default -> Optional.empty();
        };
    }

    private static List<String> names(JsonNode reply, String list) {
        return reply.path(list)
                .valueStream()
                .map(entity -> entity.path("name").asText())
                .sorted()
                .toList();
    }

    private static Map<String, String> properties(JsonNode entity) {
        return entity.path("properties")
                .propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, property -> property.getValue().asText()));
    }
}
