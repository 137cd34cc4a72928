package io.floegate.projections.state;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.TagName;
import io.floegate.projections.collect.TrieMap;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.PMap;

/**
 * The edges between assets, and every mark that has reached each. A mark remembers the one that it came from, so the marks
 * form trees that are rooted in the seeds, whatever cycles the edges have.
 *
 * @param seeds the marks that assets have without any edge
 * @param marks each with where it came from; a seed comes from itself
 */
public record Lineage(
        PMap<Asset, Set<Mark>> seeds,
        PMap<Asset, PMap<Mark, Fact>> marks,
        PMap<Asset, PMap<Asset, Edge>> outgoing,
        PMap<Asset, PMap<Asset, Edge>> incoming) {

    static final Lineage EMPTY = new Lineage(TrieMap.empty(), TrieMap.empty(), TrieMap.empty(), TrieMap.empty());

    public record Fact(Asset asset, Mark mark) {}

    public Set<Mark> marksOf(Asset asset) {
        return marks.getOrDefault(asset, TrieMap.empty()).keySet();
    }

    public Optional<Edge> edge(Asset source, Asset target) {
        return Optional.ofNullable(
                outgoing.getOrDefault(source, TrieMap.empty()).get(target));
    }

    public Collection<Edge> from(Asset source) {
        return outgoing.getOrDefault(source, TrieMap.empty()).values();
    }

    public Collection<Edge> into(Asset target) {
        return incoming.getOrDefault(target, TrieMap.empty()).values();
    }

    public Stream<Edge> edges() {
        return outgoing.values().stream().flatMap(edges -> edges.values().stream());
    }

    public boolean knows(Asset asset) {
        return seeds.containsKey(asset) || outgoing.containsKey(asset) || incoming.containsKey(asset);
    }

    /** The tags that pass the edge in that direction, also where they have another way in. */
    @Internal
    public Stream<TagName> carriedBy(Edge edge, boolean forward) {
        return marksOf(forward ? edge.source() : edge.target()).stream()
                .filter(mark -> !mark.across(edge, forward).isEmpty())
                .map(Mark::tag);
    }

    /** The way by which a mark came, from its seed to itself. */
    public List<Fact> wayOf(Fact fact) {
        var way = new ArrayDeque<Fact>();
        for (Fact step = fact;
                !step.equals(way.peekFirst());
                step = requireNonNull(requireNonNull(marks.get(step.asset())).get(step.mark()))) {
            way.addFirst(step);
        }
        return List.copyOf(way);
    }

    /** All at once: one by one, a mark that is about to go could be found again and again through the others. */
    Lineage reseeded(Map<Asset, Set<Mark>> changed) {
        PMap<Asset, Set<Mark>> next = seeds;
        for (var entry : changed.entrySet()) {
            next = entry.getValue().isEmpty()
                    ? next.minus(entry.getKey())
                    : next.plus(entry.getKey(), entry.getValue());
        }
        var spread = new TagPropagation(new Lineage(next, marks, outgoing, incoming));
        changed.forEach((asset, kept) ->
                spread.withdraw(asset, (mark, origin) -> origin.equals(new Fact(asset, mark)) && !kept.contains(mark)));
        changed.forEach((asset, kept) -> kept.forEach(mark -> spread.seed(asset, mark)));
        return spread.finish();
    }

    /** @param edge absent to remove the one that is there */
    Lineage with(Asset source, Asset target, @Nullable Edge edge) {
        var spread = new TagPropagation(
                new Lineage(seeds, marks, put(outgoing, source, target, edge), put(incoming, target, source, edge)));
        spread.withdrawUnsupported(source, target);
        spread.withdrawUnsupported(target, source);
        Optional.ofNullable(edge).ifPresent(spread::cross);
        return spread.finish();
    }

    private static PMap<Asset, PMap<Asset, Edge>> put(
            PMap<Asset, PMap<Asset, Edge>> index, Asset near, Asset far, @Nullable Edge edge) {
        PMap<Asset, Edge> old = index.getOrDefault(near, TrieMap.empty());
        PMap<Asset, Edge> edges = edge == null ? old.minus(far) : old.plus(far, edge);
        return edges.isEmpty() ? index.minus(near) : index.plus(near, edges);
    }
}
