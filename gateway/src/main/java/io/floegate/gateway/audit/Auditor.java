package io.floegate.gateway.audit;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.audit.log.Entry;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.projections.history.HistoryIndex;
import io.floegate.projections.history.StoredHistory;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a caller may audit today. The right follows a table through renames, as every right does. Used by one thread at a time. */
@Internal
public final class Auditor {
    /** Stands for an earlier holder of a name, so that rights on the present holder do not count. */
    private static final Id SOME_OTHER_OBJECT = new Id("unknown");

    private final Inquiry inquiry;
    private final Predicate<Target> holds;

    private final HistoryIndex index;
    private final Map<ObjectPath, Optional<StoredHistory.Beginning>> beginnings = new HashMap<>();
    private @Nullable StoredHistory history;

    private Auditor(Inquiry inquiry, HistoryIndex index) {
        this.index = index;
        this.inquiry = inquiry;
        this.holds = inquiry.filter(AuditApi.ACTION);
    }

    Id principal() {
        return inquiry.subject().principal();
    }

    /** Whoever may audit nothing is refused before the log is read. */
    static Auditor ofSomething(Authority authority, HistoryIndex index) {
        var auditor = new Auditor(authority.inquiry(), index);
        authority.require(authority
                .inquiry()
                .placesOfGrants()
                .map(path -> Target.of(path, Privilege.AUDIT_READ))
                .filter(auditor.holds)
                .findFirst()
                .orElse(Target.of(ObjectPath.SERVICE, Privilege.AUDIT_READ)));
        return auditor;
    }

    static Auditor ofService(Authority authority, HistoryIndex index) {
        authority.require(Target.of(ObjectPath.SERVICE, Privilege.AUDIT_READ));
        return new Auditor(authority.inquiry(), index);
    }

    /** For the records as they are stored, from which nothing can be left out. */
    static Auditor ofEverything(Authority authority, HistoryIndex index) {
        Auditor auditor = ofService(authority, index);
        authority.require(auditor.needsOfEverything());
        return auditor;
    }

    public boolean mayAuditEverything() {
        return mayAudit(Entry.About.SERVICE) && needsOfEverything().stream().allMatch(holds);
    }

    private List<Target> needsOfEverything() {
        return Stream.concat(
                        state().realm().catalogs().keySet().stream()
                                .sorted()
                                .map(name -> Target.of(ObjectPath.ofCatalog(name), Privilege.AUDIT_READ)),
                        state().grants().guarded().stream()
                                .map(on -> present(Entry.About.of(state(), on)))
                                .filter(holds.negate())
                                .limit(1))
                .toList();
    }

    public Inquiry inquiry() {
        return inquiry;
    }

    public AccessState state() {
        return inquiry.state();
    }

    public Instant now() {
        return inquiry.now();
    }

    public boolean mayAudit(Entry.About about) {
        return holds.test(present(about));
    }

    /**
     * For what happened at that time. A right on a namespace, or under it, does not reach back to before the namespace was created. A
     * table or view that has moved in since brings its own past along. It may block.
     */
    public boolean mayAudit(Entry.About about, Instant time) {
        Target object = present(about);
        if (!holds.test(object)) {
            return false;
        }
        ObjectPath path = object.path();
        int deepest = path.kind().holdsOthers() ? path.depth() : path.depth() - 1;
        for (int depth = 2; depth <= deepest; depth++) {
            ObjectPath namespace = path.ancestor(depth);
            if (mayAudit(namespace.parent())) {
                // So the right is wider than this namespace, and than any under it.
                return true;
            }
            if (beginningOf(namespace)
                    .filter(began -> time.isBefore(began.time()) && !hasArrivedAfter(object, began))
                    .isPresent()) {
                return false;
            }
        }
        return true;
    }

    public boolean mayAudit(Decision decision) {
        return decision.action().targets().stream()
                .allMatch(target -> mayAudit(Entry.About.of(target), decision.time()));
    }

    private Optional<StoredHistory.Beginning> beginningOf(ObjectPath namespace) {
        if (history == null) {
            history = index.read();
        }
        return beginnings.computeIfAbsent(namespace, history::beginningOf);
    }

    private boolean hasArrivedAfter(Target object, StoredHistory.Beginning began) {
        return Optional.ofNullable(object.object())
                .flatMap(state().bindings()::get)
                .filter(known -> known.attached() && known.since() > began.revision())
                .isPresent();
    }

    /** About whatever has that name now. */
    boolean mayAudit(ObjectPath path) {
        return holds.test(Target.of(path, Privilege.AUDIT_READ));
    }

    /** The need to audit that object, under the name that it has now; or, if it is gone, under the one that is given. */
    Target present(Entry.About about) {
        Target then = Target.of(about.path(), Privilege.AUDIT_READ);
        if (!about.path().kind().hasIdentity()) {
            return then;
        }
        return Optional.ofNullable(about.id())
                .flatMap(state().bindings()::get)
                .map(known -> Target.of(known.path(), Privilege.AUDIT_READ).boundTo(known.id()))
                .orElse(then.boundTo(SOME_OTHER_OBJECT));
    }
}
