package io.floegate.gateway.console;

import static io.floegate.gateway.console.Browser.section;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.SuggestedEdge;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.LocalIssuer;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/** A gateway and a browser for each class of tests, and a namespace with a table and a user without rights for each test. */
@Tag("programs")
abstract class InBrowser {
    static final String API = "/api/floegate/v1";
    static final String WHO = section("Who has access");

    /** Those that need no parameter. */
    static final List<String> VIEWS =
            List.of("", "inbox", "audit", "alerts", "reviews", "principals", "roles", "tags", "jobs", "catalogs");

    static LocalIssuer corp;
    static Rig rig;
    static Browser browser;

    final User root = rig.root();
    final Cli cli = Cli.as(root);
    final ObjectPath sales = Lake.namespace(root.catalog(), "sales");
    final ObjectPath orders = Lake.table(root.catalog(), sales, "orders");
    final User etl = rig.user("etl");

    @BeforeAll
    static void start() throws IOException {
        corp = new LocalIssuer();
        rig = Rig.start(settings -> {
            settings.catalog().put("environment", "prod");
            settings.node()
                    .put("identity-providers", Map.of("corp", corp.settings(Map.of("console-client-id", "console"))));
        });
        browser = new Browser(rig.url());
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(browser).ifPresent(Browser::close);
        rig.close();
        corp.close();
    }

    @AfterEach
    void noScriptFailedAndThePolicyWasKept() {
        upstreamRecovers();
        assertThat(browser.complaints()).isEmpty();
    }

    /** The gateway pauses its calls to an upstream that has been down. */
    void upstreamRecovers() {
        rig.tap().reset();
        await().pollDelay(Duration.ZERO)
                .until(() -> rig.root().catalog().get("/namespaces").status() == 200);
    }

    Browser pageOf(ObjectPath object) {
        return browser.open(
                "object", "on", object.toString(), "kind", object.kind().label());
    }

    /** As if that job had read the orders, and then written the other table. */
    void suggestEdge(ObjectPath written, String job) {
        Instant now = rig.clock().instant();
        rig.emit(new AccessEvent.EdgeSuggested(new SuggestedEdge(
                Asset.of(rig.securable(orders)).object(),
                Asset.of(rig.securable(written)).object(),
                etl.name(),
                null,
                job,
                Id.at(now),
                now,
                Id.at(now),
                now)));
    }

    /** The value of an expression in which {@code cy} is the drawn graph. */
    static Object inGraph(String expression) {
        await().atMost(Duration.ofSeconds(40))
                .until(() -> !browser.all(".graph canvas").isEmpty());
        return browser.run("const cy = document.querySelector('.graph')._cyreg.cy; return " + expression);
    }

    /** The refusals on record for that user, each as its operation. */
    List<String> denialsOf(User user) {
        return root.http()
                .get(API + "/audit/log?outcome=denied&principal=" + user.name())
                .expect(200)
                .json()
                .findValuesAsText("operation");
    }

    List<String> grantsOf(User user) {
        return rig.state().roles().reachedBy(Grantee.principal(user.id())).stream()
                .flatMap(rig.state().grants()::ofRole)
                .map(grant -> grant.privilege().name())
                .toList();
    }
}
