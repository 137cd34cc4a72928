package io.floegate.gateway.admin.tags;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.LineageEndpoints;
import io.floegate.gateway.api.LineageEndpoints.EdgeChange;
import io.floegate.gateway.api.LineageEndpoints.EdgeEnds;
import io.floegate.gateway.api.LineageEndpoints.EdgeList;
import io.floegate.gateway.api.LineageEndpoints.EdgeView;
import io.floegate.gateway.api.LineageEndpoints.LineageGraph;
import io.floegate.gateway.api.LineageEndpoints.LineageNode;
import io.floegate.gateway.api.LineageEndpoints.LineageQuery;
import io.floegate.gateway.api.LineageEndpoints.NewEdge;
import io.floegate.gateway.config.AccessFile;
import io.floegate.gateway.config.Words;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.LineageRights;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Lineage;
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
import org.jspecify.annotations.Nullable;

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
    public Future<Decided<EdgeView>> add(AdminCall call, NewEdge body) {
        List<AccessFile.ColumnPair> columns = body.columns() == null
                ? List.of()
                : body.columns().stream()
                        .map(pair -> new AccessFile.ColumnPair(pair.from(), pair.to()))
                        .toList();
        return assets.existing(call, AssetLookup.Name.of(body.target(), null), Need.SEE, AssetLookup.MANAGE)
                .compose(target -> assets.existing(call, AssetLookup.Name.of(body.source(), null), Need.SEE, Need.SEE)
                        .compose(source -> call.change(edit -> {
                            edit.authority()
                                    .require(LineageRights.toReport(
                                            edit.authority().inquiry(), target));
                            var view = new TagView(edit.authority().inquiry());
                            if (!columns.isEmpty() && source.object() != null && !view.seesColumns(source)) {
                                throw Refusal.forbidden(
                                        "Naming the columns of %s takes the right to load it".formatted(body.source()));
                            }
                            if (!view.manages(target) && LineageRights.isOneTooMany(edit.state(), source, target)) {
                                throw Refusal.forbidden("%s has %d sources already: more take TAG_MANAGE on it"
                                        .formatted(TagView.nameOf(edit.state(), target), LineageRights.MAX_SOURCES));
                            }
                            Edge edge = TagEdits.set(
                                    edit,
                                    passing(
                                            TagEdits.widened(edit, source, target, columns.isEmpty(), columns),
                                            body.propagation(),
                                            body.block(),
                                            null));
                            return describe(edit.after(), view, edge, true, List.of());
                        })));
    }

    public static Future<Decided<EdgeList>> change(AdminCall call, EdgeChange body) {
        return editing(
                call,
                new EdgeEnds(body.source(), body.target()),
                (edit, edge) -> TagEdits.set(edit, passing(edge, body.propagation(), body.block(), body.unblock())));
    }

    public static Future<Decided<EdgeList>> remove(AdminCall call, EdgeEnds body) {
        return editing(call, body, (edit, edge) -> {
            edit.emit(new AccessEvent.LineageRemoved(edge));
            return edge;
        });
    }

    /** Goes up and down from the object, but not on from one that the caller cannot see. */
    public Future<Reply> show(AdminCall call, LineageQuery query) {
        int depth = query.depth() != null ? Inputs.count("depth", query.depth(), MAX_DEPTH) : MAX_DEPTH;
        return assets.existing(call, AssetLookup.Name.of(query.on(), query.kind()), Need.SEE, AssetLookup.MANAGE)
                .compose(asset -> call.inspect(authority -> {
                            authority.require(TagView.target(authority.state(), asset, Need.SEE));
                            return authority.inquiry();
                        })
                        .compose(allowed -> EventLoop.offload(() -> LineageEndpoints.SHOW
                                .reply(graph(allowed.value(), asset, depth))
                                .decidedBy(allowed.decision()))));
    }

    private static LineageGraph graph(Inquiry inquiry, Asset asset, int depth) {
        AccessState state = inquiry.state();
        var view = new TagView(inquiry);
        boolean showsOutside = view.manages(asset);
        Predicate<Asset> visible = other -> !view.nameOf(other, showsOutside).equals(TagView.HIDDEN);
        var edges = new LinkedHashSet<Edge>();
        Lineage lineage = state.tags().lineage();
        Stream<Edge> beyond = Stream.concat(
                walk(asset, depth, lineage::into, Edge::source, visible, edges),
                walk(asset, depth, lineage::from, Edge::target, visible, edges));
        boolean deeper = beyond.anyMatch(edge -> !edges.contains(edge));
        List<Edge> shown = edges.stream().limit(MAX_EDGES).toList();
        Stream<Asset> ends = shown.stream().flatMap(edge -> Stream.of(edge.source(), edge.target()));
        return new LineageGraph(
                TagView.nameOf(state, asset),
                Documents.sorted(shown.stream()
                        .map(edge -> describe(state, view, edge, showsOutside, carried(lineage, view, edge)))),
                nodes(
                        state,
                        view,
                        Stream.concat(Stream.of(asset), ends).distinct().filter(visible)),
                edges.size() > MAX_EDGES,
                deeper ? true : null);
    }

    /** Only tags that the caller is shown on one of the ends. */
    private static List<String> carried(Lineage lineage, TagView view, Edge edge) {
        boolean shown = Stream.of(edge.source(), edge.target())
                .anyMatch(end -> !view.nameOf(end, false).equals(TagView.HIDDEN));
        return !shown
                ? List.of()
                : Documents.texts(Stream.concat(lineage.carriedBy(edge, true), lineage.carriedBy(edge, false))
                        .distinct()
                        .sorted()
                        .toList());
    }

    /** The tags of an outside dataset show only to whoever manages those of the realm. */
    private static List<LineageNode> nodes(AccessState state, TagView view, Stream<Asset> assets) {
        return assets.map(asset -> {
                    ObjectPath path = state.lastPathOf(asset.securable());
                    boolean outside = asset.dataset() != null;
                    String kind = outside
                            ? "outside"
                            : state.pathOf(asset.securable()).isEmpty()
                                    ? "gone"
                                    : path.kind().label();
                    return new LineageNode(
                            TagView.nameOf(state, asset),
                            kind,
                            outside && !view.manages(asset) ? List.of() : TagCalls.carried(state, view, asset));
                })
                .sorted(Comparator.comparing(LineageNode::name))
                .toList();
    }

    /** Returns the edges of the step after the last. */
    private static Stream<Edge> walk(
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
        return frontier.stream().flatMap(asset -> edgesOf.apply(asset).stream());
    }

    /** It asks no upstream, and reaches tables that are gone. */
    private static Future<Decided<EdgeList>> editing(
            AdminCall call, EdgeEnds body, BiFunction<Edit, Edge, Edge> change) {
        AssetLookup.Name source = AssetLookup.Name.of(body.source(), null);
        AssetLookup.Name target = AssetLookup.Name.of(body.target(), null);
        return call.change(edit -> {
            List<Asset> targets = target.known(edit.authority(), AssetLookup.MANAGE);
            List<Edge> edges = source.known(edit.authority(), AssetLookup.MANAGE).stream()
                    .flatMap(from ->
                            targets.stream().flatMap(to -> edit.state().tags().lineage().edge(from, to).stream()))
                    .toList();
            if (edges.isEmpty()) {
                throw Refusal.notFound("There is no edge from %s to %s".formatted(source, target));
            }
            var view = new TagView(edit.authority().inquiry());
            return new EdgeList(edges.stream()
                    .map(edge -> describe(edit.state(), view, change.apply(edit, edge), true, List.of()))
                    .toList());
        });
    }

    private static Edge passing(
            Edge edge, @Nullable String propagation, @Nullable List<String> block, @Nullable List<String> unblock) {
        var blocked = new ArrayList<>(edge.blocked());
        Words.list(block == null ? List.of() : block).forEach(tag -> blocked.add(AssetLookup.tag(tag)));
        Words.list(unblock == null ? List.of() : unblock)
                .forEach(tag -> blocked.removeIf(AssetLookup.tag(tag)::equals));
        return edge.passing(
                propagation != null
                        ? Inputs.oneOf("propagation", propagation, List.of(Edge.Propagation.values()))
                        : edge.propagation(),
                blocked,
                true);
    }

    private static EdgeView describe(
            AccessState state, TagView view, Edge edge, boolean showsOutside, List<String> carries) {
        var columns = new ArrayList<String>();
        if (Stream.of(edge.source(), edge.target())
                .allMatch(end -> view.seesColumns(end) || (showsOutside && end.dataset() != null))) {
            edge.columns()
                    .forEach(link -> columns.add(TagView.columnName(state, edge.source(), link.from()) + " > "
                            + (link.to() == null ? "*" : TagView.columnName(state, edge.target(), link.to()))));
        }
        return new EdgeView(
                view.nameOf(edge.source(), showsOutside),
                view.nameOf(edge.target(), showsOutside),
                edge.propagation().name(),
                edge.whole(),
                Documents.texts(edge.blocked()),
                columns,
                carries.isEmpty() ? null : carries);
    }
}
