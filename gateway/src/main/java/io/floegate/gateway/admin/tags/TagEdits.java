package io.floegate.gateway.admin.tags;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Columns;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.TagClearance;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Tagging;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.config.AccessFile;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The changes to tags, clearances and edges that the commands and access files share. Each does nothing if it holds already. */
@Internal
public final class TagEdits {
    private TagEdits() {}

    public static Tagging tag(Edit edit, TagName tag, Asset on, @Nullable String columnName) {
        if (ObjectPath.SERVICE.equals(on.container())) {
            throw Refusal.badRequest("The service cannot carry a tag");
        }
        String column = columnName == null ? null : AssetLookup.column(edit.state(), on, columnName);
        return edit.after().tags().setOn(on).stream()
                .filter(old -> old.tag().equals(tag) && old.on().equals(on) && Objects.equals(old.column(), column))
                .findFirst()
                .orElseGet(() -> {
                    var tagging = new Tagging(tag, on, column, columnName);
                    edit.emit(new AccessEvent.Tagged(tagging));
                    return tagging;
                });
    }

    public static void restrict(Edit edit, TagName tag, boolean closed) {
        if (edit.after().tags().restricted().contains(tag) != closed) {
            edit.emit(closed ? new AccessEvent.TagRestricted(tag) : new AccessEvent.TagUnrestricted(tag));
        }
    }

    /** Expired ones of the same grantee go, since each costs time in every decision. */
    public static TagClearance clear(
            Edit edit, TagName tag, Grantee to, @Nullable Instant end, @Nullable String reason) {
        Set<TagClearance> held = edit.after().tags().clearancesOf(to);
        held.stream()
                .filter(old -> old.expiresAt() != null && old.expiresAt().isBefore(edit.now()))
                .forEach(old -> edit.emit(new AccessEvent.ClearanceEnded(old)));
        return held.stream()
                .filter(old -> old.equals(new TagClearance(old.id(), tag, to, end, reason)))
                .findFirst()
                .orElseGet(() -> {
                    var clearance = new TagClearance(Id.random(), tag, to, end, reason);
                    edit.emit(new AccessEvent.Cleared(clearance));
                    return clearance;
                });
    }

    /**
     * The edge with these columns added to it.
     *
     * @param columns pairs of names, the source's first
     */
    public static Edge widened(
            Edit edit, Asset source, Asset target, boolean whole, List<AccessFile.ColumnPair> columns) {
        if (source.container() != null || target.container() != null || (source.equals(target) && columns.isEmpty())) {
            throw Refusal.badRequest(
                    "An edge leads from a table, a view or an outside dataset to another, or between two of its columns");
        }
        AccessState state = edit.after();
        List<Edge.Link> links = columns.stream()
                .flatMap(pair -> {
                    String from = AssetLookup.column(state, source, pair.from());
                    String to = pair.to() == null ? null : AssetLookup.column(state, target, pair.to());
                    return Optional.ofNullable(source.object())
                            .flatMap(state.bindings()::columnsOf)
                            .map(all -> all.touching(Integer.parseInt(from)).map(Object::toString))
                            .orElse(Stream.of(from))
                            .map(id -> new Edge.Link(id, to));
                })
                .toList();
        // A field that is not on record may be nested in one of these columns.
        boolean partial = Optional.ofNullable(source.object())
                .flatMap(state.bindings()::columnsOf)
                .filter(Columns::partial)
                .isPresent();
        var added =
                new Edge(source, target, Edge.Propagation.ONE_TO_TWO, whole || partial, links, List.of(), true, false);
        return state.tags()
                .lineage()
                .edge(source, target)
                .map(old -> old.widenedBy(added))
                .orElse(added);
    }

    public static Edge set(Edit edit, Edge edge) {
        if (!edit.after().tags().lineage().edge(edge.source(), edge.target()).equals(Optional.of(edge))) {
            edit.emit(new AccessEvent.LineageSet(edge));
        }
        return edge;
    }
}
