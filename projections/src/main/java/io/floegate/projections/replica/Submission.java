package io.floegate.projections.replica;

import java.util.concurrent.CompletableFuture;

/**
 * A command on its way through the sequencer.
 *
 * @param deadline of {@link System#nanoTime}, after which it is not decided again
 */
record Submission<T>(Command<T> command, long deadline, CompletableFuture<T> answer) {}
