package io.floegate.gateway.server;

import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.ReplyRoom;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;

/** Sends a large body as fast as the client takes it. Written whole, it would be copied whole into direct memory. */
final class Slices {
    private static final int SLICE_BYTES = 256 << 10;

    private Slices() {}

    static void send(HttpServerResponse response, Buffer body, ReplyRoom room) {
        if (body.length() <= SLICE_BYTES) {
            response.end(body);
            return;
        }
        ReplyRoom.Share share = room.take(body.length());
        response.putHeader(HttpHeaders.CONTENT_LENGTH, Integer.toString(body.length()));
        sendFrom(0, response, body, share);
    }

    private static void sendFrom(int start, HttpServerResponse response, Buffer body, ReplyRoom.Share share) {
        int end = Math.min(start + SLICE_BYTES, body.length());
        boolean last = end == body.length();
        Buffer slice = body.slice(start, end);
        EventLoop.attempt(() -> last ? response.end(slice) : response.write(slice))
                .onComplete(written -> {
                    if (last || written.failed()) {
                        share.release();
                    } else {
                        // A new turn of the event loop, so that other requests go on beside a fast client.
                        Vertx.currentContext().runOnContext(next -> sendFrom(end, response, body, share));
                    }
                });
    }
}
