package io.floegate.projections.state;

import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.TagName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A tag on an asset or one of its columns, set by hand or propagated through lineage.
 *
 * @param column absent if it is on all of the asset
 */
public record Mark(TagName tag, @Nullable String column) {

    /** What this becomes on the edge's other side: the target if it goes forward, else the source. */
    List<Mark> across(Edge edge, boolean forward) {
        boolean open = edge.propagation() == Edge.Propagation.BOTH
                || edge.propagation() == (forward ? Edge.Propagation.ONE_TO_TWO : Edge.Propagation.TWO_TO_ONE);
        if (!open || (!edge.blocked().isEmpty() && edge.blocked().stream().anyMatch(tag::isA))) {
            return List.of();
        }
        if (column == null) {
            return List.of(this);
        }
        var marks = new ArrayList<Mark>(edge.whole() ? List.of(new Mark(tag, null)) : List.of());
        for (Edge.Link link : edge.columns()) {
            String near = forward ? link.from() : link.to();
            if (near == null || overlap(near, column)) {
                marks.add(new Mark(tag, forward ? link.to() : link.from()));
            }
        }
        return marks;
    }

    /** An outside dataset's columns go by their names, in which a dot leads into a nested field. */
    private static boolean overlap(String one, String other) {
        String shorter = one.length() < other.length() ? one : other;
        String longer = one.length() < other.length() ? other : one;
        return longer.regionMatches(true, 0, shorter, 0, shorter.length())
                && (longer.length() == shorter.length() || longer.charAt(shorter.length()) == '.');
    }
}
