package io.floegate.gateway.login;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.LocalIssuer;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SignOutTest {
    private static final String API = "/api/floegate/v1";
    private static final String EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";

    private final Rig rig = Rig.shared();
    private final User user = rig.user("leaver");

    @Test
    void itEndsTheTokenAndThoseThatWereExchangedForItButNoOther() {
        String renewed = tokenIn(exchange(user.token()));
        String another = rig.logIn(user.name(), user.secret());

        user.http().post(API + "/sign-outs", "{}").expect(200);

        assertThat(user.http().get(API + "/whoami").expect(401).message()).contains("signed out");
        user.catalog().get("/namespaces").expect(401);
        rig.anonymous().bearing(renewed).get(API + "/whoami").expect(401);
        assertThat(exchange(user.token()).expect(400).text()).contains("signed out");
        rig.anonymous().bearing(another).get(API + "/whoami").expect(200);
    }

    @Test
    void itIsOnRecordWithoutTheToken() {
        user.http().post(API + "/sign-outs", "{}").expect(200);

        assertThat(rig.root()
                        .http()
                        .get(API + "/audit/log?kind=token&principal=" + user.name())
                        .expect(200)
                        .text())
                .contains("signed-out")
                .doesNotContain(user.token());
    }

    @Test
    void aProvidersTokenStaysEndedUnderAnotherSpellingOfItsSignature() {
        try (var corp = new LocalIssuer();
                Rig own = Rig.start(settings ->
                        settings.node().put("identity-providers", Map.of("corp", corp.settings(Map.of()))))) {
            String token = corp.token("dana");
            // The last character of an RSA signature has four bits that do not count.
            String respelt = token.substring(0, token.length() - 1) + (char) (token.charAt(token.length() - 1) + 1);
            own.anonymous().bearing(respelt).get(API + "/whoami").expect(200);

            own.anonymous().bearing(token).post(API + "/sign-outs", "{}").expect(200);

            own.anonymous().bearing(respelt).get(API + "/whoami").expect(401);
        }
    }

    @Test
    void aStoppedPrincipalSignsOutForGood() {
        rig.root()
                .http()
                .post(API + "/stops", "{'principal':'%s'}".formatted(user.name()))
                .expect(200);

        user.http().post(API + "/sign-outs", "{}").expect(200);

        rig.root()
                .http()
                .post(API + "/resumptions", "{'principal':'%s'}".formatted(user.name()))
                .expect(200);
        user.http().get(API + "/whoami").expect(401);
        user.http().post(API + "/sign-outs", "{}").expect(401);
    }

    @Test
    void anActorsSignOutEndsItsPlainTokensForOthersAndNoJobs() {
        User other = rig.user("other");
        Cli.as(rig.root())
                .run("grant PRINCIPAL_IMPERSONATE --on principal:%s --to principal:%s", other.name(), user.name())
                .json();
        String plain = tokenIn(actFor(rig.anonymous(), user, other));
        String job = tokenIn(rig.anonymous()
                .form("/v1/oauth/tokens", "grant_type", EXCHANGE, "subject_token", plain, "job", "nightly"));

        user.http().post(API + "/sign-outs", "{}").expect(200);

        assertThat(rig.anonymous()
                        .bearing(plain)
                        .get(API + "/whoami")
                        .expect(401)
                        .message())
                .contains("signed out");
        rig.anonymous().bearing(job).get(API + "/whoami").expect(200);
    }

    @Test
    void itOutlastsEveryTokenOfItsLoginWhicheverNodeIssuedThem() {
        try (Rig own = Rig.start(settings -> {})) {
            Client brief = own.anonymous();
            Client lasting = Client.to(
                    own.addNodeWith("tokens", Map.of("lifetime", "1d")).url());
            User leaver = own.user("leaver");
            String renewedForADay = tokenIn(exchange(lasting, leaver.token()));
            String issuedForADay = tokenIn(lasting.logIn(leaver.name(), leaver.secret()));
            String renewedForAnHour = tokenIn(exchange(brief, issuedForADay));
            leaver.http().post(API + "/sign-outs", "{}").expect(200);
            brief.bearing(renewedForAnHour).post(API + "/sign-outs", "{}").expect(200);

            own.clock().skip(Duration.ofHours(2));
            // Each sign-out clears those that are over.
            own.user("later").http().post(API + "/sign-outs", "{}").expect(200);

            assertThat(brief.bearing(renewedForADay)
                            .get(API + "/whoami")
                            .expect(401)
                            .message())
                    .contains("expired");
            assertThat(brief.bearing(issuedForADay)
                            .get(API + "/whoami")
                            .expect(401)
                            .message())
                    .contains("signed out");
            assertThat(own.state().logins().signOuts()).hasSize(2);
        }
    }

    @Test
    void aTokenForAnotherLastsNoLongerThanItsActorsSignOutIsRemembered() {
        try (Rig own = Rig.start(settings -> {})) {
            Client lasting = Client.to(
                    own.addNodeWith("tokens", Map.of("lifetime", "1d")).url());
            User engine = own.user("engine");
            User other = own.user("other");
            Cli.as(own.root())
                    .run("grant PRINCIPAL_IMPERSONATE --on principal:%s --to principal:%s", other.name(), engine.name())
                    .json();

            Answer first = actFor(lasting, engine, other);
            Answer renewed = exchange(lasting, tokenIn(first));

            assertThat(List.of(first, renewed))
                    .allSatisfy(answer ->
                            assertThat(answer.json().get("expires_in").asInt()).isBetween(3500, 3601));
        }
    }

    @Test
    void aTokenThatWasSignedOutDoesNotUseUpItsPrincipalsRate() {
        try (Rig own = Rig.start(
                settings -> settings.node().put("limits", Map.of("changes-per-second", "1", "burst", "3s")))) {
            User leaver = own.user("leaver");
            Client other = own.anonymous().bearing(own.logIn(leaver.name(), leaver.secret()));
            own.clock().stop();
            leaver.http().post(API + "/sign-outs", "{}").expect(200);

            assertThat(Stream.generate(() ->
                                    leaver.http().post(API + "/sign-outs", "{}").status())
                            .limit(8))
                    .containsOnly(401, 429);

            other.post(API + "/sign-outs", "{}").expect(200);
        }
    }

    private static Answer actFor(Client node, User actor, User other) {
        return node.form(
                "/v1/oauth/tokens",
                "grant_type",
                EXCHANGE,
                "subject_token",
                other.name(),
                "subject_token_type",
                "urn:floegate:token-type:principal",
                "actor_token",
                actor.token());
    }

    private static String tokenIn(Answer answer) {
        return answer.expect(200).json().get("access_token").asText();
    }

    private static Answer exchange(Client node, String token) {
        return node.form("/v1/oauth/tokens", "grant_type", EXCHANGE, "subject_token", token);
    }

    private Answer exchange(String token) {
        return exchange(rig.anonymous(), token);
    }
}
