package io.floegate.gateway.upstream.auth;

import io.floegate.eventlog.Internal;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What requests go to an upstream under. Loads under equal credentials may share a call. */
@Internal
public interface Credential {
    /** Is given the request just as it is about to be sent, and adds the headers that authorize it. */
    void authorize(Request request);

    /** What an upstream's error must not be allowed to quote. */
    List<String> secrets();

    /**
     * @param target the path and query, already encoded
     * @param headers those so far, to be added to
     */
    record Request(
            HttpMethod method,
            URI server,
            String target,
            MultiMap headers,
            @Nullable Buffer body) {
        @Override
        public String toString() {
            return method + " " + target;
        }
    }
}
