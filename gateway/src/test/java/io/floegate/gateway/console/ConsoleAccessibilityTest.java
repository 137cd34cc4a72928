package io.floegate.gateway.console;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.http.Reply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** Every view and every dialog passes axe, fits a phone, and works by keyboard. */
class ConsoleAccessibilityTest extends InBrowser {
    /** They act at once, and open no dialog. */
    private static final Set<String> WITHOUT_DIALOG = Set.of(
            "Sign in",
            "Sign in with corp",
            "Why?",
            "Filter",
            "Copy",
            "Copy a link to this period",
            "Run the checks",
            "View",
            "Show",
            "Zoom in",
            "Zoom out",
            "Fit");

    private final SoftAssertions softly = new SoftAssertions();
    private final Set<String> dialogs = new TreeSet<>();

    @Test
    void everyViewAndEveryDialogThatItOffers() {
        Map<String, Runnable> views = viewsWithContent();
        browser.signIn(root);

        views.forEach((name, open) -> {
            open.run();
            for (String theme : List.of("dark", "light")) {
                softly.assertThat(browser.prefer(theme)
                                .screenshot(name + "-" + theme)
                                .accessibilityFaults("html"))
                        .as("%s, %s", name, theme)
                        .isEmpty();
            }
            softly.assertThat(browser.all("[role=alert]"))
                    .as(browser.text("[role=alert]"))
                    .isEmpty();
            try {
                softly.assertThat(browser.resize(360, 740)
                                .screenshot(name + "-phone")
                                .controlsOffScreen())
                        .as("%s on a phone", name)
                        .isEmpty();
                if (browser.all("dialog").isEmpty()) {
                    dialogButtons().forEach(button -> tryDialog(name, button));
                }
            } finally {
                browser.resize(1400, 900);
            }
        });

        softly.assertThat(dialogs)
                .contains("object: Grant", "inbox: Approve", "review: Keep", "tags: Accept", "jobs: Resume");
        softly.assertAll();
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

    private static List<String> dialogButtons() {
        return browser.all("main button").stream()
                .map(WebElement::getText)
                .filter(text -> !text.isEmpty() && !WITHOUT_DIALOG.contains(text))
                .distinct()
                .toList();
    }

    private void tryDialog(String view, String button) {
        String name = view + ": " + button;
        dialogs.add(name);
        browser.enter("main", button).sees("dialog", "Cancel");

        softly.assertThat(browser.accessibilityFaults("dialog")).as(name).isEmpty();
        softly.assertThat(browser.controlsOffScreen()).as("%s on a phone", name).isEmpty();
        softly.assertThat(browser.all("dialog :focus"))
                .as("the focus in %s", name)
                .hasSize(1);
        browser.press(Keys.ESCAPE).seesNoDialog();
        softly.assertThat(browser.driver().switchTo().activeElement().getText())
                .as("the focus after %s", name)
                .isEqualTo(button);
    }

    private Map<String, Runnable> viewsWithContent() {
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
                        "tag restrict A11Y",
                        "tag clear A11Y --to " + sales.name(),
                        "tag clear A11Y --to service_admin",
                        "filter add %s --where id>1 --to %s".formatted(orders, sales.name()),
                        "token --on %s --job nightly".formatted(orders))
                .forEach(line -> cli.run("%s", line).json());
        String review = cli.run("review open %s --on %s --due 14d", sales.name(), sales)
                .json()
                .get("id")
                .asText();
        Cli.as(etl).run("request ddl --on %s --for 1h --reason more", orders).json();
        suggestEdge(Lake.table(root.catalog(), sales, "suggested"), "nightly");
        root.http().post(API + "/stops", "{'job':'halted'}").expect(200);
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
        return views;
    }
}
