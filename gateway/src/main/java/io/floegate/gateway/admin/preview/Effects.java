package io.floegate.gateway.admin.preview;

import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.JobToken;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Target;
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
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Compares the states before and after a change that was only drawn up. Used by one thread, which is no event loop. */
final class Effects {
    private static final int MAX_LISTED = 1000;

    private final Inquiry caller;
    private final AccessState before;
    private final AccessState after;
    private final Reach reach;
    private final Predicate<Target> holds;

    private boolean partial;

    Effects(Edit edit) {
        this.caller = edit.authority().inquiry();
        this.before = edit.state();
        this.after = edit.after();
        this.reach = new Reach(edit);
        this.holds = caller.filter(AccessShifts.ACTION);
    }

    ChangeEffect find() {
        List<Grant> grants = reach.grants()
                .filter(grant -> isShown(before.lastPathOf(grant.on())))
                .toList();
        AccessShifts.Found rights = new AccessShifts(caller, after, grants, reach::concerns).find();
        List<TagShift> tags = tagShifts().limit(MAX_LISTED + 1).toList();
        RuleEffect reading = new RulePreview(caller, after, this::readingMayChange, reach::concerns)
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
        return reach.touches(table)
                && (holds.test(Target.of(ObjectPath.SERVICE, Privilege.TAG_MANAGE))
                        || (isSeen(Asset.of(table.id())) && isShown(table.path())));
    }

    private boolean isShown(ObjectPath path) {
        boolean shown = holds.test(Target.of(path, Privilege.AUDIT_READ));
        partial |= !shown;
        return shown;
    }

    private static boolean isStopped(AccessState state, JobToken token) {
        return Stream.of(token.principal(), token.actor())
                        .anyMatch(id -> id != null && state.principals().get(id).isEmpty())
                || state.logins().stopped(token.principal(), token.actor(), token.job());
    }
}
