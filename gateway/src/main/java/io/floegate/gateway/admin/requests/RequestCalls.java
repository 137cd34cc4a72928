package io.floegate.gateway.admin.requests;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent.RequestApproved;
import io.floegate.eventlog.event.AccessEvent.RequestRejected;
import io.floegate.eventlog.model.AccessRequest;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.gateway.admin.Locator;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.GranteeName;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.admin.call.NameCandidates;
import io.floegate.gateway.admin.call.PolarisJson;
import io.floegate.gateway.admin.grants.DirectGrantCalls;
import io.floegate.gateway.admin.grants.GrantTerms;
import io.floegate.gateway.admin.grants.PrivilegeWord;
import io.floegate.gateway.admin.grants.UnseenGroups;
import io.floegate.gateway.config.Words;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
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
        Fields body = call.body();
        GrantTerms terms = GrantTerms.of(
                body.has("extends")
                        ? Inputs.only(body, "extends", "for", "reason")
                        : Inputs.only(body, "privileges", "on", "kind", "to", "for", "notBefore", "reason"));
        String reason = Inputs.line("reason", body.text("reason"), FiledRequests.REASON_LENGTH);
        Duration length = Optional.ofNullable(terms.length())
                .orElseThrow(() -> Refusal.badRequest("Say for how long, in 'for': a requested grant always expires"));
        return call.write(201, edit -> {
            Directory.requireOwnLogin(edit.authority());
            FiledRequests.requireRoom(edit);
            AccessRequest request = body.has("extends")
                    ? GrantRequests.extension(
                            edit, new Id(Inputs.line("extends", body.text("extends"), 64)), length, reason)
                    : GrantRequests.fresh(edit, body, terms, length, reason);
            return FiledRequests.file(edit, request);
        });
    }

    public Future<Reply> approve(AdminCall call) {
        String note = note(call);
        return call.rehearse(authority -> FiledRequests.answerable(call, authority, false))
                .compose(asked -> asked.value().promotion() != null
                        ? call.write(
                                200,
                                edit -> FiledRequests.approveDeed(
                                        edit, FiledRequests.answerable(call, edit.authority(), false), note))
                        : asked.value().deletion() == null
                                ? grant(call, asked.value(), note)
                                : deletions.approve(call, note));
    }

    private Future<Reply> grant(AdminCall call, AccessRequest asked, @Nullable String note) {
        return locator.find(call, FiledRequests.named(asked), authority -> {})
                .compose(path -> call.write(200, edit -> {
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
                    return UnseenGroups.of(to)
                            .warnIn(RequestJson.of(edit.state(), new Filed(request, answer), edit.now()), edit.state());
                }));
    }

    /** The requester may also reject, to withdraw. */
    public static Future<Reply> reject(AdminCall call) {
        String note = note(call);
        return call.write(200, edit -> {
            AccessRequest request = FiledRequests.answerable(call, edit.authority(), true);
            var answer = new AccessRequest.Answer(
                    edit.authority().subject().name(), edit.now(), note, List.of(), null, null);
            edit.emit(new RequestRejected(request.id(), answer));
            return RequestJson.of(edit.state(), new Filed(request, answer), edit.now());
        });
    }

    public static Future<Reply> list(AdminCall call) {
        String typed = Inputs.only(call.query(), "status").optionalText("status");
        String status = typed == null ? null : Words.strip(typed).toLowerCase(Locale.ROOT);
        if (status != null && !RequestJson.STATUSES.contains(status)) {
            throw Refusal.badRequest("'status' must be one of " + RequestJson.STATUSES);
        }
        return call.read(authority -> {
            Directory.requireOwnLogin(authority);
            return PolarisJson.list(
                    "requests",
                    authority.state().requests().byId().values().stream()
                            .filter(FiledRequests.concerning(authority))
                            .sorted(Comparator.comparing(
                                    filed -> filed.request().madeAt()))
                            .map(filed -> RequestJson.of(authority.state(), filed, authority.now()))
                            .filter(json -> status == null
                                    || json.get("status").asText().equals(status)));
        });
    }

    /** One request, with the files that it would delete. */
    public static Future<Reply> show(AdminCall call) {
        return call.read(authority -> {
            Directory.requireOwnLogin(authority);
            Filed filed = FiledRequests.find(authority, new Id(call.parameter("id")));
            ObjectNode json = RequestJson.of(authority.state(), filed, authority.now());
            AccessRequest.Deletion deletion = filed.request().deletion();
            return deletion == null || filed.answer() != null ? json : json.set("files", Json.tree(deletion.files()));
        });
    }

    private static @Nullable String note(AdminCall call) {
        String note = call.call().body().length() == 0
                ? null
                : Inputs.only(call.body(), "reason").optionalText("reason");
        return note == null ? null : Inputs.line("reason", note, FiledRequests.REASON_LENGTH);
    }
}
