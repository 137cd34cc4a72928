package io.floegate.gateway.admin.owners;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nobody gains a right on a table or view by moving it to a namespace where they hold more. */
class MovesTest {
    private static Rig rig;

    private final Cli root = Cli.as(rig.root());
    private final ObjectPath sales = Lake.namespace(rig.root().catalog(), "sales");
    private final ObjectPath mine = Lake.namespace(rig.root().catalog(), "mine");
    private final ObjectPath orders = Lake.table(rig.root().catalog(), sales, "orders");
    private final User mia = rig.user("mia");

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> {
            Rig.placeOnS3(settings);
            var storage = new HashMap<>(Rig.storeThatIsDown());
            storage.put("type", "sign");
            settings.catalog().put("storage", storage);
            settings.node().put("tokens", Map.of("lifetime", "30d"));
        });
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    /** @param terms a privilege or preset, and then any options */
    private void grant(String terms, ObjectPath on) {
        root.run("%s", "grant %s --on %s --to principal:%s".formatted(terms, on, mia.name()))
                .json();
    }

    private Answer move(Client catalog, ObjectPath object) {
        return catalog.post(
                "/%ss/rename".formatted(object.kind().label()),
                Lake.rename(object, mine.child(object.kind(), object.name())));
    }

    @ParameterizedTest
    @CsvSource({
        "OWNERSHIP, CATALOG_MANAGE_ACCESS",
        "CATALOG_MANAGE_ACCESS, CATALOG_MANAGE_ACCESS",
        "CATALOG_MANAGE_ACCESS --from 2099-01-01, CATALOG_MANAGE_ACCESS",
        "TAG_MANAGE, TAG_MANAGE",
        "maintainer, TABLE_DELETE_FILES"
    })
    void aMoveThatWouldGiveItsCallerARightIsRefused(String there, String missing) {
        grant("ddl", sales);
        grant("ddl", mine);
        grant(there, mine);

        assertThat(move(mia.catalog(), orders).expect(403).message()).contains(missing + " on " + orders);
        mia.catalog()
                .post("/tables/rename", Lake.rename(orders, sales.child(Kind.TABLE, "renamed")))
                .expect(204);
    }

    @Test
    void droppingIsNoWayToReadAndRefusalsReplay() {
        ObjectPath view = Lake.create(rig.root().catalog(), sales.child(Kind.VIEW, "report"));
        grant("TABLE_DROP,VIEW_DROP", sales);
        grant("reader,TABLE_CREATE,VIEW_CREATE", mine);

        assertThat(move(mia.catalog(), orders).expect(403).message()).contains("TABLE_READ_DATA");
        assertThat(move(mia.catalog(), view).expect(403).message()).contains("VIEW_READ_PROPERTIES");
        grant("reader", sales);
        move(mia.catalog(), orders).expect(204);
        move(mia.catalog(), view).expect(204);
        assertThat(root.run("audit replay").json().get("differences")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "ddl, ddl",
        "ddl, TABLE_CREATE",
        "OWNERSHIP, OWNERSHIP",
        "OWNERSHIP, ddl",
        "'CATALOG_MANAGE_ACCESS,TABLE_DROP', OWNERSHIP"
    })
    void aMoveThatGainsNothingWorks(String here, String there) {
        grant(here, sales);
        grant(there, mine);

        move(mia.catalog(), orders).expect(204);
    }

    @Test
    void aManagerForAnHourDoesNotMakeItselfTheOwner() {
        grant("ddl", sales);
        grant("CATALOG_MANAGE_ACCESS --for 1h", sales);
        grant("OWNERSHIP", mine);

        assertThat(move(mia.catalog(), orders).expect(403).message()).contains("ends sooner");
    }

    @Test
    void aNarrowTokenDoesNotHideWhatItsPrincipalWouldGain() {
        grant("ddl", sales);
        grant("OWNERSHIP", mine);
        String token = Cli.as(mia)
                .run("token --on prod --as TABLE_DROP,TABLE_CREATE --for 5m --job mover")
                .json()
                .get("access_token")
                .asText();
        Client job = rig.anonymous().bearing(token).under("/v1/prod");

        move(job, orders).expect(403);
        grant("OWNERSHIP", orders);
        move(job, orders).expect(204);
    }

    @Test
    void droppingATableAndRegisteringItElsewhereIsAMoveToo() {
        grant("ddl", sales);
        grant("OWNERSHIP", mine);
        String register = "{'name':'orders','metadata-location':'%s'}"
                .formatted(mia.catalog()
                        .get(Lake.url(orders))
                        .expect(200)
                        .json()
                        .get("metadata-location")
                        .asText());
        mia.catalog().delete(Lake.url(orders)).expect(204);
        // Keys that are out keep other names away for a while.
        rig.clock().skip(Duration.ofMinutes(20));

        assertThat(mia.catalog()
                        .post(Lake.url(mine) + "/register", register)
                        .expect(403)
                        .message())
                .contains("would gain rights");
        mia.catalog().get(Lake.url(mine.child(Kind.TABLE, "orders"))).expect(404);
        mia.catalog().post(Lake.url(sales) + "/register", register).expect(200);
    }
}
