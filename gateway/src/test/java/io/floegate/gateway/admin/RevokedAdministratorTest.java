package io.floegate.gateway.admin;

import static io.floegate.gateway.admin.Admin.direct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.reader.LogReader;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Reply;
import java.net.URI;
import java.util.ArrayList;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A grant that is in flight on one node while its author loses the right to make it on another. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RevokedAdministratorTest {
    private final Rig rig = Rig.start(settings -> {});
    private final URI otherNode = rig.addNode().url();
    private final Admin root = Admin.of(rig.root());

    @AfterAll
    void stop() {
        rig.close();
    }

    @Test
    void aGrantThatHadPassedItsFirstCheckDoesNotLand() {
        ObjectPath sales = Lake.namespace(rig.direct(), "sales");
        User mia = manager();
        User bob = rig.user("bob");
        var waiting = new CompletableFuture<Boolean>();
        var revoked = new CompletableFuture<Boolean>().orTimeout(60, TimeUnit.SECONDS);
        rig.tap().on("GET .*" + sales.name(), lookUp -> {
            waiting.complete(true);
            revoked.join();
            return rig.tap().pass(lookUp);
        });

        var inFlight = CompletableFuture.supplyAsync(() -> onOtherNode(mia).grant("reader", sales, direct(bob)));
        waiting.orTimeout(60, TimeUnit.SECONDS).join();
        root.revoke("CATALOG_MANAGE_ACCESS", "prod", direct(mia)).expect(200);
        revoked.complete(true);

        inFlight.join().expect(404);
        bob.catalog().get(Lake.url(sales)).expect(404);
    }

    @Test
    void inARaceNoGrantOfTheirsFollowsTheRevokeInTheLog() {
        User mia = manager();
        var landed = new AtomicInteger();
        var granting = CompletableFuture.runAsync(() -> {
            while (landed.get() < 5000
                    && onOtherNode(mia)
                                    .grant("TABLE_LIST", "prod", "group:g" + landed.get())
                                    .status()
                            == 201) {
                landed.incrementAndGet();
            }
        });
        await().until(() -> landed.get() > 3);

        String revoke = root.revoke("CATALOG_MANAGE_ACCESS", "prod", direct(mia))
                .expect(200)
                .header(Reply.DECISION_HEADER);
        granting.join();

        var decisions = new ArrayList<Decision>();
        try (var reader = new LogReader(rig.log())) {
            reader.readAccess(record -> record.changes().stream()
                    .map(Change::decision)
                    .filter(Objects::nonNull)
                    .forEach(decisions::add));
        }
        assertThat(decisions.get(decisions.size() - 1).id().value()).isEqualTo(revoke);
        assertThat(decisions)
                .filteredOn(decision -> decision.subject().name().equals(mia.name()))
                .hasSize(landed.get());
    }

    private User manager() {
        User mia = rig.user("mia");
        root.grant("CATALOG_MANAGE_ACCESS", "prod", direct(mia)).expect(201);
        return mia;
    }

    private Admin onOtherNode(User user) {
        return new Admin(Client.to(otherNode).bearing(user.token()));
    }
}
