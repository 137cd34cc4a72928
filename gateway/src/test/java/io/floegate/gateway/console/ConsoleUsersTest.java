package io.floegate.gateway.console;

import static io.floegate.gateway.console.Browser.section;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Reply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** Each kind of user can do their job, is offered nothing else, and leaves no denial behind by looking around. */
class ConsoleUsersTest extends InBrowser {
    private static final List<String> VIEWS =
            List.of("", "inbox", "audit", "alerts", "reviews", "principals", "roles", "tags", "jobs", "catalogs");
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
    void everyViewPassesAxeInBothThemesAndFitsAPhone() {
        ObjectPath copy =
                Lake.table(root.catalog(), sales, "a_copy_with_a_name_that_is_longer_than_a_phone_is_wide_by_far");
        String decision = etl.catalog()
                .with("X-Floegate-Environment", "dev")
                .get(Lake.url(orders))
                .header(Reply.DECISION_HEADER);
        root.catalog().post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY)).expect(200);
        Stream.of(
                        "role create " + sales.name(),
                        "role assign %s %s".formatted(sales.name(), etl.name()),
                        "grant reader --on %s --to %s --for 1h --reason why".formatted(orders, sales.name()),
                        "tag add A11Y %s --column id".formatted(orders),
                        "lineage add %s %s".formatted(orders, copy),
                        "mask add --tag A11Y --with replace-with-null",
                        "filter add %s --where id>1 --to %s".formatted(orders, sales.name()),
                        "token --on %s --job nightly".formatted(orders))
                .forEach(line -> cli.run("%s", line).json());
        String review = cli.run("review open %s --on %s --due 14d", sales.name(), sales)
                .json()
                .get("id")
                .asText();
        Cli.as(etl).run("request ddl --on %s --for 1h --reason more", orders).json();
        Map<String, Runnable> views = new LinkedHashMap<>();
        VIEWS.forEach(view -> views.put(view.isEmpty() ? "home" : view, () -> browser.open(view)));
        views.put("object", () -> pageOf(orders));
        views.put("lineage", () -> browser.open("lineage", "on", orders.toString()));
        views.put("search", () -> browser.open("search", "text", "copy"));
        views.put("principal", () -> browser.open("principal", "name", etl.name()));
        views.put("role", () -> browser.open("role", "name", sales.name()));
        views.put("review", () -> browser.open("review", "id", review));
        views.put("decision", () -> browser.open("decision", "id", decision));
        views.put(
                "dialog",
                () -> pageOf(orders)
                        .click("Deny")
                        .type("privileges", "reader")
                        .type("to", sales.name() + Keys.ENTER)
                        .sees("dialog", "loses"));
        views.put("sign-in", () -> browser.signOut().open(""));
        browser.signIn(root);

        SoftAssertions.assertSoftly(softly -> views.forEach((name, open) -> {
            try {
                open.run();
                for (String theme : List.of("dark", "light")) {
                    softly.assertThat(browser.prefer(theme)
                                    .screenshot(name + "-" + theme)
                                    .accessibilityFaults())
                            .as("%s, %s", name, theme)
                            .isEmpty();
                }
                softly.assertThat(browser.resize(360, 740)
                                .screenshot(name + "-phone")
                                .controlsOffScreen())
                        .as("%s on a phone", name)
                        .isEmpty();
                softly.assertThat(browser.all("[role=alert]"))
                        .as(browser.text("[role=alert]"))
                        .isEmpty();
            } finally {
                browser.resize(1400, 900);
            }
        }));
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

    @Test
    void aGrantIsMadeWithoutAMouse() {
        browser.signIn(root);
        pageOf(orders)
                .tabTo("Grant")
                .press("reader", Keys.TAB, "principal:" + etl.name(), Keys.ENTER)
                .sees("dialog", "gains");

        browser.press(Keys.ENTER).seesNoDialog().sees(WHO, etl.name());

        etl.catalog().get(Lake.url(orders)).expect(200);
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
