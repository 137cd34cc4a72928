package io.floegate.gateway.audit;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.http.Json;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import java.util.Comparator;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Keeps the newest entries that match a query and that the caller may audit, from entries that come in any order. */
final class Selection implements Consumer<Entry> {
    /** Stands for an earlier holder of a name, so that rights on the present holder do not count. */
    private static final Id SOME_OTHER_OBJECT = new Id("unknown");

    private record Numbered(Entry entry, long arrival) {}

    private final AuditQuery query;
    private final AccessState state;
    private final Predicate<Target> allowed;
    private final PriorityQueue<Numbered> kept = new PriorityQueue<>(
            Comparator.comparing(Numbered::entry, Entry.OLDEST_FIRST).thenComparingLong(Numbered::arrival));
    private long matches;

    Selection(AuditQuery query, AccessState state, Predicate<Target> allowed) {
        this.query = query;
        this.state = state;
        this.allowed = allowed;
    }

    @Override
    public void accept(Entry entry) {
        if (!query.matches(entry)) {
            return;
        }
        Target present = presentForm(entry);
        if ((query.names(entry.about().path()) || query.names(present.path())) && allowed.test(present)) {
            kept.add(new Numbered(entry, matches++));
            if (kept.size() > query.limit()) {
                kept.remove();
            }
        }
    }

    /** The right to audit follows a table through renames, as every right does. */
    private Target presentForm(Entry entry) {
        Entry.About about = entry.about();
        Target then = Target.of(about.path(), Privilege.AUDIT_READ);
        if (!about.path().kind().hasIdentity()) {
            return then;
        }
        Optional<Binding> binding = about.id() != null ? state.bindings().get(about.id()) : identify(entry);
        return binding.map(
                        known -> Target.of(known.path(), Privilege.AUDIT_READ).boundTo(known.id()))
                .orElse(then.boundTo(SOME_OTHER_OBJECT));
    }

    /** A create, or a first request, was decided before its table had an id. A copied UUID identifies nothing. */
    private Optional<Binding> identify(Entry entry) {
        String uuid = entry.about().uuid();
        if (uuid == null) {
            return Optional.empty();
        }
        var candidates = state.bindings().withUuid(uuid);
        return candidates.stream()
                .filter(binding -> candidates.size() == 1
                        || binding.path().equals(entry.about().path()))
                .findFirst();
    }

    /** Empties the selection. */
    ObjectNode toJson() {
        ObjectNode json = Json.object();
        ArrayNode events = json.putArray("events");
        while (!kept.isEmpty()) {
            events.add(kept.remove().entry().toJson());
        }
        return json.put("truncated", matches > query.limit());
    }
}
