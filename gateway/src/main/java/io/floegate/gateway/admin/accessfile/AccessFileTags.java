package io.floegate.gateway.admin.accessfile;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.TagClearance;
import io.floegate.eventlog.model.Tagging;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.GranteeName;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.admin.tags.TagEdits;
import io.floegate.gateway.config.AccessFile;
import io.floegate.gateway.enforce.GrantJson;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of an access file that is about tags, in both directions. It leaves alone the edges that only jobs have told
 * of, and whatever is on tables and columns that are gone: those still close their copies.
 */
final class AccessFileTags {
    private AccessFileTags() {}

    static AccessFile.Tags export(AccessState state, Instant now) {
        return new AccessFile.Tags(
                sorted(taggings(state)
                        .map(set -> new AccessFile.TagEntry(
                                set.tag(),
                                place(state, set.on()),
                                set.column() == null ? null : TagView.columnName(state, set.on(), set.column())))),
                state.tags().restricted().stream().sorted().toList(),
                sorted(clearances(state, now)
                        .map(one -> new AccessFile.ClearanceEntry(
                                0, one.tag(), GrantJson.nameOf(state, one.to()), one.expiresAt(), one.reason()))),
                sorted(edges(state)
                        .map(edge -> new AccessFile.EdgeEntry(
                                place(state, edge.source()),
                                place(state, edge.target()),
                                edge.propagation(),
                                edge.whole(),
                                edge.columns().stream()
                                        .filter(link -> exists(state, edge.source(), link.from())
                                                && exists(state, edge.target(), link.to())
                                                && isTopmost(state, edge, link))
                                        .map(link -> new AccessFile.ColumnPair(
                                                TagView.columnName(state, edge.source(), link.from()),
                                                link.to() == null
                                                        ? null
                                                        : TagView.columnName(state, edge.target(), link.to())))
                                        .toList(),
                                edge.blocked()))));
    }

    /** @param grantees also notes each one as listed */
    static void apply(
            Edit edit,
            String name,
            AccessFile.Tags file,
            boolean prune,
            Function<AccessFile.Place, ObjectPath> paths,
            Function<GranteeName, Grantee> grantees) {
        Function<AccessFile.Place, Asset> assets = place -> place.isOutside()
                ? Inputs.valid(() -> Asset.outside(requireNonNull(place.on())))
                : Asset.of(edit.state()
                        .securableAt(paths.apply(place))
                        .orElseThrow(() -> Refusal.missing(paths.apply(place))));
        var listed = new HashSet<Object>(file.restricted());
        file.restricted().forEach(tag -> TagEdits.restrict(edit, tag, true));
        file.taggings()
                .forEach(entry -> listed.add(AccessFileApplier.at(
                        name,
                        entry.place().line(),
                        () -> TagEdits.tag(edit, entry.tag(), assets.apply(entry.place()), entry.column()))));
        file.clearances().stream()
                .filter(entry -> entry.expiresAt() == null || entry.expiresAt().isAfter(edit.now()))
                .forEach(entry -> listed.add(AccessFileApplier.at(
                        name,
                        entry.line(),
                        () -> TagEdits.clear(
                                edit,
                                entry.tag(),
                                grantees.apply(GranteeName.parse("to", entry.to())),
                                entry.expiresAt(),
                                entry.reason() == null
                                        ? null
                                        : Inputs.line("reason", entry.reason(), Limits.NAME_LENGTH)))));
        file.edges()
                .forEach(entry ->
                        listed.add(AccessFileApplier.at(name, entry.from().line(), () -> {
                            Edge edge = TagEdits.widened(
                                    edit,
                                    assets.apply(entry.from()),
                                    assets.apply(entry.to()),
                                    entry.whole(),
                                    entry.columns());
                            TagEdits.set(edit, edge.passing(entry.propagation(), entry.blocked(), true));
                            return List.of(edge.source(), edge.target());
                        })));
        if (prune) {
            AccessState state = edit.after();
            state.tags().restricted().stream()
                    .filter(tag -> !listed.contains(tag))
                    .forEach(tag -> TagEdits.restrict(edit, tag, false));
            taggings(state)
                    .filter(set -> !listed.contains(set))
                    .forEach(set -> edit.emit(new AccessEvent.Untagged(set)));
            clearances(state, edit.now())
                    .filter(one -> !listed.contains(one))
                    .forEach(one -> edit.emit(new AccessEvent.ClearanceEnded(one)));
            edges(state)
                    .filter(edge -> !listed.contains(List.of(edge.source(), edge.target())))
                    .forEach(edge -> edit.emit(
                            edge.reported()
                                    ? new AccessEvent.LineageSet(
                                            edge.passing(Edge.Propagation.ONE_TO_TWO, List.of(), false))
                                    : new AccessEvent.LineageRemoved(edge)));
        }
    }

    private static Stream<Tagging> taggings(AccessState state) {
        return state.tags().allSet().filter(set -> exists(state, set.on(), set.column()));
    }

    private static Stream<TagClearance> clearances(AccessState state, Instant now) {
        return state.tags()
                .allClearances()
                .filter(one -> one.expiresAt() == null || one.expiresAt().isAfter(now));
    }

    private static Stream<Edge> edges(AccessState state) {
        return state.tags()
                .lineage()
                .edges()
                .filter(edge ->
                        edge.declared() && exists(state, edge.source(), null) && exists(state, edge.target(), null));
    }

    private static boolean exists(AccessState state, Asset asset, @Nullable String column) {
        Id object = asset.object();
        return object == null
                || (state.pathOf(asset.securable()).isPresent()
                        && (column == null
                                || state.bindings()
                                        .columnsOf(object)
                                        .filter(columns -> columns.names().containsKey(Integer.valueOf(column)))
                                        .isPresent()));
    }

    /** A column brings its parents into an edge. Listing a parent would bring in its other fields too. */
    private static boolean isTopmost(AccessState state, Edge edge, Edge.Link link) {
        return Optional.ofNullable(edge.source().object())
                .flatMap(state.bindings()::columnsOf)
                .map(columns -> columns.touching(Integer.parseInt(link.from()))
                        .allMatch(id -> edge.columns().contains(new Edge.Link(id.toString(), link.to()))))
                .orElse(true);
    }

    private static AccessFile.Place place(AccessState state, Asset asset) {
        return asset.dataset() != null
                ? new AccessFile.Place(0, asset.dataset(), null)
                : AccessFile.Place.of(state.lastPathOf(asset.securable()));
    }

    private static <T> List<T> sorted(Stream<T> entries) {
        return entries.sorted(Comparator.comparing(Object::toString)).toList();
    }
}
