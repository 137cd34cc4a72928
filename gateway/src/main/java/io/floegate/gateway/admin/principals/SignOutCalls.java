package io.floegate.gateway.admin.principals;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.api.PrincipalEndpoints.SignOut;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.identity.Caller;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * Ends the token with which it is called.
 *
 * @param lifetime of a token that was renewed just now
 */
@Internal
public record SignOutCalls(Duration lifetime) {
    /** Every node holds them in memory, and anybody can make them. */
    private static final int MAX_PER_PRINCIPAL = 1000;

    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

    public Future<Decided<SignOut>> signOut(AdminCall call) {
        Caller caller = call.caller();
        return call.change(edit -> {
            Directory.requireOwnLogin(edit.authority());
            if (edit.state().logins().signOuts().values().stream()
                            .filter(old -> old.principal().equals(caller.principal())
                                    && old.until().isAfter(edit.now()))
                            .count()
                    >= MAX_PER_PRINCIPAL) {
                throw Refusal.badRequest(
                        "%d of your tokens were signed out and have not expired: have the secret reset instead"
                                .formatted(MAX_PER_PRINCIPAL));
            }
            Instant last =
                    Collections.max(List.of(caller.expiresAt(), edit.now().plus(lifetime)));
            edit.emit(new AccessEvent.SignedOut(
                    requireNonNull(caller.login()), caller.principal(), last.plus(CLOCK_SKEW)));
            return new SignOut(edit.authority().subject().name());
        });
    }
}
