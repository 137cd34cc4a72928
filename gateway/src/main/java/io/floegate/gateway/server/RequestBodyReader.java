package io.floegate.gateway.server;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.GZIPInputStream;

/** Reads a request's body within a deadline and a limit, which holds both before and after decompression. */
final class RequestBodyReader {
    private static final Buffer NONE = Buffer.buffer(0);
    private static final long GZIP_BEST_RATIO = 1032;

    private RequestBodyReader() {}

    static boolean expected(HttpServerRequest request) {
        return request.headers().contains(HttpHeaders.CONTENT_LENGTH)
                || request.headers().contains(HttpHeaders.TRANSFER_ENCODING);
    }

    static Future<Buffer> read(HttpServerRequest request, int limit, Duration patience, BodyBudget.Share share) {
        if (!expected(request)) {
            return succeededFuture(NONE);
        }
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        if (length != null && Long.parseLong(length) > limit) {
            return failedFuture(tooLarge(limit));
        }
        String encoding = Objects.requireNonNullElse(request.getHeader(HttpHeaders.CONTENT_ENCODING), "identity")
                .toLowerCase(Locale.ROOT);
        return switch (encoding) {
            case "identity" -> collect(request, limit, patience, share);
            case "gzip" ->
                collect(request, limit, patience, share)
                        .compose(packed -> share.growTo(Math.min(limit, packed.length() * GZIP_BEST_RATIO))
                                ? EventLoop.offload(() -> gunzip(packed, limit))
                                : failedFuture(noRoom()));
            default ->
                failedFuture(new Refusal(415, "BadRequestException", "Content-Encoding must be gzip or identity"));
        };
    }

    private static Future<Buffer> collect(
            HttpServerRequest request, int limit, Duration patience, BodyBudget.Share share) {
        Promise<Buffer> whole = Promise.promise();
        Buffer body = Buffer.buffer();
        request.handler(chunk -> {
                    if (whole.future().isComplete()) {
                        return;
                    }
                    if (body.length() + chunk.length() > limit) {
                        whole.tryFail(tooLarge(limit));
                    } else if (!share.growTo((long) body.length() + chunk.length())) {
                        whole.tryFail(noRoom());
                    } else {
                        body.appendBuffer(chunk);
                    }
                })
                .exceptionHandler(broken -> whole.tryFail(Refusal.badRequest("The body broke off")))
                .endHandler(end -> whole.tryComplete(body))
                .resume();
        if (HttpHeaders.CONTINUE.toString().equalsIgnoreCase(request.getHeader(HttpHeaders.EXPECT))) {
            request.response().writeContinue();
        }
        Vertx vertx = Vertx.currentContext().owner();
        long deadline = vertx.setTimer(patience.toMillis(), fired -> whole.tryFail(tooSlow(patience)));
        return whole.future().andThen(over -> {
            vertx.cancelTimer(deadline);
            // The connection may stay open, and must not keep alive what the budget no longer counts.
            request.handler(null).endHandler(null);
        });
    }

    private static Buffer gunzip(Buffer packed, int limit) {
        try (var in = new GZIPInputStream(new ByteArrayInputStream(packed.getBytes()))) {
            byte[] bytes = in.readNBytes(limit + 1);
            if (bytes.length > limit) {
                throw tooLarge(limit);
            }
            return Buffer.buffer(bytes);
        } catch (IOException e) {
            throw Refusal.badRequest("The body is not valid gzip");
        }
    }

    private static Outage noRoom() {
        return Outage.unavailable("Too many large requests are in progress", null);
    }

    private static Refusal tooSlow(Duration patience) {
        return new Refusal(
                408, "BadRequestException", "The body did not arrive within %d s".formatted(patience.toSeconds()));
    }

    private static Refusal tooLarge(int limit) {
        return new Refusal(413, "BadRequestException", "The body is larger than %d KiB".formatted(limit >> 10));
    }
}
