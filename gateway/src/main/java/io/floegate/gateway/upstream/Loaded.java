package io.floegate.gateway.upstream;

import org.jspecify.annotations.Nullable;

/**
 * An upstream's answer to the load of a table or view.
 *
 * @param seen absent unless it succeeded
 */
public record Loaded(UpstreamReply reply, @Nullable Sighting seen) {}
