package io.floegate.gateway.contract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.http.Percent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Polaris's generic tables, kept in memory. They live in the sandbox's namespaces, and share one set of names with its
 * tables and views. Requests come with the sandbox's targets.
 */
final class GenericTablesModel {
    private static final String COLLECTION = "polaris/v1/{prefix}/namespaces/{namespace}/generic-tables";

    /** Unlike Iceberg's, these have no leading slash. */
    static final List<String> ENDPOINTS = List.of(
            "GET " + COLLECTION,
            "POST " + COLLECTION,
            "GET " + COLLECTION + "/{generic-table}",
            "DELETE " + COLLECTION + "/{generic-table}");

    private static final Pattern ROUTE = Pattern.compile("/v1/namespaces/([^/?]+)/generic-tables(?:/([^/?]+))?\\??");
    private static final Pattern CREATE = Pattern.compile("POST /v1/namespaces/([^/]+)/(tables|views|register.*)");
    private static final Pattern DROP_NAMESPACE = Pattern.compile("DELETE /v1/namespaces/([^/]+)");

    private final Tap tap;
    private final Map<List<String>, Map<String, JsonNode>> tables = new HashMap<>();

    GenericTablesModel(Tap tap) {
        this.tap = tap;
    }

    synchronized Answer serve(Tap.Seen request) {
        Matcher route = ROUTE.matcher(request.target());
        if (!route.matches()) {
            return Answer.error(404, "NotFoundException", "HTTP 404 Not Found");
        }
        List<String> levels = levels(route.group(1));
        if (route.group(2) != null) {
            return serveOne(request.method(), levels, Percent.decode(route.group(2)));
        }
        String namespace = "/v1/namespaces/" + route.group(1);
        if (Model.get(tap, namespace).status() != 200) {
            return Model.error(
                    404, "NoSuchNamespaceException", "Namespace does not exist: " + String.join(".", levels));
        }
        return request.method().equals("POST") ? create(namespace, levels, request.json()) : list(levels);
    }

    /** The refusal of one of Iceberg's routes that a generic table is in the way of. */
    synchronized Optional<Answer> conflict(Tap.Seen request) {
        Matcher drop = DROP_NAMESPACE.matcher(request.line());
        if (drop.matches() && !in(levels(drop.group(1))).isEmpty()) {
            return Optional.of(Answer.error(409, "NamespaceNotEmptyException", "Namespace is not empty"));
        }
        Matcher create = CREATE.matcher(request.line());
        if (create.matches()) {
            return taken(levels(create.group(1)), request.json().path("name").asText());
        }
        if (request.target().endsWith("/rename")) {
            JsonNode to = request.json().path("destination");
            return taken(
                    to.path("namespace").valueStream().map(JsonNode::asText).toList(),
                    to.path("name").asText());
        }
        return Optional.empty();
    }

    private Answer serveOne(String method, List<String> levels, String name) {
        JsonNode table =
                method.equals("DELETE") ? in(levels).remove(name) : in(levels).get(name);
        if (table == null) {
            return Model.error(404, "NoSuchTableException", "Generic table does not exist: " + named(levels, name));
        }
        return method.equals("DELETE") ? Answer.of(204, "") : loaded(table);
    }

    private Answer create(String namespace, List<String> levels, JsonNode body) {
        if (!body.path("name").isTextual() || !body.path("format").isTextual()) {
            return Answer.error(400, "ResteasyReactiveViolationException", "name and format must not be null");
        }
        String name = body.get("name").textValue();
        if (Stream.of("/tables/", "/views/")
                .anyMatch(kind ->
                        Model.get(tap, namespace + kind + Percent.encode(name)).status() == 200)) {
            return Model.error(409, "AlreadyExistsException", "Table already exists: " + named(levels, name));
        }
        return taken(levels, name).orElseGet(() -> {
            ObjectNode table = body.deepCopy();
            table.retain("name", "format", "base-location", "doc", "properties").withObjectProperty("properties");
            in(levels).put(name, table);
            return loaded(table);
        });
    }

    private Answer list(List<String> levels) {
        return Answer.of(200, "{'next-page-token':null,'identifiers':[]}").edit(page -> {
            for (String name : in(levels).keySet()) {
                ObjectNode identifier = page.withArrayProperty("identifiers").addObject();
                levels.forEach(identifier.putArray("namespace")::add);
                identifier.put("name", name);
            }
        });
    }

    private Optional<Answer> taken(List<String> levels, String name) {
        return Optional.ofNullable(in(levels).get(name))
                .map(table -> Model.error(
                        409, "AlreadyExistsException", "Generic table already exists: " + named(levels, name)));
    }

    private Map<String, JsonNode> in(List<String> levels) {
        return tables.computeIfAbsent(levels, none -> new TreeMap<>());
    }

    private static Answer loaded(JsonNode table) {
        return Answer.of(200, "{}").edit(reply -> reply.set("table", table));
    }

    private static List<String> levels(String segment) {
        return List.of(Percent.decode(segment).split("\u001f", -1));
    }

    private static String named(List<String> levels, String name) {
        return String.join(".", levels) + "." + name;
    }
}
