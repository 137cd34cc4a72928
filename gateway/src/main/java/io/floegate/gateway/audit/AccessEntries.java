package io.floegate.gateway.audit;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.AccessRequest;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Identity;
import io.floegate.eventlog.model.JobToken;
import io.floegate.eventlog.model.Narrowing;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Stop;
import io.floegate.gateway.audit.Entry.About;
import io.floegate.gateway.enforce.TagEvents;
import io.floegate.gateway.http.Json;
import io.floegate.projections.history.AccessHistory;
import io.floegate.projections.state.AccessState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns changes of access into entries, calling everything by its name of that time. */
final class AccessEntries implements Consumer<AccessHistory.Step> {
    private final Consumer<Entry> sink;
    private AccessState before = AccessState.EMPTY;
    private AccessState after = AccessState.EMPTY;
    private int linesOfRevision;

    private record Line(EntryKind kind, About about, Consumer<ObjectNode> details) {}

    AccessEntries(Consumer<Entry> sink) {
        this.sink = sink;
    }

    @Override
    public void accept(AccessHistory.Step step) {
        long revision = step.record().revision();
        linesOfRevision = after.revision() == revision ? linesOfRevision : 0;
        before = step.before();
        after = step.after();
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
            } else if (!(event instanceof AccessEvent.ObjectDescribed)) {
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
            String actedFor = grant.on() instanceof Securable.Entity entity ? principalName(entity.object()) : null;
            lines.add(new Line(kind, about(grant.on()), json -> {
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

    private Line lineOf(AccessEvent event) {
        return TagEvents.of(
                        event,
                        event instanceof AccessEvent.Cleared || event instanceof AccessEvent.LineageSet
                                ? after
                                : before)
                .map(change -> tagLine(event, change))
                .orElseGet(() -> accessLine(event));
    }

    /** An edge is told under its target, without its source, which the same auditor may not see. */
    private Line tagLine(AccessEvent event, TagEvents change) {
        Line line = line(
                event,
                change.other() == null ? EntryKind.TAG : EntryKind.LINEAGE,
                change.about() == null ? About.SERVICE : about(change.about().securable()),
                "name",
                change.what());
        return new Line(
                line.kind(), line.about(), line.details().andThen(json -> json.set("tags", Json.tree(change.tags()))));
    }

    private Line accessLine(AccessEvent event) {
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
        } else if (event instanceof AccessEvent.ObjectLocated e) {
            return line(
                    event,
                    EntryKind.IDENTITY,
                    about(e.object()),
                    "location",
                    e.locations().get(0).text());
        } else if (event instanceof AccessEvent.PlacesHeld e) {
            return line(
                    event,
                    EntryKind.IDENTITY,
                    new About(e.path(), null, null),
                    "until",
                    e.until().toString());
        } else if (event instanceof AccessEvent.TableStaged e) {
            return line(
                    event,
                    EntryKind.IDENTITY,
                    new About(e.staging().path(), null, e.staging().uuid()));
        } else if (event instanceof AccessEvent.NamespaceDropped e) {
            return line(event, EntryKind.IDENTITY, new About(e.path(), null, null));
        } else if (event instanceof AccessEvent.CatalogsReloaded e) {
            return line(
                    event,
                    EntryKind.ADMIN,
                    About.SERVICE,
                    "added",
                    String.join(",", e.added()),
                    "changed",
                    String.join(",", e.changed()),
                    "removed",
                    String.join(",", e.removed()));
        } else if (event instanceof AccessEvent.CatalogPinned e) {
            return line(
                    event,
                    EntryKind.ADMIN,
                    new About(ObjectPath.ofCatalog(e.catalog()), null, null),
                    "uri-hash",
                    e.manifest().uriHash(),
                    "branch",
                    e.manifest().branch(),
                    "environment",
                    e.manifest().environment());
        } else if (event instanceof AccessEvent.CatalogAttached e) {
            return line(event, EntryKind.ADMIN, new About(ObjectPath.ofCatalog(e.catalog()), null, null));
        }
        return loginLine(event);
    }

    private Line loginLine(AccessEvent event) {
        if (event instanceof AccessEvent.IdentityLinked e) {
            return linkLine(event, e.identity());
        } else if (event instanceof AccessEvent.IdentityUnlinked e) {
            return linkLine(event, e.identity());
        } else if (event instanceof AccessEvent.JobTokenIssued e) {
            JobToken token = e.token();
            List<Narrowing.Limit> limits =
                    token.narrowings().get(token.narrowings().size() - 1).limits();
            return line(
                    event,
                    EntryKind.TOKEN,
                    limits.size() == 1 ? about(limits.get(0).on()) : About.SERVICE,
                    "job",
                    token.job(),
                    "scope",
                    token.scope(),
                    "expires-at",
                    token.expiresAt().toString());
        } else if (event instanceof AccessEvent.Stopped e) {
            return stopLine(event, e.stop().scope(), e.stop().reason());
        } else if (event instanceof AccessEvent.Resumed e) {
            return stopLine(event, e.scope(), null);
        } else if (event instanceof AccessEvent.AccessRequested e) {
            return requestLine(event, e.request().id(), e.request().reason());
        } else if (event instanceof AccessEvent.RequestApproved e) {
            return requestLine(event, e.request(), e.answer().note());
        } else if (event instanceof AccessEvent.Promoted e) {
            return line(
                    event,
                    EntryKind.PROMOTION,
                    about(e.object()),
                    "request",
                    e.request().value(),
                    "source",
                    e.source().path().toString(),
                    "source-uuid",
                    e.source().uuid(),
                    "source-gateway",
                    e.source().gateway());
        } else if (event instanceof AccessEvent.RequestRejected e) {
            return requestLine(event, e.request(), e.answer().note());
        }
        return line(event, EntryKind.ADMIN, About.SERVICE);
    }

    private Line linkLine(AccessEvent event, Identity identity) {
        return line(
                event,
                EntryKind.PRINCIPAL,
                About.SERVICE,
                "name",
                principalName(identity.principal()),
                "issuer",
                identity.user().issuer(),
                "subject",
                identity.user().subject());
    }

    private Line stopLine(AccessEvent event, Stop.Scope scope, @Nullable String reason) {
        return line(
                event,
                EntryKind.STOP,
                About.SERVICE,
                "job",
                scope.job(),
                "name",
                scope.principal() == null ? null : principalName(scope.principal()),
                "reason",
                reason);
    }

    private Line requestLine(AccessEvent event, Id id, @Nullable String reason) {
        AccessRequest request =
                find(state -> state.requests().get(id)).orElseThrow().request();
        List<ObjectPath> meanings = request.kind() == null
                ? ObjectPath.meanings(request.on())
                : List.of(new ObjectPath(request.kind(), request.on()));
        AccessRequest.Deletion deletion = request.deletion();
        About about = deletion != null
                ? after.bindings()
                        .get(deletion.table())
                        .map(binding -> about(binding.id()))
                        .orElse(new About(meanings.get(0), deletion.table(), null))
                : meanings.stream()
                        .flatMap(path -> after.bindings().at(path).stream())
                        .findFirst()
                        .map(binding -> about(binding.id()))
                        .orElse(new About(meanings.get(0), null, null));
        Line line = line(
                event,
                EntryKind.REQUEST,
                about,
                "request",
                id.value(),
                "requester",
                principalName(request.requester()),
                "grantee",
                nameOf(request.to()),
                "source",
                request.promotion() == null
                        ? null
                        : request.promotion().source().path().toString(),
                "for",
                deletion == null && request.promotion() == null
                        ? request.length().toString()
                        : null,
                "reason",
                reason);
        return new Line(line.kind(), about, line.details().andThen(json -> {
            request.privileges().forEach(json.putArray("privileges")::add);
            if (deletion != null) {
                json.put("file-count", deletion.count()).putNull("grantee");
            }
        }));
    }

    private Line roleLine(AccessEvent event, Id id, String... namesAndValues) {
        ObjectPath scope =
                role(id).map(Role::catalog).map(ObjectPath::ofCatalog).orElse(ObjectPath.SERVICE);
        Line line = line(event, EntryKind.ROLE, new About(scope, null, null), namesAndValues);
        String name = nameOf(Grantee.role(id));
        return new Line(line.kind(), line.about(), line.details().andThen(json -> json.put("name", name)));
    }

    private static Line line(AccessEvent event, EntryKind kind, About about, @Nullable String... namesAndValues) {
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
