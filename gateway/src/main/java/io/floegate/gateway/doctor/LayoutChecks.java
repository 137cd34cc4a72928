package io.floegate.gateway.doctor;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Location;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.Flavor;
import io.floegate.gateway.doctor.Finding.Status;
import io.floegate.gateway.storage.Site;
import io.floegate.gateway.storage.StorageMode;
import io.floegate.gateway.upstream.SyncProgress;
import io.floegate.gateway.upstream.inventory.StandInUuid;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Finds what would make jobs fail in one catalog's settings, and in where its tables lie. It asks nothing outside the state. */
final class LayoutChecks {
    private static final int MAX_LISTED = 20;

    private final CatalogConfig catalog;
    private final StorageMode storage;
    private final AccessState state;
    private final Instant now;
    private final List<Finding> findings = new ArrayList<>();

    LayoutChecks(CatalogConfig catalog, StorageMode storage, AccessState state, Instant now) {
        this.storage = storage;
        this.catalog = catalog;
        this.state = state;
        this.now = now;
    }

    List<Finding> run(SyncProgress sync) {
        // There no request may name a location, and each table has a bucket of its own.
        if (catalog.flavor() == Flavor.S3_TABLES) {
            return List.of();
        }
        if (!catalog.guardsLocations()) {
            String fix = "Set 'locations' to where its tables may live";
            findings.add(Finding.warn(
                    catalog.name(),
                    "locations",
                    "The catalog has no 'locations', so a table can be put on another's files",
                    fix));
            if (catalog.withholdsOwners()) {
                findings.add(Finding.warn(
                        catalog.name(),
                        "creators-own",
                        "Without 'locations', creators own nothing: they could come to own another table's files",
                        fix));
            }
            return findings;
        }
        List<Binding> tables = state.bindings().attached().values().stream()
                .filter(binding -> binding.path().kind() == Kind.TABLE
                        && binding.path().catalog().equals(catalog.name()))
                .sorted(Comparator.comparing(binding -> binding.path().toString()))
                .toList();
        String resync = "run 'floegate catalog sync %s'".formatted(catalog.name());
        if (!state.places().synced().contains(catalog.name())) {
            findings.add(Finding.fail(
                    catalog.name(),
                    "inventory",
                    "The tables have never been listed to the end, so storage access and new locations get 503",
                    "To see why, " + resync));
            return findings;
        }
        findings.add(Finding.ok(catalog.name(), "inventory", "Tables known: " + tables.size()));
        list(
                "inventory",
                Status.WARN,
                sync.problems(),
                "A table that was never read is guarded only at its usual location. Mend it upstream, or let the reading login see it; then "
                        + resync);
        Status barred = catalog.storage().givesAccess() ? Status.FAIL : Status.WARN;
        list(
                "unsafe-location",
                barred,
                each(tables, this::unsafe),
                "Move the table to a location without wildcards, quotes, '$', '#', '..' or '//'");
        list(
                "outside-locations",
                barred,
                each(tables, this::outside),
                "Add the place to the catalog's 'locations', or move the table");
        list(
                "stray-files",
                Status.WARN,
                each(tables, this::strays),
                "If the table still uses that place, add it to the catalog's 'locations', or rewrite its files");
        list(
                "overlap",
                Status.WARN,
                each(tables, this::overlap),
                "Move one of the tables, or give their jobs the same rights on both");
        list(
                "leftover-files",
                Status.WARN,
                each(tables, this::leftovers),
                "Move the table, or have a manager of the other run 'floegate catalog leftovers %s --release LOCATION'"
                        .formatted(catalog.name()));
        tables.stream()
                .flatMap(table -> ofStorage(table).stream())
                .findFirst()
                .ifPresent(first -> list(
                        first.check(),
                        first.status(),
                        each(tables, table -> ofStorage(table).map(Finding::message)),
                        requireNonNull(first.fix())));
        return findings;
    }

    private Optional<String> unsafe(Binding table) {
        List<Location> all = state.places().of(table.id());
        return all.isEmpty() && !StandInUuid.isGeneric(table.uuid())
                ? Optional.of("has a location that cannot be read as a plain one")
                : all.stream()
                        .limit(1)
                        .filter(location -> !location.plain())
                        .findFirst()
                        .map(location -> "has the location %s, which is not a plain one".formatted(location));
    }

    private Optional<String> outside(Binding table) {
        return state.places().of(table.id()).stream()
                .limit(1)
                .filter(main -> main.plain() && !Site.reachable(catalog, main))
                .findFirst()
                .map(main -> "lies at %s, outside the catalog's locations".formatted(main));
    }

    /** A data path, or a former location, which stays on record even if nothing is left in it. */
    private Optional<String> strays(Binding table) {
        return state.places().of(table.id()).stream()
                .skip(1)
                .filter(other -> !Site.reachable(catalog, other))
                .findFirst()
                .map(other -> "may have files at %s, to which no access is given".formatted(other));
    }

    /** Told once for each pair, from the side of the table that lies inside. */
    private Optional<String> overlap(Binding table) {
        for (Location location : state.places().of(table.id())) {
            Optional<Binding> other = state.places()
                    .overlapping(location)
                    .filter(id -> !id.equals(table.id()))
                    .map(id -> state.bindings().get(id).orElseThrow())
                    .filter(found ->
                            !found.path().catalog().equals(catalog.name()) || surrounds(found, table.id(), location))
                    .findFirst();
            if (other.isPresent()) {
                return Optional.of("shares %s with %s, so access to those files takes the right on both"
                        .formatted(location, other.get().path()));
            }
        }
        return Optional.empty();
    }

    private Optional<String> leftovers(Binding table) {
        return state.places().of(table.id()).stream()
                .flatMap(state.places().leftovers()::overlapping)
                .filter(leftover -> !leftover.table().equals(table.id()))
                .findFirst()
                .map(leftover -> "lies over files that %s left at %s, so access to its own takes the right on both"
                        .formatted(leftover.pathIn(state), leftover.locations().get(0)));
    }

    private boolean surrounds(Binding other, Id table, Location location) {
        return state.places().of(other.id()).stream()
                .anyMatch(around -> around.holds(location)
                        || (around.equals(location) && other.id().value().compareTo(table.value()) < 0));
    }

    private Optional<Finding> ofStorage(Binding table) {
        List<Location> all = state.places().of(table.id());
        if (all.isEmpty() || !Site.reachable(catalog, all.get(0))) {
            return Optional.empty();
        }
        Site site = Site.of(state, catalog, table.path(), table.id(), now);
        return storage.checkLocations(site, now).map(found -> Finding.of(catalog.name(), found));
    }

    private static List<String> each(List<Binding> tables, Function<Binding, Optional<String>> fault) {
        return tables.stream()
                .flatMap(table -> fault.apply(table).map(text -> table.path() + " " + text).stream())
                .toList();
    }

    private void list(String check, Status status, List<String> faults, String fix) {
        faults.stream()
                .limit(MAX_LISTED)
                .forEach(fault -> findings.add(new Finding(catalog.name(), check, status, fault, fix)));
        if (faults.size() > MAX_LISTED) {
            findings.add(new Finding(
                    catalog.name(), check, status, "And %d more".formatted(faults.size() - MAX_LISTED), fix));
        }
    }
}
