package io.floegate.gateway.console;

import static io.floegate.gateway.console.Browser.section;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.http.Reply;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;

/** The console's main paths, in a real browser. What it changes is checked at the catalog API. */
class ConsoleTest extends InBrowser {
    @Test
    void aLinkLeadsToItsViewAfterTheSignInAndAnotherTabSharesTheSession() {
        browser.signOut().open("object", "on", orders.toString());
        browser.type("id", "root")
                .type("secret", "wrong" + Keys.ENTER)
                .sees("[role=alert]", "client")
                .screenshot("sign-in");
        browser.type("secret", root.secret() + Keys.ENTER).sees("h1", sales.name(), "orders");
        assertThat((String) browser.driver()
                        .executeScript("return JSON.stringify([sessionStorage, localStorage, document.cookie])"))
                .doesNotContain(root.secret());

        String first = browser.driver().getWindowHandle();
        browser.driver().switchTo().newWindow(WindowType.TAB);
        browser.open("inbox").sees("h1", "Inbox").click("Sign out").driver().close();
        browser.driver().switchTo().window(first);
        browser.sees("main", "Client secret");
    }

    @Test
    void aUserSignsInAtTheProviderAndIsRenewedThere() {
        cli.run("grant reader --on %s --to group:people", orders).json();

        browser.signOut().open("search", "text", sales.name() + ".orders").click("Sign in with corp");

        browser.sees("header", "corp:dana").sees("main", orders.toString());
        browser.driver()
                .executeScript(
                        "const key = 'floegate.session'; sessionStorage[key] = JSON.stringify({...JSON.parse(sessionStorage[key]), token: 'lapsed'})");
        browser.open("inbox").sees("main", "Waiting");
        assertThat(corp.server().seen("POST /token"))
                .filteredOn(call -> call.body().contains("refresh_token=R"))
                .hasSize(1);
    }

    @Test
    void aCodeThatThisTabDidNotAskForIsNotRedeemed() {
        corp.server().forget();

        browser.signOut().open("", "code", "planted", "state", "guessed").sees("[role=alert]", "not begun in this tab");

        assertThat(corp.server().seen()).isEmpty();
    }

    @Test
    void aGrantIsPreviewedThenMadeCountsDownAndIsRevoked() {
        browser.signIn(root)
                .open("object", "on", orders.toString(), "kind", "table")
                .click("Grant");
        browser.type("privileges", "reader")
                .type("to", "principal:" + etl.name())
                .type("for", "30m")
                .type("reason", "CHG-1")
                .click("Preview");
        browser.sees("dialog", etl.name(), "gains", "TABLE_READ_DATA").screenshot("preview");
        etl.catalog().get(Lake.url(orders)).expect(404);

        browser.type("for", "20m")
                .sees("dialog .primary", "Preview")
                .click("Preview")
                .click("Grant");

        browser.sees(WHO, etl.name(), "reader", "directly", "19m ").sees(section("Grants"), "CHG-1", "by root");
        etl.catalog().get(Lake.url(orders)).expect(200);
        String left = browser.text(WHO + " .countdown");
        await().until(() -> browser.text(WHO + " .countdown").compareTo(left) < 0);

        browser.clickInRow("CHG-1", "Revoke")
                .sees("dialog", etl.name(), "loses")
                .click("Revoke");
        await().until(() -> browser.all("dialog").isEmpty());
        assertThat(browser.text(WHO)).contains("root").doesNotContain(etl.name());
        etl.catalog().get(Lake.url(orders)).expect(404);
    }

    @Test
    void aRowsRevokeTakesThatRowAloneAndARequestIsPreviewedOnTheKindThatItNames() {
        cli.run("grant reader --on %s --to principal:%s --reason lasting", orders, etl.name())
                .json();
        cli.run("grant reader --on %s --to principal:%s --for 1h --reason brief", orders, etl.name())
                .json();
        ObjectPath twin = Lake.create(root.catalog(), sales.child(Kind.NAMESPACE, "orders"));
        Cli.as(etl)
                .run("request ddl --on %s --kind namespace --for 1h --reason twin", twin)
                .json();

        browser.signIn(root).open("object", "on", orders.toString()).sees(section("Tags"), "No tags");
        await().until(() -> browser.all("[aria-current] > [data-kind=table]").size() == 1);
        browser.clickInRow("brief", "Revoke")
                .sees("dialog", "brief", "Nobody gains or loses")
                .click("Revoke");
        await().until(() -> browser.all("dialog").isEmpty());
        assertThat(browser.text(section("Grants"))).contains("lasting").doesNotContain("brief");
        etl.catalog().get(Lake.url(orders)).expect(200);

        browser.press("i").clickInRow("twin", "Approve").sees("dialog", "the namespace", etl.name(), "gains");
        browser.driver().navigate().back();
        await().until(() -> browser.all("dialog").isEmpty());
    }

    @Test
    void aDenyShowsWhoLosesAndAMomentBeforeItShowsThemWithAccess() {
        cli.run("grant reader --on %s --to principal:%s", orders, etl.name()).json();
        Instant before = rig.clock().instant().plusSeconds(1).truncatedTo(ChronoUnit.SECONDS);
        await().until(() -> rig.clock().instant().isAfter(before));

        browser.signIn(root).open("object", "on", sales.toString()).click("Deny");
        browser.type("privileges", "TABLE_READ_PROPERTIES")
                .type("to", "nobody" + Keys.ENTER)
                .sees("dialog [role=alert]", "nobody");
        browser.type("to", "principal:" + etl.name() + Keys.ENTER)
                .sees("dialog", etl.name(), orders.toString(), "loses")
                .click("Deny");
        browser.sees(section("Grants"), "deny", "TABLE_READ_PROPERTIES")
                .click("[role=tree]", "orders")
                .sees(WHO, etl.name(), "denied");
        assertThat(etl.catalog().get(Lake.url(orders)).status()).isIn(403, 404);

        browser.driver()
                .executeScript(
                        "document.querySelector('[name=moment]').value = arguments[0]",
                        before.atZone(ZoneId.systemDefault()).toLocalDateTime().toString());
        browser.click("Show then").sees("[role=status]", "Showing");

        assertThat(browser.screenshot("past").text(WHO))
                .containsSubsequence(etl.name(), "reader")
                .doesNotContain("denied");
        assertThat(browser.all("main button")).isEmpty();
        assertThat(browser.click(WHO, etl.name()).sees("h1", etl.name()).text("main"))
                .contains("TABLE_READ_DATA")
                .doesNotContain("deny");
        browser.click("Back to now").sees("main", "deny");
    }

    @Test
    void aUserSeesOnlyTheirOwnPartAndAsksForMoreWhichTheInboxGrants() {
        Lake.table(root.catalog(), sales, "secret");
        rig.allow(etl, Privilege.TABLE_READ_DATA, orders);

        browser.signIn(etl)
                .open("object", "on", orders.toString())
                .sees("[role=tree]", "orders")
                .sees("main", "takes AUDIT_READ");
        assertThat(browser.text("body")).doesNotContain("secret", "Deny");
        browser.click("Request access")
                .type("privileges", "ddl")
                .type("for", "1h")
                .type("reason", "a new column" + Keys.ENTER);
        browser.sees(section("Waiting"), "a new column", "Withdraw").press("a").sees("main", "takes AUDIT_READ");
        etl.catalog().post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY)).expect(403);

        browser.signIn(root).press("i").clickInRow("a new column", "Approve").sees("dialog", etl.name(), "gains");
        browser.type("reason", "go ahead" + Keys.ENTER)
                .sees(section("Answered"), "a new column", "approved", "go ahead");
        etl.catalog().post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY)).expect(200);
    }

    @Test
    void aPromotionIsApprovedAndAppliedFromTheInbox() {
        ObjectPath draft = Lake.table(root.catalog(), sales, "draft");
        root.catalog()
                .post(Lake.url(draft), Lake.commit("{'action':'set-properties','updates':{'tier':'gold'}}"))
                .expect(200);
        rig.allow(etl, Privilege.TABLE_READ_DATA, sales);
        Cli.as(etl).run("promote plan %s %s --reason CHG-7", draft, orders).json();

        browser.signIn(root)
                .open("inbox")
                .sees(section("Waiting"), "promotion", "tier")
                .screenshot("inbox");
        browser.clickInRow("CHG-7", "Approve").click("Approve").sees(section("Waiting"), "approved");
        browser.clickInRow("CHG-7", "Apply").click("Apply").sees(section("Answered"), "CHG-7", "applied");

        assertThat(root.catalog()
                        .get(Lake.url(orders))
                        .json()
                        .at("/metadata/properties/tier")
                        .asText())
                .isEqualTo("gold");
    }

    @Test
    void theTimelineIsFilteredAndChartedAndAPastedDecisionIsExplained() {
        rig.allow(etl, Privilege.TABLE_READ_DATA, orders);
        etl.catalog().get(Lake.url(orders)).expect(200);
        String decision = etl.catalog()
                .post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY))
                .expect(403)
                .header(Reply.DECISION_HEADER);
        etl.catalog()
                .with("X-Floegate-Environment", "dev")
                .get(Lake.url(orders))
                .expect(403);

        browser.signIn(root).open("audit").type("principal", etl.name() + Keys.ENTER);
        browser.sees("figcaption", "1 allowed", "2 denied")
                .sees(section("Alerts in this period"), "across-environments")
                .screenshot("audit");
        browser.type("kind", "commit").click("Filter").sees("figcaption", "0 allowed", "1 denied");
        browser.all("main .shift > button").get(0).sendKeys(Keys.TAB);
        assertThat(browser.driver().switchTo().activeElement().getDomAttribute("aria-label"))
                .endsWith("0 allowed, 1 denied");
        assertThat(browser.text(section("Timeline") + " tbody"))
                .containsSubsequence("commit", "denied", "set-properties")
                .doesNotContain("loadTable");
        browser.driver().navigate().back();
        browser.sees(section("Timeline"), "loadTable")
                .click(".side", "Alerts")
                .sees("main", "across-environments", etl.name());

        browser.press("/", decision, Keys.ENTER)
                .sees("main", decision, "denied", "TABLE_SET_PROPERTIES", "is not granted")
                .screenshot("decision");
        browser.open("object", "on", orders.toString()).sees(section("Commits"), "denied", etl.name());
    }

    @Test
    void theLineageShowsATagAlongItsWayAndWhereItIsBlocked() {
        ObjectPath copy = Lake.table(root.catalog(), sales, "copy");
        ObjectPath totals = Lake.table(root.catalog(), sales, "totals");
        cli.run("tag add PII %s", orders).json();
        cli.run("lineage add %s %s", orders, copy).json();
        cli.run("lineage add %s %s --block PII", copy, totals).json();
        cli.run("lineage add %s %s --propagation NONE", totals, orders).json();

        browser.signIn(root)
                .open("object", "on", copy.toString())
                .sees(section("Tags"), "PII", orders.toString())
                .click("Lineage");

        browser.sees(section("Edges"), copy + " " + totals, "PII blocked", orders + " " + copy, "downstream PII")
                .screenshot("lineage");
        assertThat(inGraph("cy.nodes().map(node => node.data('label')).sort()"))
                .isEqualTo(List.of(copy + "\n# PII", orders + "\n# PII", totals.toString()));
        assertThat(inGraph("cy.edges('.accent').size()")).isEqualTo(1L);
    }

    @Test
    void namesAndReasonsStayText() {
        String image = "\"><img src=x onerror=window.broken=1>";
        ObjectPath table = Lake.create(root.catalog(), sales.child(Kind.TABLE, "<script>window.broken=1</script>"));
        String terms = "'privileges':['reader'],'on':'%s','for':'1h','reason':'%s'"
                .formatted(table, image.replace("\"", "\\\""));
        root.http()
                .post("/api/floegate/v1/grants", "{%s,'to':'principal:%s'}".formatted(terms, etl.name()))
                .expect(201);
        etl.http().post("/api/floegate/v1/requests", "{%s}".formatted(terms)).expect(201);
        root.http()
                .post("/api/floegate/v1/lineage", "{'source':'%s','target':'%s'}".formatted(orders, table))
                .expect(201);

        browser.signIn(root).open("object", "on", sales.toString()).click("[role=tree]", table.name());
        browser.sees("h1", table.name()).sees(section("Grants"), image).screenshot("hostile-names");
        browser.click("Lineage").sees(section("Edges"), table.name());
        browser.press("i").sees("main", table.name(), image);
        browser.press("a").sees(section("Timeline"), table.name(), image);
        browser.press("/", "<script>", Keys.ENTER).sees("main table", table.name());

        assertThat(browser.driver().executeScript("return window.broken")).isNull();
        assertThat(browser.all("body script, main img")).isEmpty();
        assertThat(browser.driver()
                        .executeScript(
                                "try { document.body.innerHTML = '<b>'; } catch (refused) { return refused.name; }"))
                .isEqualTo("TypeError");
        assertThat(browser.complaints()).singleElement().asString().contains("TrustedHTML");
    }

    @Test
    void theTreeIsWalkedByKeyboardAndTheThemeIsKept() {
        rig.allow(etl, Privilege.TABLE_READ_DATA, orders);
        browser.signIn(etl).sees("[role=tree]", sales.name()).press("t");

        browser.press(Keys.ARROW_DOWN, Keys.ARROW_RIGHT)
                .sees("[role=tree]", "orders")
                .press(Keys.END, Keys.ENTER)
                .sees("h1", "orders");
        assertThat(browser.press(Keys.ARROW_LEFT, Keys.ARROW_LEFT).text("[role=tree]"))
                .doesNotContain("orders");

        String light = browser.all("body").get(0).getCssValue("background-color");
        browser.click("Theme").open("").sees("main", "Your rights").screenshot("dark");
        assertThat(browser.all("body").get(0).getCssValue("background-color")).isNotEqualTo(light);
    }
}
