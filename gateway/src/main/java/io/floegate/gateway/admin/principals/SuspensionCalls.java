package io.floegate.gateway.admin.principals;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.admin.call.PolarisJson;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Authenticator;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Comparator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Live job tokens, and stopping them. An administrator may stop anything but root; anybody may stop their own jobs. */
@Internal
public final class SuspensionCalls {
    private static final int REASON_LENGTH = 1024;

    private static final int MAX_OWN_STOPS = 1000;

    private final LiveCredentials keys;

    private record Made(Stop.Scope scope, Instant at, ObjectNode json) {}

    public SuspensionCalls(LiveCredentials keys) {
        this.keys = keys;
    }

    public Future<Reply> stop(AdminCall call) {
        Fields body = Inputs.only(call.body(), "job", "principal", "reason");
        String reason = body.has("reason") ? Inputs.line("reason", body.text("reason"), REASON_LENGTH) : null;
        return call.change(edit -> {
                    Stop.Scope scope = scope(edit.authority(), body);
                    if (scope.job() == null
                            && Directory.principal(edit.state(), Principal.ROOT)
                                    .id()
                                    .equals(scope.principal())) {
                        throw Refusal.badRequest(
                                "root cannot be stopped, since nobody might be left to undo it: reset its secret instead");
                    }
                    Stop standing = edit.state().logins().stops().get(scope);
                    boolean administers = administers(edit.authority());
                    if (!administers && standing == null) {
                        checkRoom(edit.state(), edit.authority().subject().principal());
                    }
                    boolean overruled = !administers && standing != null && standing.byAdministrator();
                    edit.emit(new Stopped(overruled ? requireNonNull(standing) : new Stop(scope, administers, reason)));
                    return new Made(
                            scope,
                            edit.now(),
                            describe(edit.state(), scope)
                                    .set("tokens", tokens(edit.after(), edit.now(), token -> covers(scope, token))));
                })
                .compose(done -> {
                    Made made = done.value();
                    return keys.stillOut(made.scope(), made.at())
                            .map(out -> Reply.json(200, made.json().setAll(out)).decidedBy(done.decision()));
                });
    }

    public static Future<Reply> resume(AdminCall call) {
        Fields body = Inputs.only(call.body(), "job", "principal");
        return call.write(200, edit -> {
            Stop.Scope scope = scope(edit.authority(), body);
            Stop stop = edit.state().logins().stops().get(scope);
            if (stop == null) {
                throw Refusal.notFound("There is no such stop to undo; the list of tokens shows the stops in force");
            }
            if (stop.byAdministrator()) {
                Directory.requireOnService(edit.authority(), Privilege.SERVICE_MANAGE_ACCESS);
            }
            edit.emit(new Resumed(scope));
            return describe(edit.state(), scope)
                    .set("tokens", tokens(edit.after(), edit.now(), token -> covers(scope, token)));
        });
    }

    /** All for an auditor of the service; for others, the tokens that they hold or minted, and the stops on those. */
    public static Future<Reply> list(AdminCall call) {
        return call.read(authority -> {
            Directory.requireOwnLogin(authority);
            AccessState state = authority.state();
            boolean audits =
                    authority.inquiry().filter(call.action()).test(Target.of(ObjectPath.SERVICE, Privilege.AUDIT_READ));
            var own = new Stop.Scope(null, authority.subject().principal());
            return PolarisJson.list(
                            "stops",
                            state.logins().stops().values().stream()
                                    .filter(stop -> audits
                                            || authority
                                                    .subject()
                                                    .principal()
                                                    .equals(stop.scope().principal()))
                                    .map(stop -> describe(state, stop.scope()).put("reason", stop.reason()))
                                    .sorted(Comparator.comparing(JsonNode::toString)))
                    .set("tokens", tokens(state, authority.now(), token -> audits || covers(own, token)));
        });
    }

    private static Stop.Scope scope(Authority authority, Fields body) {
        String job = body.has("job") ? Inputs.line("job", body.text("job"), Authenticator.JOB_LENGTH) : null;
        String name = body.optionalText("principal");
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

    private static boolean covers(Stop.Scope scope, JobToken token) {
        return scope.covers(token.principal(), token.actor(), token.job());
    }

    private static ObjectNode describe(AccessState state, Stop.Scope scope) {
        return Json.object().put("job", scope.job()).put("principal", nameOf(state, scope.principal()));
    }

    private static ArrayNode tokens(AccessState state, Instant now, Predicate<JobToken> shown) {
        ArrayNode all = Json.object().arrayNode();
        state.logins().jobTokens().values().stream()
                .filter(token -> token.expiresAt().isAfter(now)
                        && state.principals().get(token.principal()).isPresent()
                        && shown.test(token))
                .sorted(Comparator.comparing(JobToken::expiresAt).thenComparing(JobToken::job))
                .forEach(token -> all.addObject()
                        .put("id", token.id().value())
                        .put("job", token.job())
                        .put("principal", nameOf(state, token.principal()))
                        .put("actor", nameOf(state, token.actor()))
                        .put("scope", token.scope())
                        .put("expiresAt", token.expiresAt().toString())
                        .put(
                                "status",
                                state.logins().stopped(token.principal(), token.actor(), token.job())
                                        ? "stopped"
                                        : "live"));
        return all;
    }

    private static @Nullable String nameOf(AccessState state, @Nullable Id principal) {
        return principal == null
                ? null
                : state.principals().get(principal).map(Principal::name).orElse(principal.value());
    }
}
