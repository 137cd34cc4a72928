package io.floegate.gateway.audit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.ActivityEvent.Attempted;
import io.floegate.eventlog.event.ActivityEvent.Concluded;
import io.floegate.eventlog.event.ObjectChange;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.audit.Entry.About;
import io.floegate.gateway.http.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the activity and reads topics into entries, joining each attempt with its outcome. */
final class ActivityEntries implements Consumer<ActivityEvent> {
    /** An outcome follows its attempt in the same partition, so only those in flight or lost in a crash stay open. */
    private static final int MAX_OPEN = 50_000;

    private final Consumer<Entry> sink;
    private final Map<Id, Attempted> open = new LinkedHashMap<>();

    ActivityEntries(Consumer<Entry> sink) {
        this.sink = sink;
    }

    @Override
    public void accept(ActivityEvent event) {
        if (event instanceof Attempted attempt) {
            attempted(attempt);
        } else if (event instanceof Concluded end) {
            Attempted attempt = open.remove(end.decision());
            if (attempt != null) {
                emit(attempt, end.outcome().label(), end);
            }
        } else if (event instanceof ActivityEvent.Read read) {
            Decision decision = read.decision();
            emitBare(
                    decision,
                    EntryKind.ofRead(decision.action().name()),
                    decision.allowed() ? Entry.ALLOWED : Entry.DENIED);
        } else if (event instanceof ActivityEvent.KeysIssued keys) {
            Target table = keys.decision().action().targets().get(0);
            sink.accept(Entry.of(
                    keys.decision(),
                    EntryKind.CREDENTIALS,
                    new About(table.path(), table.object(), null),
                    Entry.ALLOWED,
                    json -> {
                        json.put("key-id", keys.keyId())
                                .put("expires-at", keys.expiresAt().toString())
                                .set("locations", Json.tree(keys.locations()));
                        json.set(
                                "privileges",
                                Json.tree(table.needs().stream()
                                        .map(Need::privilege)
                                        .toList()));
                    }));
        } else if (event instanceof ActivityEvent.DeletingFiles files) {
            sink.accept(new Entry(
                    files.time(),
                    0,
                    false,
                    EntryKind.FILES,
                    files.principal(),
                    new About(files.table(), files.object(), null),
                    Entry.ALLOWED,
                    null,
                    json -> json.put("decision", files.decision().value())
                            .put("file-count", files.files().size())
                            .set("files", Json.tree(files.files()))));
        } else if (event instanceof ActivityEvent.LoginFailed login) {
            sink.accept(new Entry(
                    login.time(),
                    0,
                    false,
                    EntryKind.LOGIN,
                    login.principal(),
                    About.SERVICE,
                    Entry.DENIED,
                    null,
                    json -> json.put("address", login.address())));
        }
    }

    /** Gives the attempts that have no outcome. It is never guessed. */
    void finish() {
        open.values().forEach(attempt -> emit(attempt, Outcome.UNKNOWN.label(), null));
        open.clear();
    }

    private void attempted(Attempted attempt) {
        if (!attempt.decision().allowed()) {
            emit(attempt, Entry.DENIED, null);
            return;
        }
        open.put(attempt.decision().id(), attempt);
        if (open.size() > MAX_OPEN) {
            Attempted oldest = open.values().iterator().next();
            open.remove(oldest.decision().id());
            emit(oldest, Outcome.UNKNOWN.label(), null);
        }
    }

    /** A transaction gives one entry for each table, since a caller may be allowed to audit only some of them. */
    private void emit(Attempted attempt, String outcome, @Nullable Concluded end) {
        Decision decision = attempt.decision();
        if (attempt.changes().isEmpty()) {
            emitBare(decision, EntryKind.ofRefusedChange(decision.action().name()), outcome);
        }
        for (ObjectChange change : attempt.changes()) {
            Id id = decision.action().targets().stream()
                    .filter(target -> target.path().equals(change.path()))
                    .findFirst()
                    .map(Target::object)
                    .orElse(null);
            String uuid =
                    end != null && end.uuid() != null && attempt.changes().size() == 1 ? end.uuid() : change.uuid();
            EntryKind kind = EntryKind.ofCatalogChange(decision.action().name());
            sink.accept(Entry.of(decision, kind, new About(change.path(), id, uuid), outcome, json -> {
                json.put("table-uuid", uuid);
                describe(json, change, end);
            }));
        }
    }

    private static void describe(ObjectNode json, ObjectChange change, @Nullable Concluded end) {
        json.put("base-metadata-location", end == null ? null : end.baseMetadataLocation())
                .put("new-metadata-location", end == null ? null : end.newMetadataLocation())
                .put("status", end == null ? null : end.status());
        change.updates().forEach(json.putArray("updates")::add);
        change.refs().forEach(json.putArray("refs")::add);
        change.snapshots().forEach(json.putArray("snapshots")::add);
        if (change.renameTo() != null) {
            json.put("rename-to", Objects.toString(change.renameTo()));
        }
    }

    private void emitBare(Decision decision, EntryKind kind, String outcome) {
        Target first = decision.action().targets().get(0);
        sink.accept(Entry.of(decision, kind, new About(first.path(), first.object(), null), outcome, json -> {}));
    }
}
