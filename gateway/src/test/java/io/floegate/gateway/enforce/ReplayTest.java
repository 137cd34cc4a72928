package io.floegate.gateway.enforce;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Verdict;
import io.floegate.eventlog.reader.LogReader;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.projections.state.AccessFold;
import io.floegate.projections.state.AccessState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every recorded decision can be made again from the log alone, with the same result. */
class ReplayTest {
    private final Policies policies = new Policies();

    @Test
    void theLogHoldsEveryInputOfEveryKindOfDecision() {
        var recorded = new ArrayList<Decision>();
        var states = new HashMap<Long, AccessState>();
        try (Rig rig = Rig.start(settings -> {
            Rig.placeOnS3(settings);
            settings.catalog()
                    .putAll(Map.of(
                            "environment",
                            "prod",
                            "shadow",
                            Map.of("until", Instant.now().plusSeconds(600).toString())));
        })) {
            makeHistory(rig);
            rig.gateway().close();

            var state = new AtomicReference<>(AccessState.EMPTY);
            try (var reader = new LogReader(rig.log())) {
                reader.readAccess(record -> {
                    for (Change change : record.changes()) {
                        Optional.ofNullable(change.decision())
                                .ifPresent(decision -> assertSameVerdict(state.get(), decision));
                        state.set(AccessFold.apply(state.get(), record.revision(), record.time(), List.of(change)));
                    }
                    states.put(record.revision(), state.get());
                });
            }
            Stream.concat(rig.activity().stream(), rig.reads().stream()).forEach(event -> {
                if (event instanceof ActivityEvent.Attempted attempt) {
                    recorded.add(attempt.decision());
                } else if (event instanceof ActivityEvent.Read read) {
                    recorded.add(read.decision());
                }
            });
        }

        recorded.forEach(decision -> assertSameVerdict(states.get(decision.revision()), decision));
        assertThat(recorded.stream()
                        .flatMap(decision -> decision.verdict().reasons().stream())
                        .map(Verdict.Reason::cause))
                .contains(
                        "no-grant",
                        "denied",
                        "expired",
                        "other-ref",
                        "narrowed",
                        "cut-off",
                        "overlap",
                        "stopped",
                        "may-not-act",
                        "other-environment",
                        "declared-elsewhere");
        assertThat(recorded)
                .anyMatch(decision -> decision.verdict().shadowed())
                .anyMatch(decision -> decision.allowed() && decision.subject().actor() != null);
    }

    private void assertSameVerdict(AccessState state, Decision decision) {
        Decision again = new Inquiry(policies, state, decision.subject(), decision.time(), decision.catalogs())
                .decide(decision.action());
        assertThat(again.verdict()).as(decision.toString()).isEqualTo(decision.verdict());
    }

    private static void makeHistory(Rig rig) {
        Cli root = Cli.as(rig.root());
        ObjectPath sales = Lake.namespace(rig.root().catalog(), "sales");
        ObjectPath orders = Lake.table(rig.root().catalog(), sales, "orders");
        User etl = rig.user("etl");
        User scheduler = rig.user("scheduler");
        var callers = new ArrayList<>(List.of(etl.catalog(), etl.catalog().with("X-Floegate-Environment", "dev")));
        Runnable work = () -> callers.forEach(caller -> {
            caller.get(Lake.url(orders));
            caller.get(Lake.collection(orders));
            caller.post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY));
            caller.post(Lake.url(orders), Lake.commit(Lake.setRef("main", 1)));
            caller.post(
                    Lake.collection(orders),
                    "{'name':'t','schema':%s,'location':'s3://lake/%s/orders/t'}".formatted(Lake.SCHEMA, sales.name()));
        });
        Consumer<String> change = command -> {
            root.run(
                            "%s",
                            command.replace("ORDERS", orders.toString())
                                    .replace("SALES", sales.toString())
                                    .replace("ETL", "principal:" + etl.name()))
                    .json();
            work.run();
        };

        work.run();
        change.accept("grant writer --on ORDERS --to ETL --ref audit_* --for 1m");
        rig.clock().skip(Duration.ofMinutes(2));
        work.run();
        change.accept("grant ddl --on SALES --to ETL");
        root.run("grant PRINCIPAL_IMPERSONATE --on principal:%s --to principal:%s", etl.name(), scheduler.name())
                .json();
        String token = Cli.as(scheduler)
                .run("token --principal %s --on %s --job nightly", etl.name(), orders)
                .json()
                .get("access_token")
                .asText();
        callers.add(rig.anonymous().bearing(token).under("/v1/prod"));
        change.accept("deny TABLE_SET_PROPERTIES --on ORDERS --to ETL");
        change.accept("revoke PRINCIPAL_IMPERSONATE --on ETL --from principal:" + scheduler.name());
        change.accept("stop --job nightly");
        change.accept("revoke writer --on ORDERS --from ETL");
        change.accept("inherit off ORDERS");
        rig.root()
                .http()
                .put(
                        "/api/management/v1/principals/" + etl.name(),
                        "{'currentEntityVersion':1,'properties':{'environment':'dev'}}")
                .expect(200);
        work.run();
    }
}
