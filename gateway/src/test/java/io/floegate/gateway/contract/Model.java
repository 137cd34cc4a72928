package io.floegate.gateway.contract;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Tap;

/** The steps from which a product's quirks are played in front of the sandbox catalog. */
final class Model {
    private Model() {}

    /** The sandbox's answer to the same request at another target. */
    static Answer pass(Tap tap, Tap.Seen request, String target) {
        return tap.pass(new Tap.Seen(request.method(), target, request.headers(), request.body()));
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

    /** Adds keys and a link to a reply that holds a table. */
    static Answer withKeys(Answer answer, String refreshLink) {
        if (!answer.text().contains("\"table-uuid\"")) {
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
