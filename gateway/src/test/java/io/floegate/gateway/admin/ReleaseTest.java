package io.floegate.gateway.admin;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Access requests, from the command line to Iceberg's Java client. The clock is skipped forward, so tokens here last for days. */
class ReleaseTest {
    private static Rig rig;

    private final Cli root = Cli.as(rig.root());
    private final ObjectPath sales = Lake.namespace(rig.root().catalog(), "sales");
    private final ObjectPath orders = Lake.table(rig.root().catalog(), sales, "orders");
    private final User engineer = rig.user("engineer");
    private final User manager = rig.user("manager");

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> settings.node().put("tokens", Map.of("lifetime", "10d")));
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @BeforeEach
    void theManagerManagesSales() {
        rig.allow(manager, Privilege.CATALOG_MANAGE_ACCESS, sales);
    }

    private String request(String more) {
        return Cli.as(engineer)
                .run("request reader --on %s --for 30m --reason CHG-1%s", orders, more)
                .json()
                .get("id")
                .asText();
    }

    private int load() {
        return engineer.catalog().get(Lake.url(orders)).status();
    }

    private static void skipMinutes(int minutes) {
        rig.clock().skip(Duration.ofMinutes(minutes));
    }

    @Test
    void aReleaseJobGetsOneTableForThirtyMinutes() throws IOException {
        ObjectPath neighbour = Lake.table(rig.root().catalog(), sales, "neighbour");
        User release = rig.user("release");
        User scheduler = rig.user("scheduler");
        root.run("grant PRINCIPAL_IMPERSONATE --on principal:%s --to principal:%s", release.name(), scheduler.name())
                .json();
        // The principal has other work too, which the job's token must not reach.
        root.run("grant writer --on %s --to principal:%s", neighbour, release.name())
                .json();

        String id = Cli.as(engineer)
                .run("request writer,ddl --on %s --to principal:%s --for 30m --reason CHG-1042", orders, release.name())
                .json()
                .get("id")
                .asText();
        Cli.as(manager).run("approve %s", id).json();
        String token = Cli.as(scheduler)
                .run("token --principal %s --on %s --as writer,ddl --for 30m --job release-7", release.name(), orders)
                .json()
                .get("access_token")
                .asText();

        try (RESTCatalog catalog = release.icebergWith(Map.of("token", token))) {
            Table table = catalog.loadTable(TableIdentifier.of(sales.name(), "orders"));
            table.updateProperties().set("release", "7").commit();
            table.newAppend().commit();
            assertThatThrownBy(() -> catalog.loadTable(TableIdentifier.of(sales.name(), "neighbour"))
                            .newAppend()
                            .commit())
                    .isInstanceOf(NoSuchTableException.class);
            rig.anonymous()
                    .bearing(token)
                    .post("/v1/prod" + Lake.url(neighbour), Lake.commit(Lake.addSnapshot(1)))
                    .expect(404);

            skipMinutes(31);

            assertThatThrownBy(() -> table.newAppend().commit()).isInstanceOf(NotAuthorizedException.class);
            release.catalog()
                    .post(Lake.url(orders), Lake.commit(Lake.addSnapshot(2)))
                    .expect(404);
        }
        assertThat(root.run("audit log --object %s", sales)
                        .json()
                        .get("events")
                        .valueStream()
                        .filter(event -> event.get("kind").asText().matches("request|token|commit"))
                        .map(event -> Stream.of("kind", "principal", "actor", "job", "outcome")
                                .map(field -> event.path(field).asText("-"))
                                .collect(joining(" "))))
                .containsExactly(
                        "request %s - - committed".formatted(engineer.name()),
                        "request %s - - committed".formatted(manager.name()),
                        "token %s %s release-7 committed".formatted(release.name(), scheduler.name()),
                        "commit %s %s release-7 committed".formatted(release.name(), scheduler.name()),
                        "commit %s %s release-7 committed".formatted(release.name(), scheduler.name()),
                        "commit %s %s release-7 denied".formatted(release.name(), scheduler.name()),
                        "commit %s - - denied".formatted(release.name()));
    }

    @Test
    void onlyAnotherWhoManagesTheObjectCanApproveAndOnlyOnce() {
        String id = request("");
        Cli stranger = Cli.as(rig.user("stranger"));
        assertThat(stranger.run("request list").json().get("requests")).isEmpty();
        assertThat(stranger.run("approve %s", id).err()).contains("not found");
        rig.allow(engineer, Privilege.CATALOG_MANAGE_ACCESS, sales);
        assertThat(Cli.as(engineer).run("approve %s", id).err()).contains("other than its requester");
        assertThat(Cli.as(manager).run("request list --status pending").json().findValuesAsText("id"))
                .containsExactly(id);

        Cli.as(manager).run("reject %s --reason no", id).json();

        assertThat(Cli.as(manager).run("approve %s", id).err()).contains("no longer pending");
        assertThat(load()).isEqualTo(403);
    }

    @Test
    void theClockStartsAtTheApproval() {
        String id = request("");
        skipMinutes(60);
        Cli.as(manager).run("approve %s", id).json();

        skipMinutes(29);
        assertThat(load()).isEqualTo(200);
        skipMinutes(2);
        assertThat(load()).isEqualTo(404);
    }

    @Test
    void orAtTheStatedTime() {
        Cli.as(manager)
                .run("approve %s", request(" --from " + rig.clock().instant().plusSeconds(3600)))
                .json();

        assertThat(load()).isEqualTo(404);
        skipMinutes(89);
        assertThat(load()).isEqualTo(200);
        skipMinutes(2);
        assertThat(load()).isEqualTo(404);
    }

    @Test
    void anApprovedExtensionKeepsARunningJobGoing() {
        String id = request("");
        Cli.as(manager).run("approve %s", id).json();
        Client job = rig.anonymous()
                .bearing(Cli.as(engineer)
                        .run("token --on %s --for 4h", orders)
                        .json()
                        .get("access_token")
                        .asText())
                .under("/v1/prod");
        skipMinutes(20);

        Cli.as(manager)
                .run(
                        "approve %s",
                        Cli.as(engineer)
                                .run("request --extend %s --for 15m --reason slow", id)
                                .json()
                                .get("id")
                                .asText())
                .json();

        skipMinutes(24);
        job.get(Lake.url(orders)).expect(200);
        skipMinutes(2);
        job.get(Lake.url(orders)).expect(404);
    }

    @Test
    void aRequestTellsNothingAboutWhatExistsAndItsApprovalFindsTheMistake() {
        rig.tap().forget();
        String id = Cli.as(engineer)
                .run("request reader --on %s.typo --for 30m --reason CHG-1", sales)
                .json()
                .get("id")
                .asText();

        assertThat(rig.tap().seen()).isEmpty();
        assertThat(Cli.as(manager).run("approve %s", id).err()).contains("does not exist");
        assertThat(Cli.as(engineer)
                        .run("request reeder --on %s --for 30m --reason CHG-1", orders)
                        .err())
                .contains("reeder");
    }
}
