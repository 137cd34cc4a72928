package io.floegate.gateway.admin.requests;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.AccessRequest;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Promotion;
import io.floegate.gateway.admin.call.GranteeName;
import io.floegate.gateway.api.RequestEndpoints.AskedGrant;
import io.floegate.gateway.api.RequestEndpoints.AskedPromotion;
import io.floegate.gateway.api.RequestEndpoints.GrantEnd;
import io.floegate.gateway.api.RequestEndpoints.RequestAnswer;
import io.floegate.gateway.api.RequestEndpoints.RequestView;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Requests;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** An access request as Floegate's own API shows it. */
@Internal
public final class RequestViews {
    static final List<String> STATUSES = List.of("pending", "approved", "applied", "rejected", "lapsed");

    private RequestViews() {}

    public static RequestView of(AccessState state, Requests.Filed filed, Instant now) {
        AccessRequest request = filed.request();
        AccessRequest.Answer answer = filed.answer();
        Promotion promotion = request.promotion();
        AccessRequest.Deletion deletion = request.deletion();
        boolean grants = promotion == null && deletion == null;
        Kind kind = request.kind();
        return new RequestView(
                request.id().value(),
                statusOf(filed, now),
                state.principals().get(request.requester()).orElseThrow().name(),
                FiledRequests.tableOf(state, request).map(ObjectPath::toString).orElse(ObjectPath.format(request.on())),
                kind != null && grants && ObjectPath.meanings(request.on()).size() > 1 ? kind.label() : null,
                request.privileges(),
                request.reason(),
                request.madeAt(),
                grants
                        ? new AskedGrant(
                                GranteeName.of(state, request.to()).toString(),
                                asPeopleWrite(request.length()),
                                Objects.toString(request.extending(), null),
                                answer == null ? request.from() : answer.from())
                        : null,
                grants && answer != null ? new GrantEnd(answer.until()) : null,
                answer == null ? null : new RequestAnswer(answer.by(), answer.at(), answer.note()),
                deletion == null ? null : deletion.count(),
                promotion == null
                        ? null
                        : new AskedPromotion(
                                promotion.source().path().toString(),
                                promotion.source().gateway(),
                                promotion.changes()),
                null);
    }

    private static String statusOf(Requests.Filed filed, Instant now) {
        if (filed.applied()) {
            return "applied";
        }
        if (filed.answer() != null) {
            return filed.answer().approves() ? "approved" : "rejected";
        }
        return filed.lapsedAt(now) ? "lapsed" : "pending";
    }

    private static String asPeopleWrite(Duration length) {
        return length.toMillisPart() == 0
                ? length.toString().substring("PT".length()).toLowerCase(Locale.ROOT)
                : length.toString();
    }
}
