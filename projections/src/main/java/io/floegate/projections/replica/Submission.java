package io.floegate.projections.replica;

import java.util.concurrent.CompletableFuture;

/**
 * A command on its way through the sequencer.
 *
 * @param retiresKeys whether its record also retires every key but this node's
 * @param deadline of {@link System#nanoTime}, after which it is not decided again
 */
record Submission<T>(Command<T> command, boolean retiresKeys, long deadline, CompletableFuture<T> answer) {}
