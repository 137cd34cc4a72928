package io.floegate.gateway.contract;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.http.Percent;
import java.net.URI;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Answers as Gravitino 1.3 does with its JDBC back end, static storage keys and no login, in front of the sandbox catalog.
 * Pass {@code GravitinoModel::connect} to {@link Rig#start}. Without a {@code warehouse} it has no prefix.
 */
public final class GravitinoModel {
    private static final String BASE = "/iceberg/v1";
    private static final String TABLE = " /v1/{prefix}/namespaces/{namespace}/tables/{table}";
    private static final String STORAGE = "'s3.region':'us-east-1','s3.secret-access-key':'MARKER'";

    private GravitinoModel() {}

    public static void connect(Rig.Settings settings) {
        Tap tap = settings.tap();
        settings.catalog().putAll(Map.of("flavor", "gravitino", "uri", tap.uri() + "/iceberg", "warehouse", "lake"));
        tap.on(".*", request -> Answer.of(200, "{'metrics':'MARKER'}"));
        tap.on("\\w+ " + BASE + "(/lake)?/(namespaces|tables|views|transactions).*", request -> answer(tap, request));
        tap.on("GET " + BASE + "/config", request -> config(tap, request, STORAGE));
        tap.on(
                "GET " + BASE + "/config\\?warehouse=lake",
                request -> config(tap, request, "'prefix':'lake'," + STORAGE));
    }

    /** Gravitino's answer to a catalog request, for a rule of the tap that delays or spoils it. */
    public static Answer answer(Tap tap, Tap.Seen request) {
        Answer answer = serve(tap, request);
        return answer.status() >= 400 && !answer.text().isEmpty()
                ? answer.edit(body ->
                        body.withObjectProperty("error").putArray("stack").add("at MARKER"))
                : answer;
    }

    private static Answer config(Tap tap, Tap.Seen request, String defaults) {
        return Model.config(tap, request, "{" + defaults + "}", "{}")
                .edit(config -> config.withArrayProperty("endpoints")
                        .removeIf(endpoint -> endpoint.asText().matches(".*(transactions|register-view).*"))
                        .add("POST" + TABLE + "/plan")
                        .add("GET" + TABLE + "/credentials"));
    }

    private static Answer serve(Tap tap, Tap.Seen asked) {
        if (asked.headers().contains("Authorization")) {
            return Answer.error(401, "UnauthorizedException", "The provided credentials did not support");
        }
        String target = Model.withoutPaging(Model.withoutMatrix(asked.target()))
                .replaceFirst(BASE + "(/lake)?", "/v1")
                .replaceFirst("(/namespaces/[^/.]*)\\.", "$1%1F");
        var request = new Tap.Seen(asked.method(), target, asked.headers(), asked.body());
        if (request.line().matches("POST .*/(transactions/commit|register-view)")) {
            return Answer.error(404, "NotFoundException", "HTTP 404 Not Found");
        }
        if (request.line().matches("POST .*/register")
                && request.json().path("overwrite").asBoolean()) {
            return Answer.error(406, "UnsupportedOperationException", "Registering with overwrite is not supported");
        }
        if (request.line().matches("POST .*/tables/[^/]+/plan")) {
            return plan(tap, target);
        }
        boolean onlyKeys = Model.isForCredentials(request);
        Answer answer = tap.pass(onlyKeys ? Model.asLoad(request) : request);
        Map<String, String> query =
                Percent.decodeForm(URI.create(asked.target()).getRawQuery());
        if (query.containsKey("pageSize") && answer.json().has("identifiers")) {
            return page(answer, query.getOrDefault("pageToken", ""), Integer.parseInt(query.get("pageSize")));
        }
        if (!Model.holdsTable(answer) || !(onlyKeys || Model.asksForKeys(request))) {
            return Model.withEtag(request, answer, "");
        }
        if (answer.json().at("/metadata/location").asText().contains(" ")) {
            return Answer.error(400, "IllegalArgumentException", "Illegal character in path");
        }
        Answer keyed = Model.withKeys(answer, "v1/lake/MARKER/credentials");
        return onlyKeys ? Model.onlyKeys(keyed) : Model.withEtag(request, keyed, "");
    }

    /** The tests' tables have no data files. */
    private static Answer plan(Tap tap, String target) {
        Answer table = Model.get(tap, target.replaceFirst("/plan$", ""));
        return table.status() == 200 ? Answer.of(200, "{'status':'completed','file-scan-tasks':[]}") : table;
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
}
