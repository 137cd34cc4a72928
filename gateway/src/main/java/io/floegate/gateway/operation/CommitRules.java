package io.floegate.gateway.operation;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Refusal;
import java.util.List;

/** The routes that commit updates. A transaction needs just what each of its commits would need alone. */
final class CommitRules {
    private static final String[] FIELDS = {"identifier", "requirements", "updates"};

    private CommitRules() {}

    static void commit(Draft draft) {
        Fields body = draft.send(draft.request().body(FIELDS));
        if (body.has("identifier")
                && !identifier(draft, body, draft.path().kind()).equals(draft.path())) {
            throw Refusal.badRequest("The identifier in the body is not the one in the path");
        }
        add(draft, List.of(new Commit(draft, draft.path(), body)));
    }

    static void transaction(Draft draft) {
        List<Fields> changes = draft.send(draft.request().body("table-changes")).objects("table-changes");
        if (changes.isEmpty() || changes.size() > Limits.TABLES_IN_TRANSACTION) {
            throw Refusal.badRequest("A transaction has 1 to %d table changes, not %d"
                    .formatted(Limits.TABLES_IN_TRANSACTION, changes.size()));
        }
        add(
                draft,
                changes.stream()
                        .map(change ->
                                new Commit(draft, identifier(draft, Request.only(change, FIELDS), Kind.TABLE), change))
                        .toList());
    }

    private static ObjectPath identifier(Draft draft, Fields body, Kind kind) {
        ObjectPath path = draft.request().identifier(body.object("identifier"), kind);
        body.node().set("identifier", Request.toIdentifier(path));
        return path;
    }

    private static void add(Draft draft, List<Commit> commits) {
        if (commits.stream().mapToInt(Commit::refCount).sum() > Limits.REFS_IN_REQUEST) {
            throw Refusal.badRequest(
                    "A request may move at most %d branches and tags".formatted(Limits.REFS_IN_REQUEST));
        }
        for (Commit commit : commits) {
            draft.need(commit.target());
            draft.step(commit.step());
        }
    }
}
