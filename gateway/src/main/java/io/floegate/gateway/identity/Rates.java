package io.floegate.gateway.identity;

import io.floegate.eventlog.model.Id;
import io.floegate.gateway.config.LimitsConfig;
import io.floegate.gateway.http.Outage;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Holds each principal, and each address that fails to log in, to its rate on this node. Thread-safe. */
public final class Rates {
    public static final String METRIC = "floegate.overload.refusals";

    /** Beyond this many, all start afresh, so that deleted principals and past addresses do not pile up. */
    private static final int REMEMBERED = 200_000;

    /** Up to this size, a change counts once. */
    private static final int USUAL_CHANGE_BYTES = 4 << 10;

    private final LimitsConfig limits;
    private final Function<Id, Optional<String>> names;
    private final Clock clock;
    private final Map<Id, Account> accounts = new ConcurrentHashMap<>();
    private final Map<String, TokenBucket> failedLogins = new ConcurrentHashMap<>();
    private final Map<String, TokenBucket> badTokens = new ConcurrentHashMap<>();
    private final Counter overRequests;
    private final Counter overChanges;
    private final Counter overFailedLogins;

    /** @param named false while this node has not heard of the principal, and so cannot know its own share */
    private record Account(LimitsConfig.Share share, TokenBucket requests, TokenBucket changes, boolean named) {}

    public Rates(LimitsConfig limits, Function<Id, Optional<String>> names, Clock clock, MeterRegistry meters) {
        this.limits = limits;
        this.names = names;
        this.clock = clock;
        this.overRequests = meters.counter(METRIC, "limit", "requests-per-second");
        this.overChanges = meters.counter(METRIC, "limit", "changes-per-second");
        this.overFailedLogins = meters.counter(METRIC, "limit", "failed-logins-per-second");
    }

    /** Counts a request and returns the principal's share, or throws a 429. */
    public LimitsConfig.Share request(Id principal) {
        Account account = accountOf(principal);
        if (!account.requests().take(now())) {
            overRequests.increment();
            throw Outage.tooMany("This principal sends over %d requests a second (limits.requests-per-second)"
                    .formatted(account.share().requestsPerSecond()));
        }
        return account.share();
    }

    /** Counts a request that may add to the topics that are kept for ever, or throws a 429. */
    public void change(Id principal) {
        Account account = accountOf(principal);
        if (!account.changes().take(now())) {
            overChanges.increment();
            throw Outage.tooMany("This principal asks for over %d changes a second (limits.changes-per-second)"
                    .formatted(account.share().changesPerSecond()));
        }
    }

    /** A large change counts once more for each further KiB that it has added to those topics. */
    public void logged(Id principal, long bytes) {
        if (bytes > USUAL_CHANGE_BYTES) {
            accountOf(principal).changes().charge((bytes - USUAL_CHANGE_BYTES) >> 10, now());
        }
    }

    /** Whether the address may fail once more. It is charged at once, or else a flood would all pass before the first had failed. */
    public boolean beginLogin(String address) {
        return takeFor(address, failedLogins);
    }

    /** Counts a bad bearer token, and tells whether the address is still within its rate. Its logins are counted apart. */
    boolean badToken(String address) {
        return takeFor(address, badTokens);
    }

    Outage refuseToken() {
        overFailedLogins.increment();
        return Outage.tooMany(
                "This token is not valid, and too many such have come from this address (limits.failed-logins-per-second)");
    }

    public void loginSucceeded(String address) {
        Optional.ofNullable(failedLogins.get(address)).ifPresent(TokenBucket::giveBack);
    }

    public Outage refuseLogin() {
        overFailedLogins.increment();
        return Outage.tooMany("Too many logins from this address have failed (limits.failed-logins-per-second)");
    }

    private boolean takeFor(String address, Map<String, TokenBucket> buckets) {
        if (buckets.size() > REMEMBERED) {
            buckets.clear();
        }
        return buckets.computeIfAbsent(
                        address, unknown -> new TokenBucket(limits.failedLoginsPerSecond(), limits.burst()))
                .take(now());
    }

    private Account accountOf(Id principal) {
        Account known = accounts.get(principal);
        if (known != null && known.named()) {
            return known;
        }
        Optional<String> name = names.apply(principal);
        LimitsConfig.Share share = name.map(limits.principals()::get).orElse(limits.standard());
        if (accounts.size() > REMEMBERED) {
            accounts.clear();
        }
        return accounts.compute(
                principal,
                (id, old) -> old != null && (old.named() || name.isEmpty())
                        ? old
                        : new Account(
                                share,
                                new TokenBucket(share.requestsPerSecond(), limits.burst()),
                                new TokenBucket(share.changesPerSecond(), limits.burst()),
                                name.isPresent()));
    }

    private long now() {
        return TimeUnit.MILLISECONDS.toNanos(clock.millis());
    }
}
