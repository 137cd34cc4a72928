package io.floegate.gateway.audit;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** A job that may write one table. The tests of a class share a realm, whose clock they move. */
abstract class AuditedRealm {
    static Rig rig;

    final User admin = rig.root();
    final Cli root = Cli.as(admin);
    final ObjectPath sales = Lake.namespace(admin.catalog(), "sales");
    final ObjectPath orders = Lake.table(admin.catalog(), sales, "orders");
    final User etl = rig.user("etl");
    final String role = Rig.unique("loaders");

    @BeforeAll
    static void start() {
        rig = Rig.withLastingTokens();
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @BeforeEach
    void grantWriting() {
        root.run("role create %s", role).json();
        root.run("role assign %s %s", role, etl.name()).json();
        root.run("grant writer --on %s --to %s --reason CHG-1", orders, role).json();
    }

    Answer append(long snapshot) {
        return etl.catalog()
                .post(Lake.url(orders), Lake.commit(Lake.addSnapshot(snapshot), Lake.setRef("main", snapshot)));
    }

    Cli auditorOf(ObjectPath path) {
        User auditor = rig.user("auditor");
        rig.allow(auditor, Privilege.AUDIT_READ, path);
        return Cli.as(auditor);
    }
}
