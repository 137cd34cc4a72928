package io.floegate.gateway.admin.requests;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent.RequestApproved;
import io.floegate.eventlog.event.AccessEvent.RequestRejected;
import io.floegate.eventlog.model.AccessRequest;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.admin.Locator;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.GranteeName;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.admin.call.NameCandidates;
import io.floegate.gateway.admin.grants.DirectGrantCalls;
import io.floegate.gateway.admin.grants.GrantTerms;
import io.floegate.gateway.admin.grants.PrivilegeWord;
import io.floegate.gateway.admin.grants.UnseenGroups;
import io.floegate.gateway.api.RequestEndpoints;
import io.floegate.gateway.api.RequestEndpoints.AnswerNote;
import io.floegate.gateway.api.RequestEndpoints.Approval;
import io.floegate.gateway.api.RequestEndpoints.ApprovedRequest;
import io.floegate.gateway.api.RequestEndpoints.NewRequest;
import io.floegate.gateway.api.RequestEndpoints.RequestDetails;
import io.floegate.gateway.api.RequestEndpoints.RequestList;
import io.floegate.gateway.api.RequestEndpoints.RequestQuery;
import io.floegate.gateway.api.RequestEndpoints.RequestView;
import io.floegate.gateway.config.Words;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.Requests.Filed;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Access requests: anybody may ask, and another who manages the object answers. */
@Internal
public final class RequestCalls {

    private final Locator locator;
    private final DeletionCalls deletions;

    public RequestCalls(Locator locator, DeletionCalls deletions) {
        this.locator = locator;
        this.deletions = deletions;
    }

    /** The object is not looked for, since the answer would tell the requester what exists. */
    public static Future<Reply> request(AdminCall call) {
        // Each of its two forms refuses the fields of the other.
        if (call.body().has("extends")) {
            call.body().only("extends", "for", "reason");
        } else {
            call.body().only("privileges", "on", "kind", "to", "for", "notBefore", "reason");
        }
        NewRequest body = RequestEndpoints.REQUEST.read(call.call());
        String extended = body.extended();
        GrantTerms terms = GrantTerms.parse(null, body.notBefore(), null, body.length(), null, body.reason());
        String reason = Inputs.line("reason", body.reason(), FiledRequests.REASON_LENGTH);
        Duration length = Optional.ofNullable(terms.length())
                .orElseThrow(() -> Refusal.badRequest("Say for how long, in 'for': a requested grant always expires"));
        return call.reply(RequestEndpoints.REQUEST, edit -> {
            Directory.requireOwnLogin(edit.authority());
            FiledRequests.requireRoom(edit);
            AccessRequest request = extended != null
                    ? GrantRequests.extension(edit, new Id(Inputs.line("extends", extended, 64)), length, reason)
                    : GrantRequests.fresh(edit, body, terms, length, reason);
            return FiledRequests.file(edit, request);
        });
    }

    public Future<Decided<ApprovedRequest>> approve(AdminCall call, Approval body) {
        String note = note(body.reason());
        return call.rehearse(authority -> FiledRequests.answerable(call, authority, false))
                .compose(found -> {
                    AccessRequest asked = found.value();
                    if (asked.promotion() != null) {
                        return call.change(edit -> ApprovedRequest.of(
                                FiledRequests.approveDeed(
                                        edit, FiledRequests.answerable(call, edit.authority(), false), note),
                                null));
                    }
                    if (asked.deletion() != null && call.dryRun()) {
                        throw Refusal.badRequest("A deletion has no preview; the request lists its files");
                    }
                    return asked.deletion() == null
                            ? grant(call, meant(asked, body.kind()), note)
                            : deletions.approve(call, note);
                });
    }

    private static NameCandidates meant(AccessRequest asked, @Nullable String kind) {
        NameCandidates named = FiledRequests.named(asked);
        NameCandidates chosen = kind == null ? named : NameCandidates.named(ObjectPath.format(asked.on()), kind);
        if (!named.paths().containsAll(chosen.paths())) {
            throw Refusal.badRequest(
                    "The request is not for a " + chosen.paths().get(0).kind().label());
        }
        return chosen;
    }

    private Future<Decided<ApprovedRequest>> grant(AdminCall call, NameCandidates candidates, @Nullable String note) {
        return locator.find(call, candidates, authority -> {})
                .compose(path -> call.change(edit -> {
                    AccessRequest request = FiledRequests.answerable(call, edit.authority(), false);
                    NameCandidates.of(path).managed(edit.authority());
                    GrantTerms terms = GrantRequests.termsOf(edit, request, path);
                    GranteeName to = GranteeName.of(edit.state(), request.to());
                    List<Grant> grants =
                            DirectGrantCalls.give(edit, path, to, PrivilegeWord.all(request.privileges()), terms);
                    var answer = new AccessRequest.Answer(
                            edit.authority().subject().name(),
                            edit.now(),
                            note,
                            grants.stream().map(Grant::id).toList(),
                            terms.notBefore(),
                            terms.expiresAt());
                    edit.emit(new RequestApproved(request.id(), answer));
                    return ApprovedRequest.of(
                            RequestViews.of(edit.state(), new Filed(request, answer), edit.now()),
                            UnseenGroups.of(to).warnings(edit.state()));
                }));
    }

    /** The requester may also reject, to withdraw. */
    public static Future<Decided<RequestView>> reject(AdminCall call, AnswerNote body) {
        String note = note(body.reason());
        return call.change(edit -> {
            AccessRequest request = FiledRequests.answerable(call, edit.authority(), true);
            var answer = new AccessRequest.Answer(
                    edit.authority().subject().name(), edit.now(), note, List.of(), null, null);
            edit.emit(new RequestRejected(request.id(), answer));
            return RequestViews.of(edit.state(), new Filed(request, answer), edit.now());
        });
    }

    public static Future<Decided<RequestList>> list(AdminCall call, RequestQuery query) {
        String typed = query.status();
        String status = typed == null ? null : Words.strip(typed).toLowerCase(Locale.ROOT);
        if (status != null && !RequestViews.STATUSES.contains(status)) {
            throw Refusal.badRequest("'status' must be one of " + RequestViews.STATUSES);
        }
        boolean standing = Inputs.flag("standing", query.standing());
        return call.inspect(authority -> {
            Directory.requireOwnLogin(authority);
            return new RequestList(authority.state().requests().byId().values().stream()
                    .filter(FiledRequests.concerning(authority))
                    .sorted(Comparator.comparing(filed -> filed.request().madeAt()))
                    .map(filed -> RequestViews.of(authority.state(), filed, authority.now())
                            .standing(standing ? RequestStanding.of(authority.inquiry(), filed) : null))
                    .filter(request -> status == null || request.status().equals(status))
                    .toList());
        });
    }

    /** One request, with the files that it would delete. */
    public static Future<Decided<RequestDetails>> show(AdminCall call) {
        return call.inspect(authority -> {
            Directory.requireOwnLogin(authority);
            Filed filed = FiledRequests.find(authority, new Id(call.parameter("id")));

            AccessRequest.Deletion deletion = filed.request().deletion();
            return new RequestDetails(
                    RequestViews.of(authority.state(), filed, authority.now()),
                    deletion == null || filed.answer() != null
                            ? null
                            : deletion.files().stream().map(Location::text).toList());
        });
    }

    private static @Nullable String note(@Nullable String note) {
        return note == null ? null : Inputs.line("reason", note, FiledRequests.REASON_LENGTH);
    }
}
