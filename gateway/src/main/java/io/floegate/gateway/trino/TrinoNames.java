package io.floegate.gateway.trino;

import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Narrowing;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Subject;
import io.floegate.gateway.config.rules.TrinoConfig;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.operation.Names;
import io.floegate.gateway.trino.OpaRequest.Resource;
import io.floegate.gateway.upstream.Upstreams;
import io.floegate.projections.state.AccessState;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What one cluster's names mean at the gateway. */
record TrinoNames(TrinoConfig cluster, Upstreams upstreams) {
    static final String SYSTEM = "system";

    /** Any other name with a dollar sign could be a table of its own, or a way into another. */
    private static final Pattern TABLE = Pattern.compile(
            "([^$]+)(\\$(?:all_entries|all_manifests|entries|files|history|manifests|metadata_log_entries|partitions|properties|refs|snapshots))?");

    /** Who asks when a user has no principal. It holds at most what the user's groups do. */
    private static final Id STAND_IN = new Id("trino-user");

    /** Nobody administers through Trino. Fails with a 403 if the cluster has no principal. */
    Subject subjectOf(OpaRequest request, AccessState state) {
        Principal engine = engineIn(state);
        String name = cluster.users().getOrDefault(request.user(), cluster.userPrefix() + request.user());
        Optional<Principal> user =
                state.principals().named(name).filter(found -> !found.equals(engine) && !name.equals(Principal.ROOT));
        boolean holdsGroups =
                user.isPresent() || (cluster.allowsUnknownUsers() && !resemblesPrincipal(request.user(), state));
        return new Subject(
                user.map(Principal::id).orElse(STAND_IN),
                name,
                user.filter(Principal::mustRotate).isPresent() ? List.of() : null,
                request.groups().stream()
                        .filter(group -> holdsGroups)
                        .map(group -> cluster.groupPrefix() + group)
                        .toList(),
                null,
                Subject.of(engine),
                List.of(Narrowing.CONTENT),
                null,
                null,
                null);
    }

    /** As a stranger, that principal's user would be rid of its denies and its suspension, or be back after its deletion. */
    private boolean resemblesPrincipal(String user, AccessState state) {
        Pattern alike = Pattern.compile(
                "(%s)?%s(-\\d+)?".formatted(Pattern.quote(cluster.userPrefix()), Pattern.quote(user.strip())),
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        return Stream.of(
                        state.principals().idByName().keySet(),
                        state.principals().deletedNames(),
                        cluster.users().keySet())
                .flatMap(Set::stream)
                .anyMatch(alike.asMatchPredicate());
    }

    Principal engineIn(AccessState state) {
        return state.principals()
                .named(cluster.principal())
                .orElseThrow(() -> Refusal.forbidden(
                        "The principal '%s' of this Trino cluster does not exist".formatted(cluster.principal())));
    }

    boolean isMapped(Resource resource) {
        return resource.catalog() != null && cluster.catalogs().containsKey(resource.catalog());
    }

    /** The catalog, or the schema if one is named. Empty if it is not the gateway's, or if an upstream could misread the name. */
    Optional<ObjectPath> container(Resource resource) {
        String schema = resource.schema();
        return Optional.ofNullable(resource.catalog())
                .map(cluster.catalogs()::get)
                .flatMap(upstreams::find)
                .flatMap(upstream -> {
                    String catalog = upstream.config().name();
                    if (schema == null) {
                        return Optional.of(ObjectPath.ofCatalog(catalog));
                    }
                    return schema.contains(".") && !cluster.nestedNamespaces()
                            ? Optional.empty()
                            : ifValid(() -> Names.namespace(
                                    upstream.config().flavor(), catalog, List.of(schema.split("\\.", -1))));
                });
    }

    /** For a metadata table, the table that it describes. */
    Optional<ObjectPath> member(Resource resource, Kind kind) {
        Matcher name = TABLE.matcher(Objects.requireNonNullElse(resource.name(), ""));
        return container(resource)
                .filter(namespace -> namespace.depth() > 1 && name.matches())
                .flatMap(namespace -> ifValid(
                        () -> Names.member(upstreams.of(namespace).config().flavor(), namespace, kind, name.group(1))));
    }

    /** Trino has one word for tables and views. */
    Optional<ObjectPath> likelyMember(Resource resource, AccessState state) {
        return member(resource, Kind.VIEW)
                .filter(view -> state.bindings().at(view).isPresent())
                .or(() -> member(resource, Kind.TABLE));
    }

    static boolean isMetadataTable(Resource resource) {
        return resource.name() != null && resource.name().contains("$");
    }

    /** Such as {@code $path} and {@code $partition}. */
    static boolean isHiddenColumn(String name) {
        return name.startsWith("$");
    }

    private static Optional<ObjectPath> ifValid(Supplier<ObjectPath> name) {
        try {
            return Optional.of(name.get());
        } catch (Refusal invalid) {
            return Optional.empty();
        }
    }
}
