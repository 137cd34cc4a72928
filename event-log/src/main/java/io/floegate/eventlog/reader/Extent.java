package io.floegate.eventlog.reader;

/**
 * A range of one partition's offsets.
 *
 * @param end exclusive
 * @param settled what a record before this offset says of other partitions lies within their extents
 */
public record Extent(int partition, long start, long end, long settled) {
    public long size() {
        return end - start;
    }

    public Extent from(long offset) {
        return new Extent(partition, Math.min(end, Math.max(start, offset)), end, settled);
    }
}
