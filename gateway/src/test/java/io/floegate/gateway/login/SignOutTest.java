package io.floegate.gateway.login;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.LocalIssuer;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SignOutTest {
    private static final String API = "/api/floegate/v1";
    private static final String EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";

    private final Rig rig = Rig.shared();
    private final User user = rig.user("leaver");

    @Test
    void itEndsTheTokenAndThoseThatWereExchangedForItButNoOther() {
        String renewed =
                exchange(user.token()).expect(200).json().get("access_token").asText();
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
        String plain = rig.anonymous()
                .form(
                        "/v1/oauth/tokens",
                        "grant_type",
                        EXCHANGE,
                        "subject_token",
                        other.name(),
                        "subject_token_type",
                        "urn:floegate:token-type:principal",
                        "actor_token",
                        user.token())
                .expect(200)
                .json()
                .get("access_token")
                .asText();
        String job = rig.anonymous()
                .form("/v1/oauth/tokens", "grant_type", EXCHANGE, "subject_token", plain, "job", "nightly")
                .expect(200)
                .json()
                .get("access_token")
                .asText();

        user.http().post(API + "/sign-outs", "{}").expect(200);

        assertThat(rig.anonymous()
                        .bearing(plain)
                        .get(API + "/whoami")
                        .expect(401)
                        .message())
                .contains("signed out");
        rig.anonymous().bearing(job).get(API + "/whoami").expect(200);
    }

    private Answer exchange(String token) {
        return rig.anonymous().form("/v1/oauth/tokens", "grant_type", EXCHANGE, "subject_token", token);
    }
}
