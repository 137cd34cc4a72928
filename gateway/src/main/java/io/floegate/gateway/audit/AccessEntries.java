package io.floegate.gateway.audit;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.chain.AccessRecord;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.Securable;
import io.floegate.gateway.audit.Entry.About;
import io.floegate.projections.state.AccessFold;
import io.floegate.projections.state.AccessState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Turns the access topic into entries. It folds as it goes, to call everything by its name of that time. */
final class AccessEntries implements Consumer<AccessRecord> {
    private final Consumer<Entry> sink;
    private AccessState before = AccessState.EMPTY;
    private AccessState after = AccessState.EMPTY;

    private record Line(EntryKind kind, About about, Consumer<ObjectNode> details) {}

    AccessEntries(Consumer<Entry> sink) {
        this.sink = sink;
    }

    @Override
    public void accept(AccessRecord record) {
        for (Change change : record.changes()) {
            before = after;
            after = AccessFold.apply(before, record.revision(), record.time(), List.of(change));
            Decision decision = change.decision();
            for (Line line : linesOf(change)) {
                sink.accept(new Entry(
                        record.time(),
                        record.revision(),
                        true,
                        line.kind(),
                        decision == null ? null : decision.subject().name(),
                        line.about(),
                        Outcome.COMMITTED.label(),
                        decision,
                        line.details()));
            }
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
                lines.add(lineOf(event));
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
            String grantee = nameOf(role(grant.role()).map(Role::madeFor).orElse(Grantee.role(grant.role())));
            lines.add(new Line(kind, about(grant.on()), json -> {
                json.put("grantee", grantee).put("effect", grant.denies() ? "deny" : "allow");
                group.forEach(each -> json.withArrayProperty("privileges")
                        .add(each.privilege().name()));
                grant.refs().forEach(json.putArray("refs")::add);
                json.put("not-before", Objects.toString(grant.notBefore(), null))
                        .put("expires-at", Objects.toString(grant.expiresAt(), null))
                        .put("reason", grant.reason());
            }));
        }
    }

    private Line lineOf(AccessEvent event) {
        if (event instanceof AccessEvent.PrincipalCreated e) {
            return line(
                    event,
                    EntryKind.PRINCIPAL,
                    About.SERVICE,
                    "name",
                    e.principal().name());
        } else if (event instanceof AccessEvent.PrincipalUpdated e) {
            return line(
                    event,
                    EntryKind.PRINCIPAL,
                    About.SERVICE,
                    "name",
                    e.principal().name());
        } else if (event instanceof AccessEvent.PrincipalDeleted e) {
            return line(event, EntryKind.PRINCIPAL, About.SERVICE, "name", principalName(e.principal()));
        } else if (event instanceof AccessEvent.RoleCreated e) {
            return roleLine(event, e.role().id());
        } else if (event instanceof AccessEvent.RoleUpdated e) {
            return roleLine(event, e.role().id());
        } else if (event instanceof AccessEvent.RoleDeleted e) {
            return roleLine(event, e.role());
        } else if (event instanceof AccessEvent.RoleAssigned e) {
            return roleLine(event, e.role(), "grantee", nameOf(e.to()));
        } else if (event instanceof AccessEvent.RoleUnassigned e) {
            return roleLine(event, e.role(), "grantee", nameOf(e.from()));
        } else if (event instanceof AccessEvent.InheritanceSet e) {
            return line(event, EntryKind.INHERIT, about(e.on()), "inheritance", e.inherits() ? "on" : "off");
        } else if (event instanceof AccessEvent.PolicyActivated e) {
            return line(event, EntryKind.POLICY, About.SERVICE, "digest", e.digest());
        } else if (event instanceof AccessEvent.ObjectBound e) {
            return line(event, EntryKind.IDENTITY, about(e.object()), "table-uuid", e.uuid());
        } else if (event instanceof AccessEvent.ObjectMoved e) {
            return line(event, EntryKind.IDENTITY, about(e.object()));
        } else if (event instanceof AccessEvent.ObjectDetached e) {
            return line(event, EntryKind.IDENTITY, about(e.object()));
        } else if (event instanceof AccessEvent.ObjectDropped e) {
            return line(event, EntryKind.IDENTITY, about(e.object()));
        } else if (event instanceof AccessEvent.NamespaceDropped e) {
            return line(event, EntryKind.IDENTITY, new About(e.path(), null, null));
        } else if (event instanceof AccessEvent.CatalogAttached e) {
            return line(event, EntryKind.ADMIN, new About(ObjectPath.ofCatalog(e.catalog()), null, null));
        }
        return line(event, EntryKind.ADMIN, About.SERVICE);
    }

    private Line roleLine(AccessEvent event, Id id, String... namesAndValues) {
        ObjectPath scope =
                role(id).map(Role::catalog).map(ObjectPath::ofCatalog).orElse(ObjectPath.SERVICE);
        Line line = line(event, EntryKind.ROLE, new About(scope, null, null), namesAndValues);
        String name = nameOf(Grantee.role(id));
        return new Line(line.kind(), line.about(), line.details().andThen(json -> json.put("name", name)));
    }

    private static Line line(AccessEvent event, EntryKind kind, About about, String... namesAndValues) {
        String type = Objects.requireNonNull(event.getClass().getAnnotation(JsonTypeName.class))
                .value();
        return new Line(kind, about, json -> {
            json.put("event", type);
            for (int i = 0; i < namesAndValues.length; i += 2) {
                json.put(namesAndValues[i], namesAndValues[i + 1]);
            }
        });
    }

    private About about(Securable securable) {
        return securable instanceof Securable.Entity entity
                ? about(entity.object())
                : new About(((Securable.Container) securable).path(), null, null);
    }

    private About about(Id object) {
        return find(state -> state.bindings().get(object))
                .map(binding -> new About(binding.path(), object, binding.uuid()))
                .orElse(About.SERVICE);
    }

    /** As the command line writes a grantee. */
    private String nameOf(Grantee grantee) {
        return switch (grantee.type()) {
            case PRINCIPAL -> "principal:" + principalName(new Id(grantee.key()));
            case ROLE -> role(new Id(grantee.key())).map(Role::name).orElse(grantee.key());
            case GROUP -> "group:" + grantee.key();
        };
    }

    private String principalName(Id id) {
        return find(state -> state.principals().get(id)).map(Principal::name).orElse(id.value());
    }

    private Optional<Role> role(Id id) {
        return find(state -> state.roles().get(id));
    }

    /** What a change made is only in the state after it, and what it deleted only in the one before. */
    private <T> Optional<T> find(Function<AccessState, Optional<T>> lookUp) {
        return lookUp.apply(after).or(() -> lookUp.apply(before));
    }
}
