package io.floegate.gateway.console;

import static io.floegate.gateway.console.Browser.section;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** An administrator's changes, each previewed and then checked at the gateway. */
class ConsoleAdministrationTest extends InBrowser {
    private final String toEtl = "principal:" + etl.name();

    @BeforeEach
    void signIn() {
        browser.signIn(root);
    }

    @Test
    void aPrincipalIsMadeGivenARoleDisabledAndDeleted() {
        String name = Rig.unique("loader");
        String role = Rig.unique("loaders");
        browser.open("principals")
                .click("New principal")
                .type("name", name + Keys.ENTER)
                .sees("dialog", "only this once");
        List<String> login =
                browser.all("dialog pre").stream().map(WebElement::getText).toList();
        Client catalog =
                rig.anonymous().bearing(rig.logIn(login.get(0), login.get(1))).under("/v1/prod");
        browser.click("Close")
                .click(".side", "Roles")
                .click("New role")
                .type("name", role + Keys.ENTER)
                .sees("h1", role);
        cli.run("grant reader --on %s --to %s", orders, role).json();

        browser.click("Add a member")
                .type("name", name)
                .confirm("Assign", name, orders.toString(), "gains")
                .sees(section("Gives"), orders.toString());
        catalog.get(Lake.url(orders)).expect(200);

        browser.click(section("Members"), name)
                .click("Disable")
                .confirm("Disable", name, "loses")
                .sees(section("Account"), "disabled");
        catalog.get(Lake.url(orders)).expect(401);
        browser.click("Enable")
                .confirm("Enable", name, "gains")
                .clickInRow(role, "Remove")
                .confirm("Remove", name, "loses");
        catalog.get(Lake.url(orders)).expect(404);

        browser.click("Delete")
                .confirm("Delete", "cannot be undone")
                .type("part", name)
                .sees("main", "No principal has that");
        browser.open("role", "name", role).click("Delete").confirm("Delete", "Nobody gains or loses");
        assertThat(rig.state().roles().named(null, role)).isEmpty();
    }

    @Test
    void whoeverResetsTheirOwnSecretIsStillShownTheNewOne() {
        cli.run("role assign service_admin %s", etl.name()).json();
        assertThat(browser.signIn(etl).open("principal", "name", "root").text(section("Account")))
                .doesNotContain("Reset");

        browser.open("principal", "name", etl.name())
                .click("Reset the secret")
                .click("footer", "Reset")
                .sees("main", "Client secret", "Sign in");

        List<String> login = browser.sees("dialog", "only this once").all("dialog pre").stream()
                .map(WebElement::getText)
                .toList();
        assertThat(rig.logIn(login.get(0), login.get(1))).isNotBlank();
    }

    @Test
    void aTableIsHandedOverAndAReviewIsOpenedAndClosed() {
        pageOf(orders)
                .click("Change the owner")
                .type("owner", toEtl)
                .confirm("Hand over", etl.name(), "gains")
                .sees(".owner", "Owned by", toEtl);
        etl.catalog().get(Lake.url(orders)).expect(200);
        User idle = rig.user("idle");
        cli.run("grant reader --on %s --to principal:%s", orders, idle.name()).json();

        browser.open("reviews")
                .click("Open a review")
                .type("name", "Q1")
                .type("due", "14d")
                .type("on", sales.toString() + Keys.ENTER)
                .sees(section("Items"), idle.name(), "unanswered");
        browser.click("Close the review")
                .sees("dialog", "Nobody gains")
                .all("[name=revoke]")
                .get(0)
                .click();
        browser.confirm("Close it", idle.name(), "loses").sees("main", "closed", "revoked");

        assertThat(grantsOf(idle)).isEmpty();
    }

    @Test
    void aColumnIsTaggedItsTagRestrictedAndAReaderCleared() {
        cli.run("grant reader --on %s --to %s", orders, toEtl).json();
        pageOf(orders)
                .clickInRow("long", "Tag")
                .type("tag", "SECRET.ID")
                .confirm("Tag", orders.toString(), "gains", "SECRET.ID")
                .sees(section("Columns"), "id", "long", "SECRET.ID");

        browser.open("tags")
                .click("Restrict a tag")
                .type("tag", "SECRET")
                .confirm("Restrict", etl.name(), "everything", "nothing");
        etl.catalog().get(Lake.url(orders)).expect(403);
        browser.click("Clear somebody")
                .type("tag", "SECRET")
                .type("to", toEtl)
                .type("for", "1h")
                .confirm("Clear", etl.name(), "nothing", "everything");
        etl.catalog().get(Lake.url(orders)).expect(200);

        browser.clickInRow(toEtl, "End")
                .confirm("End", etl.name(), "nothing")
                .clickInRow("SECRET", "Lift")
                .confirm("Lift", etl.name(), "everything");
        pageOf(orders)
                .clickInRow("set here", "Remove")
                .confirm("Remove", "loses", "SECRET.ID")
                .sees(section("Tags"), "No tags");
    }

    @Test
    void aMaskAndAFilterAreAddedSeenAsTheirReaderAndRemoved() {
        cli.run("grant reader --on %s --to %s", orders, toEtl).json();
        pageOf(orders)
                .clickInRow("long", "Mask")
                .type("except", "group:eu, service_admin" + Keys.ENTER)
                .sees("dialog [role=alert]", "can be a role, or part of the group's name")
                .type("except", "\"group:Sales, EMEA\", group:\"Sales, US\", group:eu, role:service_admin")
                .type("for", "1h")
                .confirm("Mask", etl.name(), "everything", "id: replace-with-null");
        assertThat(browser.sees(section("Masks"), "group:Sales, EMEA group:Sales, US group:eu service_admin")
                        .text(section("Masks")))
                .doesNotContain("eu,");
        browser.click("Add a filter")
                .type("where", "id > 5")
                .type("to", toEtl + ", principal:root")
                .confirm("Filter", etl.name(), "rows where");

        browser.type("as", etl.name() + Keys.ENTER)
                .sees("main", "What %s gets".formatted(etl.name()), "id > 5")
                .sees(section("Columns"), etl.name() + " gets", "id", "replace-with-null", "replace-with-null")
                .screenshot("view-as");

        browser.click(section("Masks"), "Remove").confirm("Remove", etl.name()).sees(section("Masks"), "No masks");
        browser.click(section("Row filters"), "Remove").confirm("Remove", "everything");
        etl.catalog().get(Lake.url(orders)).expect(200);
    }

    @Test
    void aSuggestedEdgeShowsTheTagsThatItWouldSpread() {
        ObjectPath copy = Lake.table(root.catalog(), sales, "copy");
        cli.run("tag add PII %s", orders).json();
        suggestEdge(copy, "nightly");

        browser.open("tags").clickInRow("nightly", "Accept").confirm("Accept", copy.toString(), "gains", "PII");

        pageOf(copy).sees(section("Tags"), "PII", orders.toString());
    }

    @Test
    void aJobTokenIsMintedOutlastsTheSessionAndIsStoppedAndResumed() {
        browser.open("jobs")
                .click("New job token")
                .type("job", sales.name())
                .type("lifetime", "30m")
                .type("on", orders.toString() + Keys.ENTER)
                .sees("dialog", "only this once");
        Client job = rig.anonymous().bearing(browser.text("dialog pre")).under("/v1/prod");
        browser.click("Close").click("Sign out").sees("main", "Client secret");
        await().until(() -> !rig.state().logins().signOuts().isEmpty());
        job.get(Lake.url(orders)).expect(200);

        browser.signIn(root)
                .open("jobs")
                .clickInRow(sales.name(), "Stop")
                .confirm("Stop", sales.name(), "stops working");
        job.get(Lake.url(orders)).expect(401);
        browser.clickInRow(sales.name(), "Resume").confirm("Resume", "works again");
        job.get(Lake.url(orders)).expect(200);
    }

    @Test
    void theCatalogsPageHasHealthFindingsAndSettings() {
        browser.open("catalogs")
                .sees("main", "prod", "enforced", "answers")
                .sees(
                        section("Settings for engines"),
                        "PyIceberg",
                        "uri=\"%s\"".formatted(rig.url()),
                        "Spark",
                        "Trino",
                        "Flink",
                        "Kafka Connect");
        browser.click("Run the checks").sees(section("Doctor"), "ok", "prod").screenshot("doctor");

        rig.tap().on(".*", request -> null);

        browser.open("catalogs").sees("main", "prod", "down");
    }
}
