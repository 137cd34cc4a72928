package io.floegate.gateway.upstream;

import static java.util.Objects.requireNonNull;

import io.floegate.gateway.http.Bytes;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.ReplyRoom;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one reply of an upstream into one array. Owned by the event loop that sent the request. */
final class Receipt {
    /** Counted for a large reply that does not say its length. */
    private static final int GUESSED_BYTES = 32 << 20;

    private final HttpClientResponse response;
    private final ReplyRoom room;
    private final String peer;
    private final Promise<UpstreamReply> whole = Promise.promise();
    private final long announced;
    private byte[] bytes = new byte[0];
    private int length;
    private ReplyRoom.@Nullable Share share;

    private Receipt(HttpClientResponse response, ReplyRoom room, String peer) {
        this.response = response;
        this.room = room;
        this.peer = peer;
        String header = response.getHeader(HttpHeaders.CONTENT_LENGTH);
        this.announced = header == null ? 0 : Long.parseLong(header);
    }

    static Future<UpstreamReply> of(HttpClientResponse response, ReplyRoom room, String peer) {
        var receipt = new Receipt(response, room, peer);
        response.exceptionHandler(receipt::fail)
                .endHandler(end -> receipt.finish())
                .handler(receipt::arrive);
        return receipt.whole.future();
    }

    private void arrive(Buffer chunk) {
        long atLeast = Math.max(announced, (long) length + chunk.length());
        if (whole.future().isComplete()) {
            return;
        } else if (atLeast > Limits.UPSTREAM_REPLY_BYTES) {
            fail(Outage.noAnswer(
                    "The reply of %s is larger than %d MiB".formatted(peer, Limits.UPSTREAM_REPLY_BYTES >> 20), null));
            response.request().reset();
        } else if (share == null && atLeast > ReplyRoom.FREE_BYTES) {
            findRoom(announced > 0 ? announced : GUESSED_BYTES);
            append(chunk, 0);
        } else {
            append(chunk, announced);
        }
    }

    /** The reply to a change does not wait: a time-out would leave its outcome unknown. */
    private void findRoom(long size) {
        if (!response.request().getMethod().equals(HttpMethod.GET)) {
            share = room.take(size);
            return;
        }
        Context context = requireNonNull(Vertx.currentContext());
        response.pause();
        share = room.await(size, () -> context.runOnContext(admitted -> response.resume()));
    }

    private void append(Buffer chunk, long expected) {
        int end = length + chunk.length();
        if (end > bytes.length) {
            bytes = Arrays.copyOf(bytes, (int) (expected >= end ? expected : Math.max(end, length + length / 2)));
        }
        chunk.getBytes(bytes, length);
        length = end;
    }

    private void finish() {
        byte[] body = length == bytes.length ? bytes : Arrays.copyOf(bytes, length);
        whole.tryComplete(new UpstreamReply(response.statusCode(), response.headers(), Bytes.over(body)));
        ReplyRoom.Share held = share;
        if (held != null) {
            // Its scan is in the workers' queue by now. Going in behind it keeps that queue within the room as well.
            EventLoop.offload(() -> held).onComplete(turn -> held.release());
        }
        forget();
    }

    private void fail(Throwable cause) {
        whole.tryFail(cause);
        Optional.ofNullable(share).ifPresent(ReplyRoom.Share::release);
        forget();
    }

    /** The connection keeps its last handlers, which must not keep the body. */
    private void forget() {
        bytes = new byte[0];
        length = 0;
        response.exceptionHandler(null);
    }
}
