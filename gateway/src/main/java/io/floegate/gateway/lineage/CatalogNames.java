package io.floegate.gateway.lineage;

import static java.util.stream.Collectors.toCollection;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.MountsConfig;
import io.floegate.gateway.http.Limits;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The names by which engines know the catalogs, in any letter case: their own, their aliases, and those of virtual catalogs. */
final class CatalogNames {
    private final Map<String, Set<String>> meanings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, MountsConfig> mounts;
    private final List<CatalogConfig> served;

    CatalogNames(Collection<String> inRealm, List<CatalogConfig> served, Map<String, MountsConfig> mounts) {
        this.mounts = mounts;
        this.served = served;
        Stream.concat(inRealm.stream(), mounts.keySet().stream()).forEach(name -> add(name, name));
        served.forEach(catalog -> catalog.lineage().aliases().forEach(alias -> add(alias, catalog.name())));
    }

    private void add(String name, String catalog) {
        meanings.computeIfAbsent(name, first -> new TreeSet<>()).add(catalog);
    }

    Set<String> meaning(String name) {
        return meanings.getOrDefault(name, Set.of());
    }

    Set<String> all() {
        return meanings.values().stream().flatMap(Set::stream).collect(toCollection(TreeSet::new));
    }

    /** The catalogs that are configured to hold it. */
    Stream<String> holding(Location location) {
        return served.stream()
                .filter(catalog -> catalog.locations().stream().anyMatch(root -> root.holds(location)))
                .map(CatalogConfig::name);
    }

    /** Also those that may put their tables anywhere. */
    Stream<String> possiblyHolding(Location location) {
        return Stream.concat(
                holding(location),
                served.stream().filter(catalog -> !catalog.guardsLocations()).map(CatalogConfig::name));
    }

    /** The table of that name in a catalog, or in the one that a virtual catalog has mounted there. */
    Stream<ObjectPath> tableIn(String catalog, List<String> name) {
        MountsConfig virtual = mounts.get(catalog);
        Stream<List<String>> paths = virtual == null
                ? Stream.of(joined(List.of(catalog), name))
                : virtual.targets().entrySet().stream()
                        .filter(mount -> mount.getKey().equalsIgnoreCase(name.get(0)))
                        .map(mount -> joined(mount.getValue().parts(), name.subList(1, name.size())));
        return paths.filter(parts -> parts.size() >= 3 && parts.size() <= Limits.NAMESPACE_DEPTH + 2)
                .map(parts -> new ObjectPath(Kind.TABLE, parts));
    }

    private static List<String> joined(List<String> head, List<String> tail) {
        return Stream.concat(head.stream(), tail.stream()).toList();
    }
}
