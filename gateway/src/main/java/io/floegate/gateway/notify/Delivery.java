package io.floegate.gateway.notify;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.delivery.SharedPosition;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.gateway.config.hooks.HookConfig;
import io.floegate.gateway.http.Percent;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves one hook, on a thread of its own. Of a realm's nodes, one at a time delivers. A position is saved only after
 * what lies before it was delivered, so a crash repeats messages and loses none.
 */
final class Delivery implements Runnable {
    /** A feed, with the form that its items take for this hook. */
    record Source<T>(Feed<T> feed, Function<List<T>, List<Message>> form) {
        Feed.Batch<Message> after(String position) {
            Feed.Batch<T> batch = feed.after(position);
            return new Feed.Batch<>(form.apply(batch.items()), batch.position());
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(Delivery.class);
    private static final Duration IDLE = Duration.ofMillis(500);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    /** A node that stands by has no other sign that Kafka has let it in. */
    private static final int TURNS_UNTIL_JOINED = 20;

    /** A filter in front of a receiver may never take some user's text, and that must not silence the hook for ever. */
    private static final Duration SKIP_REFUSED_AFTER = Duration.ofDays(1);

    private static final Set<Integer> ABOUT_THE_MESSAGE = Set.of(400, 403, 413, 422);

    private final HookConfig hook;
    private final LogSettings log;
    private final List<Source<?>> sources;
    private final Receiver receiver;
    private final Clock clock;
    private final HookMetrics metrics;
    private final Map<String, String> atStart = new TreeMap<>();
    private final Set<String> unreadable = new HashSet<>();
    private volatile boolean stopped;

    /** A hook that Kafka knows nothing of begins at what is the log's end now. */
    Delivery(
            HookConfig hook,
            LogSettings log,
            List<Source<?>> sources,
            Receiver receiver,
            Clock clock,
            MeterRegistry meters) {
        this.hook = hook;
        this.log = log;
        this.sources = sources;
        this.receiver = receiver;
        this.clock = clock;
        this.metrics = new HookMetrics(meters, hook.name(), clock);
        sources.forEach(
                source -> atStart.put(source.feed().name(), source.feed().end()));
    }

    /**
     * Stores where a new hook begins, before the node serves anything. Otherwise it would begin later after a crash. The ends were noted
     * before this looks, so of two nodes that both find no position, neither stores one past what the other has served.
     */
    void storeBeginning() {
        try {
            SharedPosition.prepare(log, reader(), saved -> Percent.encodeForm(positionsFrom(saved)));
        } catch (RuntimeException e) {
            LOG.warn(
                    "The position of the hook '{}' cannot be stored yet. If it is new, it loses its messages if this node stops before that: {}",
                    hook.name(),
                    e.toString());
        }
    }

    /** It ends after the try that is under way, and saves what that has achieved. */
    void stop() {
        stopped = true;
    }

    @Override
    public void run() {
        try (receiver) {
            for (int failures = 0; !stopped; ) {
                try (var shared = new SharedPosition(log, reader())) {
                    for (long turns = 0; !stopped; turns++) {
                        OptionalLong term = shared.awaitTerm(IDLE);
                        if (turns > TURNS_UNTIL_JOINED || term.isPresent()) {
                            metrics.recovered();
                            failures = 0;
                        }
                        if (term.isPresent()) {
                            serve(shared, term);
                        }
                    }
                } catch (RuntimeException e) {
                    metrics.failed();
                    if (failures++ == 0 && !stopped) {
                        LOG.warn("The hook '{}' waits for Kafka: {}", hook.name(), e.toString());
                    }
                    for (int i = 0; i < 10 && !stopped; i++) {
                        Thread.sleep(IDLE.toMillis());
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** For as long as that term lasts. */
    private void serve(SharedPosition shared, OptionalLong term) throws InterruptedException {
        String saved = shared.load().orElse("");
        Map<String, String> positions = positionsFrom(saved);
        metrics.delivering(true);
        try {
            boolean moved;
            do {
                moved = false;
                for (Source<?> source : sources) {
                    saved = save(shared, positions, saved);
                    String from = requireNonNull(positions.get(source.feed().name()));
                    Feed.Batch<Message> batch = read(source, from);
                    for (Message message : batch.items()) {
                        if (!deliver(message, shared, term)) {
                            return;
                        }
                    }
                    positions.put(source.feed().name(), batch.position());
                    moved |= !batch.position().equals(from);
                }
                saved = save(shared, positions, saved);
                if (unreadable.isEmpty()) {
                    metrics.recovered();
                }
            } while (lasts(shared, term, moved ? Duration.ZERO : IDLE));
        } finally {
            metrics.delivering(false);
        }
    }

    private String reader() {
        return "hook-" + hook.id();
    }

    private Map<String, String> positionsFrom(String saved) {
        var positions = new TreeMap<>(Percent.decodeForm(saved));
        positions.keySet().retainAll(atStart.keySet());
        atStart.forEach(positions::putIfAbsent);
        return positions;
    }

    private static String save(SharedPosition shared, Map<String, String> positions, String saved) {
        String text = Percent.encodeForm(positions);
        return text.equals(saved) || shared.save(text) ? text : saved;
    }

    /** One feed that cannot be read does not hold up the others. */
    private Feed.Batch<Message> read(Source<?> source, String from) {
        try {
            Feed.Batch<Message> batch = source.after(from);
            unreadable.remove(source.feed().name());
            return batch;
        } catch (RuntimeException e) {
            metrics.failed();
            if (unreadable.add(source.feed().name()) && !stopped) {
                LOG.warn("The hook '{}' waits for the log: {}", hook.name(), e.toString());
            }
            return Feed.Batch.none(from);
        }
    }

    /** False if the term ended first. */
    private boolean deliver(Message message, SharedPosition shared, OptionalLong term) throws InterruptedException {
        Duration pause = Duration.ZERO;
        Instant refusedSince = null;
        for (int tries = 0; lasts(shared, term, pause); tries++) {
            try {
                receiver.deliver(message);
                metrics.delivered(message.documents().size());
                if (tries > 0) {
                    LOG.info("The hook '{}' takes messages again", hook.name());
                }
                return true;
            } catch (IOException e) {
                metrics.failed();
                if (tries % 60 == 0) {
                    LOG.warn(
                            "The hook '{}' did not take {}, which is tried again: {}",
                            hook.name(),
                            message.id(),
                            e.getMessage());
                }
                pause = Collections.min(List.of(LONGEST_PAUSE, IDLE.multipliedBy(1L << Math.min(tries, 10))));
                if (e instanceof Receiver.Declined declined) {
                    pause = Collections.max(List.of(pause, declined.retryAfter));
                }
                refusedSince = maySkip(e) ? Objects.requireNonNullElseGet(refusedSince, clock::instant) : null;
                if (refusedSince != null && clock.instant().isAfter(refusedSince.plus(SKIP_REFUSED_AFTER))) {
                    LOG.error("The hook '{}' has refused {} for a day, so it is skipped", hook.name(), message.id());
                    metrics.skipped();
                    return true;
                }
            }
        }
        return false;
    }

    private boolean maySkip(IOException failure) {
        return hook.format() != HookConfig.Format.OCSF
                && failure instanceof Receiver.Declined declined
                && ABOUT_THE_MESSAGE.contains(declined.status);
    }

    /** Waits that long, unless the node stops or another takes over. */
    private boolean lasts(SharedPosition shared, OptionalLong term, Duration wait) {
        long deadline = System.nanoTime() + wait.toNanos();
        do {
            if (stopped || !shared.awaitTerm(wait.isZero() ? wait : IDLE).equals(term)) {
                return false;
            }
        } while (System.nanoTime() - deadline < 0);
        return true;
    }
}
