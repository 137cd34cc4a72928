package io.floegate.gateway.storage.s3;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.enforce.Recorder;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.storage.Clearance;
import io.floegate.gateway.storage.Keys;
import io.floegate.gateway.storage.SessionKeys;
import io.floegate.gateway.storage.Site;
import io.floegate.gateway.storage.StoreFinding;
import io.floegate.gateway.storage.StoreTrial;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Credential vending: clients get session credentials from STS, confined to one table. */
@Internal
public final class StsMode extends S3Mode {
    private final SessionKeys sessions;

    public StsMode(CatalogConfig catalog, Recorder recorder) {
        super(catalog);
        this.sessions = new SessionKeys(recorder);
    }

    @Override
    public Optional<Route> accessRoute() {
        return Optional.of(Route.LOAD_CREDENTIALS);
    }

    @Override
    public Future<Optional<Keys>> vend(Clearance clearance, UpstreamVending upstream) {
        return sessions.give(store(), clearance).map(Optional::of);
    }

    @Override
    public Optional<StoreFinding> checkLocations(Site site, Instant now) {
        return oversize(site, now).map(why -> StoreFinding.fail("policy-size", why, "Shorten the table's locations"));
    }

    @Override
    Future<List<StoreFinding>> probe(ScratchTable scratch, Instant now) {
        return new KeyProbes(store(), scratch, now).run();
    }

    @Override
    Map<String, StoreTrial.Plan> trials() {
        return Map.of(
                "sts-sibling-put",
                StoreTrial.PUTS_BESIDE,
                "sts-copy",
                StoreTrial.COPIES_IN,
                "sts-deadline-delete",
                StoreTrial.DELETES_LATE);
    }
}
