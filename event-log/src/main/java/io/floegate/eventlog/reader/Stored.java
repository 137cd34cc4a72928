package io.floegate.eventlog.reader;

import org.jspecify.annotations.Nullable;

/** A record as a topic holds it. */
@SuppressWarnings("ArrayRecordComponent") // It is passed on once, and never compared.
public record Stored(int partition, long offset, byte @Nullable [] key, byte @Nullable [] value) {}
