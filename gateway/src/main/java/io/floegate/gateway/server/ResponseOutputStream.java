package io.floegate.gateway.server;

import io.floegate.gateway.http.Streamed;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A response as a blocking stream, for a thread other than its event loop. */
final class ResponseOutputStream extends OutputStream {
    private static final Logger LOG = LoggerFactory.getLogger(ResponseOutputStream.class);
    private static final int CHUNK_BYTES = 64 << 10;
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final HttpServerResponse response;

    private ResponseOutputStream(HttpServerResponse response) {
        this.response = response;
    }

    /** A failure breaks the connection, so that no client takes a part for the whole. */
    static void send(HttpServerResponse response, Streamed body) {
        body.executor().execute(() -> {
            try {
                var out = new BufferedOutputStream(new ResponseOutputStream(response.setChunked(true)), CHUNK_BYTES);
                body.writing().to(out);
                out.flush();
                response.end();
            } catch (IOException | RuntimeException e) {
                LOG.warn("A long reply broke off: {}", e.getMessage());
                response.reset();
            }
        });
    }

    @Override
    public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        try {
            response.write(Buffer.buffer(length).appendBytes(bytes, from, length))
                    .await(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (Exception e) {
            throw new IOException("the client has left, or does not read", e);
        }
    }
}
