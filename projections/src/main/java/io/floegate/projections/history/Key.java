package io.floegate.projections.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.eventlog.model.Id;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** The key of a row, or its beginning. Rows sort by their table, and then by each part in turn. */
final class Key {

    /** Each is known on disk by its place here. */
    enum Table {
        HEAD,
        RECORDS,
        TIMES,
        REVISIONS_BY_TIME,
        STATES,
        PARTS,
        ENTRIES,
        REVIEWS,
        FACETS,
        DECISIONS,
        USES,
        GRANTED,
        REVOKED,
        ASSIGNED,
        NAMES,
        RENAMED,
        BIRTHS,
        POLICIES,
        NAMESPACES
    }

    final byte[] bytes;

    Key(byte[] bytes) {
        this.bytes = bytes;
    }

    @SuppressWarnings("EnumOrdinal") // HistoryIndex.FORMAT covers their order.
    static Key of(Table table) {
        return new Key(new byte[] {(byte) table.ordinal()});
    }

    /** Numbers sort as unsigned. */
    Key and(long number) {
        return new Key(longer(Long.BYTES).putLong(number).array());
    }

    /** With its length, so that no part is the beginning of another. */
    Key and(byte[] part) {
        return new Key(longer(Integer.BYTES + part.length)
                .putInt(part.length)
                .put(part)
                .array());
    }

    Key and(String part) {
        return and(part.getBytes(UTF_8));
    }

    Key and(Id id) {
        return and(id.value());
    }

    Key and(List<String> parts) {
        Key key = this;
        for (String part : parts) {
            key = key.and(part);
        }
        return key;
    }

    long lastNumber() {
        return ByteBuffer.wrap(bytes).getLong(bytes.length - Long.BYTES);
    }

    boolean startsWith(Key start) {
        return bytes.length >= start.bytes.length
                && Arrays.equals(bytes, 0, start.bytes.length, start.bytes, 0, start.bytes.length);
    }

    /** The least key after this one. */
    Key next() {
        return new Key(longer(1).array());
    }

    /** The part between that beginning and the last number. */
    byte[] partAfter(Key start) {
        return Arrays.copyOfRange(bytes, start.bytes.length + Integer.BYTES, bytes.length - Long.BYTES);
    }

    private ByteBuffer longer(int by) {
        return ByteBuffer.allocate(bytes.length + by).put(bytes);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Key key && Arrays.equals(bytes, key.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }
}
