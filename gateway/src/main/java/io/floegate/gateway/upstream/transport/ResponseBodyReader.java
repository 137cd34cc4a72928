package io.floegate.gateway.upstream.transport;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.http.Bytes;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.ReplyRoom;
import io.floegate.gateway.upstream.UpstreamReply;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads one reply of an upstream into one array. Owned by the event loop that sent the request. */
@Internal
public final class ResponseBodyReader {
    /** Counted for a large reply that does not say its length. */
    private static final int GUESSED_BYTES = 32 << 20;

    /** @param peer how errors name the other side */
    public record Terms(Vertx vertx, ReplyRoom room, String peer, Duration timeout) {}

    /** Marks a failure that is the node's own, and says nothing about the upstream. */
    private static final class NoRoom extends Exception {}

    private final HttpClientResponse response;
    private final Terms terms;
    private final Object owner;
    private final Promise<UpstreamReply> whole = Promise.promise();
    private final long announced;
    private byte[] bytes = new byte[0];
    private int length;
    private ReplyRoom.@Nullable Share share;
    private boolean waitsForRoom;
    private long movedAt = System.nanoTime();
    private long timer;

    private ResponseBodyReader(HttpClientResponse response, Terms terms, Object owner) {
        this.response = response;
        this.terms = terms;
        this.owner = owner;
        String header = response.getHeader(HttpHeaders.CONTENT_LENGTH);
        this.announced = header == null ? 0 : Long.parseLong(header);
    }

    /** @param owner whose part of the room it takes */
    public static Future<UpstreamReply> of(HttpClientResponse response, Terms terms, Object owner) {
        var receipt = new ResponseBodyReader(response, terms, owner);
        receipt.watch();
        response.exceptionHandler(receipt::fail)
                .endHandler(end -> receipt.finish())
                .handler(receipt::arrive);
        return receipt.whole.future();
    }

    static boolean foundNoRoom(Throwable failure) {
        return failure.getCause() instanceof NoRoom;
    }

    /** The time-out of Vert.x ends with a reply's headers. */
    private void watch() {
        long left = terms.timeout().minusNanos(System.nanoTime() - movedAt).toMillis();
        if (left >= 0) {
            timer = terms.vertx().setTimer(left + 1, fired -> watch());
        } else if (waitsForRoom) {
            abandon(Outage.unavailable("Too many large replies are on their way through this node", new NoRoom()));
        } else {
            abandon(new TimeoutException());
        }
    }

    private void arrive(Buffer chunk) {
        movedAt = System.nanoTime();
        long atLeast = Math.max(announced, (long) length + chunk.length());
        if (whole.future().isComplete()) {
            return;
        } else if (atLeast > Limits.upstreamReplyBytes(announced > 0)) {
            abandon(Outage.noAnswer(
                    "The reply of %s is larger than %d MiB"
                            .formatted(terms.peer(), Limits.upstreamReplyBytes(announced > 0) >> 20),
                    null));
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
            share = terms.room().take(owner, size);
            return;
        }
        Context context = requireNonNull(Vertx.currentContext());
        response.pause();
        waitsForRoom = true;
        share = terms.room().await(owner, size, () -> context.runOnContext(admitted -> readOn()));
    }

    private void readOn() {
        waitsForRoom = false;
        movedAt = System.nanoTime();
        response.resume();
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
        response.exceptionHandler(null);
    }

    private void abandon(Throwable cause) {
        fail(cause);
        response.request().reset();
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
        terms.vertx().cancelTimer(timer);
    }
}
