package io.floegate.projections.replica;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Version;
import io.floegate.eventlog.reader.LogReader;
import io.floegate.projections.state.AccessFold;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class ReplayEqualsLiveTest {
    private static final List<String> NAMES = List.of("sales", "a.b", "é \"x\"", "\uD83E\uDDCA");

    @Property(tries = 5, seed = "20261225", shrinking = ShrinkingMode.OFF)
    void everyRevisionReplayedFromTheLogEqualsTheLiveOne(@ForAll long seed) {
        var random = new Random(seed);
        try (var realm = new TestRealm()) {
            List<Replica> nodes = List.of(realm.founder(), realm.node());
            Map<Long, AccessState> live = new ConcurrentHashMap<>();
            nodes.get(0).onState(state -> live.put(state.revision(), state));
            Map<Id, Change> acknowledged = new HashMap<>();
            for (int burst = 0; burst < 25; burst++) {
                List<CompletableFuture<Change>> answers = new ArrayList<>();
                for (int i = random.nextInt(8); i >= 0; i--) {
                    answers.add(nodes.get(random.nextInt(2)).submit(randomCommand(random.nextLong())));
                }
                answers.forEach(answer -> acknowledged.put(answer.join().id(), answer.join()));
            }
            AccessState last = nodes.get(0).caughtUp().join();

            List<AccessState> replayed = new ArrayList<>(List.of(AccessState.EMPTY));
            List<Change> stored = new ArrayList<>();
            try (var reader = new LogReader(realm.settings)) {
                reader.readAccess(record -> {
                    AccessState before = replayed.get(replayed.size() - 1);
                    replayed.add(AccessFold.apply(before, record.revision(), record.time(), record.changes()));
                    stored.addAll(record.changes());
                });
            }

            assertThat(replayed).hasSize(live.size() + 1);
            live.forEach((revision, state) ->
                    assertThat(replayed.get(revision.intValue())).isEqualTo(state));
            assertThat(stored.subList(1, stored.size())).containsExactlyInAnyOrderElementsOf(acknowledged.values());
            assertThat(nodes.get(1).caughtUp().join()).isEqualTo(last);
            assertThat(realm.node().state()).isEqualTo(last);
        }
    }

    private static Command<Change> randomCommand(long seed) {
        return (state, now) -> {
            Change change = Change.byGateway(randomEvents(new Random(seed), state, now));
            return new Proposal<>(change, change);
        };
    }

    /** Ids and names come from small pools, so that events often meet what earlier ones made. */
    private static List<AccessEvent> randomEvents(Random random, AccessState state, Instant now) {
        Id role = new Id("role-" + random.nextInt(3));
        Id principal = new Id("principal-" + random.nextInt(3));
        ObjectPath namespace = ObjectPath.ofCatalog("prod").child(Kind.NAMESPACE, pick(random, NAMES));
        ObjectPath table = namespace.child(Kind.TABLE, pick(random, NAMES));
        Securable on = state.securableAt(table).orElse(new Securable.Container(namespace));
        Id bound = on instanceof Securable.Entity entity ? entity.object() : null;
        ObjectPath elsewhere = namespace.child(Kind.TABLE, "moved-" + random.nextLong());
        Version version = Version.first(now);
        return switch (random.nextInt(12)) {
            case 0 ->
                List.of(new AccessEvent.PrincipalCreated(new Principal(
                        principal,
                        principal.value(),
                        principal.value(),
                        List.of(),
                        false,
                        Map.of("k", pick(random, NAMES)),
                        version)));
            case 1 ->
                List.of(
                        new AccessEvent.RoleCreated(new Role(role, "prod", role.value(), Map.of(), null, version)),
                        new AccessEvent.RoleAssigned(role, Grantee.principal(principal)));
            case 2 ->
                List.of(
                        random.nextBoolean()
                                ? new AccessEvent.RoleDeleted(role)
                                : new AccessEvent.PrincipalDeleted(principal));
            case 3 -> List.of(new AccessEvent.InheritanceSet(on, random.nextBoolean()));
            case 4 -> List.of(new AccessEvent.NamespaceDropped(namespace));
            case 5, 6, 7 ->
                List.of(
                        bound == null
                                ? new AccessEvent.ObjectBound(
                                        new Id("table-" + random.nextLong()), table, "uuid-" + random.nextLong())
                                : pick(
                                        random,
                                        List.<AccessEvent>of(
                                                new AccessEvent.ObjectMoved(bound, elsewhere),
                                                new AccessEvent.ObjectDetached(bound),
                                                new AccessEvent.ObjectDropped(bound))));
            case 8 ->
                state.grants()
                        .ofRole(role)
                        .min(Comparator.comparing(grant -> grant.id().value()))
                        .<List<AccessEvent>>map(grant -> List.of(new AccessEvent.Revoked(grant)))
                        .orElse(List.of());
            default ->
                List.of(new AccessEvent.Granted(new Grant(
                        new Id("grant-" + random.nextLong()),
                        role,
                        on,
                        pick(random, List.of(Privilege.values())),
                        pick(random, List.of(Effect.values())),
                        null,
                        random.nextBoolean() ? now.plusNanos(1 + random.nextInt(1_000_000)) : null,
                        List.of("audit_*"),
                        pick(random, NAMES))));
        };
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
