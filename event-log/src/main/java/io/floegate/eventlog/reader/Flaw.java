package io.floegate.eventlog.reader;

/**
 * A place in a topic that cannot be vouched for.
 *
 * @param gap whether something is missing before it; otherwise the record itself is left out
 */
public record Flaw(String topic, int partition, long offset, boolean gap, String problem) {}
