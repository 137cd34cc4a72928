package io.floegate.gateway.login;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.JobToken;
import io.floegate.eventlog.model.Narrowing;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Preset;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.model.Verdict;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.upstream.Upstreams;
import io.floegate.projections.state.Logins;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Mints job tokens. Each is in the log before it leaves, and keeps the job and every narrowing of the token it came from. */
public final class JobTokens {
    private static final String ACTION = "issueJobToken";
    private static final int MAX_NARROWINGS = 8;
    private static final int MAX_LIVE_PER_PRINCIPAL = 10_000;

    /** So that one job cannot use up what its principal has for all. */
    private static final int MAX_LIVE_PER_JOB = 100;

    /** Every node holds the live tokens' scopes in memory. */
    private static final int MAX_LIVE_SCOPE_BYTES = 8 << 20;

    private static final int BYTES_OF_A_LIMIT = 200;

    private final Administration administration;
    private final Upstreams upstreams;

    public JobTokens(Administration administration, Upstreams upstreams) {
        this.administration = administration;
        this.upstreams = upstreams;
    }

    /** @param job absent to keep the holder's, or else to make one up */
    Future<Caller> mint(Caller holder, Scope scope, @Nullable String job, Instant expiresAt) {
        return administration
                .rehearse(holder, ACTION, authority -> {
                    authority.require(Target.of(ObjectPath.SERVICE, Need.SEE));
                    return scope.requests().stream()
                            .map(requested -> visibleMeanings(authority, requested))
                            .toList();
                })
                .compose(meanings -> {
                    List<Future<ObjectPath>> found = meanings.value().stream()
                            .map(paths -> firstExisting(paths, 0))
                            .toList();
                    return Future.all(found)
                            .map(all -> found.stream().map(Future::result).toList());
                })
                .compose(paths -> administration.change(holder, ACTION, authority -> {
                    JobToken token = entry(authority, holder, scope, paths, job, expiresAt);
                    authority.emit(new AccessEvent.JobTokenIssued(token));
                    return holder.forJob(token);
                }))
                .map(Decided::value);
    }

    private static List<ObjectPath> visibleMeanings(Authority authority, Scope.RequestedAccess requested) {
        List<ObjectPath> meanings = ObjectPath.meanings(requested.parts());
        Predicate<Target> sees = authority.inquiry().filter(ACTION);
        List<ObjectPath> visible = meanings.stream()
                .filter(path -> sees.test(Target.of(path, Need.SEE)))
                .toList();
        if (visible.isEmpty()) {
            authority.require(Target.of(meanings.get(0), Need.SEE));
        }
        return visible;
    }

    private Future<ObjectPath> firstExisting(List<ObjectPath> paths, int next) {
        if (next == paths.size()) {
            return failedFuture(
                    Refusal.missing(ObjectPath.meanings(paths.get(0).parts()).get(0)));
        }
        return upstreams
                .exists(paths.get(next))
                .compose(exists -> exists ? succeededFuture(paths.get(next)) : firstExisting(paths, next + 1));
    }

    private static JobToken entry(
            Authority authority,
            Caller holder,
            Scope scope,
            List<ObjectPath> paths,
            @Nullable String job,
            Instant expiresAt) {
        authority.require(Stream.concat(paths.stream(), Stream.of(ObjectPath.SERVICE))
                .map(path -> Target.of(path, Need.SEE))
                .toList());
        Subject subject = authority.subject();
        Id id = Id.random();
        String stamp = holder.jobToken() != null
                ? requireNonNull(subject.job())
                : Objects.requireNonNullElse(job, "job-" + id);
        if (job != null && !job.equals(stamp)) {
            throw OAuthErrors.invalidRequest("A job's token stays with its job, '%s'".formatted(stamp));
        }
        var narrowings = new ArrayList<>(subject.everyNarrowing());
        if (!paths.isEmpty()) {
            narrowings.remove(Narrowing.CONTENT);
            narrowings.add(new Narrowing(IntStream.range(0, paths.size())
                    .mapToObj(i -> limit(authority, scope.requests().get(i), paths.get(i)))
                    .toList()));
        } else if (narrowings.isEmpty()) {
            narrowings.add(Narrowing.CONTENT);
        }
        String asked = !paths.isEmpty() || holder.jobToken() == null
                ? scope.objects()
                : authority
                        .state()
                        .logins()
                        .jobToken(holder.jobToken())
                        .orElseThrow()
                        .scope();
        var token = new JobToken(
                id,
                subject.principal(),
                subject.actor() == null ? null : subject.actor().principal(),
                stamp,
                narrowings,
                asked,
                expiresAt);
        checkBounds(authority, token);
        return token;
    }

    private static Narrowing.Limit limit(Authority authority, Scope.RequestedAccess requested, ObjectPath path) {
        var privileges = EnumSet.noneOf(Privilege.class);
        try {
            requested.privileges().forEach(word -> privileges.addAll(Preset.expand(word, path.kind())));
        } catch (IllegalArgumentException e) {
            throw OAuthErrors.invalidScope(String.valueOf(e.getMessage()));
        }
        if (privileges.stream()
                .anyMatch(privilege -> privilege.administrative() || privilege == Privilege.AUDIT_READ)) {
            throw OAuthErrors.invalidScope("A job token carries no administrative privilege");
        }
        Verdict verdict = authority
                .inquiry()
                .decide(Action.reading(ACTION, Target.of(path, privileges.toArray(Privilege[]::new))))
                .verdict();
        if (verdict.reasons().stream().anyMatch(reason -> reason.cause().equals("narrowed"))) {
            throw Scope.moreThanHeld(requested.toString());
        }
        return new Narrowing.Limit(
                authority.state().securableAt(path).orElseThrow(() -> Refusal.missing(path)), List.copyOf(privileges));
    }

    private static void checkBounds(Authority authority, JobToken token) {
        Logins logins = authority.state().logins();
        if (logins.stopped(token.principal(), token.actor(), token.job())) {
            throw OAuthErrors.invalidGrant("The job '%s' was stopped".formatted(token.job()));
        }
        if (token.narrowings().size() > MAX_NARROWINGS) {
            throw OAuthErrors.invalidScope("A token can be narrowed %d times at most".formatted(MAX_NARROWINGS));
        }
        List<JobToken> live = logins.jobTokens().size() < MAX_LIVE_PER_JOB
                ? List.of()
                : logins.jobTokens().values().stream()
                        .filter(other -> other.principal().equals(token.principal())
                                && other.expiresAt().isAfter(authority.now()))
                        .toList();
        if (live.stream().filter(other -> other.job().equals(token.job())).count() >= MAX_LIVE_PER_JOB) {
            throw OAuthErrors.invalidRequest("A job has at most %d live tokens".formatted(MAX_LIVE_PER_JOB));
        }
        if (live.size() >= MAX_LIVE_PER_PRINCIPAL) {
            throw OAuthErrors.invalidRequest(
                    "A principal has at most %d live job tokens".formatted(MAX_LIVE_PER_PRINCIPAL));
        }
        if (live.stream().mapToLong(JobTokens::scopeBytes).sum() + scopeBytes(token) > MAX_LIVE_SCOPE_BYTES) {
            throw OAuthErrors.invalidRequest(
                    "The scopes of a principal's live job tokens take at most %d MiB: name fewer objects, or ask for shorter lifetimes"
                            .formatted(MAX_LIVE_SCOPE_BYTES >> 20));
        }
    }

    private static long scopeBytes(JobToken token) {
        return token.scope().length()
                + (long) BYTES_OF_A_LIMIT
                        * token.narrowings().stream()
                                .mapToInt(narrowing -> narrowing.limits().size())
                                .sum();
    }
}
