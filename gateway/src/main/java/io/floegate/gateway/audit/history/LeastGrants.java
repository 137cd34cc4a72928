package io.floegate.gateway.audit.history;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.model.Version;
import io.floegate.gateway.audit.Auditor;
import io.floegate.gateway.audit.log.Entry;
import io.floegate.gateway.enforce.input.RuleActions;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.storage.Clearance;
import io.floegate.projections.state.AccessFold;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Narrows each role's grants to the objects and privileges for which requests used them. A role gains nothing that it did
 * not have, so its other holders gain nothing either. Only what shadow mode allowed is added, to the principal that asked.
 */
final class LeastGrants {
    private static final int MAX_REFS = 32;
    private static final Set<String> OPERATIONS = Stream.concat(
                    Stream.of(Route.values()).map(Route::id),
                    Stream.of(
                            "getConfig",
                            Clearance.ACTION,
                            RuleActions.ACCESS_COPY,
                            RuleActions.LOAD_AS_ENGINE,
                            RuleActions.ACCESS_AS_ENGINE))
            .collect(Collectors.toUnmodifiableSet());

    private record Use(
            Id role,
            ObjectPath path,
            Privilege privilege,
            @Nullable String reason,
            List<String> refs) {}

    private record LookIn(Grant grant, ObjectPath path) {}

    private record Holding(Id role, Securable on) {}

    private final Auditor auditor;
    private final AccessState state;

    /** The namespaces with a table or view under them. */
    private final Set<ObjectPath> inhabited;

    /** With the branches and tags that were moved. */
    private final Map<Use, Set<String>> uses = new HashMap<>();

    private final Set<LookIn> lookIns = new HashSet<>();
    private final Set<Holding> inUse = new HashSet<>();
    private final Set<Id> keptWhole = new HashSet<>();
    private final Map<List<?>, Role> shadowRoles = new HashMap<>();

    LeastGrants(Auditor auditor) {
        this.auditor = auditor;
        this.state = auditor.state();
        this.inhabited = state.bindings().attached().keySet().stream()
                .flatMap(path -> Stream.iterate(path.parent(), at -> at.depth() > 1, ObjectPath::parent))
                .collect(Collectors.toSet());
    }

    void cover(Decision decision) {
        if (!decision.allowed()
                || state.principals().get(decision.subject().principal()).isEmpty()) {
            return;
        }
        List<Grant> carriers = decision.verdict().grants().stream()
                .flatMap(id -> state.grants().get(id).stream())
                .toList();
        carriers.forEach(grant -> inUse.add(new Holding(grant.role(), grant.on())));
        String operation = decision.action().name();
        if (!OPERATIONS.contains(operation) && !operation.startsWith(RuleActions.TRINO)) {
            carriers.forEach(grant -> keptWhole.add(grant.id()));
            return;
        }
        for (Target target : decision.action().targets()) {
            Optional<ObjectPath> path = presentPath(target, decision)
                    .filter(known -> auditor.mayAudit(Entry.About.of(target), decision.time()));
            if (path.isEmpty()) {
                // A job that makes and drops its tables needs the wider grant again.
                carriers.stream()
                        .filter(grant -> reaches(grant, target.path()))
                        .forEach(grant -> keptWhole.add(grant.id()));
            } else if (path.get().depth() > 0) {
                // On the object itself, such a grant would open what has been closed since.
                carriers.stream()
                        .filter(grant -> isCutOff(grant, path.get()))
                        .forEach(grant -> keptWhole.add(grant.id()));
                cover(decision, target, path.get(), carriers);
            }
        }
    }

    /** The state with the proposal in force. */
    AccessState narrowed(Predicate<Grant> young) {
        var proposed = new ArrayList<Grant>();
        uses.forEach((use, moved) -> state.securableAt(use.path()).ifPresent(on -> {
            boolean limited = use.privilege().movesRefs()
                    && !moved.isEmpty()
                    && moved.size() <= MAX_REFS
                    && moved.stream().noneMatch(ref -> ref.contains("*"));
            proposed.add(new Grant(
                    Id.random(),
                    use.role(),
                    on,
                    use.privilege(),
                    Effect.ALLOW,
                    null,
                    null,
                    limited ? List.copyOf(moved) : use.refs(),
                    use.reason()));
        }));
        // What was only looked into stays visible through any grant under it.
        lookIns.stream()
                .filter(look -> uses.keySet().stream()
                        .noneMatch(use -> use.role().equals(look.grant().role())
                                && look.path().covers(use.path())))
                .forEach(look -> keptWhole.add(look.grant().id()));
        var events = new ArrayList<AccessEvent>();
        shadowRoles.values().forEach(role -> {
            events.add(new AccessEvent.RoleCreated(role));
            events.add(new AccessEvent.RoleAssigned(role.id(), Objects.requireNonNull(role.madeFor())));
        });
        state.grants().byId().values().stream()
                .filter(grant -> mayNarrow(grant)
                        && !keptWhole.contains(grant.id())
                        && (!young.test(grant) || inUse.contains(new Holding(grant.role(), grant.on()))))
                .forEach(grant -> events.add(new AccessEvent.Revoked(grant)));
        proposed.forEach(grant -> events.add(new AccessEvent.Granted(grant)));
        return after(state, events);
    }

    static AccessState after(AccessState state, List<AccessEvent> events) {
        return AccessFold.apply(state, state.revision() + 1, state.time(), List.of(Change.byGateway(events)));
    }

    private void cover(Decision decision, Target target, ObjectPath path, List<Grant> carriers) {
        List<Need> needs = target.needs().stream()
                .filter(need -> need.privilege() != null
                        && !need.ifGuarded()
                        && need.privilege().grantableOn(path.kind()))
                .toList();
        List<Grant> narrowable = carriers.stream()
                .filter(grant -> mayNarrow(grant) && reaches(grant, path) && !isCutOff(grant, path))
                .toList();
        if (decision.verdict().shadowed()) {
            Id role = shadowRoleOf(decision.subject(), path);
            needs.forEach(need -> note(role, path, need, null));
            if (needs.isEmpty() && path.kind().holdsOthers()) {
                use(new Use(
                        role,
                        path,
                        path.depth() == 1 ? Privilege.CATALOG_READ_PROPERTIES : Privilege.NAMESPACE_LIST,
                        null,
                        List.of()));
            }
        } else if (target.needs().stream().allMatch(need -> need.privilege() == null)) {
            carriers.stream()
                    .filter(grant -> reaches(grant, path) || path.covers(state.lastPathOf(grant.on())))
                    .forEach(grant -> lookIns.add(new LookIn(grant, path)));
        } else if (!needs.isEmpty()
                && narrowable.size() == decision.verdict().grants().size()
                && narrowable.stream().allMatch(grant -> grant.refs().isEmpty())
                && narrowable.stream().map(Grant::role).distinct().count() == 1) {
            needs.forEach(need -> note(
                    narrowable.get(0).role(),
                    nearestKnown(path),
                    need,
                    narrowable.get(0).reason()));
        } else {
            // The verdict does not say which role met which need, so each keeps its own privilege.
            for (Grant grant : narrowable) {
                ObjectPath on = nearestKnown(path);
                while (!grant.privilege().grantableOn(on.kind())
                        && on.depth() > state.lastPathOf(grant.on()).depth()) {
                    on = on.parent();
                }
                use(new Use(grant.role(), on, grant.privilege(), grant.reason(), grant.refs()));
            }
        }
    }

    private void note(Id role, ObjectPath path, Need need, @Nullable String reason) {
        Set<String> moved = use(new Use(role, path, Objects.requireNonNull(need.privilege()), reason, List.of()));
        Optional.ofNullable(need.ref()).ifPresent(moved::add);
    }

    private Set<String> use(Use use) {
        return uses.computeIfAbsent(use, first -> new TreeSet<>());
    }

    /** As the role that carries a direct grant, which an access file writes as its principal. */
    private Id shadowRoleOf(Subject subject, ObjectPath path) {
        return shadowRoles
                .computeIfAbsent(List.of(subject.principal(), path.catalog()), first -> {
                    Id id = Id.random();
                    return new Role(
                            id,
                            path.catalog(),
                            id.value(),
                            Map.of(),
                            Grantee.principal(subject.principal()),
                            Version.first(auditor.now()));
                })
                .id();
    }

    private boolean reaches(Grant grant, ObjectPath path) {
        return state.lastPathOf(grant.on()).covers(path);
    }

    private boolean isCutOff(Grant grant, ObjectPath path) {
        int from = state.lastPathOf(grant.on()).depth();
        return reaches(grant, path)
                && Stream.iterate(path, at -> at.depth() > from, ObjectPath::parent)
                        .flatMap(at -> state.securableAt(at).stream())
                        .anyMatch(state.grants()::cutOff);
    }

    /** Requests also name namespaces that never existed or are gone, and a file with one of those cannot be applied. */
    private ObjectPath nearestKnown(ObjectPath path) {
        return path.depth() <= 1
                        || !path.kind().holdsOthers()
                        || inhabited.contains(path)
                        || state.grants()
                                .on(new Securable.Container(path))
                                .findAny()
                                .isPresent()
                ? path
                : nearestKnown(path.parent());
    }

    private boolean mayNarrow(Grant grant) {
        return !grant.denies()
                && grant.privilege() != Privilege.OWNERSHIP
                && grant.expiresAt() == null
                && grant.liveAt(auditor.now())
                && state.lastPathOf(grant.on()).depth() > 0
                && !state.roles().get(grant.role()).orElseThrow().isBuiltIn()
                && auditor.mayAudit(Entry.About.of(state, grant.on()));
    }

    /** A table's first request is decided before it has an id, so then the name counts if its table is no newer than that. */
    private Optional<ObjectPath> presentPath(Target target, Decision decision) {
        if (!target.path().kind().hasIdentity()) {
            return Optional.of(
                    target.path().kind().holdsOthers()
                            ? target.path()
                            : target.path().parent());
        }
        return target.object() != null
                ? state.pathOf(new Securable.Entity(target.object()))
                : state.bindings()
                        .at(target.path())
                        .filter(binding -> binding.since() > decision.revision())
                        .map(Binding::path);
    }
}
