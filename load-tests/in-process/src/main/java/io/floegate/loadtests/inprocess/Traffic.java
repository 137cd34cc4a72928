package io.floegate.loadtests.inprocess;

import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.Landing;
import io.floegate.eventlog.event.ObjectChange;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.journal.Journal;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.Decision;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.Policies;
import io.floegate.projections.state.AccessState;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ExecutionException;

/**
 * Fills a realm's log with commits, ten a second, and a load for every tenth. The policy really decides each. One
 * table gets a set number of the commits, evenly spread, and the others share the rest. Used once.
 */
final class Traffic {
    private static final int AT_ONCE = 1000;
    private static final Duration BETWEEN_COMMITS = Duration.ofMillis(100);

    /** @param deciding the time that all the decisions took */
    record Written(int commits, int reads, long attemptBytes, long outcomeBytes, Meter deciding) {
        int decisions() {
            return commits + reads;
        }
    }

    private record Asked(Population.Table table, Action action, Instant time) {}

    private final Policies policies = new Policies();
    private final Random random = new Random(1);
    private final Meter deciding = new Meter();
    private final LogSettings log;
    private final AccessState state;
    private final List<Population.Table> tables;

    /** @param tables the first is the one with the set number */
    Traffic(LogSettings log, AccessState state, List<Population.Table> tables) {
        this.log = log;
        this.state = state;
        this.tables = tables;
        policies.prepare(state, 1);
    }

    Written write(int commits, int ofFirstTable) throws IOException, InterruptedException, ExecutionException {
        Instant start = Instant.now().minus(BETWEEN_COMMITS.multipliedBy(commits));
        long attemptBytes = 0;
        long outcomeBytes = 0;
        int reads = 0;
        try (var writer = new BulkWriter(log);
                var journal = Journal.open(log, Clock.systemUTC())) {
            for (int first = 0; first < commits; first += AT_ONCE) {
                var asked = new ArrayList<Asked>();
                for (int number = first; number < Math.min(commits, first + AT_ONCE); number++) {
                    Instant time = start.plus(BETWEEN_COMMITS.multipliedBy(number));
                    Population.Table table = number % (commits / ofFirstTable) == 0 ? tables.get(0) : anotherTable();
                    asked.add(new Asked(table, table.commit(), time));
                    if (number % 10 == 0) {
                        Population.Table loaded = anotherTable();
                        asked.add(new Asked(loaded, loaded.load(), time));
                    }
                }
                List<Decision> decisions =
                        deciding.time(() -> asked.stream().map(this::decide).toList());
                writer.confirm();
                for (int i = 0; i < asked.size(); i++) {
                    Decision decision = decisions.get(i);
                    if (decision.action().writes()) {
                        ActivityEvent.Attempted attempt = attempt(asked.get(i).table(), decision);
                        attemptBytes += writer.write(attempt);
                        outcomeBytes += writer.write(outcome(asked.get(i).table(), attempt));
                    } else if (journal.offerRead(new ActivityEvent.Read(decision))) {
                        reads++;
                    } else {
                        throw new IOException("Kafka does not keep up with the reads");
                    }
                }
            }
            writer.confirm();
        }
        return new Written(commits, reads, attemptBytes, outcomeBytes, deciding);
    }

    private Population.Table anotherTable() {
        return tables.get(random.nextInt(1, tables.size()));
    }

    private Decision decide(Asked asked) {
        Decision decision = new Inquiry(policies, state, asked.table().job(), asked.time(), Population.CATALOGS)
                .decide(asked.action());
        if (!decision.allowed()) {
            throw new IllegalStateException("A job was refused its own table: " + decision);
        }
        return decision;
    }

    private ActivityEvent.Attempted attempt(Population.Table table, Decision decision) {
        return new ActivityEvent.Attempted(
                decision,
                List.of(new ObjectChange(
                        table.path(),
                        table.uuid(),
                        List.of("add-snapshot", "set-snapshot-ref"),
                        List.of("main"),
                        List.of(random.nextLong(Long.MAX_VALUE)),
                        null)));
    }

    private ActivityEvent outcome(Population.Table table, ActivityEvent.Attempted attempt) {
        var landing = new Landing(table.uuid(), metadataFile(table), metadataFile(table), false, false);
        return new ActivityEvent.Concluded(
                attempt.decision().id(),
                attempt.key(),
                attempt.time().plusMillis(40),
                Outcome.COMMITTED,
                200,
                List.of(landing),
                false);
    }

    private String metadataFile(Population.Table table) {
        return "s3://" + String.join("/", table.path().parts()) + "/metadata/" + random.nextInt(10_000, 100_000) + "-"
                + new UUID(random.nextLong(), random.nextLong()) + ".metadata.json";
    }
}
