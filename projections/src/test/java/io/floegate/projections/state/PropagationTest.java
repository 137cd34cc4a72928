package io.floegate.projections.state;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Tagging;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Few assets and many edges, so that nearly every graph has cycles and several ways to a mark. */
class PropagationTest {
    private static final List<TagName> TAGS =
            Stream.of("PII", "PII.EMAIL", "PIIX", "COST").map(TagName::parse).toList();
    private static final List<String> COLUMNS = Arrays.asList("1", "2", "12", null);
    private static final List<ObjectPath> CONTAINERS = Stream.of("c", "c.a", "c.a.b", "c.ab", "d.a")
            .map(name -> ObjectPath.ofContainer(ObjectPath.split(name)))
            .toList();

    @Property(seed = "7", tries = 200, shrinking = ShrinkingMode.OFF)
    void afterEveryChangeTheTagsAreThoseOfARecomputation(@ForAll long seed) {
        var world = new World(new Random(seed));
        for (int step = 0; step < 100; step++) {
            world.change();
            world.check();
        }
    }

    private static final class World {
        private final Random random;
        private final NaiveTags naive = new NaiveTags();
        private final List<Asset> live =
                new ArrayList<>(List.of(Asset.outside("kafka://b/one"), Asset.outside("kafka://b/two")));
        private final List<AccessEvent> history = new ArrayList<>();
        private AccessState state = AccessState.EMPTY;

        World(Random random) {
            this.random = random;
            for (int i = 0; i < 6; i++) {
                create();
            }
        }

        void change() {
            int dice = random.nextInt(100);
            Asset some = any(live);
            if (dice < 17) {
                tag(random.nextInt(4) == 0 ? new Asset(any(CONTAINERS), null, null) : some);
            } else if (dice < 32 && !naive.taggings.isEmpty()) {
                emit(new AccessEvent.Untagged(naive.taggings.remove(random.nextInt(naive.taggings.size()))));
            } else if (dice < 70) {
                link(some, any(live));
            } else if (dice < 88 && !naive.edges.isEmpty()) {
                emit(new AccessEvent.LineageRemoved(naive.edges.remove(random.nextInt(naive.edges.size()))));
            } else if (dice < 97 && some.object() != null) {
                naive.tables.put(some, freePath());
                emit(new AccessEvent.ObjectMoved(some.object(), naive.tables.get(some)));
            } else if (some.object() != null) {
                drop(some);
                create();
            }
        }

        void check() {
            Set<Lineage.Fact> expected = naive.facts();
            var assets = new HashSet<>(live);
            assets.addAll(naive.tables.keySet());
            for (Asset asset : assets) {
                Set<Mark> marks = expected.stream()
                        .filter(fact -> fact.asset().equals(asset))
                        .map(Lineage.Fact::mark)
                        .collect(toSet());
                var found = new HashSet<>(state.tags().lineage().marksOf(asset));
                if (asset.object() != null) {
                    state.tags()
                            .above(naive.tables.get(asset))
                            .forEach(above -> found.add(new Mark(above.tag(), null)));
                }
                assertThat(found).as("%s after %s", asset, history).isEqualTo(marks);
                state.tags().lineage().marksOf(asset).forEach(mark -> checkWay(new Lineage.Fact(asset, mark)));
            }
        }

        /** The way that a refusal tells must begin at a tag that was set, and go along edges that stand. */
        private void checkWay(Lineage.Fact fact) {
            Lineage lineage = state.tags().lineage();
            List<Lineage.Fact> way = lineage.wayOf(fact);
            assertThat(lineage.seeds().get(way.get(0).asset()))
                    .contains(way.get(0).mark());
            for (int i = 1; i < way.size(); i++) {
                Set<Asset> ends =
                        Set.copyOf(List.of(way.get(i - 1).asset(), way.get(i).asset()));
                assertThat(naive.edges.stream()
                                .anyMatch(edge -> Set.copyOf(List.of(edge.source(), edge.target()))
                                        .equals(ends)))
                        .isTrue();
            }
        }

        private void create() {
            Asset table = Asset.of(new Id("t" + history.size()));
            live.add(table);
            naive.tables.put(table, freePath());
            emit(new AccessEvent.ObjectBound(table.object(), naive.tables.get(table), "uuid" + history.size()));
        }

        /** A table goes on carrying and passing tags, unless it has none of its own and feeds nothing. */
        private void drop(Asset table) {
            live.remove(table);
            emit(new AccessEvent.ObjectDropped(table.object()));
            if (state.bindings().get(table.object()).isEmpty()) {
                assertThat(naive.edges)
                        .noneMatch(edge ->
                                edge.source().equals(table) && !edge.target().equals(table));
                assertThat(naive.taggings).noneMatch(set -> set.on().equals(table));
                Set<Lineage.Fact> before = naive.facts();
                naive.edges.removeIf(edge -> edge.target().equals(table));
                naive.tables.remove(table);
                before.removeIf(fact -> fact.asset().equals(table));
                assertThat(naive.facts()).as("no other asset loses a tag").isEqualTo(before);
            }
        }

        private void tag(Asset on) {
            var tagging = new Tagging(any(TAGS), on, on.container() == null ? any(COLUMNS) : null, null);
            if (!naive.taggings.contains(tagging)) {
                naive.taggings.add(tagging);
                emit(new AccessEvent.Tagged(tagging));
            }
        }

        private void link(Asset source, Asset target) {

            List<Edge.Link> links = Stream.generate(() -> new Edge.Link(any(COLUMNS.subList(0, 3)), any(COLUMNS)))
                    .limit(random.nextInt(3))
                    .toList();
            var edge = new Edge(
                    source,
                    target,
                    random.nextBoolean() ? Edge.Propagation.ONE_TO_TWO : any(List.of(Edge.Propagation.values())),
                    links.isEmpty() || random.nextInt(5) == 0,
                    links,
                    random.nextInt(4) == 0 ? List.of(any(TAGS)) : List.of(),
                    true,
                    false);
            naive.edges.removeIf(
                    old -> old.source().equals(source) && old.target().equals(target));
            naive.edges.add(edge);
            emit(new AccessEvent.LineageSet(edge));
        }

        private ObjectPath freePath() {
            return any(CONTAINERS.subList(1, CONTAINERS.size())).child(Kind.TABLE, "n" + history.size());
        }

        private void emit(AccessEvent event) {
            history.add(event);
            state = AccessFold.apply(state, history.size(), Instant.EPOCH, List.of(Change.byGateway(List.of(event))));
        }

        private <T> T any(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
