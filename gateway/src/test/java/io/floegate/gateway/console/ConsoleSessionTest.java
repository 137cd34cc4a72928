package io.floegate.gateway.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Tap;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;

/** A sign-out is final, in every tab and at the gateway. */
class ConsoleSessionTest extends InBrowser {
    @Test
    void aTabThatWasAwayDuringTheSignOutBringsNoSessionBack() {
        browser.signIn(root);
        pageOf(orders).sees(WHO, "root");
        String token = token();
        String away = browser.driver().getWindowHandle();
        browser.driver().switchTo().newWindow(WindowType.TAB);
        String home = browser.driver().getWindowHandle();
        browser.open("principals").sees("h1", "Principals");
        corp.server().on("GET /favicon.ico", request -> Answer.of(204, ""));
        browser.driver().switchTo().window(away).get(corp.url() + "/keys");

        browser.driver().switchTo().window(home);
        browser.click("Sign out").sees("main", "Client secret");
        await().untilAsserted(() -> assertThat(rig.anonymous()
                        .bearing(token)
                        .get(API + "/whoami")
                        .expect(401)
                        .message())
                .contains("signed out"));
        browser.type("id", etl.name()).type("secret", etl.secret() + Keys.ENTER).sees("h1", "Your rights");

        browser.driver().switchTo().window(away).navigate().back();
        browser.sees("header", etl.name()).sees("h1", "Your rights");
        assertThat(browser.text("body")).doesNotContain("root", "orders");
        browser.driver().close();
        browser.driver().switchTo().window(home);
        assertThat(browser.text("header")).contains(etl.name());
        assertThat(token()).isNotEqualTo(token);
    }

    @Test
    void goingBackDoesNotLeadTheNextUserToTheLastOnesPages() {
        browser.signIn(root);
        pageOf(orders)
                .sees(WHO, "root")
                .click(".side", "Roles")
                .sees("h1", "Roles")
                .click("Sign out");
        browser.type("id", etl.name()).type("secret", etl.secret() + Keys.ENTER).sees("h1", "Your rights");

        browser.driver().navigate().back();

        await().untilAsserted(() -> assertThat(browser.driver().getCurrentUrl()).endsWith("/console/"));
        assertThat(browser.text("main")).contains("Your rights").doesNotContain("orders");
    }

    @Test
    void aProvidersTokenEndsAtTheGatewayAndItsRefreshTokenAtTheProvider() {
        browser.signOut().open("").click("Sign in with corp").sees("header", "corp:dana");
        String token = token();

        browser.click("Sign out").sees("main", "Client secret");

        await().untilAsserted(() ->
                rig.anonymous().bearing(token).get(API + "/whoami").expect(401));
        await().untilAsserted(() -> assertThat(corp.server().seen("POST /revoke"))
                .singleElement()
                .extracting(Tap.Seen::body)
                .asString()
                .contains("token=R"));
        browser.click("Sign in with corp").sees("header", "corp:dana");
    }

    @Test
    void aSignOutThatDoesNotReachTheGatewaySaysSo() {
        browser.signIn(etl)
                .loseReplyFrom("sign-outs")
                .click("Sign out")
                .sees("[role=alert]", "signed out in this browser", "may last on");
    }

    private static String token() {
        return (String) browser.run("return JSON.parse(sessionStorage['floegate.session']).token");
    }
}
