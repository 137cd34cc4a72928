package io.floegate.gateway.cli;

import static io.floegate.gateway.cli.GatewayClient.management;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.config.AccessFile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a Polaris's management API into an access file. What has no counterpart here is left out, with a warning. */
final class PolarisImport {
    private final GatewayClient polaris;
    private final Consumer<String> warn;
    private final List<AccessFile.RoleEntry> roles = new ArrayList<>();
    private final List<AccessFile.GrantEntry> grants = new ArrayList<>();

    PolarisImport(GatewayClient polaris, Consumer<String> warn) {
        this.polaris = polaris;
        this.warn = warn;
    }

    /** @param chosen the gateway's name for each catalog to take; absent for all */
    AccessFile read(@Nullable Map<String, String> chosen) {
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
        for (JsonNode role : polaris.get(management("principal-roles")).path("roles")) {
            roles.add(new AccessFile.RoleEntry(0, null, role.path("name").asText(), properties(role), List.of()));
            if (role.path("federated").asBoolean()) {
                warn.accept("the role %s is federated, so it has no members here: give its catalog roles to group:NAME"
                        .formatted(role.path("name").asText()));
            }
        }
        catalogs.forEach(this::catalog);
        List<AccessFile.PrincipalEntry> principals = polaris.get(management("principals"))
                .path("principals")
                .valueStream()
                .filter(principal -> !principal.path("name").asText().equals(Principal.ROOT))
                .map(principal -> principal(principal, catalogs.firstEntry().getValue()))
                .toList();
        return new AccessFile(principals, roles, grants, List.of(), AccessFile.Tags.NONE);
    }

    private AccessFile.PrincipalEntry principal(JsonNode principal, String catalog) {
        String name = principal.path("name").asText();
        String clientId = principal.path("clientId").textValue();
        return new AccessFile.PrincipalEntry(
                0,
                name,
                clientId,
                clientId == null ? null : catalog,
                properties(principal),
                names(polaris.get(management("principals", name, "principal-roles")), "roles"));
    }

    private void catalog(String theirs, String ours) {
        for (JsonNode role :
                polaris.get(management("catalogs", theirs, "catalog-roles")).path("roles")) {
            String name = role.path("name").asText();
            List<String> holders = names(
                    polaris.get(management("catalogs", theirs, "catalog-roles", name, "principal-roles")), "roles");
            roles.add(new AccessFile.RoleEntry(
                    0,
                    ours,
                    name,
                    properties(role),
                    holders.stream()
                            .map(holder -> holder.contains(":") ? "role:" + holder : holder)
                            .toList()));
            var byPath = new TreeMap<ObjectPath, List<String>>(Comparator.comparing(path -> path + " " + path.kind()));
            for (JsonNode grant : polaris.get(management("catalogs", theirs, "catalog-roles", name, "grants"))
                    .path("grants")) {
                String privilege = grant.path("privilege").asText();
                if (Stream.of("effect", "notBefore", "expiresAt", "refs").anyMatch(grant::has)) {
                    throw new Failure(
                            "The grants of %s have limits, which Polaris's do not: for a Floegate, use 'floegate export'"
                                    .formatted(name));
                }
                pathOf(ours, grant)
                        .filter(path -> Stream.of(Privilege.values())
                                .anyMatch(known -> known.name().equals(privilege) && known.grantableOn(path.kind())))
                        .ifPresentOrElse(
                                path -> byPath.computeIfAbsent(path, key -> new ArrayList<>())
                                        .add(privilege),
                                () -> warn.accept(
                                        "left out, as the gateway has no such right: %s on a %s, of the role %s in %s"
                                                .formatted(
                                                        privilege,
                                                        grant.path("type").asText(),
                                                        name,
                                                        theirs)));
            }
            byPath.forEach((path, privileges) -> grants.add(new AccessFile.GrantEntry(
                    Effect.ALLOW,
                    privileges.stream().sorted().toList(),
                    AccessFile.Place.of(path),
                    AccessFile.CATALOG_ROLE + name,
                    null,
                    null,
                    List.of(),
                    null)));
        }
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
