package io.floegate.gateway.audit.history;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.CatalogSettings;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.Preset;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Shadow;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.model.Verdict;
import io.floegate.gateway.api.AuditEndpoints.AccessHolder;
import io.floegate.gateway.api.AuditEndpoints.AccessQuery;
import io.floegate.gateway.api.AuditEndpoints.AccessReport;
import io.floegate.gateway.api.AuditEndpoints.GrantChain;
import io.floegate.gateway.api.AuditEndpoints.ObjectGrant;
import io.floegate.gateway.api.AuditEndpoints.ObjectTag;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.GrantEndpoints.Place;
import io.floegate.gateway.audit.Auditor;
import io.floegate.gateway.audit.log.Entry;
import io.floegate.gateway.enforce.Abilities;
import io.floegate.gateway.enforce.GrantViews;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.Policies;
import io.floegate.gateway.enforce.input.RuleTexts;
import io.floegate.projections.history.StoredHistory;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All access to one object at a moment: who could do what, and the grants and denies behind that. */
@Internal
public record ObjectAccess(Policies policies, StoredHistory history, Auditor auditor) {
    private static final int MAX_ASKED = 1000;
    private static final Set<String> NO_RIGHT = Set.of("no-grant", "expired");

    public AccessReport answer(AccessQuery query) {

        PointInTime moment = PointInTime.askedFor(policies, history, auditor, query.at());
        Target object = new NamedObject(auditor).at(moment, query.on(), query.kind());
        AccessState state = moment.state();
        Optional<Securable> own = object.path().kind().holdsOthers()
                ? state.securableAt(object.path())
                : Optional.ofNullable(object.object()).map(Securable.Entity::new);
        List<Grant> onPath = Stream.concat(
                        IntStream.range(0, object.path().depth())
                                .mapToObj(depth ->
                                        new Securable.Container(object.path().ancestor(depth))),
                        own.stream())
                .flatMap(state.grants()::on)
                .filter(grant -> grant.expiresAt() == null || grant.expiresAt().isAfter(moment.time()))
                .toList();

        List<Subject> candidates =
                candidates(moment, onPath).limit(MAX_ASKED + 1).toList();
        var involved = new HashSet<Grant>();
        List<AccessHolder> holders = candidates.stream()
                .limit(MAX_ASKED)
                .flatMap(subject -> holder(moment, subject, object, involved).stream())
                .toList();
        // What stands above the object is shown to an auditor of the object alone only where it decided something.
        Stream<Grant> shown = Stream.concat(
                        involved.stream(),
                        onPath.stream()
                                .filter(grant -> grant.privilege()
                                                .grantableOn(object.path().kind())
                                        && !grant.on().equals(Securable.SERVICE)
                                        && auditor.mayAudit(Entry.About.of(state, grant.on()), moment.time())))
                .distinct();

        List<ObjectTag> tags = state.tags().carriedBy(object.path(), object.object()).stream()
                .distinct()
                .sorted()
                .map(tag -> new ObjectTag(tag.text(), state.tags().isRestricted(tag)))
                .toList();
        List<String> grantable = Abilities.on(object.path().kind(), List.of()).stream()
                // An object is handed over, which is more than a grant.
                .filter(need -> need.privilege() != Privilege.OWNERSHIP)
                .map(need -> String.valueOf(need.privilege()))
                .toList();
        Optional<Instant> created = Optional.of(object.path())
                .filter(path -> path.kind() == Kind.NAMESPACE)
                .flatMap(history::beginningOf)
                .filter(beginning -> !beginning.dropped())
                .map(StoredHistory.Beginning::time)
                .filter(time -> !time.isAfter(moment.time()));
        boolean unseen = object.path().kind() == Kind.NAMESPACE
                && created.isEmpty()
                && !NamedObject.isKnownNamespace(state, object.path());
        return new AccessReport(
                moment.describe(),
                Place.of(object.path()),
                Objects.toString(object.object(), null),
                created.orElse(null),
                unseen ? true : null,
                own.map(on -> !state.grants().cutOff(on)).orElse(true),
                shadowOver(object).map(Shadow::until).orElse(null),
                candidates.size() > MAX_ASKED,
                holders,
                Documents.sorted(shown.map(grant -> describe(moment, grant))),
                grantable,
                tags,
                moment.unknownsAbout(object));
    }

    /** As it is now: the log does not hold this setting. */
    private Optional<Shadow> shadowOver(Target object) {
        return Optional.ofNullable(
                        auditor.inquiry().catalogs().get(object.path().catalog()))
                .map(CatalogSettings::shadow)
                .filter(shadow -> shadow.onAt(auditor.now()));
    }

    /** A direct grant can be revoked by its grantee's name, and by its preset if it came with one and is still whole. */
    private static ObjectGrant describe(PointInTime moment, Grant grant) {
        AccessState state = moment.state();
        Role role = state.roles().get(grant.role()).orElseThrow();
        Grantee madeFor = role.madeFor();
        return new ObjectGrant(
                GrantViews.of(state, grant),
                moment.chains().originOf(grant),
                madeFor != null && state.roles().holdersOf(role.id()).equals(Set.of(madeFor)),
                Stream.of(Preset.values())
                        .filter(preset ->
                                preset.label().equals(role.properties().get(Preset.PROPERTY))
                                        && isWhole(state, preset, grant))
                        .findFirst()
                        .map(Preset::label)
                        .orElse(null));
    }

    /** A deny of a preset that changes things leaves its reading out. */
    private static boolean isWhole(AccessState state, Preset preset, Grant part) {
        Kind kind = state.lastPathOf(part.on()).kind();
        Set<Privilege> missing = EnumSet.copyOf(preset.privilegesOn(kind));
        if (part.denies() && preset != Preset.READER) {
            missing.removeAll(Preset.READER.privilegesOn(kind));
        }
        state.grants().on(part.on(), Set.of(part.role())).stream()
                .filter(part::sameButForPrivilege)
                .forEach(grant -> missing.remove(grant.privilege()));
        return missing.isEmpty();
    }

    /** The built-in rules allow nothing without a grant on the path. A published policy may. */
    private static Stream<Subject> candidates(PointInTime moment, List<Grant> onPath) {
        return moment.hasPublishedPolicy()
                ? Abilities.everybody(moment.state())
                : Abilities.holdersOf(
                        moment.state(), onPath.stream().map(Grant::role).collect(Collectors.toSet()));
    }

    /** Somebody whom a deny, a tag or an environment keeps from using a grant is listed too, with the reason. */
    private static Optional<AccessHolder> holder(
            PointInTime moment, Subject subject, Target object, Set<Grant> involved) {
        Set<Privilege> held = EnumSet.noneOf(Privilege.class);
        var via = new LinkedHashSet<Id>();
        var obligations = new LinkedHashSet<String>();
        var hindered = new TreeMap<String, Set<Privilege>>();
        Inquiry inquiry = moment.about(subject);
        for (Need need : Abilities.on(object.path().kind(), List.of())) {
            var target = new Target(object.path(), List.of(need), object.object());
            Decision decision = Abilities.ask(inquiry, target);
            Verdict verdict = decision.verdict();
            Privilege privilege = requireNonNull(need.privilege());
            // An environment or a read-only catalog refuses before any grant is looked at, and so also those who have
            // none.
            Verdict byGrants = !verdict.allowed()
                            && counts(verdict)
                            && verdict.involvedGrants().isEmpty()
                    ? Abilities.ask(moment.aboutGrantsOf(subject), target).verdict()
                    : verdict;
            if (verdict.allowed()) {
                held.add(privilege);
                via.addAll(verdict.grants());
                Optional.ofNullable(RuleTexts.obligations(moment.state(), decision, true))
                        .ifPresent(obligations::addAll);
            } else if (counts(byGrants)) {
                verdict.reasons()
                        .forEach(reason -> hindered.computeIfAbsent(
                                        reason.cause(), first -> EnumSet.noneOf(Privilege.class))
                                .add(privilege));
                via.addAll(byGrants.involvedGrants());
            }
        }
        if (held.isEmpty() && hindered.isEmpty()) {
            return Optional.empty();
        }
        var causes = new TreeMap<String, List<String>>();
        hindered.forEach((cause, privileges) -> causes.put(cause, Documents.texts(privileges)));
        List<Grant> grants = via.stream()
                .flatMap(id -> moment.state().grants().get(id).stream())
                .toList();
        involved.addAll(grants);
        return Optional.of(new AccessHolder(
                subject.name(),
                Abilities.isGroup(moment.state(), subject),
                causes,
                grants.stream()
                        .map(grant -> new GrantChain(
                                grant.id().value(), moment.chains().namesOn(subject, grant)))
                        .toList(),
                Abilities.describe(held, object.path().kind()),
                obligations.isEmpty() ? null : List.copyOf(obligations)));
    }

    /** Whether it allows, or refuses for another cause than the lack of a grant. */
    private static boolean counts(Verdict verdict) {
        return verdict.allowed() || verdict.reasons().stream().anyMatch(reason -> !NO_RIGHT.contains(reason.cause()));
    }
}
