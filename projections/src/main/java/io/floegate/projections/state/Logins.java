package io.floegate.projections.state;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Identity;
import io.floegate.eventlog.model.JobToken;
import io.floegate.eventlog.model.Stop;
import io.floegate.eventlog.model.Subject;
import io.floegate.projections.collect.KeySet;
import io.floegate.projections.collect.TrieMap;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.PMap;
import org.pcollections.PSet;
import org.pcollections.TreePMap;

/** What tokens are checked against, beside the principals: linked users, job tokens, stops and sign-outs. */
public record Logins(
        PMap<Identity.User, Identity> identities,
        Index<Id, Identity> identitiesByPrincipal,
        PMap<Id, JobToken> jobTokens,
        TreePMap<Instant, PSet<Id>> jobTokensByExpiry,
        PMap<Stop.Scope, Stop> stops,
        @Internal PMap<Id, AccessEvent.SignedOut> signOuts) {
    static final Logins EMPTY =
            new Logins(TrieMap.empty(), Index.empty(), TrieMap.empty(), TreePMap.empty(), TrieMap.empty());

    public Logins(
            PMap<Identity.User, Identity> identities,
            Index<Id, Identity> identitiesByPrincipal,
            PMap<Id, JobToken> jobTokens,
            TreePMap<Instant, PSet<Id>> jobTokensByExpiry,
            PMap<Stop.Scope, Stop> stops) {
        this(identities, identitiesByPrincipal, jobTokens, jobTokensByExpiry, stops, TrieMap.empty());
    }

    public Optional<Identity> identityOf(Identity.User user) {
        return Optional.ofNullable(identities.get(user));
    }

    public Set<Identity> identitiesOf(Id principal) {
        return identitiesByPrincipal.get(principal);
    }

    public Optional<JobToken> jobToken(Id id) {
        return Optional.ofNullable(jobTokens.get(id));
    }

    @Internal
    public boolean disabled(Id principal) {
        Stop stop = stops.get(new Stop.Scope(null, principal));
        return stop != null && stop.disables();
    }

    public boolean stops(Subject subject) {
        return stopped(
                subject.principal(),
                subject.actor() == null ? null : subject.actor().principal(),
                subject.job());
    }

    /** Whether a stop covers the principal, its actor, or the job. */
    public boolean stopped(Id principal, @Nullable Id actor, @Nullable String job) {
        if (stops.isEmpty()) {
            return false;
        }
        return (job != null && stops.containsKey(new Stop.Scope(job, null)))
                || Stream.of(principal, Objects.requireNonNullElse(actor, principal))
                        .anyMatch(id -> stops.containsKey(new Stop.Scope(null, id))
                                || stops.containsKey(new Stop.Scope(job, id)));
    }

    Logins link(Identity identity) {
        Logins rest = unlink(identity.user());
        return rest.withIdentities(
                rest.identities.plus(identity.user(), identity),
                rest.identitiesByPrincipal.plus(identity.principal(), identity));
    }

    Logins unlink(Identity.User user) {
        return identityOf(user)
                .map(old -> withIdentities(identities.minus(user), identitiesByPrincipal.minus(old.principal(), old)))
                .orElse(this);
    }

    Logins withoutPrincipal(Id principal) {
        Logins rest = withStops(stops.minusAll(stops.keySet().stream()
                .filter(scope -> principal.equals(scope.principal()))
                .toList()));
        for (Identity identity : identitiesOf(principal)) {
            rest = rest.unlink(identity.user());
        }
        return rest;
    }

    /** Also forgets the tokens that have expired, so that the state follows the live ones and not their history. */
    Logins plus(JobToken token, Instant now) {
        Map<Instant, PSet<Id>> expired = jobTokensByExpiry.headMap(now, false);
        TreePMap<Instant, PSet<Id>> live = jobTokensByExpiry.minusAll(expired.keySet());
        return new Logins(
                identities,
                identitiesByPrincipal,
                jobTokens
                        .minusAll(expired.values().stream().flatMap(Set::stream).toList())
                        .plus(token.id(), token),
                live.plus(
                        token.expiresAt(),
                        live.getOrDefault(token.expiresAt(), KeySet.empty()).plus(token.id())),
                stops,
                signOuts);
    }

    /** Also forgets the sign-outs whose tokens have expired. */
    Logins plus(AccessEvent.SignedOut signOut, Instant now) {
        List<Id> over = signOuts.values().stream()
                .filter(old -> old.until().isBefore(now))
                .map(AccessEvent.SignedOut::login)
                .toList();
        return new Logins(
                identities,
                identitiesByPrincipal,
                jobTokens,
                jobTokensByExpiry,
                stops,
                signOuts.minusAll(over).plus(signOut.login(), signOut));
    }

    Logins withStops(PMap<Stop.Scope, Stop> changed) {
        return new Logins(identities, identitiesByPrincipal, jobTokens, jobTokensByExpiry, changed, signOuts);
    }

    private Logins withIdentities(PMap<Identity.User, Identity> byUser, Index<Id, Identity> byPrincipal) {
        return new Logins(byUser, byPrincipal, jobTokens, jobTokensByExpiry, stops, signOuts);
    }
}
