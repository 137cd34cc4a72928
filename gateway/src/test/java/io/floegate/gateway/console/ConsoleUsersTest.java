package io.floegate.gateway.console;

import static io.floegate.gateway.console.Browser.section;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.User;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** Each kind of user can do their job, is offered nothing else, and leaves no denial behind by looking around. */
class ConsoleUsersTest extends InBrowser {
    private static final List<String> OF_MANAGERS = List.of(
            "Grant", "Deny", "Revoke", "Tag", "Mask", "Add a tag", "Add a mask", "Add a filter", "Change the owner");

    private final ObjectPath secret = Lake.table(root.catalog(), Lake.namespace(root.catalog(), "hr"), "salaries");

    @Test
    void anOwnerOfOneTableFindsItSharesItAndReviewsIt() {
        User guest = rig.user("guest");
        Lake.table(root.catalog(), sales, "others");
        cli.run("owner set %s --to principal:%s", orders, etl.name()).json();
        Cli.as(guest)
                .run("request reader --on %s --for 1h --reason curious", orders)
                .json();

        browser.signIn(etl)
                .sees(section("Grants"), orders.toString(), "owner")
                .sees(".side", "Inbox", "1")
                .click("[role=tree]", sales.name())
                .click("[role=tree]", "orders");
        assertThat(browser.sees(WHO, etl.name()).text("body")).doesNotContain("others", "salaries", "Principals");
        assertThat(buttons())
                .contains("Grant", "Revoke", "Change the owner")
                .doesNotContain("Deny", "Mask", "Add a filter");
        browser.press("i").clickInRow("curious", "Approve").confirm("Approve", guest.name(), "gains");
        guest.catalog().get(Lake.url(orders)).expect(200);

        cli.run("review open %s --on %s --due 14d", sales.name(), sales).json();
        browser.click(".side", "Reviews")
                .click("main", sales.name())
                .clickInRow(guest.name(), "Revoke")
                .confirm("Revoke", guest.name(), "loses");
        guest.catalog().get(Lake.url(orders)).expect(404);

        lookAround();
        assertThat(denialsOf(etl)).isEmpty();
    }

    @Test
    void anAuditorOfOneNamespaceFindsItsTablesAndIsOfferedNoChange() {
        User reader = rig.user("reader");
        rig.allow(etl, Privilege.AUDIT_READ, sales);
        rig.allow(reader, Privilege.TABLE_READ_DATA, orders);

        browser.signIn(etl)
                .click("[role=tree]", sales.name())
                .click("[role=tree]", "orders")
                .sees(WHO, reader.name());
        assertThat(buttons()).doesNotContainAnyElementsOf(OF_MANAGERS);
        browser.type("as", reader.name() + Keys.ENTER)
                .sees("main", "What " + reader.name() + " gets", "TABLE_READ_DATA");
        browser.press("/", "orders", Keys.ENTER).sees("main", orders.toString(), "were not searched");
        browser.press("a").sees(section("Timeline"), orders.toString());
        assertThat(browser.text("body")).doesNotContain("salaries");

        lookAround();
        assertThat(denialsOf(etl)).isEmpty();
    }

    @Test
    void aUserWithoutRightsAsksByNameLearnsTheAnswersAndSeesTheTreeGrow() {
        browser.signIn(etl).sees("main", "You have no rights yet").sees(".side", "You can see no catalog");
        String hidden = pageOf(secret).text("main").replace("salaries", "");
        assertThat(pageOf(secret.parent().child(Kind.TABLE, "nothing"))
                        .text("main")
                        .replace("nothing", ""))
                .isEqualTo(hidden);
        lookAround();

        for (ObjectPath table : List.of(secret, orders)) {
            browser.open("")
                    .tabTo("Request access")
                    .press(table.toString(), Keys.TAB, "reader", Keys.TAB, "1h", Keys.TAB, table.name(), Keys.ENTER);
            browser.sees(section("Waiting"), table.toString());
        }
        List<String> ids = etl.http().get(API + "/requests").json().findValuesAsText("id");
        browser.click(".side", "Jobs").sees("h1", "Jobs");
        cli.run("approve %s", ids.get(1)).json();
        cli.run("reject %s --reason never", ids.get(0)).json();

        browser.sees("[role=tree]", sales.name()).sees("main", "Your request for " + secret + " was rejected");
        browser.click("Open the inbox").sees(section("Answered"), "rejected", "never", "approved");
        browser.click(".side", "Your rights").sees(section("Grants"), orders.toString(), "reader", "directly", "left");
        assertThat(browser.text("main")).doesNotContain("Your request for");
        assertThat(denialsOf(etl)).isEmpty();
    }

    @Test
    void anAuditorIsOfferedNoAnswerToAReviewOrASuggestionAndAUserNoEndToAnAdministratorsStop() {
        rig.allow(etl, Privilege.AUDIT_READ, sales);
        User reader = rig.user("reader");
        cli.run("grant reader --on %s --to principal:%s", orders, reader.name()).json();
        cli.run("review open %s --on %s --due 14d", sales.name(), sales).json();
        ObjectPath copy = Lake.table(root.catalog(), sales, "copy");
        suggestEdge(copy, "copying");
        root.http()
                .post(API + "/stops", "{'job':'halted','principal':'%s'}".formatted(etl.name()))
                .expect(200);
        etl.http()
                .post(API + "/stops", "{'job':'paused','principal':'%s'}".formatted(etl.name()))
                .expect(200);

        browser.signIn(etl).open("reviews").sees("main", sales.name());
        assertThat(buttons()).isEmpty();
        browser.click("main", sales.name()).sees(section("Items"), reader.name(), "unanswered");
        assertThat(buttons()).isEmpty();

        rig.allow(etl, Privilege.TAG_MANAGE, copy);
        browser.open("tags").sees(section("Suggested lineage"), "copying");
        assertThat(buttons()).containsExactly("Accept");

        browser.open("jobs").clickInRow("paused", "Resume").confirm("Resume", "paused");
        assertThat(browser.text(section("Stops")))
                .contains("halted", "An administrator can undo it")
                .doesNotContain("Resume");
        assertThat(denialsOf(etl)).isEmpty();
    }

    @Test
    void aTableThatIsNewerThanTheTreeIsAddedWhenItsPageIsOpened() {
        browser.signIn(root);
        pageOf(orders).sees("[role=tree] [aria-current]", "orders");
        Lake.table(root.catalog(), sales, "newcomer");

        browser.press("/", "newcomer", Keys.ENTER)
                .click("main", sales + ".newcomer")
                .sees("[role=tree] [aria-current]", "newcomer");
    }

    /** Also where the navigation does not lead. */
    private void lookAround() {
        List<Runnable> visits = Stream.concat(
                        VIEWS.stream().<Runnable>map(view -> () -> browser.open(view)),
                        Stream.of(orders, sales, Lake.CATALOG, secret)
                                .flatMap(object -> Stream.<Runnable>of(
                                        () -> pageOf(object),
                                        () -> browser.open("object", "on", object.toString(), "at", "1s"),
                                        () -> browser.open("lineage", "on", object.toString()))))
                .toList();
        for (Runnable visit : visits) {
            visit.run();
            assertThat(browser.text("[role=alert]"))
                    .as(browser.driver().getCurrentUrl())
                    .isEmpty();
        }
    }

    private static List<String> buttons() {
        browser.text("main");
        return browser.all("main button").stream().map(WebElement::getText).toList();
    }
}
