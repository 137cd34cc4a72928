package io.floegate.gateway.proxy;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.http.Bytes;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.upstream.UpstreamReply;
import io.floegate.gateway.upstream.inventory.ListPage;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Forwards a list, and leaves out the entries that the caller may not see. Owned by one event loop. */
final class Listings {
    /** How many upstream pages one request may read; a paging client is then sent on with what there is. */
    private static final int PAGES = 1000;

    /** What the lists that are being put together on one event loop may hold between them. */
    private static final long ROOM_BYTES = Runtime.getRuntime().maxMemory() / 64;

    private final OpaqueTokens opaque;
    private long heldBytes;

    Listings(OpaqueTokens opaque) {
        this.opaque = opaque;
    }

    Future<Reply> forward(Exchange exchange) {
        String token = exchange.call().query().get("pageToken");
        var page =
                new Page(exchange, token != null || exchange.operation().query().containsKey("pageSize"));
        return page.fill(
                        token == null || token.isEmpty() ? token : opaque.open(page.purpose(), token, "pageToken"),
                        PAGES)
                .andThen(answered -> heldBytes -= page.countedBytes);
    }

    private final class Page {
        private final Exchange exchange;
        private final boolean clientPages;
        private final Route.Answer answer;
        private final Predicate<Target> visible;
        private final Buffer entries = Buffer.buffer();
        private int countedBytes;

        Page(Exchange exchange, boolean clientPages) {
            this.exchange = exchange;
            this.clientPages = clientPages;
            this.answer = exchange.operation().route().answer();
            this.visible = exchange.permit()
                    .inquiry()
                    .filter(exchange.operation().action().name());
        }

        String purpose() {
            return exchange.operation().route() + " " + exchange.operation().path();
        }

        /** Reads on past pages with nothing to show, whose number would tell how much is hidden. */
        Future<Reply> fill(@Nullable String upstreamToken, int pagesLeft) {
            return exchange.forward(upstreamToken == null ? Map.of() : Map.of("pageToken", upstreamToken))
                    .compose(reply -> {
                        if (reply.status() == 404 && reply.error("type").isEmpty()) {
                            throw ListPage.notAList(reply, exchange.operation().path(), null);
                        }
                        if (!reply.succeeded()) {
                            return succeededFuture(Replies.error(exchange, reply));
                        }
                        return exchange.permit()
                                .inquiry()
                                .ask(EventLoop.isHeavy(reply.body()), () -> keepVisible(reply))
                                .compose(next -> {
                                    if (next.isEmpty()) {
                                        return succeededFuture(reply(null));
                                    }
                                    if (next.equals(upstreamToken)) {
                                        throw Outage.noAnswer(
                                                "The catalog '%s' answers a page token with the same token"
                                                        .formatted(exchange.operation()
                                                                .path()
                                                                .catalog()),
                                                null);
                                    }
                                    if (clientPages && (entries.length() > 0 || pagesLeft == 1)) {
                                        return succeededFuture(reply(opaque.seal(purpose(), next)));
                                    }
                                    requireRoom(pagesLeft);
                                    return fill(next, pagesLeft - 1);
                                });
                    });
        }

        /** For one more page, while what was read so far is kept. */
        private void requireRoom(int pagesLeft) {
            if (pagesLeft == 1 || entries.length() > ROOM_BYTES) {
                throw Refusal.badRequest("The list is too long to send whole: ask with pageToken");
            }
            heldBytes += entries.length() - countedBytes;
            countedBytes = entries.length();
            // Only a list that holds more than its part gives way, so that short ones pass beside long ones.
            if (heldBytes > ROOM_BYTES && countedBytes > ROOM_BYTES / 64) {
                throw Outage.unavailable("Too many long lists are being read through this node", null);
            }
        }

        /** Gives the upstream's next page token, which is empty after the last page. */
        private String keepVisible(UpstreamReply reply) {
            return ListPage.read(
                    reply, exchange.operation().route(), exchange.operation().path(), entry -> {
                        if (target(entry).filter(visible).isPresent()) {
                            entries.appendString(entries.length() == 0 ? "" : ",")
                                    .appendBytes(Json.bytes(entry));
                        }
                    });
        }

        /** A sealed token needs no escaping. */
        private Reply reply(@Nullable String next) {
            String head = "{\"next-page-token\":%s,\"%s\":["
                    .formatted(
                            next == null ? "null" : '"' + next + '"',
                            ListPage.field(exchange.operation().route()));
            return Reply.of(200, Bytes.joined(Buffer.buffer(head), entries, Buffer.buffer("]}")));
        }

        /** Empty for an entry that is no valid name, which is then left out. */
        private Optional<Target> target(JsonNode entry) {
            var parts = new ArrayList<>(List.of(exchange.operation().path().catalog()));
            (entry.isArray() ? entry : entry.path("namespace"))
                    .forEach(level -> parts.add(level.isTextual() ? level.textValue() : ""));
            if (!entry.isArray()) {
                parts.add(Objects.requireNonNullElse(entry.path("name").textValue(), ""));
            }
            if (parts.size() < 2 || parts.contains("")) {
                return Optional.empty();
            }
            return Optional.of(
                    switch (answer) {
                        case TABLES -> Target.of(new ObjectPath(Kind.TABLE, parts), Privilege.TABLE_LIST);
                        case VIEWS -> Target.of(new ObjectPath(Kind.VIEW, parts), Privilege.VIEW_LIST);
                        case FUNCTIONS -> Target.of(new ObjectPath(Kind.FUNCTION, parts), Privilege.FUNCTION_LIST);
                        default -> Target.of(new ObjectPath(Kind.NAMESPACE, parts), Need.SEE);
                    });
        }
    }
}
