package io.floegate.eventlog.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.seal.Digests;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The evidence for a copy that nobody reported: one job could read the source's files, and then committed to the target.
 *
 * @param access the decision that gave it the source's files
 * @param commit the decision on its commit
 */
@Internal
public record SuggestedEdge(
        Id source,
        Id target,
        String principal,
        @Nullable String actor,
        @Nullable String job,
        Id access,
        Instant accessedAt,
        Id commit,
        Instant committedAt) {
    /** There is at most one suggestion for each pair. */
    public static Id idOf(Id source, Id target) {
        return new Id(Digests.of((source + " " + target).getBytes(UTF_8)).substring(0, 16));
    }

    public Id id() {
        return idOf(source, target);
    }

    /** Nothing tells which columns were copied. */
    public Edge edge() {
        return Edge.reported(Asset.of(source), Asset.of(target), true, List.of());
    }
}
