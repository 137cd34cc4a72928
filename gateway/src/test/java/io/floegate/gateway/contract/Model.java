package io.floegate.gateway.contract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Tap;
import io.vertx.core.MultiMap;
import java.time.Duration;
import java.time.Instant;

/** The steps from which a product's quirks are played in front of the sandbox catalog. */
final class Model {
    private Model() {}

    /** The sandbox's answer to the same request at another target. */
    static Answer pass(Tap tap, Tap.Seen request, String target) {
        return tap.pass(new Tap.Seen(request.method(), target, request.headers(), request.body()));
    }

    static Answer get(Tap tap, String target) {
        return tap.pass(new Tap.Seen("GET", target, MultiMap.caseInsensitiveMultiMap(), ""));
    }

    /** As {@link Answer#error}, for a message that holds quotes. */
    static Answer error(int status, String type, String message) {
        return Answer.error(status, type, "")
                .edit(body -> body.withObjectProperty("error").put("message", message));
    }

    /** The sandbox's endpoints, with these settings. */
    static Answer config(Tap tap, Tap.Seen request, String defaults, String overrides) {
        return pass(tap, request, "/v1/config").edit(config -> {
            config.set("defaults", json(defaults));
            config.set("overrides", json(overrides));
        });
    }

    /** As JAX-RS reads a path: without matrix parameters or a slash at its end. */
    static String withoutMatrix(String target) {
        return target.replaceAll(";[^/?]*", "").replaceFirst("/(\\?|$)", "$1");
    }

    static String withoutPaging(String target) {
        return target.replaceAll("page(Token|Size)=[^&]*&?", "");
    }

    static boolean asksForKeys(Tap.Seen request) {
        return "vended-credentials".equals(request.headers().get("X-Iceberg-Access-Delegation"));
    }

    static boolean isForCredentials(Tap.Seen request) {
        return request.line().matches("GET .*/tables/[^/]+/credentials\\??");
    }

    /** The sandbox has no route for credentials, so the table is loaded in its place. */
    static Tap.Seen asLoad(Tap.Seen request) {
        return new Tap.Seen("GET", request.target().replaceFirst("/credentials\\??$", ""), request.headers(), "");
    }

    static Answer onlyKeys(Answer table) {
        return table.edit(body -> body.retain("storage-credentials"));
    }

    static boolean holdsTable(Answer answer) {
        return answer.text().contains("\"table-uuid\"");
    }

    /** Tags a table by its metadata file, and answers 304 to a load that already has that tag. */
    static Answer withEtag(Tap.Seen request, Answer answer, String weakness) {
        if (!holdsTable(answer) || !answer.json().hasNonNull("metadata-location")) {
            return answer;
        }
        String tag = "%s\"%x\""
                .formatted(
                        weakness,
                        answer.json().get("metadata-location").asText().hashCode());
        boolean held =
                request.method().equals("GET") && tag.equals(request.headers().get("If-None-Match"));
        return (held ? Answer.of(304, "") : answer).with("ETag", tag);
    }

    static Answer expiring(Answer keyed, Duration lifetime) {
        String end = String.valueOf(Instant.now().plus(lifetime).toEpochMilli());
        return keyed.edit(table -> table.findParents("s3.access-key-id")
                .forEach(keys -> ((ObjectNode) keys)
                        .put("s3.session-token", "MARKER")
                        .put("s3.session-token-expires-at-ms", end)));
    }

    /** Adds keys and a link to a reply that holds a table. */
    static Answer withKeys(Answer answer, String refreshLink) {
        if (!holdsTable(answer)) {
            return answer;
        }
        JsonNode keys = json("""
                {'s3.access-key-id':'id-MARKER','s3.secret-access-key':'MARKER','client.refresh-credentials-endpoint':'%s'}""".formatted(refreshLink));
        return answer.edit(table -> {
            table.set("config", keys);
            table.putArray("storage-credentials")
                    .addObject()
                    .put("prefix", "file:")
                    .set("config", keys);
        });
    }

    private static JsonNode json(String text) {
        return Answer.of(200, text).json();
    }
}
