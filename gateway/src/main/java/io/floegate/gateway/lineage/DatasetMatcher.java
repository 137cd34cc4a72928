package io.floegate.gateway.lineage;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.lineage.LineageReport.Dataset;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import io.floegate.projections.state.TableNames;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the tables and views that a dataset means: by its storage location, or else by a name in a catalog. */
record DatasetMatcher(AccessState state, CatalogNames catalogs) {
    /** Under these a name is surely a table's. Under others, such as a database's, one may look the same by chance. */
    private static final Pattern CATALOG_SERVICE = Pattern.compile("(?i)(https?|trino|iceberg|floegate)(:.*)?");

    /** What catalogs add to the names of a namespace's and a table's directories. */
    private static final Pattern DIRECTORY_SUFFIX =
            Pattern.compile("(\\.db|[-_]\\p{XDigit}{8}(-?\\p{XDigit}{4,12}){0,4})$");

    /** An event may be this late, and still name a table that its job has renamed or dropped since. */
    private static final Duration LATE = Duration.ofMinutes(10);

    /** The known ones. Several if a name is in more than one catalog or spelling, or tables share a location. */
    List<Asset> tablesOf(Dataset dataset) {
        List<Id> located = locationsOf(dataset)
                .flatMap(location -> state.bindings().around(location).stream())
                .toList();
        Stream<Id> named = pathsOf(dataset).stream()
                .flatMap(path -> state.names().holdersOf(path, state.bindings()))
                .map(Binding::id);
        return (located.isEmpty() ? named : located.stream())
                .distinct()
                .sorted(Comparator.comparing(Id::value))
                .map(Asset::of)
                .toList();
    }

    /** For a dataset that is no table now: the one that last had its location, or has just left its name. */
    List<Asset> formerTablesOf(Dataset dataset, Instant now) {
        return Stream.concat(
                        locationsOf(dataset).flatMap(location -> state.bindings().lastAt(location).stream()),
                        pathsOf(dataset).stream()
                                .flatMap(path -> state.names().formerHolderOf(path).stream())
                                .filter(former -> former.leftAt().plus(LATE).isAfter(now))
                                .map(TableNames.FormerHolder::object))
                .distinct()
                .map(Asset::of)
                .toList();
    }

    /** The outside datasets that somebody has tagged or linked which it is, or lies in. */
    Stream<Asset> knownOutside(Dataset dataset) {
        return dataset.names()
                .flatMap(DatasetName::each)
                .map(DatasetName::outside)
                .flatMap(DatasetMatcher::withParents)
                .filter(state.tags().lineage()::knows);
    }

    /** Whether it is a table for certain, as far as the event tells. */
    boolean isSurelyTable(Dataset dataset) {
        return !dataset.catalogs().isEmpty()
                || mappingOf(dataset).isPresent()
                || dataset.names().anyMatch(this::isOfCatalog)
                || locationsOf(dataset)
                        .anyMatch(location -> !state.bindings().around(location).isEmpty()
                                || catalogs.holding(location).findAny().isPresent());
    }

    /** Whether it may be a table under a name for its catalog that the gateway does not know. */
    boolean resemblesTable(Dataset dataset) {
        List<String> parts = partsOf(dataset.name());
        return isSurelyTable(dataset)
                || !pathsOf(dataset).isEmpty()
                || (parts.size() >= 2
                        && catalogs.all().stream()
                                .flatMap(catalog ->
                                        catalogs.tableIn(catalog, parts.subList(parts.size() - 2, parts.size())))
                                .anyMatch(path -> state.names()
                                        .holdersOf(path, state.bindings())
                                        .findAny()
                                        .isPresent()));
    }

    boolean isDismissed(Dataset dataset) {
        return withParents(dataset.name().outside())
                .map(outside -> state.reporting().unmatched().mappings().get(outside.dataset()))
                .anyMatch(said -> said != null && said.to() == null);
    }

    /** What its names could mean in the catalogs, each as a table. */
    List<ObjectPath> pathsOf(Dataset dataset) {
        return Stream.concat(mappingOf(dataset).stream(), dataset.names().flatMap(name -> pathsOf(dataset, name)))
                .distinct()
                .toList();
    }

    /** The names that a table in this directory most likely has. They serve only to ask the upstream. */
    Stream<ObjectPath> guessesOf(Dataset dataset) {
        return locationsOf(dataset).flatMap(location -> {
            List<String> segments = Stream.of(location.key().split("/", -1))
                    .map(segment -> DIRECTORY_SUFFIX.matcher(segment).replaceFirst(""))
                    .toList();
            return IntStream.of(2, 3)
                    .filter(depth -> depth <= segments.size() && !segments.contains(""))
                    .mapToObj(depth -> segments.subList(segments.size() - depth, segments.size()))
                    .flatMap(name ->
                            catalogs.possiblyHolding(location).flatMap(catalog -> catalogs.tableIn(catalog, name)));
        });
    }

    static Stream<Location> locationsOf(Dataset dataset) {
        return dataset.names()
                .filter(name -> !name.isKafka() && name.name().contains("/"))
                .flatMap(name -> Location.parse(requireNonNull(name.outside().dataset())).stream());
    }

    private Optional<ObjectPath> mappingOf(Dataset dataset) {
        return Optional.ofNullable(state.reporting()
                        .unmatched()
                        .mappings()
                        .get(dataset.name().outside().dataset()))
                .map(AccessEvent.DatasetMapped::to);
    }

    private Stream<ObjectPath> pathsOf(Dataset dataset, DatasetName name) {
        List<String> parts = partsOf(name);
        if (parts.isEmpty()) {
            return Stream.empty();
        }
        Set<String> byFacet = dataset.catalogs().stream()
                .map(catalogs::meaning)
                .filter(meant -> !meant.isEmpty())
                .findFirst()
                .orElse(Set.of());
        boolean service = CATALOG_SERVICE.matcher(name.namespace()).matches();
        // Spark gives the catalog's URI as the namespace, and leaves the catalog out of the name.
        Set<String> around = service ? byFacet : catalogs.meaning(name.namespace());
        List<ObjectPath> qualified = catalogs.meaning(parts.get(0)).stream()
                .filter(catalog -> parts.size() >= 3 && (around.isEmpty() || around.contains(catalog)))
                .flatMap(catalog -> catalogs.tableIn(catalog, parts.subList(1, parts.size())))
                .toList();
        Set<String> implied = around.isEmpty() && service && qualified.isEmpty() ? catalogs.all() : around;
        return Stream.concat(qualified.stream(), implied.stream().flatMap(catalog -> catalogs.tableIn(catalog, parts)));
    }

    private boolean isOfCatalog(DatasetName name) {
        return name.namespace().isEmpty()
                || CATALOG_SERVICE.matcher(name.namespace()).matches()
                || !catalogs.meaning(name.namespace()).isEmpty();
    }

    /** None for a name that can be no table's. DuckDB and dbt may put each part in double quotes. */
    private static List<String> partsOf(DatasetName name) {
        try {
            return name.isKafka() ? List.of() : ObjectPath.split(name.name().replace('"', '`'));
        } catch (IllegalArgumentException noTablesName) {
            return List.of();
        }
    }

    /** Jobs name the partitions and files that they read, and people tag the directory. */
    private static Stream<Asset> withParents(Asset outside) {
        String uri = requireNonNull(outside.dataset());
        int root = uri.indexOf("://") + "://".length();
        return IntStream.iterate(uri.length(), end -> end > root, end -> uri.lastIndexOf('/', end - 1))
                .mapToObj(end -> new Asset(null, null, uri.substring(0, end)));
    }
}
