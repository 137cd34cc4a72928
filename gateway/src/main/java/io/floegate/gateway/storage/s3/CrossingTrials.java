package io.floegate.gateway.storage.s3;

import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static io.floegate.eventlog.model.Privilege.TABLE_WRITE_FILES;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.model.Location;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.StorageConfig;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.storage.ObjectStore;
import io.floegate.gateway.storage.StoreTrial;
import io.floegate.gateway.storage.Stores;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Tries one catalog's storage keys in each location of the catalogs of other environments. */
final class CrossingTrials {
    private static final String PROBE = StoreTrial.CROSSES.probe();
    private static final Duration LIFETIME = Duration.ofMinutes(5);

    private final CatalogConfig catalog;
    private final Stores stores;
    private final Instant now;

    CrossingTrials(CatalogConfig catalog, Stores stores, Instant now) {
        this.catalog = catalog;
        this.stores = stores;
        this.now = now.truncatedTo(ChronoUnit.SECONDS);
    }

    Future<List<StoreTrial>> run(List<CatalogConfig> all) {
        StoreTrial.Plan plan = StoreTrial.CROSSES;
        List<CatalogConfig> others = all.stream()
                .filter(other -> catalog.environment() != null
                        && other.environment() != null
                        && !other.environment().equals(catalog.environment()))
                .toList();

        if (others.isEmpty()) {
            return succeededFuture(
                    List.of(
                            plan.notTried(
                                    catalog.environment() == null
                                            ? "The catalog has no environment"
                                            : "This node has no catalog of another environment: add one, read-only, with its locations")));
        }
        var trials = new ArrayList<Future<List<StoreTrial>>>();
        for (CatalogConfig other : others) {
            List<Location> locations =
                    other.locations().stream().filter(Location::onS3).toList();
            if (locations.isEmpty()) {
                trials.add(succeededFuture(
                        List.of(plan.notTried("The catalog '%s' names no locations on S3".formatted(other.name())))));
            }
            locations.forEach(location -> trials.addAll(into(other, location)));
        }
        return EventLoop.concatenated(trials);
    }

    private List<Future<List<StoreTrial>>> into(CatalogConfig other, Location location) {
        ObjectStore own = stores.of(catalog.name());
        // Where the other catalog names no store, its prefix can only be looked for in this one's.
        ObjectStore target = stores.modeOf(other) instanceof S3Mode theirs ? theirs.store() : own;
        String deed = " put a file in %s, which is of '%s'".formatted(location, other.environment());
        var trials = new ArrayList<Future<List<StoreTrial>>>();
        trials.add(put(
                new StoreTrial.Plan(PROBE, "The gateway's keys for this catalog" + deed),
                "Give each environment keys that reach only its own locations",
                own.reach(catalog.locations().get(0)).compose(working -> own.ownKeys()),
                target,
                location));
        if (catalog.storage().type() == StorageConfig.Type.STS) {
            Location table = ScratchTable.under(catalog.locations().get(0)).table();
            trials.add(put(
                    new StoreTrial.Plan(PROBE, "A writer's keys" + deed),
                    KeyProbes.TOO_WIDE,
                    own.assumeRole(
                            "doctor",
                            List.of(table),
                            Set.of(TABLE_READ_DATA, TABLE_WRITE_FILES),
                            now,
                            now.plus(LIFETIME)),
                    target,
                    location));
        }
        return trials;
    }

    private Future<List<StoreTrial>> put(
            StoreTrial.Plan plan,
            String advice,
            Future<? extends AwsCredentials> keys,
            ObjectStore target,
            Location location) {
        ScratchTable scratch = ScratchTable.under(location);
        return keys.compose(given -> target.call("The store", unused -> {
                    try (S3Client s3 = target.clientWith(StaticCredentialsProvider.create(given))) {
                        scratch.put(s3, ScratchTable.NEW);
                        return plan.gotThrough(advice);
                    } catch (S3Exception refusal) {
                        return judge(plan, refusal);
                    }
                }))
                .otherwise(plan::error)
                .compose(trial -> keys.failed()
                                || trial.result() == StoreTrial.Result.STOPPED
                                || trial.result() == StoreTrial.Result.NOT_TRIED
                        ? succeededFuture(List.of(trial))
                        : remove(target, scratch, trial));
    }

    /** Only a 403 counts as a refusal: any other error shows nothing about the keys. */
    private static StoreTrial judge(StoreTrial.Plan plan, S3Exception refusal) {
        return switch (refusal.statusCode()) {
            case 403 -> plan.stopped();
            case 404 -> plan.notTried("The store that the configuration names has no such bucket");
            default -> plan.error("The store answered " + refusal.statusCode());
        };
    }

    /** The other catalog's keys may be for reading only, and then those that could put have to delete. */
    private Future<List<StoreTrial>> remove(ObjectStore target, ScratchTable scratch, StoreTrial trial) {
        var plan = new StoreTrial.Plan("clean-up", "The file in %s is removed".formatted(scratch.folder()));
        Function<S3Client, List<StoreTrial>> delete = s3 -> {
            scratch.delete(s3, ScratchTable.NEW);
            return List.of(trial);
        };
        return target.call("The store", delete)
                .recover(refused -> stores.of(catalog.name())
                        .ownKeys()
                        .compose(keys -> target.call("The store", unused -> {
                            try (S3Client s3 = target.clientWith(StaticCredentialsProvider.create(keys))) {
                                return delete.apply(s3);
                            }
                        })))
                .otherwise(failure -> List.of(trial, plan.error(failure)));
    }
}
