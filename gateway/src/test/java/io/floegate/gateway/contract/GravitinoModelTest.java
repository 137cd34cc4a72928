package io.floegate.gateway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.http.Percent;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The contract, against the ways of Gravitino 1.3 with its JDBC back end and no login. */
class GravitinoModelTest extends UpstreamContract {
    private static final String BASE = "/iceberg/v1";

    @Override
    void connect(Rig.Settings settings) {
        Tap tap = settings.tap();
        settings.catalog().putAll(Map.of("flavor", "gravitino", "uri", tap.uri() + "/iceberg", "warehouse", "lake"));
        tap.on(".*", request -> Answer.of(200, "{'metrics':'MARKER'}"));
        tap.on("\\w+ " + BASE + "/lake/.*", request -> serve(tap, request));
        tap.on("POST .*/transactions/commit", request -> Answer.of(404, "<html>Not Found</html>"));
        tap.on(
                "GET " + BASE + "/config\\?warehouse=lake",
                request -> Model.config(
                                tap,
                                request,
                                "{'prefix':'lake','s3.region':'us-east-1','s3.secret-access-key':'MARKER'}",
                                "{}")
                        .edit(config -> config.withArrayProperty("endpoints")
                                .removeIf(endpoint -> endpoint.asText().contains("transactions"))));
    }

    @Override
    boolean hasTransactions() {
        return false;
    }

    private static Answer serve(Tap tap, Tap.Seen request) {
        if (request.headers().contains("Authorization")) {
            return Answer.error(401, "UnauthorizedException", "The provided credentials did not support");
        }
        String target =
                Model.withoutPaging(Model.withoutMatrix(request.target())).replace(BASE + "/lake", "/v1");
        Answer answer = Model.pass(tap, request, target.replaceFirst("(/namespaces/[^/.]*)\\.", "$1%1F"));
        if (answer.status() >= 400 && !answer.text().isEmpty()) {
            return answer.edit(
                    body -> body.withObjectProperty("error").putArray("stack").add("at MARKER"));
        }
        Map<String, String> query =
                Percent.decodeForm(URI.create(request.target()).getRawQuery());
        if (query.containsKey("pageSize") && answer.json().has("identifiers")) {
            return page(answer, query.getOrDefault("pageToken", ""), Integer.parseInt(query.get("pageSize")));
        }
        return Model.asksForKeys(request) ? Model.withKeys(answer, "v1/lake/MARKER/credentials") : answer;
    }

    /** The token is the page's last name, in clear. */
    private static Answer page(Answer whole, String after, int size) {
        List<JsonNode> rest = whole.json()
                .get("identifiers")
                .valueStream()
                .filter(entry -> entry.get("name").asText().compareTo(after) > 0)
                .sorted(Comparator.comparing(entry -> entry.get("name").asText()))
                .toList();
        return whole.edit(page -> {
            page.putArray("identifiers").addAll(rest.subList(0, Math.min(size, rest.size())));
            page.put(
                    "next-page-token",
                    rest.size() > size ? rest.get(size - 1).get("name").asText() : null);
        });
    }

    @Test
    void anExpiredLoginOfTheGatewayIsAnOutageAndNotTheClientsFault() {
        rig.tap()
                .on("GET .*/namespaces/late", request -> Answer.error(419, "AuthenticationTimeoutException", "MARKER"));

        assertThat(root.get("/namespaces/late").expect(503).message()).contains("refused the gateway's own login");
    }
}
