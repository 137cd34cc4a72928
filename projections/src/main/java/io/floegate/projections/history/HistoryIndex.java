package io.floegate.projections.history;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.chain.BrokenLogException;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.reader.KafkaSource;
import io.floegate.projections.snapshot.SnapshotFile;
import io.floegate.projections.state.AccessState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The access topic's history, indexed on this node's disk, so that a question costs the same however long the log is. Its rows
 * are sealed, and its end is checked against the log; one that fails either check is built again. Thread-safe; calls block.
 */
@Internal
public final class HistoryIndex implements AutoCloseable {

    /** Raise it when the rows or the facets change. It is under the seals, as the snapshots' format is. */
    private static final int FORMAT = 2;

    private static final Logger LOG = LoggerFactory.getLogger(HistoryIndex.class);
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration FOLLOW_EVERY = Duration.ofSeconds(30);
    private static final Duration CLOSE_WITHIN = Duration.ofSeconds(10);

    private final LogSettings settings;
    private final @Nullable Path directory;
    private final Supplier<AccessState> live;
    private final Function<AccessHistory.Step, Set<String>> facets;

    /** It owns the source, the rows and the writer. */
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(work -> {
        var made = new Thread(work, "floegate-history");
        made.setDaemon(true);
        return made;
    });

    private @Nullable KafkaSource source;
    private @Nullable Rows rows;
    private volatile @Nullable HistoryWriter writer;
    private volatile boolean closed;

    /**
     * Nothing is opened until it is needed.
     *
     * @param directory absent to keep the index in memory
     * @param live the node's own state, which is quicker to read than a stored one
     * @param facets the words under which {@link StoredHistory#find} finds a step
     */
    public HistoryIndex(
            LogSettings settings,
            @Nullable Path directory,
            Supplier<AccessState> live,
            Function<AccessHistory.Step, Set<String>> facets) {
        this.settings = settings;
        this.directory = directory;
        this.live = live;
        this.facets = facets;
    }

    /** Follows the log in the background, so that a question finds little to catch up with. A first build lets the node warm up. */
    public void keepUp() {
        var unused = thread.scheduleWithFixedDelay(
                () -> {
                    try {
                        catchUp();
                    } catch (RuntimeException e) {
                        LOG.debug(
                                "The index of the access history could not catch up; trying again shortly: {}",
                                e.toString());
                    }
                },
                directory != null && Files.isDirectory(directory) ? 0 : FOLLOW_EVERY.toSeconds(),
                FOLLOW_EVERY.toSeconds(),
                TimeUnit.SECONDS);
    }

    /**
     * With everything that the topic held when this was called.
     *
     * @throws LogUnavailableException if the index does not get that far in time; it goes on meanwhile
     * @throws BrokenLogException where a node would stop
     */
    public StoredHistory read() {
        Future<StoredHistory> caughtUp;
        try {
            caughtUp = thread.submit(this::catchUp);
        } catch (RejectedExecutionException e) {
            throw shuttingDown();
        }
        try {
            return caughtUp.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (TimeoutException e) {
            caughtUp.cancel(false);
            throw new LogUnavailableException(
                    "This node's index of the access history is still catching up: it has reached offset "
                            + Optional.ofNullable(writer)
                                    .map(HistoryWriter::next)
                                    .orElse(0L),
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw shuttingDown();
        }
    }

    private StoredHistory catchUp() {
        requireOpen();
        if (source == null) {
            source = new KafkaSource(settings);
        }
        try {
            return writerFor(source).readOn(source, live.get(), this::requireOpen);
        } catch (RuntimeException e) {
            // The next one begins at the last record that was written, and checks it against the log.
            writer = null;
            throw e;
        }
    }

    private HistoryWriter writerFor(KafkaSource log) {
        if (rows != null && (rows.damaged() || rows.failed())) {
            closeRows();
        }
        HistoryWriter ready = writer;
        if (ready == null) {
            ready = resumed(log).orElseGet(this::afresh);
            writer = ready;
        }
        return ready;
    }

    private Optional<HistoryWriter> resumed(KafkaSource log) {
        try {
            Rows open = rows == null ? openRows() : rows;
            try {
                return Optional.of(new HistoryWriter(settings, open, facets))
                        .filter(candidate -> candidate.resume(log));
            } catch (LogUnavailableException e) {
                if (!open.damaged()) {
                    throw e;
                }
            }
        } catch (RocksDBException e) {
            LOG.warn("The index of the access history cannot be opened, and is built again: {}", e.getMessage());
        }
        return Optional.empty();
    }

    private HistoryWriter afresh() {
        closeRows();
        delete();
        try {
            return new HistoryWriter(settings, openRows(), facets);
        } catch (RocksDBException e) {
            throw unusable(e);
        }
    }

    private Rows openRows() throws RocksDBException {
        if (directory != null && !Files.isDirectory(directory)) {
            try {
                // A temporary directory is for its owner's eyes only, as the hashes of secrets should be.
                Files.move(
                        Files.createTempDirectory(
                                Files.createDirectories(
                                        directory.toAbsolutePath().getParent()),
                                "new"),
                        directory);
            } catch (IOException e) {
                throw unusable(e);
            }
        }
        rows = new Rows(
                directory,
                settings.key().derive("history-" + FORMAT + "-" + SnapshotFile.FORMAT + "/" + settings.realm()));
        return rows;
    }

    private void closeRows() {
        Rows open = rows;
        rows = null;
        writer = null;
        if (open != null) {
            open.close();
            if (open.damaged()) {
                LOG.warn(
                        "The index of the access history is damaged, or is of another key or version, and is built again");
                delete();
            }
        }
    }

    private void delete() {
        try {
            if (directory != null) {
                Utils.delete(directory.toFile());
            }
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    private void requireOpen() {
        if (closed) {
            throw shuttingDown();
        }
    }

    private LogUnavailableException unusable(Exception cause) {
        return new LogUnavailableException(
                "The index of the access history cannot be made in " + directory + ": " + cause, cause);
    }

    private static LogUnavailableException shuttingDown() {
        return new LogUnavailableException("This node is shutting down");
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        thread.execute(() -> {
            Optional.ofNullable(source).ifPresent(KafkaSource::close);
            closeRows();
        });
        thread.shutdown();
        try {
            if (!thread.awaitTermination(CLOSE_WITHIN.toSeconds(), TimeUnit.SECONDS)) {
                LOG.warn("The index of the access history is still being written");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
