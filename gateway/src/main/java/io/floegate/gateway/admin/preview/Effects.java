package io.floegate.gateway.admin.preview;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.JobToken;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Stop;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.TagClearance;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.grants.AccessShifts;
import io.floegate.gateway.admin.principals.SuspensionCalls;
import io.floegate.gateway.admin.rules.RulePreview;
import io.floegate.gateway.api.GrantEndpoints.ChangeEffect;
import io.floegate.gateway.api.GrantEndpoints.TagShift;
import io.floegate.gateway.api.RuleEndpoints.RuleEffect;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.TagView;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import io.floegate.projections.state.Lineage;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the states before and after a change that was only drawn up. Used by one thread, which is no event loop. */
final class Effects {
    private static final int MAX_LISTED = 1000;

    private final Inquiry caller;
    private final AccessState before;
    private final AccessState after;
    private final List<AccessEvent> events;
    private final Predicate<Target> holds;

    /** Those whose holders change. */
    private final Set<Grantee> roles;

    private final List<TagName> ruledTags;
    private boolean partial;

    Effects(Edit edit) {
        this.caller = edit.authority().inquiry();
        this.before = edit.state();
        this.after = edit.after();
        this.events = edit.events();
        this.holds = caller.filter(AccessShifts.ACTION);
        this.roles = events.stream().flatMap(Effects::roleOf).map(Grantee::role).collect(Collectors.toSet());
        this.ruledTags = Stream.concat(
                        events.stream().flatMap(Effects::ruledTag),
                        roles.stream().flatMap(this::tagsRuledFor))
                .toList();
    }

    ChangeEffect find() {
        List<Grant> grants = events.stream()
                .flatMap(this::grantsOf)
                .distinct()
                .filter(grant -> isShown(before.lastPathOf(grant.on())))
                .toList();
        AccessShifts.Found rights = new AccessShifts(caller, after, grants, concerned()).find();
        List<TagShift> tags = tagShifts().limit(MAX_LISTED + 1).toList();
        RuleEffect reading = new RulePreview(caller, after, this::readingMayChange, concerned())
                .find(false, List.of(), catalog -> true);
        return new ChangeEffect(
                rights.changes(),
                reading.readers(),
                tags.stream().limit(MAX_LISTED).toList(),
                SuspensionCalls.tokens(
                        before, caller.now(), token -> isStopped(before, token) != isStopped(after, token)),
                rights.truncated() || reading.truncated() || tags.size() > MAX_LISTED,
                partial,
                rights.overridden());
    }

    /** Those that the event gives to somebody, or takes from them. */
    private Stream<Grant> grantsOf(AccessEvent event) {
        if (event instanceof AccessEvent.Granted e) {
            return Stream.of(e.grant());
        }
        if (event instanceof AccessEvent.Revoked e) {
            return Stream.of(e.grant());
        }
        Optional<Id> role = roleOf(event).findFirst();
        if (role.isPresent()) {
            return Directory.grantsThrough(event instanceof AccessEvent.RoleAssigned ? after : before, role.get());
        }
        return principalOf(event)
                .flatMap(before.principals()::get)
                .map(principal ->
                        caller.about(before.subjectOf(principal)).holdings().allows())
                .orElseGet(Stream::empty);
    }

    /** A change to one principal leaves the other holders of its grants alone. */
    private Predicate<Subject> concerned() {
        Set<Id> named =
                events.stream().flatMap(event -> principalOf(event).stream()).collect(Collectors.toSet());
        boolean ofGrants = events.stream()
                .anyMatch(event -> event instanceof AccessEvent.Granted || event instanceof AccessEvent.Revoked);
        return subject -> ofGrants || named.isEmpty() || named.contains(subject.principal());
    }

    private static Optional<Id> principalOf(AccessEvent event) {
        if (event instanceof AccessEvent.PrincipalDeleted e) {
            return Optional.of(e.principal());
        }
        if (event instanceof AccessEvent.RoleAssigned e) {
            return principalIn(e.to());
        }
        if (event instanceof AccessEvent.RoleUnassigned e) {
            return principalIn(e.from());
        }
        Stop.Scope scope = event instanceof AccessEvent.Stopped e
                ? e.stop().scope()
                : event instanceof AccessEvent.Resumed e ? e.scope() : null;
        return Optional.ofNullable(scope).filter(stop -> stop.job() == null).map(Stop.Scope::principal);
    }

    private static Optional<Id> principalIn(Grantee grantee) {
        return Optional.of(new Id(grantee.key())).filter(id -> grantee.type() == Grantee.Type.PRINCIPAL);
    }

    /** How many hidden tables a tag would reach, and which of them have it already, is not for the caller to know. */
    private Stream<TagShift> tagShifts() {
        List<Binding> shifted = after.bindings().attached().values().stream()
                .filter(table -> !tagsOf(before, table).equals(tagsOf(after, table)) && isSeen(Asset.of(table.id())))
                .sorted(Comparator.comparing(table -> table.path().toString()))
                .toList();
        Lineage lineage = after.tags().lineage();
        partial |= shifted.stream()
                .map(table -> Asset.of(table.id()))
                .flatMap(asset -> Stream.concat(
                        lineage.from(asset).stream().map(Edge::target),
                        lineage.into(asset).stream()
                                .filter(edge -> edge.propagation() != Edge.Propagation.ONE_TO_TWO)
                                .map(Edge::source)))
                .anyMatch(neighbour -> neighbour.object() != null && !isSeen(neighbour));
        return shifted.stream()
                .map(table ->
                        new TagShift(table.path().toString(), only(after, before, table), only(before, after, table)));
    }

    private boolean isSeen(Asset asset) {
        return holds.test(TagView.target(after, asset, Need.SEE));
    }

    private static List<String> only(AccessState in, AccessState notIn, Binding table) {
        return tagsOf(in, table).stream()
                .filter(Predicate.not(tagsOf(notIn, table)::contains))
                .map(TagName::text)
                .toList();
    }

    private static List<TagName> tagsOf(AccessState state, Binding table) {
        return state.tags().carriedBy(table.path(), table.id());
    }

    /** Whoever manages the realm's tags is told of all readers, as by the dry run of a restriction. */
    private boolean readingMayChange(Binding table) {
        Asset asset = Asset.of(table.id());
        boolean touched = !before.tags()
                        .lineage()
                        .marksOf(asset)
                        .equals(after.tags().lineage().marksOf(asset))
                || !tagsOf(before, table).equals(tagsOf(after, table))
                || ruledTags.stream()
                        .anyMatch(tag -> tagsOf(after, table).stream().anyMatch(carried -> carried.isA(tag)))
                || before.readRules().masksOn(table.id()).stream()
                        .anyMatch(mask -> !Collections.disjoint(mask.except(), roles))
                || before.readRules().filtersOn(table.id()).stream()
                        .anyMatch(filter -> !Collections.disjoint(filter.to(), roles));
        return touched
                && (holds.test(Target.of(ObjectPath.SERVICE, Privilege.TAG_MANAGE))
                        || (isSeen(asset) && isShown(table.path())));
    }

    /** A role also gives its clearances, and its exceptions from masks. */
    private Stream<TagName> tagsRuledFor(Grantee role) {
        return Stream.concat(
                before.tags().clearancesOf(role).stream().map(TagClearance::tag),
                before.readRules().masksOnTags().stream()
                        .filter(mask -> mask.except().contains(role))
                        .flatMap(mask -> Stream.ofNullable(mask.tag())));
    }

    private static Stream<Id> roleOf(AccessEvent event) {
        if (event instanceof AccessEvent.RoleAssigned e) {
            return Stream.of(e.role());
        }
        if (event instanceof AccessEvent.RoleUnassigned e) {
            return Stream.of(e.role());
        }
        return event instanceof AccessEvent.RoleDeleted e ? Stream.of(e.role()) : Stream.empty();
    }

    private static Stream<TagName> ruledTag(AccessEvent event) {
        if (event instanceof AccessEvent.TagRestricted e) {
            return Stream.of(e.tag());
        }
        if (event instanceof AccessEvent.TagUnrestricted e) {
            return Stream.of(e.tag());
        }
        if (event instanceof AccessEvent.Cleared e) {
            return Stream.of(e.clearance().tag());
        }
        return event instanceof AccessEvent.ClearanceEnded e
                ? Stream.of(e.clearance().tag())
                : Stream.empty();
    }

    private boolean isShown(ObjectPath path) {
        boolean shown = holds.test(Target.of(path, Privilege.AUDIT_READ));
        partial |= !shown;
        return shown;
    }

    private static boolean isStopped(AccessState state, JobToken token) {
        return state.principals().get(token.principal()).isEmpty()
                || state.logins().stopped(token.principal(), token.actor(), token.job());
    }
}
