package io.floegate.gateway.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.LocalIssuer;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Reply;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Makes the calls of story.txt on a realm of its own, and keeps the replies without what differs from run to run. */
final class ReplyStory {
    private static final Set<String> VARYING = Set.of(
            "clientId",
            "clientSecret",
            "createTimestamp",
            "lastUpdateTimestamp",
            "uriHash",
            "last-updated-ms",
            "bundle",
            "revision");

    private final Map<String, JsonNode> replies = new LinkedHashMap<>();
    private final Set<String> routes = new HashSet<>();
    private final Map<String, String> tokens = new HashMap<>();
    private final Map<String, String> values = new HashMap<>();
    private Answer last;
    private String description;

    /** By their calls, which are numbered where they repeat. */
    Map<String, JsonNode> replies() {
        return replies;
    }

    /** Methods with their paths. */
    Set<String> routes() {
        return routes;
    }

    String description() {
        return description;
    }

    void tell(List<String> lines) {
        try (var issuer = new LocalIssuer();
                Rig rig = Rig.start(settings -> {
                    Rig.placeOnS3(settings);
                    // With remote signing, loading a table does not ask the store.
                    var storage = new HashMap<>(Rig.storeThatIsDown());
                    storage.put("type", "sign");
                    settings.catalog().put("storage", storage);
                    settings.node()
                            .put("identity-providers", Map.of("corp", issuer.settings(Map.of("cli-client-id", "cli"))));
                })) {
            makeTables(rig);
            tokens.put("root", rig.root().token());
            description = rig.root().http().get("/api/floegate/v1/openapi.yaml").text();
            lines.stream()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .forEach(line -> play(rig, line));
        }
    }

    private static void makeTables(Rig rig) {
        Client catalog = rig.root().catalog();
        ObjectPath sales = Lake.create(catalog, Lake.CATALOG.child(Kind.NAMESPACE, "sales"));
        ObjectPath lab = Lake.create(catalog, Lake.CATALOG.child(Kind.NAMESPACE, "lab"));
        Lake.create(catalog, sales.child(Kind.TABLE, "orders"));
        catalog.post(
                        Lake.url(Lake.create(catalog, lab.child(Kind.TABLE, "orders"))),
                        Lake.commit("{'action':'set-properties','updates':{'comment':'new'}}"))
                .expect(200);
        catalog.delete(Lake.url(Lake.create(catalog, lab.child(Kind.TABLE, "gone"))))
                .expect(204);
        Cli.as(rig.root()).run("catalog sync prod").json();
    }

    private void play(Rig rig, String line) {
        String filled = line;
        for (Map.Entry<String, String> value : values.entrySet()) {
            filled = filled.replace("$" + value.getKey(), value.getValue());
        }
        String[] words = filled.split(" ", 4);
        switch (words[0]) {
            case "let" ->
                values.put(
                        words[1],
                        words[2].equals("decision")
                                ? last.header(Reply.DECISION_HEADER)
                                : last.json().at(words[2]).asText());
            case "login" ->
                tokens.put(
                        words[1],
                        rig.logIn(
                                last.json().at("/credentials/clientId").asText(),
                                last.json().at("/credentials/clientSecret").asText()));
            case "job" -> tokens.put(words[2], jobToken(rig, tokens.get(words[1]), words[2]));
            default -> {
                String path = words[2].startsWith("m:")
                        ? "/api/management/v1" + words[2].substring(2)
                        : "/api/floegate/v1" + words[2];
                last = rig.anonymous()
                        .bearing(tokens.get(words[0].replace("~", "")))
                        .send(words[1], path, words.length > 3 ? words[3] : null);
                routes.add(words[1] + " " + words[2].replaceFirst("\\?.*", ""));
                keep(line);
            }
        }
    }

    private static String jobToken(Rig rig, String token, String job) {
        return rig.anonymous()
                .form(
                        "/v1/oauth/tokens",
                        "grant_type",
                        "urn:ietf:params:oauth:grant-type:token-exchange",
                        "subject_token",
                        token,
                        "subject_token_type",
                        "urn:ietf:params:oauth:token-type:access_token",
                        "job",
                        job)
                .expect(200)
                .json()
                .get("access_token")
                .asText();
    }

    private void keep(String line) {
        String call = line;
        for (int n = 2; replies.containsKey(call); n++) {
            call = line + " #" + n;
        }
        String type = last.header("Content-Type");
        ObjectNode reply = Json.object()
                .put("call", call)
                .put("status", last.status())
                .put("type", type)
                .put("decided", last.header(Reply.DECISION_HEADER) != null);
        if (type != null && type.contains("json") && !last.text().isEmpty()) {
            reply.set("body", line.startsWith("~") ? shape(last.json()) : normalized(last.json()));
        }
        replies.put(call, reply);
    }

    private static JsonNode normalized(JsonNode node) {
        if (node instanceof ObjectNode object) {
            object.properties()
                    .forEach(member -> member.setValue(
                            VARYING.contains(member.getKey())
                                    ? shape(member.getValue())
                                    : normalized(member.getValue())));
        } else if (node instanceof ArrayNode array) {
            Stream<JsonNode> items = array.valueStream().map(ReplyStory::normalized);
            // A holder's grants come in the order of their random ids.
            return array.arrayNode()
                    .addAll((array.path(0).path("chain").isArray()
                                    ? items.sorted(Comparator.comparing(JsonNode::toString))
                                    : items)
                            .toList());
        } else if (node.isTextual()) {
            return TextNode.valueOf(node.asText()
                    .replaceAll("20[2-8]\\d-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?Z", "<time>")
                    .replaceAll("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}", "<uuid>")
                    .replaceAll("\\b\\p{XDigit}{8,}\\b", "<id>")
                    .replaceAll("(127\\.0\\.0\\.1|localhost):\\d+", "<address>"));
        }
        return node;
    }

    /** Each value becomes its type, and an array lists the shapes that occur in it. */
    private static JsonNode shape(JsonNode node) {
        if (node.isObject()) {
            var members = new TreeMap<String, JsonNode>();
            node.forEachEntry((name, value) -> members.put(name, shape(value)));
            return Json.object().setAll(members);
        }
        return node instanceof ArrayNode array
                ? array.arrayNode()
                        .addAll(array.valueStream()
                                .map(ReplyStory::shape)
                                .distinct()
                                .sorted(Comparator.comparing(JsonNode::toString))
                                .toList())
                : TextNode.valueOf("<" + node.getNodeType() + ">");
    }
}
