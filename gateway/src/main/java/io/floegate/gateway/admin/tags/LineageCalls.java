package io.floegate.gateway.admin.tags;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.admin.call.PolarisJson;
import io.floegate.gateway.config.AccessFile;
import io.floegate.gateway.config.Words;
import io.floegate.gateway.enforce.LineageRights;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Edges that people add, change and remove, and the graph around one object. */
@Internal
public final class LineageCalls {
    private static final int MAX_EDGES = 2000;
    private static final int MAX_DEPTH = 100;

    private final AssetLookup assets;

    public LineageCalls(AssetLookup assets) {
        this.assets = assets;
    }

    /** Adding takes only the right to write the target. Anything that could take a tag away is weighed with the change's events. */
    public Future<Reply> add(AdminCall call) {
        Fields body = call.body().only("source", "target", "columns", "propagation", "block");
        List<AccessFile.ColumnPair> columns = !body.has("columns")
                ? List.of()
                : body.objects("columns").stream()
                        .map(pair -> new AccessFile.ColumnPair(
                                pair.only("from", "to").text("from"), pair.text("to")))
                        .toList();
        return assets.existing(call, AssetLookup.Name.of(body, "target"), Need.SEE, AssetLookup.MANAGE)
                .compose(target -> assets.existing(call, AssetLookup.Name.of(body, "source"), Need.SEE, Need.SEE)
                        .compose(source -> call.write(201, edit -> {
                            edit.authority()
                                    .require(LineageRights.toReport(
                                            edit.authority().inquiry(), target));
                            var view = new TagView(edit.authority().inquiry());
                            if (!columns.isEmpty() && source.object() != null && !view.seesColumns(source)) {
                                throw Refusal.forbidden("Naming the columns of %s takes the right to load it"
                                        .formatted(body.text("source")));
                            }
                            if (!view.manages(target) && LineageRights.isOneTooMany(edit.state(), source, target)) {
                                throw Refusal.forbidden("%s has %d sources already: more take TAG_MANAGE on it"
                                        .formatted(TagView.nameOf(edit.state(), target), LineageRights.MAX_SOURCES));
                            }
                            Edge edge = TagEdits.set(
                                    edit,
                                    passing(TagEdits.widened(edit, source, target, columns.isEmpty(), columns), body));
                            return describe(edit.after(), view, edge, true);
                        })));
    }

    public static Future<Reply> change(AdminCall call) {
        Fields body = call.body().only("source", "target", "propagation", "block", "unblock");
        return editing(call, body, (edit, edge) -> TagEdits.set(edit, passing(edge, body)));
    }

    public static Future<Reply> remove(AdminCall call) {
        return editing(call, call.body().only("source", "target"), (edit, edge) -> {
            edit.emit(new AccessEvent.LineageRemoved(edge));
            return edge;
        });
    }

    /** Goes up and down from the object, but not on from one that the caller cannot see. */
    public Future<Reply> show(AdminCall call) {
        Fields query = call.query().only("on", "kind", "depth");
        int depth = query.has("depth") ? Inputs.count("depth", query.text("depth"), MAX_DEPTH) : MAX_DEPTH;
        return assets.existing(call, AssetLookup.Name.of(query, "on"), Need.SEE, AssetLookup.MANAGE)
                .compose(asset -> call.inspect(authority -> {
                            authority.require(TagView.target(authority.state(), asset, Need.SEE));
                            return authority.inquiry();
                        })
                        .compose(allowed -> EventLoop.offload(() -> {
                            AccessState state = allowed.value().state();
                            var view = new TagView(allowed.value());
                            boolean showsOutside = view.manages(asset);
                            Predicate<Asset> visible =
                                    other -> !view.nameOf(other, showsOutside).equals(TagView.HIDDEN);
                            var edges = new LinkedHashSet<Edge>();
                            walk(asset, depth, state.tags().lineage()::into, Edge::source, visible, edges);
                            walk(asset, depth, state.tags().lineage()::from, Edge::target, visible, edges);
                            return Reply.json(
                                            200,
                                            PolarisJson.list(
                                                            "edges",
                                                            edges.stream()
                                                                    .limit(MAX_EDGES)
                                                                    .map(edge ->
                                                                            describe(state, view, edge, showsOutside))
                                                                    .sorted(Comparator.comparing(JsonNode::toString)))
                                                    .put("on", TagView.nameOf(state, asset))
                                                    .put("truncated", edges.size() > MAX_EDGES)
                                                    .set(
                                                            "nodes",
                                                            nodes(
                                                                    state,
                                                                    view,
                                                                    Stream.concat(
                                                                                    Stream.of(asset),
                                                                                    edges.stream()
                                                                                            .limit(MAX_EDGES)
                                                                                            .flatMap(edge -> Stream.of(
                                                                                                    edge.source(),
                                                                                                    edge.target())))
                                                                            .distinct()
                                                                            .filter(visible))))
                                    .decidedBy(allowed.decision());
                        })));
    }

    /** The tags of an outside dataset show only to whoever manages those of the realm. */
    private static JsonNode nodes(AccessState state, TagView view, Stream<Asset> assets) {
        return Json.tree(assets.map(asset -> {
                    ObjectPath path = state.lastPathOf(asset.securable());
                    boolean outside = asset.dataset() != null;
                    return Json.object()
                            .put("name", TagView.nameOf(state, asset))
                            .put(
                                    "kind",
                                    outside
                                            ? "outside"
                                            : state.pathOf(asset.securable()).isEmpty()
                                                    ? "gone"
                                                    : path.kind().label())
                            .<ObjectNode>set(
                                    "tags",
                                    Json.tree(
                                            outside && !view.manages(asset)
                                                    ? List.of()
                                                    : TagCalls.carried(state, view, asset)
                                                            .toList()));
                })
                .sorted(Comparator.comparing(node -> node.get("name").asText()))
                .toList());
    }

    private static void walk(
            Asset start,
            int depth,
            Function<Asset, Collection<Edge>> edgesOf,
            Function<Edge, Asset> farEnd,
            Predicate<Asset> visible,
            Set<Edge> found) {
        var seen = new HashSet<>(Set.of(start));
        List<Asset> frontier = List.of(start);
        for (int step = 0; step < depth && found.size() <= MAX_EDGES; step++) {
            List<Edge> edges = frontier.stream()
                    .flatMap(asset -> edgesOf.apply(asset).stream())
                    .limit(MAX_EDGES + 1)
                    .toList();
            found.addAll(edges);
            frontier =
                    edges.stream().map(farEnd).filter(seen::add).filter(visible).toList();
        }
    }

    /** It asks no upstream, and reaches tables that are gone. */
    private static Future<Reply> editing(AdminCall call, Fields body, BiFunction<Edit, Edge, Edge> change) {
        AssetLookup.Name source = AssetLookup.Name.of(body, "source");
        AssetLookup.Name target = AssetLookup.Name.of(body, "target");
        return call.write(200, edit -> {
            List<Asset> targets = target.known(edit.authority(), AssetLookup.MANAGE);
            List<Edge> edges = source.known(edit.authority(), AssetLookup.MANAGE).stream()
                    .flatMap(from ->
                            targets.stream().flatMap(to -> edit.state().tags().lineage().edge(from, to).stream()))
                    .toList();
            if (edges.isEmpty()) {
                throw Refusal.notFound("There is no edge from %s to %s".formatted(source, target));
            }
            var view = new TagView(edit.authority().inquiry());
            return PolarisJson.list(
                    "edges", edges.stream().map(edge -> describe(edit.state(), view, change.apply(edit, edge), true)));
        });
    }

    private static Edge passing(Edge edge, Fields body) {
        var blocked = new ArrayList<>(edge.blocked());
        (body.has("block") ? Words.list(body.texts("block")) : List.<String>of())
                .forEach(tag -> blocked.add(AssetLookup.tag(tag)));
        (body.has("unblock") ? Words.list(body.texts("unblock")) : List.<String>of())
                .forEach(tag -> blocked.removeIf(AssetLookup.tag(tag)::equals));
        return edge.passing(
                body.has("propagation")
                        ? Inputs.oneOf(body, "propagation", List.of(Edge.Propagation.values()))
                        : edge.propagation(),
                blocked,
                true);
    }

    private static ObjectNode describe(AccessState state, TagView view, Edge edge, boolean showsOutside) {
        ObjectNode json = Json.object()
                .put("source", view.nameOf(edge.source(), showsOutside))
                .put("target", view.nameOf(edge.target(), showsOutside))
                .put("propagation", edge.propagation().name())
                .put("whole", edge.whole())
                .set("blocked", Json.tree(edge.blocked()));
        ArrayNode columns = json.putArray("columns");
        if (Stream.of(edge.source(), edge.target())
                .allMatch(end -> view.seesColumns(end) || (showsOutside && end.dataset() != null))) {
            edge.columns()
                    .forEach(link -> columns.add(TagView.columnName(state, edge.source(), link.from()) + " > "
                            + (link.to() == null ? "*" : TagView.columnName(state, edge.target(), link.to()))));
        }
        return json;
    }
}
