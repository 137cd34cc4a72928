package io.floegate.gateway.notify;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.kafka.OutputTopic;
import io.floegate.gateway.audit.Trail;
import io.floegate.gateway.config.hooks.HookConfig;
import io.floegate.gateway.config.hooks.NoticeKind;
import io.floegate.projections.history.HistoryIndex;
import io.floegate.projections.state.AccessState;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** A node's hooks. Each has its own thread and position, so that none waits for another, and no request for any. */
@Internal
public final class Notifier implements AutoCloseable {
    private static final Duration STOP_WITHIN = Duration.ofSeconds(3);

    private final Map<Delivery, Thread> threads = new LinkedHashMap<>();

    /** Stores where the log ends, for the hooks that are new. It blocks. */
    public Notifier(
            List<HookConfig> hooks,
            Trail trail,
            Supplier<AccessState> state,
            Supplier<URI> publicUrl,
            Clock clock,
            MeterRegistry meters) {
        HistoryIndex history = trail.history();
        var payloads = new Payloads(trail.log().realm(), publicUrl);
        for (HookConfig hook : hooks) {
            var feeds = new ArrayList<Feed<Notice>>(List.of(new AccessFeed(state, history)));
            if (hook.events().contains(NoticeKind.GRANT_ENDING)) {
                feeds.add(new EndingGrants(state, history, clock));
            }
            if (hook.events().contains(NoticeKind.ALERT)) {
                feeds.add(new AlertFeed(trail, clock));
            }
            List<Delivery.Source<?>> sources = switch (hook.format()) {
                case JSON -> sourcesOf(hook, feeds, payloads::cloudEvent);
                case SLACK -> sourcesOf(hook, feeds, payloads::slack);
                case TEAMS -> sourcesOf(hook, feeds, payloads::teams);
                case OCSF ->
                    List.of(new Delivery.Source<>(
                            new SiemFeed(trail, state), new Ocsf(trail.log().realm())::messages));
            };
            Receiver receiver = hook.topic() == null
                    ? new Webhook(hook, clock)
                    : Receiver.of(new OutputTopic(trail.log(), hook.topic()));
            var delivery = new Delivery(hook, trail.log(), sources, receiver, clock, meters);
            delivery.storeBeginning();
            var thread = new Thread(delivery, "floegate-hook-" + hook.name());
            thread.setDaemon(true);
            threads.put(delivery, thread);
        }
    }

    /** Once the node's URL is known. */
    public void start() {
        threads.values().forEach(Thread::start);
    }

    /** A message that is still under way after a few seconds is sent again, by whichever node goes on. */
    @Override
    public void close() {
        threads.keySet().forEach(Delivery::stop);
        long deadline = System.nanoTime() + STOP_WITHIN.toNanos();
        try {
            for (Thread thread : threads.values()) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        threads.values().forEach(Thread::interrupt);
    }

    private static List<Delivery.Source<?>> sourcesOf(
            HookConfig hook, List<Feed<Notice>> feeds, Function<Notice, Message> form) {
        return feeds.stream()
                .<Delivery.Source<?>>map(feed -> new Delivery.Source<>(
                        feed,
                        notices -> notices.stream()
                                .filter(notice -> hook.events().contains(notice.kind()))
                                .map(form)
                                .toList()))
                .toList();
    }
}
