package io.floegate.gateway.console;

import static io.floegate.gateway.console.Browser.section;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.http.Reply;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** What the console says of the past, of outcomes and of lineage is what the log holds. */
class ConsoleHistoryTest extends InBrowser {
    @Test
    void aSnapshotsIdKeepsAllOfItsDigits() {
        String snapshot = Lake.addSnapshot(1).replace("'snapshot-id':1", "'snapshot-id':7234567890123456789");
        root.catalog()
                .post(Lake.url(orders), Lake.commit(snapshot, Lake.setRef("main", 7234567890123456789L)))
                .expect(200);
        browser.signIn(root);

        pageOf(orders)
                .sees(section("Commits"), "committed")
                .all(section("Commits") + " summary")
                .get(0)
                .click();

        assertThat(browser.text(section("Commits") + " dl")).contains("snapshots 7234567890123456789");
    }

    @Test
    void aMomentKeepsItsMillisecondsAndIsFlaggedIfItIsToComeOrBeforeTheTable() {
        Instant before = rig.clock().instant().truncatedTo(ChronoUnit.SECONDS).minusMillis(877);
        ObjectPath young = Lake.table(root.catalog(), sales, "young");
        browser.signIn(root).open("object", "on", young.toString(), "at", before.toString());

        browser.sees("[role=status]", "Showing", ".123.")
                .sees("main", "No table of this name was known at that moment")
                .click("Show then");
        assertThat(browser.text("[role=status]")).doesNotContain("still to come");
        assertThat(browser.driver().getCurrentUrl()).endsWith(".123Z");

        browser.open("object", "on", young.toString(), "at", "2090-01-01T00:00:00Z")
                .sees("[role=status]", "still to come");
        assertThat(browser.text("main")).doesNotContain("No table of this name");
    }

    @Test
    void aCommitThatFailedAndAChangeFromOutsideAreNotShownAsSuccesses() {
        rig.allow(etl, Privilege.TABLE_FULL_METADATA, orders);
        String conflict = etl.catalog()
                .post(
                        Lake.url(orders),
                        "{'requirements':[{'type':'assert-current-schema-id','current-schema-id':7}],'updates':[%s]}"
                                .formatted(Lake.SET_PROPERTY))
                .expect(409)
                .header(Reply.DECISION_HEADER);
        root.catalog().get(Lake.url(orders)).expect(200);
        rig.direct().post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY)).expect(200);
        root.catalog().get(Lake.url(orders)).expect(200);
        await().atMost(Duration.ofSeconds(40))
                .until(() -> !root.http()
                        .get(API + "/audit/log?kind=outside&object=" + orders)
                        .json()
                        .get("events")
                        .isEmpty());

        browser.signIn(root)
                .open("audit", "object", orders.toString(), "kind", "commit")
                .sees("figcaption", "0 allowed", "0 denied", "1 failed");
        browser.open("audit", "object", orders.toString(), "kind", "outside")
                .sees("figcaption", "0 allowed", "1 made outside")
                .sees(section("Timeline"), "made outside the gateway", "unknown");
        assertThat(browser.text(section("Timeline"))).doesNotContain("committed");
        browser.open("decision", "id", conflict).sees("main", "allowed", "conflict", "was not made", "409");
    }

    @Test
    void aTableThatWasMadeAgainHasOnlyItsOwnCommitsAndOneThatIsGoneHasNoPage() {
        root.catalog().post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY)).expect(200);
        browser.signIn(root);
        pageOf(orders).sees(section("Commits"), "set-properties");

        root.catalog().delete(Lake.url(orders)).expect(204);
        assertThat(pageOf(orders).text("main"))
                .contains("There is no table of this name")
                .doesNotContain("Who has access", "Grant");

        Lake.create(root.catalog(), orders);
        pageOf(orders).sees(section("Commits"), "No commit is on record");
    }

    @Test
    void aNamespaceThatWasMadeAgainHasOnlyItsOwnCommitsAndOneThatWasNotThereIsFlagged() {
        root.catalog().post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY)).expect(200);
        root.catalog().delete(Lake.url(orders)).expect(204);
        root.catalog().delete(Lake.url(sales)).expect(204);
        Lake.create(root.catalog(), sales);
        browser.signIn(root);

        pageOf(sales).sees(section("Commits"), "No commit is on record");
        browser.open("object", "on", "prod.never", "at", "1s").sees("main", "No namespace of this name was known");
    }

    @Test
    void aLinkToTheLogHoldsMomentsAndFromAndToNarrowIt() {
        root.catalog().post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY)).expect(200);
        browser.signIn(root)
                .open("audit", "object", orders.toString(), "since", "24h")
                .sees(section("Timeline"), "set-properties");
        assertThat(browser.driver().getCurrentUrl())
                .containsPattern("since=20\\d\\d-")
                .doesNotContain("24h");

        browser.run(
                "Object.assign(document.querySelector('[name=since]'), {value: '2020-01-01T00:00'}); document.querySelector('[name=until]').value = '2020-02-01T00:00'");

        browser.click("Filter").sees(section("Timeline"), "Nothing matches");
        assertThat(browser.driver().getCurrentUrl()).contains("since=20", "until=2020-0");
    }

    @Test
    void anAlertComesInByItselfAndLeadsToItsEvents() {
        rig.allow(etl, Privilege.TABLE_READ_DATA, orders);
        browser.signIn(root).open("alerts").sees("main", "come in by themselves");

        etl.catalog()
                .with("X-Floegate-Environment", "dev")
                .get(Lake.url(orders))
                .expect(403);

        browser.sees("main", "across-environments", etl.name())
                .click("Events")
                .sees(section("Timeline"), "denied", etl.name(), "loadTable");
    }

    @Test
    void everyEdgeThatCarriesATagIsMarkedAndALineageThatGoesOnSaysSo() {
        List<ObjectPath> chain = IntStream.range(0, 6)
                .mapToObj(i -> Lake.table(root.catalog(), sales, "step" + i))
                .toList();
        cli.run("tag add PII %s", orders).json();
        IntStream.range(0, 6).forEach(i -> link(i == 0 ? orders : chain.get(i - 1), chain.get(i)));
        link(orders, chain.get(1));

        browser.signIn(root).open("lineage", "on", orders.toString());
        assertThat(inGraph("cy.edges('[label = \"PII\"]').size()")).isEqualTo(7L);
        assertThat(browser.text("main")).doesNotContain("goes on");

        browser.type("depth", "2" + Keys.ENTER).sees("main", "goes on beyond these 2 steps");
    }

    @Test
    void aLineageOfFiveHundredOpensReadableAndIsFittedZoomedAndHighlightedByKeyboard() {
        IntFunction<Asset> asset = i -> i == 0
                ? Asset.of(rig.securable(orders))
                : Asset.outside("s3://lake/a-rather-long-name-of-a-dataset/%03d".formatted(i));
        Asset first = asset.apply(0);
        rig.emit(IntStream.range(1, 500)
                .mapToObj(i -> new AccessEvent.LineageSet(
                        Edge.reported(i <= 3 ? first : asset.apply((i - 1) / 3), asset.apply(i), true, List.of())))
                .toArray(AccessEvent[]::new));
        cli.run("tag add PII %s", orders).json();

        browser.signIn(root).open("lineage", "on", orders.toString());
        assertThat(inGraph("cy.nodes().size()")).isEqualTo(500L);
        assertThat(zoom()).isGreaterThan(0.6);
        assertThat(inGraph("cy.nodes().filter(node => node.boundingBox().w > node.outerWidth() + 8).size()"))
                .as("names that stick out of their boxes")
                .isEqualTo(0L);

        browser.screenshot("lineage-500").tabTo("Fit");
        double whole = zoom();
        assertThat(whole).isLessThan(0.2);
        browser.press(Keys.TAB, "+");
        assertThat(zoom()).isGreaterThan(whole);

        browser.all("[name=path]").get(0).sendKeys(Keys.END);
        browser.sees(".chosen", "dataset/499", "6 upstream and 0 downstream", "PII");
        assertThat(inGraph("cy.nodes('.lit').size()")).isEqualTo(7L);
        browser.press(Keys.TAB, Keys.END).sees(".chosen", "500 objects and 499 edges carry PII");

        browser.open("search", "text", "pii").sees("main", "dataset/001 outside dataset");
    }

    private static double zoom() {
        return ((Number) inGraph("cy.zoom()")).doubleValue();
    }

    private void link(ObjectPath source, ObjectPath target) {
        root.http()
                .post(API + "/lineage", "{'source':'%s','target':'%s'}".formatted(source, target))
                .expect(201);
    }
}
