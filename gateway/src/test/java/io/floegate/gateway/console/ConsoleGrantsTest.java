package io.floegate.gateway.console;

import static io.floegate.gateway.console.Browser.section;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.User;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** What the console says of a grant, a revoke or a request is what has happened. */
class ConsoleGrantsTest extends InBrowser {
    private final String toEtl = "principal:" + etl.name();

    @Test
    void makingAGrantLastLongerShowsWhoGainsAndFromWhen() {
        cli.run("grant reader --on %s --to %s --for 8h", orders, toEtl).json();
        browser.signIn(root);
        pageOf(orders).click("Grant").type("privileges", "reader").type("to", toEtl);

        browser.click("Preview").sees("dialog", etl.name(), "gains", "from 2", "It has no end");
        browser.type("for", "24h").click("Preview").sees("dialog", etl.name(), "gains", "from 2", "It ends at");
        browser.type("for", "1h").click("Preview").sees("dialog", "Nobody gains or loses");
    }

    @Test
    void aRevokeThatWouldTakeNothingIsNotOfferedAndSaysWhereTheGrantIs() {
        cli.run("grant reader --on %s --to %s", sales, toEtl).json();
        browser.signIn(root);
        pageOf(orders).click(WHO, "Revoke").type("privileges", "reader").type("from", toEtl + Keys.ENTER);

        browser.sees("dialog", "nothing is revoked", "has a grant on " + sales, "inherited");
        assertThat(browser.text("dialog .primary")).isEqualTo("Preview");

        browser.click("Cancel").clickInRow(toEtl, "Revoke").confirm("Revoke", "the namespace", "loses");
        assertThat(grantsOf(etl)).isEmpty();
    }

    @Test
    void revokingARowWhoseTableWasRenamedAndMadeAgainSaysThatTheGrantStays() {
        cli.run("grant reader --on %s --to %s", orders, toEtl).json();
        browser.signIn(root);
        pageOf(orders).clickInRow(toEtl, "Revoke").sees("dialog", "loses");
        ObjectPath old = sales.child(Kind.TABLE, "old_orders");
        root.catalog().post("/tables/rename", Lake.rename(orders, old)).expect(204);
        Lake.create(root.catalog(), orders);

        browser.click("footer", "Revoke").sees("dialog [role=alert]", "nothing is revoked", "renamed");

        etl.catalog().get(Lake.url(old)).expect(200);
    }

    @Test
    void aGrantThatIsUnderWayCannotBeCancelled() {
        browser.signIn(root);
        pageOf(orders)
                .click("Grant")
                .type("privileges", "reader")
                .type("to", toEtl + Keys.ENTER)
                .sees("dialog", "gains");
        var slow = new CompletableFuture<Void>();
        rig.tap().on("GET .*/orders.*", request -> {
            slow.join();
            return rig.tap().pass(request);
        });
        try {
            browser.click("footer", "Grant")
                    .sees("dialog", "cannot be cancelled")
                    .press(Keys.ESCAPE, Keys.ESCAPE, Keys.ESCAPE);

            browser.sees("dialog[open]", "cannot be cancelled");
            assertThat(browser.all("dialog footer button").get(0).isEnabled()).isFalse();
        } finally {
            slow.complete(null);
        }
        browser.seesNoDialog().sees(WHO, etl.name());
    }

    @Test
    void aChangeWhoseReplyWasLostIsMadeOnceHoweverOftenItIsSent() {
        browser.signIn(root);
        pageOf(orders)
                .loseReplyFrom("/grants")
                .click("Grant")
                .type("privileges", "TABLE_DROP")
                .type("to", toEtl)
                .type("for", "1h" + Keys.ENTER);

        browser.click("footer", "Grant")
                .sees("dialog [role=alert]", "may have been made", "again is safe")
                .click("footer", "Grant")
                .seesNoDialog();
        assertThat(grantsOf(etl)).containsExactly("TABLE_DROP");

        browser.loseReplyFrom("/requests")
                .click("Request access")
                .type("privileges", "ddl")
                .type("for", "1h")
                .type("reason", "once" + Keys.ENTER);
        browser.sees("dialog [role=alert]", "may have been made", "before you try again");
        assertThat(browser.text("dialog footer")).isEqualTo("Close");
    }

    @Test
    void aRequestIsShownAsWhatBecameOfIt() {
        rig.deny(etl, Privilege.TABLE_READ_DATA, orders);
        request("reader", "1h", "overruled");
        String brief = request("TABLE_DROP", "1s", "brief");
        String regretted = request("TABLE_LIST", "1h", "regretted");
        cli.run("approve %s", brief).json();
        Cli.as(etl).run("reject %s", regretted).json();

        browser.signIn(root)
                .open("inbox")
                .clickInRow("overruled", "Approve")
                .confirm("Approve", etl.name() + " would still be refused", "denied");

        browser.sees(
                section("Answered"),
                "overruled",
                "approved, but still refused",
                "regretted",
                "withdrawn",
                "brief",
                "since expired");
        assertThat(browser.all("tr:has([href*='%s']) .chip.good".formatted(sales.name())))
                .isEmpty();
    }

    @Test
    void aGroupIsNamedAGrantThatEndsGoesAndOneThatBeginsLaterIsListed() {
        rig.anonymous()
                .bearing(corp.token("erin", "buyers"))
                .get(API + "/whoami")
                .expect(200);
        cli.run("grant reader --on %s --to group:buyers", orders).json();
        root.http()
                .post(
                        API + "/grants",
                        "{'privileges':['ddl'],'on':'%s','to':'principal:corp:erin','notBefore':'2090-01-01'}"
                                .formatted(sales))
                .expect(201);
        browser.signIn(root)
                .open("principal", "name", "corp:erin")
                .sees(section("Begins later"), sales.toString(), "from 20");
        cli.run("grant writer --on %s --to %s --for 10m", orders, toEtl).json();
        pageOf(orders).sees(WHO, "corp:erin", "reader", "group:buyers", etl.name(), "writer");

        rig.clock().skip(Duration.ofMinutes(10));

        await().atMost(Duration.ofSeconds(40))
                .untilAsserted(
                        () -> assertThat(browser.text(WHO)).contains("root").doesNotContain(etl.name()));
    }

    @Test
    void aLongInboxSaysHowLongItIsAndANameWithTwoMeaningsIsApprovedForOne() {
        User other = rig.user("other");
        for (int i = 0; i < 101; i++) {
            User asker = i % 2 == 0 ? etl : other;
            String id = asker.http()
                    .post(
                            API + "/requests",
                            "{'privileges':['reader'],'on':'%s','for':'1h','reason':'try%d'}".formatted(sales, i))
                    .expect(201)
                    .json()
                    .get("id")
                    .asText();
            asker.http().post(API + "/requests/" + id + "/rejection", "{}").expect(200);
        }
        Lake.create(root.catalog(), sales.child(Kind.NAMESPACE, "orders"));
        request("reader", "1h", "which");

        browser.signIn(root)
                .open("inbox")
                .sees(section("Answered"), "100 of 1", "are shown")
                .click("Show more")
                .sees(section("Answered"), "try0 ");
        browser.clickInRow("which", "Approve").type("kind", "table").confirm("Approve", etl.name(), "gains");

        etl.catalog().get(Lake.url(orders)).expect(200);
    }

    @Test
    void blanksAreRefusedAndADenyIsMadeWhileTheUpstreamIsDown() {
        cli.run("grant reader --on %s --to %s", orders, toEtl).json();
        rig.tap().on(".*", request -> null);
        browser.signIn(root);
        pageOf(orders)
                .sees("main", "what was last seen")
                .sees("[role=tree]", "last seen", "orders")
                .click("Deny");

        browser.type("privileges", " ").type("to", toEtl + Keys.ENTER);
        assertThat(browser.all("[name=privileges]:invalid")).hasSize(1);
        browser.type("privileges", " TABLE_READ_DATA , TABLE_READ_PROPERTIES ")
                .confirm("Deny", "last seen as " + orders, "loses");

        assertThat(browser.sees(section("Grants"), "deny").text("body")).doesNotContain("Exception");
        upstreamRecovers();
        assertThat(etl.catalog().get(Lake.url(orders)).status()).isIn(403, 404);
    }

    private String request(String what, String length, String reason) {
        return Cli.as(etl)
                .run("request %s --on %s --for %s --reason %s", what, orders, length, reason)
                .json()
                .get("id")
                .asText();
    }
}
