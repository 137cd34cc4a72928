package io.floegate.gateway.http;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Executor;

/** A body that is written as it is made, on a thread of the executor. A write blocks while the client is behind, and fails once it has left. */
public record Streamed(Executor executor, Writing writing) {
    public interface Writing {
        void to(OutputStream out) throws IOException;
    }
}
