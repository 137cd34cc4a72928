package io.floegate.gateway.identity;

import static io.vertx.core.Future.failedFuture;
import static java.util.Objects.requireNonNull;

import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;

/**
 * Slows an address down that sends too many bad bearer tokens. Every token is still checked, since callers with good ones
 * may be behind the same address. Owned by one event loop.
 */
final class BadTokens {
    private static final Duration PAUSE = Duration.ofSeconds(1);

    /** A connection with a request under way is never closed for a new one, so only a few may be kept waiting. */
    private static final int MOST_PAUSED = 256;

    private final Rates rates;
    private int paused;

    BadTokens(Rates rates) {
        this.rates = rates;
    }

    /** The failure as it is, or a late 429 if it is one bad token too many. */
    Future<Caller> answer(Throwable failure, String address) {
        // A token that has merely expired is genuine, and its holder needs the 401 in order to log in again.
        boolean bad = failure instanceof Refusal refusal
                && refusal.status() == 401
                && !refusal.message().endsWith(Authenticator.EXPIRED);
        if (!bad || rates.badToken(address)) {
            return failedFuture(failure);
        }
        Outage tooMany = rates.refuseToken();
        if (paused >= MOST_PAUSED) {
            return failedFuture(tooMany);
        }
        paused++;
        return requireNonNull(Vertx.currentContext())
                .owner()
                .timer(PAUSE.toMillis())
                .transform(over -> {
                    paused--;
                    return failedFuture(tooMany);
                });
    }
}
