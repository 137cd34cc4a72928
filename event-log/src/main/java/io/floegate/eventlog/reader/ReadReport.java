package io.floegate.eventlog.reader;

/**
 * What a pass over one topic could not vouch for.
 *
 * @param skipped records that were left out: forged, unreadable, or out of their place
 * @param breaks places where a writer's chain lacks a record
 */
public record ReadReport(long skipped, long breaks) {
    public ReadReport plus(ReadReport other) {
        return new ReadReport(skipped + other.skipped, breaks + other.breaks);
    }
}
