package io.floegate.gateway.proxy;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.upstream.UpstreamReply;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Forwards a list, and leaves out the entries that the caller may not see. */
final class Listings {
    /** How many upstream pages one request may read; a paging client is then sent on with what there is. */
    private static final int PAGES = 1000;

    private final OpaqueTokens opaque;

    Listings(OpaqueTokens opaque) {
        this.opaque = opaque;
    }

    Future<Reply> forward(Exchange exchange) {
        String token = exchange.call().query().get("pageToken");
        var page =
                new Page(exchange, token != null || exchange.operation().query().containsKey("pageSize"));
        return page.fill(
                token == null || token.isEmpty() ? token : opaque.open(page.purpose(), token, "pageToken"), PAGES);
    }

    private final class Page {
        private final Exchange exchange;
        private final boolean clientPages;
        private final Route.Answer answer;
        private final Predicate<Target> visible;
        private final ArrayNode entries = Json.object().arrayNode();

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
                        if (!reply.succeeded()) {
                            return succeededFuture(Replies.error(exchange.operation(), reply));
                        }
                        return EventLoop.process(reply.body(), () -> keepVisible(reply))
                                .compose(next -> {
                                    if (next.isEmpty()) {
                                        return succeededFuture(reply(null));
                                    }
                                    if (clientPages && (!entries.isEmpty() || pagesLeft == 1)) {
                                        return succeededFuture(reply(opaque.seal(purpose(), next)));
                                    }
                                    return pagesLeft > 1
                                            ? fill(next, pagesLeft - 1)
                                            : failedFuture(Refusal.badRequest(
                                                    "The list is too long to send whole: ask with pageToken"));
                                });
                    });
        }

        /** Gives the upstream's next page token, which is empty after the last page. */
        private String keepVisible(UpstreamReply reply) {
            JsonNode body = reply.json();
            for (JsonNode entry : body.path(field())) {
                if (target(entry).filter(visible).isPresent()) {
                    entries.add(entry);
                }
            }
            return Objects.requireNonNullElse(body.path("next-page-token").textValue(), "");
        }

        private Reply reply(@Nullable String next) {
            return Reply.json(200, Json.object().put("next-page-token", next).set(field(), entries));
        }

        private String field() {
            return answer == Route.Answer.NAMESPACES ? "namespaces" : "identifiers";
        }

        /** Empty for an entry that is no valid name, which is then left out. */
        private Optional<Target> target(JsonNode entry) {
            var parts = new ArrayList<>(List.of(exchange.operation().path().catalog()));
            (entry.isArray() ? entry : entry.path("namespace")).forEach(level -> parts.add(level.asText()));
            if (!entry.isArray()) {
                parts.add(entry.path("name").asText());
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
