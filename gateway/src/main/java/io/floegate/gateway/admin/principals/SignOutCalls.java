package io.floegate.gateway.admin.principals;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.api.PrincipalEndpoints;
import io.floegate.gateway.api.PrincipalEndpoints.SignOut;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Login;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Ends the token with which it is called. */
@Internal
public final class SignOutCalls {
    /** Every node holds them in memory, and anybody can make them. */
    private static final int MAX_PER_PRINCIPAL = 1000;

    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

    private SignOutCalls() {}

    public static Future<Reply> signOut(AdminCall call) {
        Caller caller = call.caller();
        if (caller.jobToken() != null) {
            throw Refusal.badRequest("A job's token is not signed out: stop its job");
        }
        return call.reply(PrincipalEndpoints.SIGN_OUT, edit -> {
                    Directory.requireLogin(edit.authority());
                    edit.emit(eventFor(caller, edit.state(), edit.now()));
                    return new SignOut(edit.authority().subject().name());
                })
                .recover(failure -> failure instanceof Refusal refusal && refusal.status() != 400
                        ? whileRefused(call)
                        : Future.failedFuture(failure));
    }

    /** A stop or a published policy may refuse every call now, and the token would work again after that. */
    private static Future<Reply> whileRefused(AdminCall call) {
        Caller caller = call.caller();
        return call.administration().caughtUp().compose(state -> {
            var reply = new SignOut(caller.subjectIn(state).name());
            return call.administration()
                    .note(latest -> List.of(
                            eventFor(caller, latest, call.administration().now())))
                    .map(PrincipalEndpoints.SIGN_OUT.reply(reply));
        });
    }

    private static AccessEvent eventFor(Caller caller, AccessState state, Instant now) {
        if (state.logins().signOuts().values().stream()
                        .filter(old -> old.principal().equals(caller.principal())
                                && old.until().isAfter(now))
                        .count()
                >= MAX_PER_PRINCIPAL) {
            throw Refusal.badRequest(
                    "%d of your tokens were signed out and have not expired: have the secret reset instead"
                            .formatted(MAX_PER_PRINCIPAL));
        }
        Login login = requireNonNull(caller.login());
        Instant last = caller.renewable() ? now.plus(login.tokenLifetime()) : caller.expiresAt();
        return new AccessEvent.SignedOut(login.id(), caller.principal(), last.plus(CLOCK_SKEW));
    }
}
