package io.floegate.eventlog.model;

import io.floegate.eventlog.Internal;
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
 * @param wholeUntilRun present if it is whole only because this run has begun without naming its columns
 */
public record Edge(
        Asset source,
        Asset target,
        Propagation propagation,
        boolean whole,
        List<Link> columns,
        List<TagName> blocked,
        boolean declared,
        boolean reported,
        @Nullable String wholeUntilRun) {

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

    public Edge(
            Asset source,
            Asset target,
            Propagation propagation,
            boolean whole,
            List<Link> columns,
            List<TagName> blocked,
            boolean declared,
            boolean reported) {
        this(source, target, propagation, whole, columns, blocked, declared, reported, null);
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
        List<@Nullable String> runs = Stream.of(this, other)
                .filter(Edge::whole)
                .map(Edge::wholeUntilRun)
                .distinct()
                .toList();
        return new Edge(
                source,
                target,
                propagation,
                whole || other.whole || tooMany,
                tooMany ? columns : joined,
                blocked,
                declared || other.declared,
                reported || other.reported,
                tooMany || runs.size() != 1 ? null : runs.get(0));
    }

    /** A whole edge stays so only until that run names its columns. */
    @Internal
    public Edge until(@Nullable String run) {
        return new Edge(source, target, propagation, whole, columns, blocked, declared, reported, whole ? run : null);
    }

    /** Takes back what that run alone has left in doubt. */
    @Internal
    public Edge settledBy(String run) {
        return run.equals(wholeUntilRun)
                ? new Edge(source, target, propagation, false, columns, blocked, declared, reported)
                : this;
    }

    public Edge passing(Propagation way, List<TagName> except, boolean byHand) {
        return new Edge(source, target, way, whole, columns, except, byHand, reported, wholeUntilRun);
    }
}
