package io.floegate.gateway.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Reply;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A right on a namespace shows nothing of an earlier namespace that had its name. */
class EarlierNamespacesTest {
    private final Rig rig = Rig.shared();
    private final Client catalog = rig.root().catalog();
    private final Cli root = Cli.as(rig.root());
    private final ObjectPath sales = Lake.namespace(catalog, "sales");
    private final User former = rig.user("former");
    private final User olga = rig.user("olga");
    private final Cli owner = Cli.as(olga);

    private String logOf(Cli auditor) {
        return auditor.run("audit log --object %s", sales).json().get("events").toString();
    }

    private void own() {
        root.run("owner set %s --to principal:%s", sales, olga.name()).json();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theOwnerOfTheNewNamespaceSeesOnlyItsEntries(boolean createdThroughTheGateway) {
        ObjectPath secret = Lake.table(catalog, sales, "secret");
        rig.allow(former, Privilege.TABLE_READ_DATA, sales);
        String decision = former.catalog().get(Lake.url(secret)).expect(200).header(Reply.DECISION_HEADER);
        Instant then = rig.clock().instant();
        await().until(() -> logOf(root).contains(decision));
        catalog.delete(Lake.url(secret)).expect(204);
        catalog.delete(Lake.url(sales)).expect(204);

        Lake.create(createdThroughTheGateway ? catalog : rig.direct(), sales);
        own();
        Lake.table(olga.catalog(), sales, "fresh");

        assertThat(logOf(owner)).contains("fresh").doesNotContain("secret", former.name(), "dropNamespace");
        assertThat(logOf(owner).contains("createNamespace")).isEqualTo(createdThroughTheGateway);
        assertThat(owner.run("explain %s", decision).err()).contains("No decision");
        assertThat(owner.run("audit who-can TABLE_READ_DATA %s --at %s", sales, then)
                        .err())
                .contains("created after that time");
        assertThat(owner.run("audit can %s --at %s", former.name(), then).json().get("grants"))
                .isEmpty();
        assertThat(logOf(root)).contains("secret", former.name(), "dropNamespace");
    }

    @Test
    void aDropOutsideTheGatewayHidesThePastToo() {
        Lake.table(catalog, sales, "secret");
        rig.direct().delete(Lake.url(sales.child(Kind.TABLE, "secret"))).expect(204);
        rig.direct().delete(Lake.url(sales)).expect(204);

        Lake.create(catalog, sales);
        own();

        assertThat(logOf(owner)).contains("OWNERSHIP").doesNotContain("secret");
    }

    @Test
    void aRightFromAboveReachesBackAndATableBringsItsOwnPast() {
        ObjectPath inner = Lake.create(catalog, sales.child(Kind.NAMESPACE, "inner"));
        ObjectPath orders = Lake.table(catalog, sales, "orders");
        catalog.delete(Lake.url(Lake.table(catalog, inner, "secret"))).expect(204);
        catalog.delete(Lake.url(inner)).expect(204);
        Lake.create(catalog, inner);
        catalog.post("/tables/rename", Lake.rename(orders, inner.child(Kind.TABLE, "orders")))
                .expect(204);
        own();
        rig.allow(former, Privilege.AUDIT_READ, inner);

        assertThat(logOf(owner)).contains("secret");
        assertThat(logOf(Cli.as(former)))
                .contains("createTable", orders.toString())
                .doesNotContain("secret");
    }

    @Test
    void aReviewOfTheEarlierNamespaceIsNotTheNewOwners() {
        rig.allow(former, Privilege.TABLE_READ_DATA, sales);
        String review = root.run("review open Q1 --on %s --due 1h", sales)
                .json()
                .get("id")
                .asText();
        catalog.delete(Lake.url(sales)).expect(204);
        Lake.create(catalog, sales);
        own();

        assertThat(owner.run("review show %s", review).err()).contains("not found");
        assertThat(root.run("review show %s", review).out()).contains(former.name());
        root.run("review close %s", review).json();
    }
}
