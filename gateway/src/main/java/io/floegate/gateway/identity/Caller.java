package io.floegate.gateway.identity;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.JobToken;
import io.floegate.eventlog.model.Narrowing;
import io.floegate.eventlog.model.NodeWorker;
import io.floegate.eventlog.model.Peer;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.SecretHash;
import io.floegate.eventlog.model.Subject;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a genuine token says.
 *
 * @param origin what the token rests on; it ends when that does
 * @param roles the principal roles that it activates; absent for all
 * @param jobToken the id of its entry in the log, if it is for one job
 * @param peer from which the token was shown
 * @param login absent until a token is issued, and for a job
 */
public record Caller(
        Id principal,
        Origin origin,
        @Nullable List<Id> roles,
        Instant expiresAt,
        @Nullable Id jobToken,
        Declared declared,
        @Nullable Peer peer,
        @Internal @Nullable Login login) {
    @Internal
    public Caller(
            Id principal,
            Origin origin,
            @Nullable List<Id> roles,
            Instant expiresAt,
            @Nullable Id jobToken,
            Declared declared,
            @Nullable Peer peer) {
        this(principal, origin, roles, expiresAt, jobToken, declared, peer, null);
    }

    public Caller(
            Id principal,
            Origin origin,
            @Nullable List<Id> roles,
            Instant expiresAt,
            @Nullable Id jobToken,
            Declared declared) {
        this(principal, origin, roles, expiresAt, jobToken, declared, null);
    }

    /** What the client says of itself, in headers. */
    public record Declared(@Nullable String job, @Nullable String environment) {
        public static final Declared NOTHING = new Declared(null, null);
    }

    /** How the holder first proved who they are. */
    public sealed interface Origin {}

    /** By a client secret, of which this is the id. */
    public record BySecret(Id secret) implements Origin {}

    /** By a token of an identity provider. */
    public record ByProvider(
            Id identity, List<String> groups, @Nullable String environment) implements Origin {}

    /** By a lineage key, which only OpenLineage's endpoint takes. */
    @Internal
    public record ByLineageKey(Id key) implements Origin {}

    /** By the secret that a node has given to its own worker. */
    @Internal
    public record ByNode() implements Origin {}

    /** By the secret that a node has given to the worker for its audit table, for the principal that the configuration names. */
    @Internal
    public record ByConfiguration() implements Origin {}

    /** Somebody else did, who acts for the principal. */
    public record ByActor(Caller actor) implements Origin {}

    public static Caller of(Id principal, Origin origin, @Nullable List<Id> roles, Instant expiresAt) {
        return new Caller(principal, origin, roles, expiresAt, null, Declared.NOTHING);
    }

    /** Only what rests on a secret goes on for as long as that does. An identity provider must be asked again, and a job ends. */
    public boolean renewable() {
        return jobToken == null
                && (origin instanceof BySecret
                        || (origin instanceof ByActor acted && acted.actor().renewable()));
    }

    public @Nullable Caller actor() {
        return origin instanceof ByActor acted ? acted.actor() : null;
    }

    /** Whether the holder logged in with the principal's secret, and the token is not one for a job. */
    public boolean holdsSecret() {
        return origin instanceof BySecret && jobToken == null;
    }

    public boolean standsIn(AccessState state) {
        if (origin instanceof ByNode) {
            return principal.equals(NodeWorker.ID);
        }
        Optional<Principal> known = state.principals().get(principal);
        if (known.isEmpty()
                || signedOutIn(state)
                || (jobToken != null && state.logins().jobToken(jobToken).isEmpty())) {
            return false;
        }
        if (origin instanceof ByConfiguration) {
            return true;
        }
        if (origin instanceof BySecret proof) {
            return known.get().secrets().stream().anyMatch(stored -> stored.id().equals(proof.secret()));
        }
        if (origin instanceof ByProvider proof) {
            return state.logins().identitiesOf(principal).stream()
                    .anyMatch(link -> link.id().equals(proof.identity()));
        }
        if (origin instanceof ByLineageKey proof) {
            return state.reporting().key(proof.key()).isPresent();
        }
        return requireNonNull(actor()).standsIn(state);
    }

    private boolean signedOutIn(AccessState state) {
        return (login != null && state.logins().signOuts().containsKey(login.id()))
                || (origin instanceof ByActor acted && acted.actor().signedOutIn(state));
    }

    /** Why a token no longer stands. */
    @Internal
    public String endIn(AccessState state) {
        return signedOutIn(state)
                ? "The token's holder has signed out"
                : "The token's principal was deleted, or what it logged in with was replaced";
    }

    /** When the secret expires on which the token rests, its actor's included. */
    @Internal
    public Optional<Instant> secretEndIn(AccessState state) {
        if (origin instanceof BySecret proof) {
            for (SecretHash stored :
                    state.principals().get(principal).map(Principal::secrets).orElse(List.of())) {
                if (stored.id().equals(proof.secret())) {
                    return Optional.ofNullable(stored.expiresAt());
                }
            }
        }
        return origin instanceof ByActor acted ? acted.actor().secretEndIn(state) : Optional.empty();
    }

    /** The subject in this state, or a 401 if the token no longer stands. */
    public Subject subjectIn(AccessState state) {
        if (!standsIn(state)) {
            throw Refusal.unauthenticated(endIn(state));
        }
        if (origin instanceof ByNode) {
            return Subject.of(NodeWorker.ID, NodeWorker.NAME, List.of());
        }
        Principal known = state.principals().get(principal).orElseThrow();
        JobToken job =
                jobToken == null ? null : state.logins().jobToken(jobToken).orElseThrow();
        Caller actor = actor();
        // Nobody administers in another's name.
        List<Narrowing> narrowings = job != null ? job.narrowings() : actor != null ? List.of(Narrowing.CONTENT) : null;
        return new Subject(
                principal,
                known.name(),
                known.mustRotate() ? List.of() : roles,
                origin instanceof ByProvider proof ? proof.groups() : List.of(),
                job != null ? job.job() : declared.job(),
                actor == null ? null : actor.subjectIn(state),
                narrowings,
                renewable() ? null : expiresAt,
                origin instanceof ByProvider proof ? proof.environment() : null,
                declared.environment());
    }

    public Caller inJob(@Nullable String job) {
        return job == null ? this : declaring(new Declared(job, declared.environment()));
    }

    public Caller inEnvironment(String environment) {
        return declaring(new Declared(declared.job(), environment));
    }

    public Caller withRoles(@Nullable List<Id> active) {
        return new Caller(principal, origin, active, expiresAt, jobToken, declared, peer, login);
    }

    @Internal
    public Caller from(@Nullable Peer shownBy) {
        return new Caller(principal, origin, roles, expiresAt, jobToken, declared, shownBy, login);
    }

    @Internal
    public Caller ofLogin(@Nullable Login shared) {
        return new Caller(principal, origin, roles, expiresAt, jobToken, declared, peer, shared);
    }

    public Caller until(Instant end) {
        return new Caller(principal, origin, roles, end, jobToken, declared, peer, login);
    }

    /** A job outlasts the login that started it. */
    public Caller forJob(JobToken token) {
        Origin lasting =
                origin instanceof ByActor acted ? new ByActor(acted.actor().ofLogin(null)) : origin;
        return new Caller(principal, lasting, roles, token.expiresAt(), token.id(), Declared.NOTHING, peer);
    }

    private Caller declaring(Declared said) {
        return new Caller(principal, origin, roles, expiresAt, jobToken, said, peer, login);
    }
}
