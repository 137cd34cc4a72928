package io.floegate.projections.history;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.floegate.eventlog.event.EventJson;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.seal.Hmac;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompressionType;
import org.rocksdb.Env;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.RocksMemEnv;
import org.rocksdb.Status;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * Sorted rows in RocksDB, each with a seal over its key and value. A failure is a {@link LogUnavailableException}. Thread-safe.
 */
final class Rows implements AutoCloseable {

    static final ObjectMapper JSON = EventJson.newMapper();

    private static final int SEAL_BYTES = 16;
    private static final int PAGE = 256;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Row(Key key, byte[] value) {

        <T> T as(Class<T> type) {
            return parse(JSON.readerFor(type));
        }

        @SuppressWarnings("TypeParameterUnusedInFormals") // As with the reader itself.
        <T> T parse(ObjectReader reader) {
            return Rows.parse(reader, value);
        }
    }

    private interface Call<T> {
        T make() throws RocksDBException;
    }

    /** RocksDB ends the process if it is used after closing. */
    private final ReadWriteLock closing = new ReentrantReadWriteLock();

    private final Deque<AbstractNativeReference> natives = new ArrayDeque<>();

    @SuppressWarnings("ThreadLocalUsage") // Each index has its own key.
    private final ThreadLocal<Mac> macs;

    private final WriteOptions unsynced;
    private final RocksDB db;
    private volatile boolean damaged;
    private volatile boolean failed;
    private boolean closed;

    /** @param directory absent to keep the rows in memory */
    Rows(@Nullable Path directory, byte[] sealKey) throws RocksDBException {
        RocksDB.loadLibrary();
        macs = ThreadLocal.withInitial(() -> Hmac.withKey(sealKey));
        unsynced = owned(new WriteOptions());
        // The indexes of the files share the cache, so that memory does not follow the disk.
        var tables = new BlockBasedTableConfig()
                .setBlockCache(owned(new LRUCache(4 << 20, 1)))
                .setCacheIndexAndFilterBlocks(true)
                .setIndexType(IndexType.kTwoLevelIndexSearch)
                .setBlockSize(8 << 10);
        Options options = owned(new Options())
                .setCreateIfMissing(true)
                .setTableFormatConfig(tables)
                .setWriteBufferSize(16 << 20)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setMaxOpenFiles(256)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setKeepLogFileNum(2)
                .setAllowFAllocate(false);
        if (directory == null) {
            options.setEnv(owned(new RocksMemEnv(Env.getDefault())));
        }
        try {
            db = owned(RocksDB.open(options, Objects.toString(directory, "/history")));
        } catch (RocksDBException e) {
            close();
            throw e;
        }
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // As with the reader itself.
    static <T> T parse(ObjectReader reader, byte[] json) {
        try {
            return reader.readValue(json);
        } catch (IOException e) {
            throw unwrapped(e);
        }
    }

    static byte[] json(ObjectWriter writer, Object value) {
        try {
            return writer.writeValueAsBytes(value);
        } catch (IOException e) {
            throw unwrapped(e);
        }
    }

    /** Jackson wraps what a serializer throws. */
    private static RuntimeException unwrapped(IOException e) {
        return e.getCause() instanceof LogUnavailableException cause ? cause : new UncheckedIOException(e);
    }

    /** Whether the rows must be thrown away. */
    boolean damaged() {
        return damaged;
    }

    /** Whether RocksDB must be opened again, as after a full disk. */
    boolean failed() {
        return failed;
    }

    Optional<Row> get(Key key) {
        return Optional.ofNullable(call(() -> db.get(key.bytes))).map(stored -> unseal(key, stored));
    }

    /** One that other rows refer to. */
    Row require(Key key) {
        return get(key).orElseThrow(this::damage);
    }

    /** Of the rows with that beginning, the first at or after the key. */
    Optional<Row> ceiling(Key start, Key from) {
        return page(start, from, 1).stream().findFirst();
    }

    /** Of the rows with that beginning, the last at or before the key. */
    Optional<Row> floor(Key start, Key from) {
        return call(() -> {
            try (RocksIterator at = db.newIterator()) {
                at.seekForPrev(from.bytes);
                return rowAt(at, start);
            }
        });
    }

    /** The rows with that beginning, in order. The stream is lazy, and needs no closing. */
    Stream<Row> under(Key start) {
        return from(start, start);
    }

    /** As {@link #under}, but only those at or after a key. */
    Stream<Row> from(Key start, Key first) {
        Iterator<Row> rows = new Iterator<>() {
            private final Deque<Row> ready = new ArrayDeque<>();
            private Key from = first;

            @Override
            public boolean hasNext() {
                return !ready.isEmpty() || ready.addAll(page(start, from, PAGE));
            }

            @Override
            public Row next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                from = ready.element().key().next();
                return ready.remove();
            }
        };
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, Spliterator.ORDERED), false);
    }

    /** All or none of them. A crash may lose the latest writes, but only from the end. */
    void write(Map<Key, byte[]> rows) {
        call(() -> {
            try (var batch = new WriteBatch()) {
                for (Map.Entry<Key, byte[]> row : rows.entrySet()) {
                    byte[] value = row.getValue();
                    byte[] stored = Arrays.copyOf(value, value.length + SEAL_BYTES);
                    System.arraycopy(seal(row.getKey(), value), 0, stored, value.length, SEAL_BYTES);
                    batch.put(row.getKey().bytes, stored);
                }
                db.write(unsynced, batch);
                return rows;
            }
        });
    }

    private List<Row> page(Key start, Key from, int most) {
        return call(() -> {
            try (RocksIterator at = db.newIterator()) {
                var found = new ArrayList<Row>();
                at.seek(from.bytes);
                while (rowAt(at, start).map(found::add).isPresent() && found.size() < most) {
                    at.next();
                }
                return found;
            }
        });
    }

    private Optional<Row> rowAt(RocksIterator at, Key start) throws RocksDBException {
        if (!at.isValid()) {
            at.status();
            return Optional.empty();
        }
        return Optional.of(new Key(at.key()))
                .filter(key -> key.startsWith(start))
                .map(key -> unseal(key, at.value()));
    }

    private Row unseal(Key key, byte[] stored) {
        byte[] value = Arrays.copyOf(stored, Math.max(0, stored.length - SEAL_BYTES));
        if (!MessageDigest.isEqual(seal(key, value), Arrays.copyOfRange(stored, value.length, stored.length))) {
            throw damage();
        }
        return new Row(key, value);
    }

    private byte[] seal(Key key, byte[] value) {
        Mac mac = macs.get();
        mac.update(ByteBuffer.allocate(Integer.BYTES).putInt(key.bytes.length).array());
        mac.update(key.bytes);
        return Arrays.copyOf(mac.doFinal(value), SEAL_BYTES);
    }

    private LogUnavailableException damage() {
        damaged = true;
        return new LogUnavailableException("This node's index of the access history is damaged, and is built again");
    }

    private <T> T call(Call<T> call) {
        closing.readLock().lock();
        try {
            if (closed) {
                throw new LogUnavailableException("This node's index of the access history was closed");
            }
            return call.make();
        } catch (RocksDBException e) {
            if (e.getStatus() != null && e.getStatus().getCode() == Status.Code.Corruption) {
                throw damage();
            }
            failed = true;
            throw new LogUnavailableException("This node's index of the access history failed: " + e.getMessage(), e);
        } finally {
            closing.readLock().unlock();
        }
    }

    private <T extends AbstractNativeReference> T owned(T made) {
        natives.push(made);
        return made;
    }

    @Override
    public void close() {
        closing.writeLock().lock();
        try {
            closed = true;
            natives.forEach(AbstractNativeReference::close);
        } finally {
            closing.writeLock().unlock();
        }
    }
}
