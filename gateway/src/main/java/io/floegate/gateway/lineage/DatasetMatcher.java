package io.floegate.gateway.lineage;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.config.MountsConfig;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the tables and views that a dataset means: by its storage location, or else by a name in a catalog. */
record DatasetMatcher(AccessState state, Map<String, MountsConfig> mounts) {
    /** Under these a name is a table's. Under others, such as Kafka's, one may look the same by chance. */
    private static final Pattern CATALOG_SERVICE = Pattern.compile("(?i)(https?|trino|iceberg|floegate)(:.*)?");

    /** The known ones. Several if a name without a catalog is in more than one, or tables share a location. */
    List<Asset> tablesOf(LineageReport.Dataset dataset) {
        List<Id> located = namesOf(dataset)
                .flatMap(name -> Location.parse(name.uri()).stream())
                .flatMap(location -> state.bindings().around(location).stream())
                .distinct()
                .toList();
        Stream<Id> found = located.isEmpty()
                ? pathsOf(dataset).stream()
                        .flatMap(path -> state.bindings().at(path).stream())
                        .map(Binding::id)
                : located.stream();
        return found.distinct()
                .sorted(Comparator.comparing(Id::value))
                .map(Asset::of)
                .toList();
    }

    /** Its own name if it is no table, and the outside datasets that somebody has tagged or linked which it is, or lies in. */
    List<Asset> assetsOf(LineageReport.Dataset dataset) {
        List<Asset> tables = tablesOf(dataset);
        Stream<Asset> own = tables.isEmpty() ? dataset.name().each().map(DatasetMatcher::outside) : tables.stream();
        Stream<Asset> known = namesOf(dataset)
                .flatMap(LineageReport.Name::each)
                .map(DatasetMatcher::outside)
                .flatMap(DatasetMatcher::withParents)
                .filter(state.tags().lineage()::knows);
        return Stream.concat(own, known).distinct().toList();
    }

    /** An event may come after its job has dropped a table that it read, which is then the last one that lived there. */
    List<Asset> sourcesOf(LineageReport.Dataset dataset) {
        Optional<Asset> gone = !tablesOf(dataset).isEmpty()
                ? Optional.empty()
                : Location.parse(dataset.name().uri())
                        .flatMap(state.bindings()::lastAt)
                        .map(Asset::of);
        return Stream.concat(assetsOf(dataset).stream(), gone.stream()).toList();
    }

    /** Jobs name the partitions and files that they read, and people tag the directory. */
    private static Stream<Asset> withParents(Asset outside) {
        String uri = requireNonNull(outside.dataset());
        int root = uri.indexOf("://") + "://".length();
        return IntStream.iterate(uri.length(), end -> end > root, end -> uri.lastIndexOf('/', end - 1))
                .mapToObj(end -> new Asset(null, null, uri.substring(0, end)));
    }

    /** What its names could mean in the catalogs. */
    List<ObjectPath> pathsOf(LineageReport.Dataset dataset) {
        return namesOf(dataset)
                .flatMap(name -> partsOf(name, !name.equals(dataset.name())))
                .filter(parts -> parts.size() >= 3 && parts.size() <= Limits.NAMESPACE_DEPTH + 2)
                .flatMap(parts -> Stream.of(Kind.TABLE, Kind.VIEW).map(kind -> new ObjectPath(kind, parts)))
                .distinct()
                .toList();
    }

    private Stream<List<String>> partsOf(LineageReport.Name name, boolean symlink) {
        List<String> parts;
        try {
            parts = ObjectPath.split(name.name());
        } catch (IllegalArgumentException noTablesName) {
            return Stream.empty();
        }
        boolean service = CATALOG_SERVICE.matcher(name.namespace()).matches();
        boolean mayBeQualified = service || symlink || name.namespace().isEmpty();
        if (isCatalog(name.namespace()) || (mayBeQualified && isCatalog(parts.get(0)) && parts.size() >= 3)) {
            return inCatalog(isCatalog(name.namespace()) ? prefixed(List.of(name.namespace()), parts) : parts);
        }
        // Spark gives the catalog's URI as the namespace, and leaves the catalog out of the name.
        return !service
                ? Stream.empty()
                : Stream.concat(state.realm().catalogs().keySet().stream(), mounts.keySet().stream())
                        .flatMap(catalog -> inCatalog(prefixed(List.of(catalog), parts)));
    }

    private Stream<List<String>> inCatalog(List<String> parts) {
        MountsConfig virtual = mounts.get(parts.get(0));
        return virtual == null
                ? Stream.of(parts)
                : Stream.ofNullable(virtual.targets().get(parts.get(1)))
                        .map(mounted -> prefixed(mounted.parts(), parts.subList(2, parts.size())));
    }

    private boolean isCatalog(String name) {
        return state.realm().catalogs().containsKey(name) || mounts.containsKey(name);
    }

    private static List<String> prefixed(List<String> head, List<String> tail) {
        return Stream.concat(head.stream(), tail.stream()).toList();
    }

    private static Stream<LineageReport.Name> namesOf(LineageReport.Dataset dataset) {
        return Stream.concat(Stream.of(dataset.name()), dataset.symlinks().stream());
    }

    private static Asset outside(LineageReport.Name name) {
        try {
            return Asset.outside(name.uri());
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("A dataset's namespace and name make no URI: " + e.getMessage());
        }
    }
}
