package io.floegate.eventlog.model;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * That data goes from one table, view or outside dataset into another. There is at most one for each pair and direction.
 *
 * @param whole whether any column may end up anywhere, so that a column's tag goes to all of the other side
 * @param declared whether a person made or changed it
 * @param reported whether a job, a promotion or a copy of a table told of it
 */
public record Edge(
        Asset source,
        Asset target,
        Propagation propagation,
        boolean whole,
        List<Link> columns,
        List<TagName> blocked,
        boolean declared,
        boolean reported) {

    /** Each change records the whole edge again, and a job can make up columns without end. */
    public static final int MAX_LINKS = 2000;

    private static final Comparator<Link> LINKS =
            Comparator.comparing(Link::from).thenComparing(link -> Objects.toString(link.to(), ""));

    /** Which way tags go: with the data, against it, both, or not at all. */
    public enum Propagation {
        ONE_TO_TWO,
        TWO_TO_ONE,
        BOTH,
        NONE
    }

    /**
     * Columns are named as in a {@link Tagging}.
     *
     * @param to absent if it is not known which column of the target it is
     */
    public record Link(String from, @Nullable String to) {}

    public Edge {
        columns = columns.stream().distinct().sorted(LINKS).toList();
        blocked = blocked.stream().distinct().sorted().toList();
    }

    public static Edge reported(Asset source, Asset target, boolean whole, List<Link> columns) {
        return new Edge(source, target, Propagation.ONE_TO_TWO, whole, columns, List.of(), false, true);
    }

    /** Adds what the other knows of the data's way; too many columns count as all. Which tags pass stays as it is. */
    public Edge widenedBy(Edge other) {
        List<Link> joined = Stream.concat(columns.stream(), other.columns.stream())
                .distinct()
                .toList();
        boolean tooMany = joined.size() > Math.max(MAX_LINKS, columns.size());
        return new Edge(
                source,
                target,
                propagation,
                whole || other.whole || tooMany,
                tooMany ? columns : joined,
                blocked,
                declared || other.declared,
                reported || other.reported);
    }

    public Edge passing(Propagation way, List<TagName> except, boolean byHand) {
        return new Edge(source, target, way, whole, columns, except, byHand, reported);
    }
}
