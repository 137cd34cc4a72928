package io.floegate.gateway.audit.log;

import static java.util.Map.entry;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.Outcome;
import io.floegate.gateway.api.AuditLogEndpoints.CountQuery;
import io.floegate.gateway.api.AuditLogEndpoints.CountStep;
import io.floegate.gateway.api.AuditLogEndpoints.LogCounts;
import io.floegate.gateway.audit.Auditor;
import io.floegate.gateway.audit.Trail;
import io.floegate.gateway.config.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts the entries that a query matches, in equal steps of time. Used by one thread. */
@Internal
public final class EntryCounts {
    private static final int MAX_STEPS = 100;
    /** Counting reads each entry, on the thread that all auditors share. */
    private static final int MAX_COUNTED = 100_000;

    /** A change of access is read with the states around it. */
    private static final int COST_OF_A_CHANGE = 4;

    private static final List<Duration> STEPS = Stream.of(
                    "1s", "5s", "15s", "30s", "1m", "5m", "15m", "30m", "1h", "3h", "6h", "12h", "24h", "168h")
            .map(Durations::parse)
            .toList();

    private final Trail trail;
    private final Auditor auditor;
    private final AuditQuery query;
    private final EntryFilter selection;
    /** By second and outcome. */
    private final NavigableMap<Long, Map<String, Long>> seconds = new TreeMap<>();

    private long looked;
    private @Nullable Long stoppedAt;

    public EntryCounts(Trail trail, Auditor auditor, CountQuery query) {
        this.trail = trail;
        this.auditor = auditor;
        this.query = AuditQuery.parse(query.entries(), auditor.now());
        this.selection = new EntryFilter(trail.history(), auditor, this.query);
    }

    public LogCounts answer() {

        Consumer<Entry> count = entry -> {
            if (selection.wanted(entry)) {
                seconds.computeIfAbsent(entry.time().getEpochSecond(), first -> new HashMap<>())
                        .merge(
                                entry.kind() == EntryKind.OUTSIDE ? entry.kind().label() : entry.outcome(),
                                1L,
                                Long::sum);
            }
        };
        Set<String> facets = selection.facets(
                selection.readAccess(0, true, this::goesOn, count.andThen(entry -> looked += COST_OF_A_CHANGE)));
        looked = 0;
        return trail.read(query.topics(), view -> {
            view.find(
                    facets,
                    query.since(),
                    query.until(),
                    true,
                    this::goesOn,
                    new ActivityEntries(count.andThen(entry -> looked++)));
            return reply();
        });
    }

    private boolean goesOn(long second) {
        if (looked >= MAX_COUNTED && (stoppedAt == null || second > stoppedAt)) {
            stoppedAt = second;
        }
        return stoppedAt == null || second > stoppedAt;
    }

    private LogCounts reply() {
        long last =
                (query.until().isBefore(auditor.now()) ? query.until().minusMillis(1) : auditor.now()).getEpochSecond();
        long asked = query.since().isAfter(Instant.EPOCH)
                ? query.since().getEpochSecond()
                : seconds.isEmpty() ? last : seconds.firstKey();
        // Where counting stopped, the steps do too: one that is counted in part would look like a quiet time.
        long first = Math.min(last, stoppedAt == null ? asked : stoppedAt + 1);
        long step = STEPS.stream()
                .mapToLong(Duration::toSeconds)
                .filter(length -> (last - first) / length < MAX_STEPS - 1)
                .findFirst()
                .orElse((last - first) / (MAX_STEPS - 2) + 1);
        var steps = new ArrayList<CountStep>();
        for (long start = Math.floorDiv(first, step) * step; start <= last; start += step) {
            steps.add(stepOf(
                    start, seconds.subMap(Math.max(start, first), start + step).values()));
        }
        return new LogCounts(step, stoppedAt != null, Instant.ofEpochSecond(first), steps);
    }

    private static CountStep stepOf(long start, Collection<Map<String, Long>> within) {
        ToLongFunction<String> sum = outcome -> within.stream()
                .mapToLong(second -> second.getOrDefault(outcome, 0L))
                .sum();
        long all = within.stream()
                .flatMap(second -> second.values().stream())
                .mapToLong(Long::longValue)
                .sum();
        long denied = sum.applyAsLong(Entry.DENIED);
        return new CountStep(
                Instant.ofEpochSecond(start),
                all - denied,
                denied,
                Stream.of(Outcome.CONFLICT, Outcome.REJECTED, Outcome.NOT_FORWARDED)
                        .map(Outcome::label)
                        .mapToLong(sum)
                        .sum(),
                sum.applyAsLong(Outcome.UNKNOWN.label()),
                sum.applyAsLong(EntryKind.OUTSIDE.label()));
    }
}
