package io.floegate.loadtests.inprocess;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.CatalogSettings;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.model.Version;
import io.floegate.loadtests.harness.Product;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Teams in one catalog. Each has a namespace of tables, and a job that may write to them through two roles. */
final class Population {
    static final Map<String, CatalogSettings> CATALOGS =
            Map.of(Product.CATALOG, new CatalogSettings(null, false, false, false, false, null, null));

    record Table(Id id, ObjectPath path, String uuid, Subject job, Id role) {
        Action load() {
            return Action.reading("loadTable", Target.of(path, Privilege.TABLE_READ_PROPERTIES));
        }

        Action commit() {
            return Action.writing(
                    "updateTable",
                    Target.of(
                            path,
                            Need.of(Privilege.TABLE_ADD_SNAPSHOT),
                            Need.of(Privilege.TABLE_SET_SNAPSHOT_REF).onRef("main")));
        }
    }

    private final List<Table> tables = new ArrayList<>();
    private final List<AccessEvent> events = new ArrayList<>();

    Population(int teams, int tablesEach) {
        for (int team = 0; team < teams; team++) {
            addTeam("team" + team, tablesEach);
        }
    }

    List<Table> tables() {
        return tables;
    }

    /** What brings them all into a realm that has the catalog. */
    List<AccessEvent> events() {
        return events;
    }

    private void addTeam(String name, int size) {
        Instant now = Instant.now();
        ObjectPath namespace = ObjectPath.ofCatalog(Product.CATALOG).child(Kind.NAMESPACE, name);
        var job = new Principal(Id.random(), name + "-etl", name, List.of(), false, Map.of(), Version.first(now));
        Role team = Role.named(null, name, now);
        Role writer = Role.named(Product.CATALOG, name, now);
        events.addAll(List.of(
                new AccessEvent.PrincipalCreated(job),
                new AccessEvent.RoleCreated(team),
                new AccessEvent.RoleCreated(writer),
                new AccessEvent.RoleAssigned(team.id(), Grantee.principal(job.id())),
                new AccessEvent.RoleAssigned(writer.id(), Grantee.role(team.id())),
                new AccessEvent.Granted(
                        Grant.plain(writer.id(), new Securable.Container(namespace), Privilege.TABLE_WRITE_DATA))));
        for (int number = 0; number < size; number++) {
            var table = new Table(
                    Id.random(),
                    namespace.child(Kind.TABLE, "table" + number),
                    UUID.randomUUID().toString(),
                    Subject.of(job),
                    team.id());
            tables.add(table);
            events.add(new AccessEvent.ObjectBound(table.id(), table.path(), table.uuid()));
        }
    }
}
