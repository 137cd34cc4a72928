package io.floegate.projections.activity;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.alert.Alert;
import io.floegate.eventlog.alert.AlertLog;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.reader.Extent;
import io.floegate.eventlog.reader.KafkaSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.jspecify.annotations.Nullable;

/** The realm's activity, indexed on this node or read from the nodes that index it. It starts when it is first asked or resumed, so it never delays a node's start. Thread-safe; calls block. */
public final class ActivityIndex implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(5);
    private static final Duration POLL_OF_HOSTS = Duration.ofMillis(25);

    private record Running(
            String identity, AlertLog alerts, @Nullable ActivityStreams streams, KafkaSource source) {
        Optional<LocalStore> store(int partition) {
            return Optional.ofNullable(streams).flatMap(own -> own.store(partition));
        }
    }

    private final LogSettings settings;
    private final Path directory;
    private final BiPredicate<String, Instant> vouches;
    private final AlertRules rules;
    private final Clock clock;
    private final IndexRole.Indexes indexes;
    private final SharedBursts bursts;

    /** One that has failed goes to the end. */
    private volatile List<IndexHost> hosts;

    private volatile @Nullable Running running;
    private volatile boolean closed;

    /** @param vouches whether the key of that id may have sealed a record of that time */
    public ActivityIndex(
            LogSettings settings, Path directory, BiPredicate<String, Instant> vouches, AlertRules rules, Clock clock) {
        this(settings, directory, vouches, rules, clock, IndexRole.WHOLE);
    }

    @Internal
    public ActivityIndex(
            LogSettings settings,
            Path directory,
            BiPredicate<String, Instant> vouches,
            AlertRules rules,
            Clock clock,
            IndexRole role) {
        this.indexes = role.indexes();
        this.hosts = role.hosts();
        this.bursts = new SharedBursts(rules, clock.instant());
        this.settings = settings;
        this.directory = directory;
        this.vouches = vouches;
        this.rules = rules;
        this.clock = clock;
    }

    @Internal
    public IndexRole.Indexes indexes() {
        return indexes;
    }

    /** How many this node indexes now. */
    @Internal
    public int partitions() {
        return Optional.ofNullable(running)
                .map(Running::streams)
                .map(own -> own.partitions().size())
                .orElse(0);
    }

    /** Starts in the background, if it is on disk: it then has little to catch up with, and the first auditor need not wait. */
    @Internal
    public void resume() {
        if (indexes != IndexRole.Indexes.NONE && Files.isDirectory(directory)) {
            // A failure is reported to the first question, which tries again.
            var unused =
                    CompletableFuture.runAsync(this::start, work -> new Thread(work, "floegate-index-start").start());
        }
    }

    public boolean started() {
        return running != null;
    }

    /**
     * Answers from everything that those topics held when this was called.
     *
     * @throws LogUnavailableException if the index does not get that far in time
     */
    public <T> T read(Set<Topic> topics, Duration patience, Function<ActivityView, T> question) {
        long deadline = System.nanoTime() + patience.toNanos();
        if (indexes == IndexRole.Indexes.NONE && hosts.isEmpty()) {
            throw new LogUnavailableException(
                    "This node has no audit index, and its index.nodes names no node that has one");
        }
        Running parts = start();
        var extents = new EnumMap<Topic, List<Extent>>(Topic.class);
        topics.forEach(topic -> extents.put(topic, onSource(source -> source.extents(topic))));
        return whileOpen(() -> question.apply(await(parts, new ShardSearch(extents, this::holdsNoRecord), deadline)));
    }

    /**
     * Answers another node from this one's own stores. The caller has made sure that it is a node of the realm.
     *
     * @throws LogUnavailableException if it cannot
     */
    @Internal
    public IndexHost.Reply serve(IndexHost.Request request, IndexHost.Tasks tasks) {
        if (indexes == IndexRole.Indexes.NONE) {
            throw new LogUnavailableException("It has no audit index");
        }
        Running parts = start();
        if (!parts.identity().equals(request.index())) {
            throw new LogUnavailableException(
                    "Its audit index is of another Kafka cluster, or of another version of Floegate");
        }
        requirePermission(parts);
        IndexHost.Read read = request.read();
        return whileOpen(() -> read == null
                ? new IndexHost.Reply(reached(parts), List.of(), "")
                : parts.store(read.partition())
                        .orElseThrow(() ->
                                new LogUnavailableException("It does not have partition " + read.partition() + " now"))
                        .serve(read, tasks));
    }

    /** Raises the alerts that the tallies of several nodes add up to. For one thread at a time, of a node that shares the partitions. */
    @Internal
    public void raiseSharedBursts(Duration patience) {
        Instant now = clock.instant();
        read(Set.of(Topic.ACTIVITY, Topic.READS), patience, view -> {
            bursts.find(view.stores(), now, this::raise);
            return view;
        });
    }

    /** For an alert that comes from the access state. The realm reports each id once. */
    @Internal
    public void raise(Alert alert) {
        if (start().alerts().raise(alert)) {
            rules.listener().accept(alert);
        }
    }

    /** In the order in which they were raised. */
    public List<Alert> alerts() {
        return start().alerts().all();
    }

    /** The first alert at or after that offset of its topic. */
    @Internal
    public Optional<AlertLog.Raised> firstAlertFrom(long offset) {
        return start().alerts().firstFrom(offset);
    }

    private static Map<Integer, Map<Topic, Long>> reached(Running parts) {
        var reached = new HashMap<Integer, Map<Topic, Long>>();
        for (int partition : requireNonNull(parts.streams()).partitions()) {
            parts.store(partition).ifPresent(store -> reached.put(partition, store.reached()));
        }
        return reached;
    }

    private static <T> T whileOpen(Supplier<T> work) {
        try {
            return work.get();
        } catch (InvalidStateStoreException e) {
            throw new LogUnavailableException("The audit index is starting again", e);
        }
    }

    private ActivityView await(Running parts, ShardSearch search, long deadline) {
        while (true) {
            for (int partition : search.missing()) {
                parts.store(partition)
                        .ifPresent(store -> search.offer(partition, store.reached(), store, "This node's"));
            }
            List<String> failures = askHosts(parts, search);
            Optional<ActivityView> view = search.view();
            if (view.isPresent()) {
                return view.get();
            }
            requirePermission(parts);
            if (parts.streams() == null && failures.size() == hosts.size()) {
                throw new LogUnavailableException("This node has no audit index, and no node that has one answers. "
                        + String.join(". ", failures));
            }
            if (closed || System.nanoTime() - deadline > 0) {
                failures.add(
                        0,
                        search.lag()
                                .orElse(
                                        hosts.isEmpty()
                                                ? "This node's audit index is still starting"
                                                : "No node that answers has the audit index of the partitions "
                                                        + search.missing()));
                throw new LogUnavailableException(String.join(". ", failures));
            }
            LockSupport.parkNanos((hosts.isEmpty() ? POLL : POLL_OF_HOSTS).toNanos());
        }
    }

    /** Until no partition is missing. Returns why some did not answer. */
    private List<String> askHosts(Running parts, ShardSearch search) {
        var failures = new ArrayList<String>();
        for (IndexHost host : hosts) {
            if (search.missing().isEmpty()) {
                break;
            }
            try {
                host.ask(new IndexHost.Request(parts.identity(), null))
                        .reached()
                        .forEach((partition, reached) -> search.offer(
                                partition,
                                reached,
                                new RemoteStore(host, parts.identity(), partition, reached),
                                "Another node's"));
            } catch (LogUnavailableException e) {
                failures.add(String.valueOf(e.getMessage()));
                hosts = hosts.stream()
                        .sorted(Comparator.comparing(host::equals))
                        .toList();
            }
        }
        return failures;
    }

    private static void requirePermission(Running parts) {
        Optional.ofNullable(parts.streams())
                .flatMap(ActivityStreams::takeRefusal)
                .ifPresent(refusal -> {
                    throw new LogUnavailableException("The audit index lacks an ACL. " + refusal);
                });
    }

    /** A stranger's transaction leaves a marker at the end, which no processor sees. */
    private boolean holdsNoRecord(Topic topic, Extent rest) {
        var found = new AtomicBoolean(rest.size() > 10);
        return !found.get()
                && onSource(source -> {
                    source.scan(topic, rest, stored -> found.set(true));
                    return !found.get();
                });
    }

    private synchronized <T> T onSource(Function<KafkaSource, T> call) {
        return call.apply(start().source());
    }

    /** Once it runs, nobody waits behind a call to Kafka. */
    private Running start() {
        Running parts = running;
        return parts != null && !closed ? parts : startOnce();
    }

    private synchronized Running startOnce() {
        if (closed) {
            throw new LogUnavailableException("This node is shutting down");
        }
        if (running == null) {
            String identity = ActivityStreams.identity(settings);
            boolean shares = indexes == IndexRole.Indexes.SHARE;
            var alerts = new AlertLog(settings, vouches);
            try {
                running = new Running(
                        identity,
                        alerts,
                        indexes == IndexRole.Indexes.NONE
                                ? null
                                : new ActivityStreams(
                                        settings,
                                        identity,
                                        directory,
                                        shares,
                                        vouches,
                                        new Alerting(rules, alerts, clock, shares)),
                        new KafkaSource(settings));
            } catch (RuntimeException e) {
                alerts.close();
                throw e;
            }
        }
        return running;
    }

    @Override
    public synchronized void close() {
        closed = true;
        Optional.ofNullable(running).ifPresent(parts -> {
            Optional.ofNullable(parts.streams()).ifPresent(ActivityStreams::close);
            parts.alerts().close();
            parts.source().close();
        });
        running = null;
    }
}
