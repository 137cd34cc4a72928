package io.floegate.gateway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The contract, against the ways of Polaris 1.7. */
class PolarisModelTest extends UpstreamContract {
    private static final String BASE = "/api/catalog/v1";

    private final AtomicInteger validLogin = new AtomicInteger();

    @Override
    void connect(Rig.Settings settings) {
        Tap tap = settings.tap();
        settings.catalog()
                .putAll(Map.of(
                        "flavor",
                        "polaris",
                        "uri",
                        tap.uri() + "/api/catalog",
                        "warehouse",
                        "lake",
                        "auth",
                        Map.of("type", "oauth2", "client-id", "gateway", "client-secret", "MARKER")));
        tap.on(".*", request -> Answer.of(200, "{'management':'MARKER'}"));
        tap.on("\\w+ " + BASE + "/lake/.*", loggedIn(request -> serve(tap, request)));
        tap.on(
                "GET " + BASE + "/config\\?warehouse=lake",
                loggedIn(request -> Model.config(
                                tap,
                                request,
                                "{'default-base-location':'file:/lake','s3.secret-access-key':'MARKER'}",
                                "{'prefix':'lake'}")
                        .edit(config -> config.withArrayProperty("endpoints")
                                .add("GET /polaris/v1/{prefix}/applicable-policies"))));
        tap.on(
                "POST " + BASE + "/oauth/tokens",
                request -> request.body().contains("scope=PRINCIPAL_ROLE%3A")
                        ? Answer.of(200, "{'access_token':'MARKER-%d','expires_in':3600}".formatted(validLogin.get()))
                        : Answer.of(400, "{'error':'invalid_scope'}"));
    }

    private Function<Tap.Seen, Answer> loggedIn(Function<Tap.Seen, Answer> route) {
        return request ->
                ("Bearer MARKER-" + validLogin).equals(request.headers().get("Authorization"))
                        ? route.apply(request)
                        : Answer.of(401, "");
    }

    private static Answer serve(Tap tap, Tap.Seen request) {
        String target = Model.withoutPaging(Model.withoutMatrix(request.target()))
                .replace(BASE + "/lake", "/v1")
                .replace("+", "%2B");
        // The sandbox cannot hold a dot in a level, which to Polaris is a letter like any other.
        Answer answer = Model.pass(tap, request, target.replace(".", "-dot-"));
        return Model.asksForKeys(request) ? Model.withKeys(answer, "v1/lake/MARKER/credentials") : answer;
    }

    @Test
    void aLoginThatPolarisHasEndedIsRenewedUnseen() {
        root.get("/namespaces").expect(200);
        validLogin.incrementAndGet();

        root.get("/namespaces").expect(200);
    }

    @Test
    void aRefusalDoesNotNameTheGatewaysPrincipalOrRoles() {
        rig.tap()
                .on(
                        "GET .*/namespaces/closed",
                        request -> Answer.error(
                                403, "ForbiddenException", "Principal MARKER with roles [MARKER] is not authorized"));

        assertThat(root.get("/namespaces/closed").expect(403).message())
                .contains("the gateway's own login")
                .doesNotContain("MARKER");
    }
}
