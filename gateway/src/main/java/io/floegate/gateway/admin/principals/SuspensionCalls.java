package io.floegate.gateway.admin.principals;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent.Resumed;
import io.floegate.eventlog.event.AccessEvent.Stopped;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.JobToken;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Stop;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.OffboardingEndpoints.Disabling;
import io.floegate.gateway.api.OffboardingEndpoints.PrincipalName;
import io.floegate.gateway.api.PrincipalEndpoints.CoveredTokens;
import io.floegate.gateway.api.PrincipalEndpoints.JobTokenView;
import io.floegate.gateway.api.PrincipalEndpoints.Resumption;
import io.floegate.gateway.api.PrincipalEndpoints.Suspension;
import io.floegate.gateway.api.PrincipalEndpoints.SuspensionReport;
import io.floegate.gateway.api.PrincipalEndpoints.SuspensionView;
import io.floegate.gateway.api.PrincipalEndpoints.TokenList;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.identity.Authenticator;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Live job tokens, and stopping them. An administrator may stop anything but root; anybody may stop their own jobs. */
@Internal
public final class SuspensionCalls {
    private static final int REASON_LENGTH = 1024;

    private static final int MAX_OWN_STOPS = 1000;

    private final LiveCredentials keys;

    private record Made(Stop.Scope scope, Instant at, CoveredTokens covered) {}

    public SuspensionCalls(LiveCredentials keys) {
        this.keys = keys;
    }

    public Future<Decided<SuspensionReport>> stop(AdminCall call, Suspension body) {
        return stop(call, body, false);
    }

    public Future<Decided<SuspensionReport>> disable(AdminCall call, Disabling body) {
        return stop(call, new Suspension(null, body.principal(), body.reason()), true);
    }

    public static Future<Decided<CoveredTokens>> resume(AdminCall call, Resumption body) {
        return resume(call, body, false);
    }

    public static Future<Decided<CoveredTokens>> enable(AdminCall call, PrincipalName body) {
        return resume(call, new Resumption(null, body.principal()), true);
    }

    private Future<Decided<SuspensionReport>> stop(AdminCall call, Suspension body, boolean disables) {
        String reason = body.reason() == null ? null : Inputs.line("reason", body.reason(), REASON_LENGTH);
        return call.change(edit -> {
                    Stop.Scope scope = scope(edit.authority(), body.job(), body.principal());
                    if (scope.job() == null
                            && Directory.principal(edit.state(), Principal.ROOT)
                                    .id()
                                    .equals(scope.principal())) {
                        throw Refusal.badRequest(
                                "root cannot be %s, since nobody might be left to undo it: reset its secret instead"
                                        .formatted(disables ? "disabled" : "stopped"));
                    }
                    Stop standing = edit.state().logins().stops().get(scope);
                    boolean administers = administers(edit.authority());
                    if (!administers && standing == null) {
                        checkRoom(edit.state(), edit.authority().subject().principal());
                    }
                    boolean overruled = standing != null
                            && ((!administers && standing.byAdministrator()) || (!disables && standing.disables()));
                    edit.emit(new Stopped(
                            overruled ? requireNonNull(standing) : new Stop(scope, administers, reason, disables)));
                    return new Made(scope, edit.now(), covered(edit, scope));
                })
                .compose(done -> {
                    Made made = done.value();
                    return keys.stillOut(made.scope(), made.at())
                            .map(out -> new Decided<>(new SuspensionReport(made.covered(), out), done.decision()));
                });
    }

    private static Future<Decided<CoveredTokens>> resume(AdminCall call, Resumption body, boolean enables) {
        return call.change(edit -> {
            Stop.Scope scope = scope(edit.authority(), body.job(), body.principal());
            Stop stop = edit.state().logins().stops().get(scope);
            if (stop == null) {
                throw Refusal.notFound(
                        enables
                                ? body.principal() + " is not disabled"
                                : "There is no such stop to undo; the list of tokens shows the stops in force");
            }
            if (stop.byAdministrator()) {
                Directory.requireOnService(edit.authority(), Privilege.SERVICE_MANAGE_ACCESS);
            }
            if (stop.disables() && !enables) {
                throw Refusal.conflict(
                        "%s is disabled: 'floegate principal enable' undoes that".formatted(body.principal()));
            }
            edit.emit(new Resumed(scope));
            return covered(edit, scope);
        });
    }

    /** All for an auditor of the service; for others, the tokens that they hold or minted, and the stops on those. */
    public static Future<Decided<TokenList>> list(AdminCall call) {
        return call.inspect(authority -> {
            Directory.requireOwnLogin(authority);
            AccessState state = authority.state();
            boolean audits =
                    authority.inquiry().filter(call.action()).test(Target.of(ObjectPath.SERVICE, Privilege.AUDIT_READ));
            var own = new Stop.Scope(null, authority.subject().principal());
            return new TokenList(
                    tokens(state, authority.now(), token -> audits || covers(own, token)),
                    Documents.sorted(state.logins().stops().values().stream()
                            .filter(stop -> audits
                                    || authority
                                            .subject()
                                            .principal()
                                            .equals(stop.scope().principal()))
                            .map(stop -> new SuspensionView(
                                    stop.scope().job(),
                                    nameOf(state, stop.scope().principal()),
                                    stop.reason(),
                                    stop.byAdministrator(),
                                    stop.disables()))));
        });
    }

    private static Stop.Scope scope(Authority authority, @Nullable String givenJob, @Nullable String name) {
        String job = givenJob == null ? null : Inputs.line("job", givenJob, Authenticator.JOB_LENGTH);
        if (job == null && name == null) {
            throw Refusal.badRequest("Name a 'job', a 'principal', or both");
        }
        if (job != null
                && !administers(authority)
                && (name == null || name.equals(authority.subject().name()))) {
            Directory.requireOwnLogin(authority);
            return new Stop.Scope(job, authority.subject().principal());
        }
        Directory.requireOnService(authority, Privilege.SERVICE_MANAGE_ACCESS);
        return new Stop.Scope(
                job,
                name == null
                        ? null
                        : Directory.principal(authority.state(), name).id());
    }

    /** Stops never expire, and anybody can make them. */
    private static void checkRoom(AccessState state, Id principal) {
        if (state.logins().stops().keySet().stream()
                        .filter(scope -> principal.equals(scope.principal()))
                        .count()
                >= MAX_OWN_STOPS) {
            throw Refusal.badRequest(
                    "You have %d stops in force already: undo those of jobs that are over".formatted(MAX_OWN_STOPS));
        }
    }

    private static boolean administers(Authority authority) {
        return authority.inquiry().filter("stop").test(Target.of(ObjectPath.SERVICE, Privilege.SERVICE_MANAGE_ACCESS));
    }

    static boolean covers(Stop.Scope scope, JobToken token) {
        return scope.covers(token.principal(), token.actor(), token.job());
    }

    private static CoveredTokens covered(Edit edit, Stop.Scope scope) {
        return new CoveredTokens(
                scope.job(),
                nameOf(edit.state(), scope.principal()),
                tokens(edit.after(), edit.now(), token -> covers(scope, token)));
    }

    public static List<JobTokenView> tokens(AccessState state, Instant now, Predicate<JobToken> shown) {
        return state.logins().jobTokens().values().stream()
                .filter(token -> token.expiresAt().isAfter(now)
                        && state.principals().get(token.principal()).isPresent()
                        && shown.test(token))
                .sorted(Comparator.comparing(JobToken::expiresAt).thenComparing(JobToken::job))
                .map(token -> new JobTokenView(
                        token.id().value(),
                        token.job(),
                        requireNonNull(nameOf(state, token.principal())),
                        nameOf(state, token.actor()),
                        token.scope(),
                        token.expiresAt(),
                        state.logins().stopped(token.principal(), token.actor(), token.job()) ? "stopped" : "live"))
                .toList();
    }

    private static @Nullable String nameOf(AccessState state, @Nullable Id principal) {
        return principal == null
                ? null
                : state.principals().get(principal).map(Principal::name).orElse(principal.value());
    }
}
