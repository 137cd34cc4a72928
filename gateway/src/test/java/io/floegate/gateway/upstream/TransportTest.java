package io.floegate.gateway.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.ReplyRoom;
import io.floegate.gateway.upstream.transport.CircuitBreaker;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TransportTest {
    private static final int LARGE = 2 * ReplyRoom.FREE_BYTES;

    private final List<Throwable> unhandled = new CopyOnWriteArrayList<>();
    private final Vertx vertx = Vertx.vertx().exceptionHandler(unhandled::add);
    private final ReplyRoom room = new ReplyRoom(4L * LARGE);
    private final AtomicInteger closed = new AtomicInteger();
    private final URI upstream = URI.create("http://127.0.0.1:"
            + vertx.createHttpServer()
                    .connectionHandler(connection -> connection.closeHandler(gone -> closed.incrementAndGet()))
                    .requestHandler(request -> request.response()
                            .putHeader("Content-Length", Integer.toString(LARGE))
                            .write(Buffer.buffer(new byte[request.path().equals("/whole") ? LARGE : 10])))
                    .listen(0, "127.0.0.1")
                    .await()
                    .actualPort());

    @AfterEach
    void stop() {
        vertx.close().await();
        assertThat(unhandled).isEmpty();
    }

    private Future<UpstreamReply> send(HttpMethod method, String path, String owner, Duration timeout) {
        return new Transport(vertx, "it", null, timeout, room)
                .send(method, upstream, path, HttpHeaders.headers(), null, owner);
    }

    private static Outage failureOf(Future<?> call) {
        return catchThrowableOfType(Outage.class, () -> call.await(20, TimeUnit.SECONDS));
    }

    @Test
    void aReplyThatStopsHalfWayTimesOutAndGivesBackItsRoomAndItsConnection() {
        Outage read = failureOf(send(HttpMethod.GET, "/half", "etl", Duration.ofMillis(500)));
        Outage change = failureOf(send(HttpMethod.POST, "/half", "etl", Duration.ofMillis(500)));

        assertThat(read.status()).isEqualTo(504);
        assertThat(change.status()).isEqualTo(504);
        await().until(() -> room.used() == 0 && closed.get() == 2);
    }

    @Test
    void aWaitForRoomEndsWithoutCountingAgainstTheUpstreamAndOthersAreServed() throws Exception {
        ReplyRoom.Share slowReaders = room.take("etl", 4L * LARGE);

        Future<UpstreamReply> patient = send(HttpMethod.GET, "/whole", "etl", Duration.ofMinutes(1));
        Outage noRoom = failureOf(send(HttpMethod.GET, "/whole", "etl", Duration.ofSeconds(2)));
        UpstreamReply other =
                send(HttpMethod.GET, "/whole", "ann", Duration.ofMinutes(1)).await(20, TimeUnit.SECONDS);

        assertThat(noRoom.status()).isEqualTo(503);
        var breaker = new CircuitBreaker("prod");
        for (int i = 0; i < CircuitBreaker.FAILURES_TO_OPEN; i++) {
            breaker.guard(() -> Future.failedFuture(noRoom));
        }
        assertThat(breaker.guard(Future::succeededFuture).succeeded()).isTrue();
        assertThat(other.body().length()).isEqualTo(LARGE);
        assertThat(patient.isComplete()).isFalse();
        slowReaders.release();
        assertThat(patient.await(20, TimeUnit.SECONDS).body().length()).isEqualTo(LARGE);
    }
}
