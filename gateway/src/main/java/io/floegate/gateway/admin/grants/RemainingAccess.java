package io.floegate.gateway.admin.grants;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.grants.DirectGrantCalls.Revocation;
import io.floegate.gateway.api.GrantEndpoints.RevokeReport;
import io.floegate.gateway.enforce.Abilities;
import io.floegate.gateway.enforce.GrantViews;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.Policies;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Asks the policy what a revoke has left in place, so that nobody takes one path's end for the end of access. */
@Internal
public final class RemainingAccess {
    private static final int MEMBERS_ASKED = 100;

    private final Policies policies;

    public RemainingAccess(Policies policies) {
        this.policies = policies;
    }

    RevokeReport report(Revocation revocation, Effect effect) {
        AccessState state = revocation.after();

        Set<Id> roles = state.roles().reachedBy(revocation.from());
        Stream<Grant> denies = revocation.asked().entrySet().stream()
                .flatMap(asked -> GrantEdits.at(state, roles, asked.getKey())
                        .filter(grant -> grant.denies() && asked.getValue().contains(grant.privilege())));
        return new RevokeReport(
                null,
                null,
                GrantViews.all(state, revocation.revoked().stream()),
                GrantViews.all(state, effect == Effect.ALLOW ? allows(revocation) : Stream.empty()),
                GrantViews.all(state, denies));
    }

    private Stream<Grant> allows(Revocation revocation) {
        AccessState state = revocation.after();
        List<Target> targets = meant(revocation).stream()
                .flatMap(path -> requireNonNull(revocation.asked().get(path)).stream()
                        .map(privilege -> Target.of(path, Need.asked(privilege, null))))
                .toList();
        return inquiries(revocation)
                .flatMap(inquiry -> targets.stream().map(target -> inquiry.decide(Action.reading("explain", target))))
                .flatMap(decision -> decision.verdict().grants().stream())
                .flatMap(id -> state.grants().get(id).stream());
    }

    /** Of what the name could mean: the tables and views that are known, or else the container. */
    private static List<ObjectPath> meant(Revocation revocation) {
        Set<ObjectPath> asked = revocation.asked().keySet();
        List<ObjectPath> known = asked.stream()
                .filter(path -> revocation.after().bindings().at(path).isPresent())
                .toList();
        return known.isEmpty()
                ? asked.stream().filter(path -> path.kind().holdsOthers()).toList()
                : known;
    }

    /** A role is asked about through an imagined holder, and through its members, who may have other roles too. */
    private Stream<Inquiry> inquiries(Revocation revocation) {
        AccessState state = revocation.after();
        Grantee from = revocation.from();
        return switch (from.type()) {
            case GROUP -> Stream.of(about(state, Id.random(), List.of(from.key()), revocation.now()));
            case PRINCIPAL -> Stream.of(about(state, new Id(from.key()), List.of(), revocation.now()));
            case ROLE -> {
                Inquiry imagined = Abilities.aboutMember(about(state, Id.random(), List.of(), revocation.now()), from);
                yield Stream.concat(
                        Stream.of(imagined),
                        Directory.holders(state, new Id(from.key()), Grantee.Type.PRINCIPAL)
                                .limit(MEMBERS_ASKED)
                                .map(member -> about(state, member, List.of(), revocation.now())));
            }
        };
    }

    private Inquiry about(AccessState state, Id principal, List<String> groups, Instant now) {
        String name = state.principals().get(principal).map(Principal::name).orElse("");
        return new Inquiry(policies, state, Subject.of(principal, name, groups), now, Map.of());
    }
}
