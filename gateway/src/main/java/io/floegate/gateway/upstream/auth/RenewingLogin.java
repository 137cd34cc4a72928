package io.floegate.gateway.upstream.auth;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.gateway.http.Causes;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.vertx.core.Future;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Holds a credential that a vendor's SDK fetches with blocking calls. Those run on a worker, one at a time and ahead of the
 * credential's end, so that requests wait only when there is none to use. Owned by one event loop.
 */
final class RenewingLogin implements UpstreamLogin {
    private final String catalog;
    private final Duration timeout;
    private final Source source;
    private @Nullable Held current;
    private @Nullable Future<Held> renewal;

    /** May block. It fails with an {@link Outage} whose message callers may see. */
    interface Source {
        Lease fetch();
    }

    record Lease(Credential credential, Duration lifetime) {}

    /** Times are those of {@link System#nanoTime}. */
    private record Held(Credential credential, long renewAt, long usableUntil) {}

    RenewingLogin(String catalog, Duration timeout, Source source) {
        this.catalog = catalog;
        this.timeout = timeout;
        this.source = source;
    }

    @Override
    public Future<Credential> credentialFor(UpstreamCall call) {
        long now = System.nanoTime();
        Held held = current;
        Future<Held> newest = held == null || now - held.renewAt() >= 0 ? renew() : succeededFuture(held);
        return (held != null && now - held.usableUntil() < 0 ? succeededFuture(held) : newest).map(Held::credential);
    }

    @Override
    public void rejected(Credential credential) {
        if (current != null && current.credential().equals(credential)) {
            current = null;
        }
    }

    private Future<Held> renew() {
        if (renewal == null || renewal.isComplete()) {
            long asked = System.nanoTime();
            renewal = EventLoop.within(timeout, EventLoop.offload(source::fetch))
                    .map(lease -> {
                        long lifetime = lease.lifetime().toNanos();
                        var held = new Held(lease.credential(), asked + lifetime / 2, asked + lifetime / 10 * 8);
                        current = held;
                        return held;
                    })
                    .recover(failure -> failedFuture(Outage.unavailable(
                            "The gateway cannot log in to the catalog '%s': %s"
                                    .formatted(
                                            catalog,
                                            failure instanceof Outage outage
                                                    ? outage.message()
                                                    : "it got no credentials (%s)".formatted(Causes.of(failure))),
                            null)));
        }
        return renewal;
    }
}
