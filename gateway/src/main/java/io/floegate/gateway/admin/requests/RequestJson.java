package io.floegate.gateway.admin.requests;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.AccessRequest;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Promotion;
import io.floegate.gateway.admin.call.GranteeName;
import io.floegate.gateway.http.Json;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Requests;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** An access request as Floegate's own API shows it. */
@Internal
public final class RequestJson {
    static final List<String> STATUSES = List.of("pending", "approved", "applied", "rejected", "lapsed");

    private RequestJson() {}

    public static ObjectNode of(AccessState state, Requests.Filed filed, Instant now) {
        AccessRequest request = filed.request();
        AccessRequest.Answer answer = filed.answer();
        ObjectNode json = Json.object()
                .put("id", request.id().value())
                .put(
                        "status",
                        answer != null
                                ? answer.approves() ? "approved" : "rejected"
                                : filed.lapsedAt(now) ? "lapsed" : "pending")
                .put(
                        "requester",
                        state.principals()
                                .get(request.requester())
                                .orElseThrow()
                                .name())
                .put("to", GranteeName.of(state, request.to()).toString())
                .put("on", ObjectPath.format(request.on()))
                .put("for", asPeopleWrite(request.length()))
                .put("reason", request.reason())
                .put("madeAt", request.madeAt().toString())
                .put("extends", Objects.toString(request.extending(), null))
                .put("notBefore", Objects.toString(request.from(), null));
        request.privileges().forEach(json.putArray("privileges")::add);
        Kind kind = request.kind();
        if (kind != null
                && request.promotion() == null
                && request.deletion() == null
                && ObjectPath.meanings(request.on()).size() > 1) {
            json.put("kind", kind.label());
        }
        if (answer != null) {
            json.put("answeredBy", answer.by())
                    .put("answeredAt", answer.at().toString())
                    .put("note", answer.note())
                    .put("notBefore", Objects.toString(answer.from(), null))
                    .put("expiresAt", Objects.toString(answer.until(), null));
        }
        AccessRequest.Deletion deletion = request.deletion();
        if (deletion != null) {
            FiledRequests.tableOf(state, request).ifPresent(table -> json.put("on", table.toString()));
            json.put("fileCount", deletion.count()).remove(List.of("to", "for", "notBefore", "expiresAt", "extends"));
        }
        Promotion promotion = request.promotion();
        if (promotion != null) {
            json.put("source", promotion.source().path().toString())
                    .put("sourceGateway", promotion.source().gateway())
                    .set("changes", Json.tree(promotion.changes()));
            json.remove(List.of("to", "for", "notBefore", "expiresAt", "extends"));
        }
        return filed.applied() ? json.put("status", "applied") : json;
    }

    private static String asPeopleWrite(Duration length) {
        return length.toMillisPart() == 0
                ? length.toString().substring("PT".length()).toLowerCase(Locale.ROOT)
                : length.toString();
    }
}
