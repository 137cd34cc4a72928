package io.floegate.projections.state;

import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.Staging;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.PMap;
import org.pcollections.PSet;
import org.pcollections.TreePMap;

/**
 * Where the tables' files are.
 *
 * @param byTable the main location first, then the other present ones, then some former ones
 * @param tablesByPrefix keyed by the location with an end slash, so that what lies under one sorts right after it
 * @param synced the catalogs whose tables have all been looked at once
 */
public record Places(
        PMap<Id, List<Location>> byTable,
        TreePMap<String, PSet<Id>> tablesByPrefix,
        PSet<Staging> stagings,
        PSet<String> synced) {
    static final Places EMPTY =
            new Places(HashTreePMap.empty(), TreePMap.empty(), HashTreePSet.empty(), HashTreePSet.empty());

    public List<Location> of(Id table) {
        return byTable.getOrDefault(table, List.of());
    }

    /** The tables with a location at, above or under this one. The stream is lazy. */
    public Stream<Id> overlapping(Location location) {
        String prefix = location + "/";
        // '0' is the character after '/'.
        return Stream.concat(
                        holding(location),
                        tablesByPrefix.subMap(prefix, false, location + "0", false).values().stream()
                                .flatMap(Set::stream))
                .distinct();
    }

    /** The tables with a location at or above this one. */
    public Stream<Id> holding(Location location) {
        String prefix = location + "/";
        return IntStream.range(0, prefix.length())
                .filter(end -> prefix.charAt(end) == '/')
                .mapToObj(end -> tablesByPrefix.getOrDefault(prefix.substring(0, end + 1), HashTreePSet.empty()))
                .flatMap(Set::stream);
    }

    public Stream<Staging> stagedAt(Instant now) {
        return stagings.stream().filter(staging -> staging.until().isAfter(now));
    }

    Places locate(Id table, List<Location> locations) {
        TreePMap<String, PSet<Id>> index = tablesByPrefix;
        for (Location old : of(table)) {
            PSet<Id> rest = index.getOrDefault(old + "/", HashTreePSet.empty()).minus(table);
            index = rest.isEmpty() ? index.minus(old + "/") : index.plus(old + "/", rest);
        }
        for (Location location : locations) {
            index = index.plus(
                    location + "/",
                    index.getOrDefault(location + "/", HashTreePSet.empty()).plus(table));
        }
        return new Places(
                locations.isEmpty() ? byTable.minus(table) : byTable.plus(table, locations), index, stagings, synced);
    }

    Places stage(Staging staging, Instant now) {
        return new Places(
                byTable,
                tablesByPrefix,
                without(old -> !old.until().isAfter(now)).plus(staging),
                synced);
    }

    Places commitStaged(String uuid) {
        return new Places(
                byTable, tablesByPrefix, without(staging -> staging.uuid().equals(uuid)), synced);
    }

    Places forget(String catalog) {
        return new Places(
                byTable,
                tablesByPrefix,
                without(staging -> staging.path().catalog().equals(catalog)),
                synced.minus(catalog));
    }

    Places markSynced(String catalog) {
        return new Places(byTable, tablesByPrefix, stagings, synced.plus(catalog));
    }

    private PSet<Staging> without(Predicate<Staging> ended) {
        return stagings.minusAll(stagings.stream().filter(ended).toList());
    }
}
