package io.floegate.gateway.audit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.http.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One line of the audit log.
 *
 * @param revision that the entry made, or else that it was decided on
 * @param principal who acted; absent for the gateway itself, and for a login under an unknown client id
 * @param details adds what is particular to the kind; it runs only for the entries that are shown
 */
record Entry(
        Instant time,
        long revision,
        boolean madeRevision,
        EntryKind kind,
        @Nullable String principal,
        About about,
        String outcome,
        @Nullable Decision decision,
        Consumer<ObjectNode> details) {
    static final String ALLOWED = "allowed";
    static final String DENIED = "denied";

    /** Within a millisecond, a change of access comes before the requests that were decided on it. */
    static final Comparator<Entry> OLDEST_FIRST = Comparator.comparing(Entry::time)
            .thenComparingLong(Entry::revision)
            .thenComparing(entry -> !entry.madeRevision());

    /** The object under its name at the time. The id and the UUID are those of a table or view, if they were known. */
    record About(ObjectPath path, @Nullable Id id, @Nullable String uuid) {
        static final About SERVICE = new About(ObjectPath.SERVICE, null, null);
    }

    Entry {
        time = time.truncatedTo(ChronoUnit.MILLIS);
    }

    static Entry of(Decision decision, EntryKind kind, About about, String outcome, Consumer<ObjectNode> details) {
        return new Entry(
                decision.time(),
                decision.revision(),
                false,
                kind,
                decision.subject().name(),
                about,
                outcome,
                decision,
                details);
    }

    ObjectNode toJson() {
        ObjectNode json = Json.object()
                .put("time", time.toString())
                .put("kind", kind.label())
                .put("principal", principal)
                .put(
                        "object",
                        about.path().kind() == Kind.SERVICE
                                ? null
                                : about.path().toString())
                .put("outcome", outcome)
                .put("object-kind", about.path().kind().label());
        if (revision > 0) {
            json.put("revision", revision);
        }
        if (decision != null) {
            json.put("operation", decision.action().name())
                    .put("job", decision.subject().job())
                    .put(
                            "actor",
                            decision.subject().actor() == null
                                    ? null
                                    : decision.subject().actor().name())
                    .put("decision", decision.id().value())
                    .put("policy-version", decision.policy());
        }
        if (decision != null && !decision.subject().groups().isEmpty()) {
            decision.subject().groups().forEach(json.putArray("groups")::add);
        }
        if (decision != null && decision.verdict().shadowed()) {
            json.put("would-be-denied", true);
        }
        details.accept(json);
        return json.put("summary", Summary.of(json) + (json.has("would-be-denied") ? " (would be denied)" : ""));
    }
}
