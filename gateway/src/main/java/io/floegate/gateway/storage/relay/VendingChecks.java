package io.floegate.gateway.storage.relay;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.gateway.config.Capability;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.Flavor;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.storage.Keys;
import io.floegate.gateway.storage.RelayedKeys;
import io.floegate.gateway.storage.Site;
import io.floegate.gateway.storage.StorageMode;
import io.floegate.gateway.storage.StoreFinding;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds out what becomes of the storage keys that the upstream vends. It asks for those of one table, and neither uses
 * nor shows them. Owned by one event loop.
 */
final class VendingChecks {
    private static final Pattern SECRET =
            Pattern.compile("s3\\.secret-access-key|gcs\\.oauth2\\.token|adls\\.sas-token(\\..+)?");
    private static final String OTHER_MODES = "; or, on S3, set storage.type to sts or sign";

    private final CatalogConfig catalog;
    private final StorageMode.CheckContext context;

    VendingChecks(CatalogConfig catalog, StorageMode.CheckContext context) {
        this.catalog = catalog;
        this.context = context;
    }

    Future<List<StoreFinding>> whenWithheld() {
        return context.sample().get().compose(this::lostKeys);
    }

    Future<List<StoreFinding>> whenRelayed() {
        return context.sample()
                .get()
                .compose(this::relayedKeys)
                .map(tried ->
                        Stream.concat(Stream.of(whoGetsKeys()), tried.stream()).toList());
    }

    /** With no table to try, the flavor decides: vending is how Polaris's clients usually reach their files. */
    private Future<List<StoreFinding>> lostKeys(Optional<Site> sample) {
        boolean polaris = catalog.flavor() == Flavor.POLARIS;
        return sample.map(site ->
                        load(site, Capability.READ).map(VendingChecks::hasKeys).otherwise(false))
                .orElse(succeededFuture(polaris))
                .map(
                        vends -> !vends
                                ? List.of()
                                : List.of(
                                        StoreFinding.warn(
                                                "lost-keys",
                                                "The upstream %s storage keys, and the catalog has no 'storage', so clients that relied on them get none"
                                                        .formatted(sample.isPresent() ? "vends" : "may vend"),
                                                "Set 'locations' and storage.type: relay, or on S3 sts or sign; or give the engines keys of their own")));
    }

    /** An upstream's write keys can delete, which neither writer nor ddl may. */
    private StoreFinding whoGetsKeys() {
        String grant = "Grant TABLE_DELETE_FILES as well to whoever writes";
        if (catalog.storage().readLoginGetsReadKeys()) {
            return StoreFinding.warn(
                    "relay-writers",
                    "Holders of writer or ddl get only read keys, so their writes fail at the store: the upstream's write keys can also delete",
                    grant + OTHER_MODES);
        }
        return StoreFinding.warn(
                "relay",
                "Only callers who may read, write and delete a table's files get keys; holders of reader, writer or ddl get none",
                grant
                        + (catalog.flavor() == Flavor.GRAVITINO
                                ? ". Gravitino vends only write keys, so readers need keys of their own"
                                : ". For readers, give auth.read a login that the upstream gives only read keys, and set storage.read-login-gets-read-keys")
                        + OTHER_MODES);
    }

    private Future<List<StoreFinding>> relayedKeys(Optional<Site> sample) {
        if (sample.isEmpty()) {
            // Before the first listing, the check of the inventory has failed already.
            return succeededFuture(
                    !context.listed()
                            ? List.of()
                            : List.of(StoreFinding.warn(
                                    "vending",
                                    "There is no table in the catalog's locations whose keys could be asked for",
                                    "Create a table, and run doctor again")));
        }
        Site site = sample.get();
        return keys(site, Capability.COMMIT)
                .compose(writing -> catalog.storage().readLoginGetsReadKeys()
                        ? keys(site, Capability.READ)
                                .map(reading -> reading.entries().equals(writing.entries()))
                        : succeededFuture(false))
                .map(same -> same
                        ? StoreFinding.fail(
                                "vending",
                                "The logins read and commit get the same keys for %s, so readers can write, or writers cannot"
                                        .formatted(site.table()),
                                "At the upstream, let the read login only read data, and the commit login write it")
                        : StoreFinding.ok("vending", "The upstream vends keys that expire, for " + site.table()))
                .otherwise(failure -> StoreFinding.fail(
                        "vending",
                        failure,
                        "Have the upstream vend keys that expire, and let that login have them. Polaris cannot with stsUnavailable, and Gravitino's s3-secret-key never expires"
                                + OTHER_MODES))
                .map(List::of);
    }

    private Future<Keys> keys(Site site, Capability login) {
        return load(site, login)
                .map(reply -> RelayedKeys.in(reply.storageCredentials(), reply.config(), site)
                        .orElseThrow(() -> Outage.unavailable(
                                "The upstream gives the %s login %s for %s"
                                        .formatted(
                                                login.label(),
                                                hasKeys(reply)
                                                        ? "keys without an expiry, which are never passed on,"
                                                        : "no storage keys",
                                                site.table()),
                                null)));
    }

    private Future<StorageMode.Vended> load(Site site, Capability login) {
        return context.upstream().load(site, login).map(Optional::orElseThrow);
    }

    private static boolean hasKeys(StorageMode.Vended reply) {
        return Stream.concat(
                        Stream.of(reply.config()),
                        reply.storageCredentials().valueStream().map(entry -> entry.path("config")))
                .flatMap(JsonNode::propertyStream)
                .anyMatch(setting -> SECRET.matcher(setting.getKey()).matches());
    }
}
