package io.floegate.gateway.api;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.TagEndpoints.CarriedTag;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The edges along which tags propagate. */
@Internal
public final class LineageEndpoints {

    private static final String PROPAGATIONS = "enum: [ONE_TO_TWO, TWO_TO_ONE, BOTH, NONE]";

    public static final Endpoint<LineageQuery, LineageGraph> SHOW = Endpoint.get(
            "/lineage", "showLineage", LineageQuery.class, LineageGraph.class, "The edges up and down from an object");
    public static final Endpoint<NewEdge, EdgeView> ADD = Endpoint.post(
            "/lineage", "addLineage", NewEdge.class, 201, EdgeView.class, "Add an edge, or columns to one");
    public static final Endpoint<EdgeChange, EdgeList> CHANGE = Endpoint.put(
            "/lineage", "changeLineage", EdgeChange.class, EdgeList.class, "Change which tags pass an edge");
    public static final Endpoint<EdgeEnds, EdgeList> REMOVE =
            Endpoint.post("/lineage/removals", "removeLineage", EdgeEnds.class, 200, EdgeList.class, "Remove an edge");

    private LineageEndpoints() {}

    public record LineageQuery(
            @Doc(TagEndpoints.ASSET) String on,

            @Doc(value = Texts.KIND, schema = Texts.KINDS) @Nullable
            String kind,

            @Doc(schema = "type: integer, default: 100, maximum: 100") @Nullable
            String depth) {
        /** A URI in it may hold a password. */
        @Override
        public String toString() {
            return "LineageQuery";
        }
    }

    public record NewEdge(
            String source,
            String target,
            @Nullable List<CopiedColumn> columns,
            @Doc(schema = PROPAGATIONS) @Nullable String propagation,
            @Nullable List<String> block) {
        /** A URI in it may hold a password. */
        @Override
        public String toString() {
            return "NewEdge";
        }
    }

    public record CopiedColumn(String from, String to) {}

    public record EdgeChange(
            String source,
            String target,
            @Doc(schema = PROPAGATIONS) @Nullable String propagation,
            @Nullable List<String> block,
            @Nullable List<String> unblock) {
        /** A URI in it may hold a password. */
        @Override
        public String toString() {
            return "EdgeChange";
        }
    }

    public record EdgeEnds(String source, String target) {
        /** A URI in it may hold a password. */
        @Override
        public String toString() {
            return "EdgeEnds";
        }
    }

    @Doc("An edge")
    public record EdgeView(
            String source,
            String target,
            @Doc(schema = PROPAGATIONS) String propagation,
            boolean whole,
            List<String> blocked,
            @Doc("Each as FROM > TO") List<String> columns,

            @Doc("In a graph: the tags that pass it now") @Omitted @Nullable
            List<String> carries) {}

    @Doc("The edges between the two")
    public record EdgeList(List<EdgeView> edges) {}

    @Doc("The edges, and their visible ends")
    public record LineageGraph(
            String on,
            List<EdgeView> edges,
            List<LineageNode> nodes,
            boolean truncated,

            @Doc("True if the lineage goes on beyond that depth") @Omitted @Nullable
            Boolean deeper) {}

    public record LineageNode(String name, String kind, List<CarriedTag> tags) {}
}
