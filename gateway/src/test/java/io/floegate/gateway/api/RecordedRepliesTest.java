package io.floegate.gateway.api;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.gateway.admin.ManagementApi;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.http.Json;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/**
 * The administrative APIs answer as they did when each reply was recorded. If this fails, mend the product and not the
 * recording. With {@code -Dregenerate}, the replies to new calls of the story are added; no other is touched.
 */
class RecordedRepliesTest {
    private static final Path DIRECTORY = Path.of("src/test/replies");
    private static final ReplyStory STORY = new ReplyStory();

    /** Members that replies have gained since they were recorded. Each must be there, and nothing else may differ. */
    private static final Map<String, List<String>> GAINED = Map.ofEntries(
            entry("~root GET /audit/log?kind=request", List.of("address", "client")),
            entry("~root GET /audit/log?kind=request&limit=1&since=1h&from=oldest", List.of("address", "client")),
            entry("~root GET /audit/diff?from=2001-01-01", List.of("address", "client")),
            entry("~root POST /audit/verify {}", List.of("signature")),
            entry("~root GET /audit/counts?since=1h", List.of("failed", "unknown", "outside")),
            entry("root GET /audit/can?principal=group:risk", List.of("later")),
            entry("root GET /audit/access?on=prod.lab.orders", List.of("objectId")),
            entry("root GET /audit/access?on=prod.lab.orders #2", List.of("objectId")),
            entry("root GET /audit/access?on=prod.sales.orders&kind=table", List.of("objectId")),
            entry("root GET /tokens #2", List.of("byAdministrator", "disables")),
            entry("root GET /reviews/$review", List.of("answerable", "closable")),
            entry(
                    "root POST /reviews/$review/answers {'items':'1','answer':'revoke','reason':'unused'}",
                    List.of("answerable", "closable")),
            entry("root GET /lineage?on=prod.lab.orders", List.of("carries")),
            entry("alice GET /lineage?on=prod.sales.orders&kind=table&depth=1", List.of("carries", "deeper")));

    /** Optional fields that requests have gained. The refusal of an unknown field lists them last. */
    private static final Map<String, String> GAINED_IN_REQUEST =
            Map.of("root POST /requests/$request/approval {'note':'x'}", "kind");

    @BeforeAll
    static void tellTheStory() throws IOException {
        STORY.tell(Files.readAllLines(DIRECTORY.resolve("story.txt")));
    }

    @Test
    void everyReplyIsAsRecorded() throws IOException {
        Path file = DIRECTORY.resolve("recording.jsonl");
        var recorded = new LinkedHashMap<String, JsonNode>();
        Files.readAllLines(file).stream()
                .map(Answer::parse)
                .forEach(reply -> recorded.put(reply.get("call").asText(), reply));
        for (Map.Entry<String, JsonNode> reply : STORY.replies().entrySet()) {
            if (Boolean.getBoolean("regenerate") && recorded.putIfAbsent(reply.getKey(), reply.getValue()) == null) {
                Files.writeString(file, reply.getValue() + "\n", StandardOpenOption.APPEND);
            }
        }

        assertThat(STORY.replies().keySet()).containsExactlyInAnyOrderElementsOf(recorded.keySet());
        SoftAssertions.assertSoftly(softly -> STORY.replies()
                .forEach((call, reply) ->
                        softly.assertThat((Object) withoutGains(call, reply)).isEqualTo(recorded.get(call))));
    }

    private static JsonNode withoutGains(String call, JsonNode reply) {
        JsonNode rest = reply.deepCopy();
        for (String member : GAINED.getOrDefault(call, List.of())) {
            List<JsonNode> parents = rest.findParents(member);
            assertThat(parents).as("%s in %s", member, call).isNotEmpty();
            parents.forEach(parent -> ((ObjectNode) parent).remove(member));
        }
        if (GAINED_IN_REQUEST.containsKey(call)) {
            var error = (ObjectNode) rest.at("/body/error");
            String message = error.get("message").asText();
            assertThat(message).endsWith(", " + GAINED_IN_REQUEST.get(call));
            error.put("message", message.substring(0, message.lastIndexOf(',')));
        }
        return rest;
    }

    @Test
    void theStoryCallsEveryRoute() throws ReflectiveOperationException {
        var routes = new ArrayList<String>();
        Object description = new Yaml().load(STORY.description());
        Json.tree(description)
                .get("paths")
                .forEachEntry((path, methods) -> methods.fieldNames()
                        .forEachRemaining(method -> routes.add(method.toUpperCase(Locale.ROOT) + " " + path)));
        // Polaris's API has no description here, so its table of routes is read.
        for (Object entry : (List<?>) field(new ManagementApi(null, null), "routes", "router", "entries")) {
            List<String> template = ((List<?>) field(entry, "template"))
                    .stream().map(String::valueOf).toList();
            routes.add(field(entry, "method") + " m:" + String.join("/", template));
        }

        assertThat(routes).contains("GET /grants", "GET m:/principals");
        assertThat(routes)
                .as("routes that story.txt does not call")
                .filteredOn(route -> STORY.routes().stream()
                        .noneMatch(called -> called.matches(route.replaceAll("\\{\\w+}", "[^/]+"))))
                .isEmpty();
    }

    private static Object field(Object start, String... names) throws ReflectiveOperationException {
        Object value = start;
        for (String name : names) {
            Field field = value.getClass().getDeclaredField(name);
            field.setAccessible(true);
            value = field.get(value);
        }
        return value;
    }
}
