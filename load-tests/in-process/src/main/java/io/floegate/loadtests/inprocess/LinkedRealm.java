package io.floegate.loadtests.inprocess;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Id;
import io.floegate.gateway.enforce.Policies;
import io.floegate.loadtests.harness.Product;
import io.floegate.policy.PolicyBundle;
import io.floegate.projections.state.AccessFold;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * Tables with three edges each, in stages that feed one another. Within a stage the edges form a ring with random
 * shortcuts, so a tag on a stage's first table reaches exactly that stage and the later ones.
 */
final class LinkedRealm {
    private static final int TABLES_EACH = 100;

    private final List<Population.Table> tables;
    private final AccessState unlinked;
    private final AccessState linked;

    /** @param reaches how many tables each stage reaches, smallest first; the last is all of them, a multiple of 100 */
    LinkedRealm(List<Integer> reaches) {
        var population = new Population(reaches.get(reaches.size() - 1) / TABLES_EACH, TABLES_EACH);
        tables = population.tables();
        AccessState founded = after(
                AccessState.EMPTY,
                List.of(
                        Policies.activationOf(PolicyBundle.builtIn()),
                        new AccessEvent.CatalogAttached(Product.CATALOG)));
        unlinked = after(founded, population.events());
        linked = after(
                unlinked,
                edges(reaches).stream()
                        .<AccessEvent>map(AccessEvent.LineageSet::new)
                        .toList());
    }

    static AccessState after(AccessState state, List<AccessEvent> events) {
        return AccessFold.apply(
                state, state.revision() + 1, Instant.now(), List.of(new Change(new Id("change"), null, events)));
    }

    /** The same tables and grants, with no edge and no tag. */
    AccessState unlinked() {
        return unlinked;
    }

    AccessState linked() {
        return linked;
    }

    /** Those of the last stage come first. */
    List<Population.Table> tables() {
        return tables;
    }

    /** The first table of the stage that reaches so many. */
    Asset reaching(int count) {
        return Asset.of(tables.get(count - 1).id());
    }

    private Set<Edge> edges(List<Integer> reaches) {
        var random = new Random(1);
        var edges = new LinkedHashSet<Edge>();
        int start = 0;
        for (int end : reaches) {
            edges.add(edge(start, end - 1));
            // The one that leaves the stage is the bridge to the next.
            for (int table = Math.max(start, 1); table < end; table++) {
                edges.add(edge(table, table - 1));
            }
            while (edges.size() < 3 * end) {
                int from = random.nextInt(start, end);
                int to = random.nextInt(start, end);
                if (from != to) {
                    edges.add(edge(from, to));
                }
            }
            start = end;
        }
        return edges;
    }

    private Edge edge(int from, int to) {
        return Edge.reported(
                Asset.of(tables.get(from).id()), Asset.of(tables.get(to).id()), true, List.of());
    }
}
