package io.floegate.loadtests.inprocess;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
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
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;

/** For every 100 grants, ten tables and a principal with a role. Each grant is on one table, picked at random. */
final class LargeRealm {
    private static final int TABLES_IN_NAMESPACE = 100;
    private static final int GRANTS_OF_PRINCIPAL = 100;
    private static final Privilege[] PRIVILEGES = {Privilege.TABLE_READ_DATA, Privilege.TABLE_WRITE_DATA};

    /** A load that one of the grants allows. */
    record Question(Subject subject, Action load) {}

    private final Random random = new Random(1);
    private final List<AccessEvent.ObjectBound> tables = new ArrayList<>();
    private final List<Id> roles = new ArrayList<>();
    private final List<Question> questions = new ArrayList<>();
    private final int grants;

    LargeRealm(int grants) {
        this.grants = grants;
    }

    /** Hands over what makes the realm, a thousand events or so at a time. */
    void build(Consumer<List<AccessEvent>> log) {
        var events = new ArrayList<AccessEvent>();
        Consumer<AccessEvent> add = event -> {
            events.add(event);
            if (events.size() == 1000) {
                log.accept(List.copyOf(events));
                events.clear();
            }
        };
        for (int number = 0; number < grants / 10; number++) {
            ObjectPath path = ObjectPath.ofCatalog(Product.CATALOG)
                    .child(Kind.NAMESPACE, "team" + number / TABLES_IN_NAMESPACE)
                    .child(Kind.TABLE, "table" + number);
            tables.add(new AccessEvent.ObjectBound(
                    Id.random(), path, UUID.randomUUID().toString()));
            add.accept(tables.get(number));
        }
        for (int number = 0; number < grants / GRANTS_OF_PRINCIPAL; number++) {
            addPrincipal("job" + number, add);
        }
        log.accept(events);
    }

    List<Question> questions() {
        return questions;
    }

    Grant anotherGrant() {
        return grantOn(tables.get(random.nextInt(tables.size())), roles.get(random.nextInt(roles.size())));
    }

    private void addPrincipal(String name, Consumer<AccessEvent> add) {
        Instant now = Instant.now();
        var job = new Principal(Id.random(), name, name, List.of(), false, Map.of(), Version.first(now));
        Role own = Role.named(null, name, now);
        Role inCatalog = Role.named(Product.CATALOG, name, now);
        roles.add(inCatalog.id());
        List.of(
                        new AccessEvent.PrincipalCreated(job),
                        new AccessEvent.RoleCreated(own),
                        new AccessEvent.RoleCreated(inCatalog),
                        new AccessEvent.RoleAssigned(own.id(), Grantee.principal(job.id())),
                        new AccessEvent.RoleAssigned(inCatalog.id(), Grantee.role(own.id())))
                .forEach(add);
        int[] picked = random.ints(0, tables.size())
                .distinct()
                .limit(GRANTS_OF_PRINCIPAL)
                .toArray();
        for (int table : picked) {
            add.accept(new AccessEvent.Granted(grantOn(tables.get(table), inCatalog.id())));
        }
        for (int table : Arrays.copyOf(picked, 10)) {
            questions.add(new Question(
                    Subject.of(job),
                    Action.reading("loadTable", Target.of(tables.get(table).path(), Privilege.TABLE_READ_PROPERTIES))));
        }
    }

    private Grant grantOn(AccessEvent.ObjectBound table, Id role) {
        return Grant.plain(role, new Securable.Entity(table.object()), PRIVILEGES[random.nextInt(PRIVILEGES.length)]);
    }
}
