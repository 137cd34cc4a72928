package io.floegate.gateway.audit.log;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.Securable;
import io.floegate.projections.history.AccessHistory;
import io.floegate.projections.state.AccessState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Turns changes of access into entries. */
@Internal
public final class AccessEntries implements Consumer<AccessHistory.Step> {
    private final Consumer<Entry> sink;
    private NamesAtChange names = new NamesAtChange(AccessState.EMPTY, AccessState.EMPTY);
    private int linesOfRevision;

    public AccessEntries(Consumer<Entry> sink) {
        this.sink = sink;
    }

    @Override
    public void accept(AccessHistory.Step step) {
        long revision = step.record().revision();
        linesOfRevision = names.after().revision() == revision ? linesOfRevision : 0;
        names = new NamesAtChange(step.before(), step.after());
        Decision decision = step.change().decision();
        for (Line line : linesOf(step.change())) {
            var position = new Entry.Position(
                    step.record().time(),
                    revision,
                    revision + "-" + HexFormat.of().toHexDigits(linesOfRevision++, 6));
            sink.accept(new Entry(
                    position,
                    line.kind(),
                    decision == null ? null : decision.subject().name(),
                    line.about(),
                    Outcome.COMMITTED.label(),
                    decision,
                    line.details()));
        }
    }

    /** Grants that differ only in their privilege, as those of a preset do, share a line. */
    private List<Line> linesOf(Change change) {
        List<Line> lines = new ArrayList<>();
        Map<List<?>, List<Grant>> groups = new LinkedHashMap<>();
        for (AccessEvent event : change.events()) {
            if (event instanceof AccessEvent.Granted e) {
                addGrant(e.grant().denies() ? EntryKind.DENY : EntryKind.GRANT, e.grant(), groups, lines);
            } else if (event instanceof AccessEvent.Revoked e) {
                addGrant(EntryKind.REVOKE, e.grant(), groups, lines);
            } else {
                new EventLines(names).of(event).ifPresent(lines::add);
            }
        }
        return lines;
    }

    private void addGrant(EntryKind kind, Grant grant, Map<List<?>, List<Grant>> groups, List<Line> lines) {
        List<?> terms = Arrays.asList(
                kind,
                grant.role(),
                grant.on(),
                grant.effect(),
                grant.notBefore(),
                grant.expiresAt(),
                grant.refs(),
                grant.reason());
        List<Grant> group = groups.computeIfAbsent(terms, first -> new ArrayList<>());
        group.add(grant);
        if (group.size() == 1) {
            String grantee =
                    names.nameOf(names.role(grant.role()).map(Role::madeFor).orElse(Grantee.role(grant.role())));
            String actedFor =
                    grant.on() instanceof Securable.Entity entity ? names.principalName(entity.object()) : null;
            lines.add(new Line(kind, names.about(grant.on()), json -> {
                json.put("grantee", grantee).put("effect", grant.denies() ? "deny" : "allow");
                group.forEach(each -> json.withArrayProperty("privileges")
                        .add(each.privilege().name()));
                grant.refs().forEach(json.putArray("refs")::add);
                json.put("not-before", Objects.toString(grant.notBefore(), null))
                        .put("expires-at", Objects.toString(grant.expiresAt(), null))
                        .put("reason", grant.reason());
                if (grant.privilege() == Privilege.PRINCIPAL_IMPERSONATE && actedFor != null) {
                    json.put("name", actedFor);
                }
            }));
        }
    }
}
