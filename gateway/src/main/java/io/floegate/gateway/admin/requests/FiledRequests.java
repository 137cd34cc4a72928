package io.floegate.gateway.admin.requests;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent.AccessRequested;
import io.floegate.eventlog.event.AccessEvent.RequestApproved;
import io.floegate.eventlog.model.AccessRequest;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.DelegationCheck;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.admin.call.NameCandidates;
import io.floegate.gateway.api.RequestEndpoints.RequestView;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Requests;
import io.floegate.projections.state.Requests.Filed;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What requests for grants, deletions and promotions have in common: who sees one, who answers it, and how many may wait. */
@Internal
public final class FiledRequests {
    private static final int MAX_PENDING_PER_REQUESTER = 100;

    /** Every node remembers a request after its end, so withdrawing one must not make room without end. */
    private static final int MAX_UNAPPROVED_PER_REQUESTER = 500;

    static final int REASON_LENGTH = 512;

    private FiledRequests() {}

    /** For a request that is to be carried out, and not to make a grant, the reason is optional. */
    public static String optionalReason(@Nullable String reason) {
        return reason != null ? Inputs.line("reason", reason, REASON_LENGTH) : "";
    }

    /** Emits the request, and shows it. */
    public static RequestView file(Edit edit, AccessRequest request) {
        edit.emit(new AccessRequested(request));
        return RequestViews.of(edit.state(), new Filed(request, null), edit.now());
    }

    /** Emits an approval that grants nothing, and shows the request. */
    static RequestView approveDeed(Edit edit, AccessRequest request, @Nullable String note) {
        var answer = new AccessRequest.Answer(
                edit.authority().subject().name(), edit.now(), note, List.of(), edit.now(), edit.now());
        edit.emit(new RequestApproved(request.id(), answer));
        return RequestViews.of(edit.state(), new Filed(request, answer), edit.now());
    }

    static Filed find(Authority authority, Id id) {
        return authority
                .state()
                .requests()
                .get(id)
                .filter(concerning(authority))
                .orElseThrow(() -> Refusal.notFound("Request %.64s not found".formatted(id)));
    }

    /** The caller's own requests, those for the caller, and those that the caller could answer. */
    static Predicate<Filed> concerning(Authority authority) {
        Id caller = authority.subject().principal();
        Predicate<Filed> own = filed -> filed.request().requester().equals(caller)
                || filed.request().to().equals(Grantee.principal(caller));
        return own.or(managedBy(authority.inquiry()));
    }

    static Predicate<Filed> managedBy(Inquiry caller) {
        Predicate<Target> holds = caller.filter("listRequests");
        return filed -> candidatesOf(caller.state(), filed.request()).paths().stream()
                .anyMatch(path -> holds.test(Target.of(path, DelegationCheck.managing(path.kind()))));
    }

    static AccessRequest answerable(AdminCall call, Authority authority, boolean requesterMay) {
        Directory.requireOwnLogin(authority);
        Filed filed = find(authority, new Id(call.parameter("id")));
        if (!filed.request().requester().equals(authority.subject().principal())) {
            candidatesOf(authority.state(), filed.request()).managed(authority);
        } else if (!requesterMay) {
            throw Refusal.forbidden("A request must be approved by someone other than its requester");
        }
        if (filed.answer() != null || filed.lapsedAt(authority.now())) {
            throw Refusal.conflict("The request is no longer pending");
        }
        return filed.request();
    }

    public static void requireRoom(Edit edit) {
        if (edit.state().requests().byId().values().stream()
                        .filter(filed -> filed.request()
                                .requester()
                                .equals(edit.authority().subject().principal()))
                        .filter(filed -> !filed.lapsedAt(edit.now())
                                && (filed.answer() == null || !filed.answer().approves()))
                        .count()
                >= MAX_UNAPPROVED_PER_REQUESTER) {
            throw Refusal.badRequest("You have made %d requests in the last %d days that were not approved"
                    .formatted(MAX_UNAPPROVED_PER_REQUESTER, Requests.KEPT.toDays()));
        }
        if (pendingOfCaller(edit).count() >= MAX_PENDING_PER_REQUESTER) {
            throw Refusal.badRequest("You have %d pending requests already".formatted(MAX_PENDING_PER_REQUESTER));
        }
    }

    static Stream<AccessRequest> pendingOfCaller(Edit edit) {
        return edit.state().requests().byId().values().stream()
                .filter(filed -> filed.answer() == null && !filed.lapsedAt(edit.now()))
                .map(Filed::request)
                .filter(request ->
                        request.requester().equals(edit.authority().subject().principal()));
    }

    static NameCandidates named(AccessRequest request) {
        return request.kind() == null
                ? new NameCandidates(ObjectPath.meanings(request.on()))
                : NameCandidates.of(new ObjectPath(request.kind(), request.on()));
    }

    /** The present name of the table whose files a request names; empty if it is gone, and for a request for a grant. */
    static Optional<ObjectPath> tableOf(AccessState state, AccessRequest request) {
        return Optional.ofNullable(request.deletion())
                .flatMap(deletion -> state.pathOf(new Securable.Entity(deletion.table())));
    }

    private static NameCandidates candidatesOf(AccessState state, AccessRequest request) {
        return tableOf(state, request).map(NameCandidates::of).orElseGet(() -> named(request));
    }
}
