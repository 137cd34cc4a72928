package io.floegate.gateway.audit;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Role;
import io.floegate.gateway.audit.Entry.About;
import io.floegate.gateway.enforce.TagEvents;
import io.floegate.gateway.http.Json;

/** The lines for changes to principals, roles, tags, table identities and catalogs. */
record EventLines(Naming names) {
    Line of(AccessEvent event) {
        return TagEvents.of(
                        event,
                        event instanceof AccessEvent.Cleared || event instanceof AccessEvent.LineageSet
                                ? names.after()
                                : names.before())
                .map(change -> tagLine(event, change))
                .orElseGet(() -> accessLine(event));
    }

    /** An edge is told under its target, without its source, which the same auditor may not see. */
    private Line tagLine(AccessEvent event, TagEvents change) {
        Line line = Line.of(
                event,
                change.other() == null ? EntryKind.TAG : EntryKind.LINEAGE,
                change.about() == null
                        ? About.SERVICE
                        : names.about(change.about().securable()),
                "name",
                change.what());
        return line.and(json -> json.set("tags", Json.tree(change.tags())));
    }

    private Line accessLine(AccessEvent event) {
        if (event instanceof AccessEvent.PrincipalCreated e) {
            return Line.of(
                    event,
                    EntryKind.PRINCIPAL,
                    About.SERVICE,
                    "name",
                    e.principal().name());
        } else if (event instanceof AccessEvent.PrincipalUpdated e) {
            return Line.of(
                    event,
                    EntryKind.PRINCIPAL,
                    About.SERVICE,
                    "name",
                    e.principal().name());
        } else if (event instanceof AccessEvent.PrincipalDeleted e) {
            return Line.of(event, EntryKind.PRINCIPAL, About.SERVICE, "name", names.principalName(e.principal()));
        } else if (event instanceof AccessEvent.RoleCreated e) {
            return roleLine(event, e.role().id());
        } else if (event instanceof AccessEvent.RoleUpdated e) {
            return roleLine(event, e.role().id());
        } else if (event instanceof AccessEvent.RoleDeleted e) {
            return roleLine(event, e.role());
        } else if (event instanceof AccessEvent.RoleAssigned e) {
            return roleLine(event, e.role(), "grantee", names.nameOf(e.to()));
        } else if (event instanceof AccessEvent.RoleUnassigned e) {
            return roleLine(event, e.role(), "grantee", names.nameOf(e.from()));
        } else if (event instanceof AccessEvent.InheritanceSet e) {
            return Line.of(event, EntryKind.INHERIT, names.about(e.on()), "inheritance", e.inherits() ? "on" : "off");
        } else if (event instanceof AccessEvent.PolicyActivated e) {
            return Line.of(event, EntryKind.POLICY, About.SERVICE, "digest", e.digest());
        } else if (event instanceof AccessEvent.ObjectBound e) {
            return Line.of(event, EntryKind.IDENTITY, names.about(e.object()), "table-uuid", e.uuid());
        } else if (event instanceof AccessEvent.ObjectMoved e) {
            return Line.of(event, EntryKind.IDENTITY, names.about(e.object()));
        } else if (event instanceof AccessEvent.ObjectDetached e) {
            return Line.of(event, EntryKind.IDENTITY, names.about(e.object()));
        } else if (event instanceof AccessEvent.ObjectDropped e) {
            return Line.of(event, EntryKind.IDENTITY, names.about(e.object()));
        } else if (event instanceof AccessEvent.ObjectLocated e) {
            return Line.of(
                    event,
                    EntryKind.IDENTITY,
                    names.about(e.object()),
                    "location",
                    e.locations().get(0).text());
        } else if (event instanceof AccessEvent.PlacesHeld e) {
            return Line.of(
                    event,
                    EntryKind.IDENTITY,
                    new About(e.path(), null, null),
                    "until",
                    e.until().toString());
        } else if (event instanceof AccessEvent.TableStaged e) {
            return Line.of(
                    event,
                    EntryKind.IDENTITY,
                    new About(e.staging().path(), null, e.staging().uuid()));
        } else if (event instanceof AccessEvent.NamespaceDropped e) {
            return Line.of(event, EntryKind.IDENTITY, new About(e.path(), null, null));
        } else if (event instanceof AccessEvent.CatalogsReloaded e) {
            return Line.of(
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
            return Line.of(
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
            return Line.of(event, EntryKind.ADMIN, new About(ObjectPath.ofCatalog(e.catalog()), null, null));
        }
        return new CredentialAndRequestLines(names).of(event);
    }

    private Line roleLine(AccessEvent event, Id id, String... namesAndValues) {
        ObjectPath scope =
                names.role(id).map(Role::catalog).map(ObjectPath::ofCatalog).orElse(ObjectPath.SERVICE);
        Line line = Line.of(event, EntryKind.ROLE, new About(scope, null, null), namesAndValues);
        String name = names.nameOf(Grantee.role(id));
        return line.and(json -> json.put("name", name));
    }
}
