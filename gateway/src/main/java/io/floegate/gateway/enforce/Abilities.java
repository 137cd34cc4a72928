package io.floegate.gateway.enforce;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.Preset;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.model.Verdict;
import io.floegate.gateway.api.AuditEndpoints.HeldPrivileges;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.operation.Route;
import io.floegate.projections.state.AccessFold;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists a subject's effective privileges on an object, with one question to the policy for each. */
public final class Abilities {
    private Abilities() {}

    /** @param refs to ask about beside main, for the privileges that move one */
    public static List<Need> on(Kind kind, Collection<String> refs) {
        return Stream.of(Privilege.values())
                .filter(privilege -> privilege.grantableOn(kind))
                .flatMap(privilege ->
                        Stream.concat(Stream.of("main"), refs.stream()).map(ref -> Need.asked(privilege, ref)))
                .distinct()
                .toList();
    }

    /** Asks as an engine's request would, since a published policy may look at the operation. */
    public static Decision ask(Inquiry inquiry, Target target) {
        boolean writes = target.needs().stream()
                .anyMatch(need -> need.privilege() != null && !need.privilege().reads());
        String operation =
                target.path().kind() != Kind.TABLE ? "explain" : (writes ? Route.UPDATE_TABLE : Route.LOAD_TABLE).id();
        return inquiry.decide(new Action(operation, writes, List.of(target), null));
    }

    /** Shadow mode is left out: it ends, and the rights stay. */
    @Internal
    public static boolean holds(Inquiry inquiry, Target target) {
        Verdict verdict = ask(inquiry, target).verdict();
        return verdict.allowed() && !verdict.shadowed();
    }

    /** The same question about a principal, or about an imagined member of a group or role who has no other right. */
    @Internal
    public static Inquiry aboutMember(Inquiry inquiry, Grantee grantee) {
        AccessState state = inquiry.state();
        return switch (grantee.type()) {
            case PRINCIPAL ->
                inquiry.about(state.subjectOf(
                        state.principals().get(new Id(grantee.key())).orElseThrow()));
            case GROUP -> inquiry.about(Subject.memberOf(grantee.key()));
            case ROLE -> {
                Id member = Id.random();
                var joining = Change.byGateway(
                        List.of(new AccessEvent.RoleAssigned(new Id(grantee.key()), Grantee.principal(member))));
                yield inquiry.about(Subject.of(member, "", List.of()))
                        .in(AccessFold.apply(state, state.revision(), state.time(), List.of(joining)));
            }
        };
    }

    /** The principals and groups that hold one of the roles, by name. */
    public static Stream<Subject> holdersOf(AccessState state, Set<Id> roles) {
        Set<Grantee> holders = roles.stream()
                .flatMap(role -> state.roles().holdersOf(role).stream())
                .flatMap(holder -> holder.type() == Grantee.Type.ROLE
                        ? state.roles().holdersOf(new Id(holder.key())).stream()
                        : Stream.of(holder))
                .collect(Collectors.toSet());
        Predicate<Subject> holds = subject -> holders.contains(Grantee.principal(subject.principal()))
                || subject.groups().stream().map(Grantee::group).anyMatch(holders::contains);
        return Stream.concat(
                state.principals().all().stream()
                        .map(state::subjectOf)
                        .filter(holds)
                        .sorted(Comparator.comparing(Subject::name)),
                state.roles().groups().map(Subject::memberOf).filter(holds));
    }

    /** Each principal, and a member of each group, by name. */
    public static Stream<Subject> everybody(AccessState state) {
        return Stream.concat(
                state.principals().all().stream()
                        .sorted(Comparator.comparing(Principal::name))
                        .map(state::subjectOf),
                state.roles().groups().map(Subject::memberOf));
    }

    /** As {@link #everybody}, with each job whose token has not ended. */
    @Internal
    public static Stream<Subject> everybodyAndJobs(AccessState state, Instant now) {
        Stream<Subject> jobs = state.logins().jobTokens().values().stream()
                .filter(token -> token.expiresAt().isAfter(now))
                .flatMap(token -> state.principals().get(token.principal()).map(state::subjectOf).stream()
                        .map(holder -> new Subject(
                                holder.principal(),
                                holder.name(),
                                null,
                                holder.groups(),
                                token.job(),
                                null,
                                token.narrowings(),
                                null,
                                null,
                                null)));
        return Stream.concat(everybody(state), jobs.distinct())
                .sorted(Comparator.comparing(Subject::name)
                        .thenComparing(subject -> Objects.toString(subject.job(), "")));
    }

    /** Whether it stands for a group, since a principal may be named like one. */
    public static boolean isGroup(AccessState state, Subject subject) {
        return state.principals().get(subject.principal()).isEmpty();
    }

    /** Adds the privileges, and the presets that they fill. */
    public static ObjectNode describe(ObjectNode json, Set<Privilege> privileges, Kind kind) {
        return json.setAll(Documents.of(describe(privileges, kind)));
    }

    @Internal
    public static HeldPrivileges describe(Set<Privilege> privileges, Kind kind) {
        return new HeldPrivileges(
                Documents.texts(new TreeSet<>(privileges)),
                Stream.of(Preset.values())
                        .filter(preset -> !preset.privilegesOn(kind).isEmpty()
                                && privileges.containsAll(preset.privilegesOn(kind)))
                        .map(Preset::label)
                        .toList());
    }
}
