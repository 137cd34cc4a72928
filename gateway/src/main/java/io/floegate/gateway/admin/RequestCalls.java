package io.floegate.gateway.admin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.event.AccessEvent.AccessRequested;
import io.floegate.eventlog.event.AccessEvent.RequestApproved;
import io.floegate.eventlog.event.AccessEvent.RequestRejected;
import io.floegate.eventlog.model.AccessRequest;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Requests.Filed;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Access requests: anybody may ask, and another who manages the object answers. */
final class RequestCalls {
    private static final int MAX_PENDING_PER_REQUESTER = 100;
    static final int REASON_LENGTH = 512;

    private final Locator locator;
    private final DeletionCalls deletions;

    RequestCalls(Locator locator, DeletionCalls deletions) {
        this.locator = locator;
        this.deletions = deletions;
    }

    /** The object is not looked for, since the answer would tell the requester what exists. */
    static Future<Reply> request(AdminCall call) {
        Fields body = call.body();
        Terms terms = Terms.of(
                body.has("extends")
                        ? Inputs.only(body, "extends", "for", "reason")
                        : Inputs.only(body, "privileges", "on", "kind", "to", "for", "notBefore", "reason"));
        String reason = Inputs.line("reason", body.text("reason"), REASON_LENGTH);
        Duration length = Optional.ofNullable(terms.length())
                .orElseThrow(() -> Refusal.badRequest("Say for how long, in 'for': a requested grant always expires"));
        return call.write(201, edit -> {
            Directory.requireOwnLogin(edit.authority());
            requireRoom(edit);
            AccessRequest request = body.has("extends")
                    ? extension(edit, new Id(Inputs.line("extends", body.text("extends"), 64)), length, reason)
                    : fresh(edit, body, terms, length, reason);
            edit.emit(new AccessRequested(request));
            return RequestJson.of(edit.state(), new Filed(request, null), edit.now());
        });
    }

    Future<Reply> approve(AdminCall call) {
        String note = note(call);
        return call.rehearse(authority -> answerable(call, authority, false))
                .compose(asked -> asked.value().promotion() != null
                        ? PromotionCalls.approve(call, note)
                        : asked.value().deletion() == null
                                ? grant(call, asked.value(), note)
                                : deletions.approve(call, note));
    }

    private Future<Reply> grant(AdminCall call, AccessRequest asked, @Nullable String note) {
        return locator.find(call, named(asked), authority -> {})
                .compose(path -> call.write(200, edit -> {
                    AccessRequest request = answerable(call, edit.authority(), false);
                    Candidates.of(path).managed(edit.authority());
                    Terms terms = termsOf(edit, request, path);
                    List<Grant> grants = DirectGrantCalls.give(
                            edit,
                            path,
                            GranteeName.of(edit.state(), request.to()),
                            Wording.all(request.privileges()),
                            terms);
                    var answer = new AccessRequest.Answer(
                            edit.authority().subject().name(),
                            edit.now(),
                            note,
                            grants.stream().map(Grant::id).toList(),
                            terms.notBefore(),
                            terms.expiresAt());
                    edit.emit(new RequestApproved(request.id(), answer));
                    return RequestJson.of(edit.state(), new Filed(request, answer), edit.now());
                }));
    }

    /** The requester may also reject, to withdraw. */
    static Future<Reply> reject(AdminCall call) {
        String note = note(call);
        return call.write(200, edit -> {
            AccessRequest request = answerable(call, edit.authority(), true);
            var answer = new AccessRequest.Answer(
                    edit.authority().subject().name(), edit.now(), note, List.of(), null, null);
            edit.emit(new RequestRejected(request.id(), answer));
            return RequestJson.of(edit.state(), new Filed(request, answer), edit.now());
        });
    }

    static Future<Reply> list(AdminCall call) {
        String status = Inputs.only(call.query(), "status").optionalText("status");
        if (status != null && !RequestJson.STATUSES.contains(status)) {
            throw Refusal.badRequest("'status' must be one of " + RequestJson.STATUSES);
        }
        return call.read(authority -> {
            Directory.requireOwnLogin(authority);
            return PolarisJson.list(
                    "requests",
                    authority.state().requests().byId().values().stream()
                            .filter(concerning(authority))
                            .sorted(Comparator.comparing(
                                    filed -> filed.request().madeAt()))
                            .map(filed -> RequestJson.of(authority.state(), filed, authority.now()))
                            .filter(json -> status == null
                                    || json.get("status").asText().equals(status)));
        });
    }

    /** One request, with the files that it would delete. */
    static Future<Reply> show(AdminCall call) {
        return call.read(authority -> {
            Directory.requireOwnLogin(authority);
            Filed filed = find(authority, new Id(call.parameter("id")));
            ObjectNode json = RequestJson.of(authority.state(), filed, authority.now());
            AccessRequest.Deletion deletion = filed.request().deletion();
            return deletion == null || filed.answer() != null ? json : json.set("files", Json.tree(deletion.files()));
        });
    }

    static void requireRoom(Edit edit) {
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

    private static AccessRequest fresh(Edit edit, Fields body, Terms terms, Duration length, String reason) {
        List<ObjectPath> meanings = Candidates.named(body).paths();
        List<Wording> words = Wording.all(body.texts("privileges"));
        if (meanings.get(0).depth() == 0) {
            throw Refusal.badRequest("A request is for a catalog, or something in one");
        }
        words.forEach(word -> word.privileges(word.fitting(meanings).get(0).kind(), Effect.ALLOW));
        if (!requireNonNull(terms.end(edit.now())).isAfter(edit.now())) {
            throw Refusal.badRequest("The time that is asked for has passed");
        }
        Id requester = edit.authority().subject().principal();
        return new AccessRequest(
                Id.random(),
                requester,
                body.has("to") ? GranteeName.of(body, "to").in(edit.state()) : Grantee.principal(requester),
                meanings.get(0).parts(),
                meanings.size() == 1 ? meanings.get(0).kind() : null,
                words.stream().map(Wording::word).toList(),
                length,
                terms.notBefore(),
                null,
                reason,
                edit.now(),
                null,
                null);
    }

    private static AccessRequest extension(Edit edit, Id id, Duration length, String reason) {
        Filed earlier = find(edit.authority(), id);
        if (earlier.request().deletion() != null || earlier.request().promotion() != null) {
            throw conflict("A request to delete files, or a promotion, cannot be extended");
        }
        if (earlier.answer() == null || !earlier.answer().approves()) {
            throw conflict("Only an approved request can be extended");
        }
        AccessRequest old = earlier.request();
        return new AccessRequest(
                Id.random(),
                edit.authority().subject().principal(),
                old.to(),
                old.on(),
                old.kind(),
                old.privileges(),
                length,
                null,
                id,
                reason,
                edit.now(),
                null,
                null);
    }

    /** An extension overlaps the grant that it continues, so that a running job meets no gap. A revoked grant is not continued. */
    private static Terms termsOf(Edit edit, AccessRequest request, ObjectPath path) {
        Instant now = edit.now();
        Optional<AccessRequest.Answer> continued = Optional.ofNullable(request.extending())
                .flatMap(edit.state().requests()::get)
                .map(Filed::answer)
                .filter(answer -> requireNonNull(answer.until()).isAfter(now)
                        && answer.grants().stream()
                                .allMatch(id -> edit.state()
                                        .grants()
                                        .get(id)
                                        .flatMap(grant -> edit.state().pathOf(grant.on()))
                                        .filter(path::equals)
                                        .isPresent()));
        Instant start =
                continued.map(AccessRequest.Answer::from).orElse(Objects.requireNonNullElse(request.from(), now));
        Instant end = continued.map(AccessRequest.Answer::until).orElse(start).plus(request.length());
        if (!end.isAfter(now)) {
            throw conflict("The time that was asked for has passed, at " + end);
        }
        return new Terms(
                Effect.ALLOW, start, end, null, List.of(), "Request %s: %s".formatted(request.id(), request.reason()));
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
            throw conflict("The request is no longer pending");
        }
        return filed.request();
    }

    private static Filed find(Authority authority, Id id) {
        return authority
                .state()
                .requests()
                .get(id)
                .filter(concerning(authority))
                .orElseThrow(() -> Refusal.notFound("Request %.64s not found".formatted(id)));
    }

    /** The caller's own requests, those for the caller, and those that the caller could answer. */
    private static Predicate<Filed> concerning(Authority authority) {
        Id caller = authority.subject().principal();
        Predicate<Target> holds = authority.inquiry().filter("listRequests");
        return filed -> filed.request().requester().equals(caller)
                || filed.request().to().equals(Grantee.principal(caller))
                || candidatesOf(authority.state(), filed.request()).paths().stream()
                        .anyMatch(path -> holds.test(Target.of(path, Delegation.managing(path.kind()))));
    }

    private static Candidates candidatesOf(AccessState state, AccessRequest request) {
        return DeletionCalls.tableOf(state, request).map(Candidates::of).orElseGet(() -> named(request));
    }

    private static Candidates named(AccessRequest request) {
        return request.kind() == null
                ? new Candidates(ObjectPath.meanings(request.on()))
                : Candidates.of(new ObjectPath(request.kind(), request.on()));
    }

    private static @Nullable String note(AdminCall call) {
        String note = call.call().body().length() == 0
                ? null
                : Inputs.only(call.body(), "reason").optionalText("reason");
        return note == null ? null : Inputs.line("reason", note, REASON_LENGTH);
    }

    static Refusal conflict(String message) {
        return new Refusal(409, "CommitConflictException", message);
    }
}
