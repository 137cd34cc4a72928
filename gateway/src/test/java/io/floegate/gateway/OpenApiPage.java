package io.floegate.gateway;

import static io.floegate.gateway.harness.Manual.anchor;
import static io.floegate.gateway.harness.Manual.markdown;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** An OpenAPI description as Markdown. Named schemas and shared replies stand once, and are linked from their uses. */
final class OpenApiPage {
    private static final Set<String> METHODS = Set.of("get", "head", "post", "put", "patch", "delete");
    private static final List<String> CONSTRAINTS =
            List.of("default", "example", "minimum", "maximum", "minItems", "maxItems", "maxLength");
    private static final String INTRODUCTION = """
            # Administrative API reference

            %s

            The paths below are under `%s`, where `GET openapi.yaml` returns this reference as an OpenAPI description.
            Principals and roles are managed through [Polaris's management API](administration.md#polariss-management-api), and
            engines use the [catalog API](catalog-api.md).
            """;

    private record Route(String name, JsonNode pathItem, JsonNode operation) {}

    private final JsonNode document;
    private final StringBuilder page = new StringBuilder();

    private OpenApiPage(JsonNode document) {
        this.document = document;
    }

    static String render(JsonNode document) {
        var page = new OpenApiPage(document);
        page.write();
        return page.page.toString();
    }

    private void write() {
        var routes = new ArrayList<Route>();
        document.required("paths")
                .forEachEntry((path, item) -> item.forEachEntry((method, operation) -> {
                    if (METHODS.contains(method)) {
                        routes.add(new Route(method.toUpperCase(Locale.ROOT) + " " + path, item, operation));
                    }
                }));
        page.append(INTRODUCTION.formatted(
                text(document.required("info"), "description"),
                document.requiredAt("/servers/0/url").asText()));
        table(
                "| Route | Purpose |",
                routes.stream()
                        .map(route -> "| [`%s`](#%s) | %s |"
                                .formatted(route.name(), anchor(route.name()), text(route.operation(), "summary")))
                        .toList());
        paragraph("## Routes");
        routes.forEach(this::route);
        components("responses", "Shared replies", (name, reply) -> {
            paragraph("### " + name + " reply");
            body("", reply);
        });
        components("schemas", "Schemas", (name, schema) -> {
            paragraph("### " + name);
            paragraph("Type: " + sentences(type(schema), notes(schema)));
            fields(schema);
        });
    }

    private void components(String kind, String heading, BiConsumer<String, JsonNode> each) {
        JsonNode all = document.path("components").path(kind);
        if (!all.isEmpty()) {
            paragraph("## " + heading);
            all.propertyStream()
                    .sorted(Map.Entry.comparingByKey())
                    .forEach(entry -> each.accept(entry.getKey(), entry.getValue()));
        }
    }

    private void route(Route route) {
        JsonNode operation = route.operation();
        paragraph("### `" + route.name() + "`");
        paragraph(sentences(text(operation, "summary"), text(operation, "description")));
        table(
                "| Parameter | In | Type | Notes |",
                Stream.of(route.pathItem(), operation)
                        .flatMap(owner -> owner.path("parameters").valueStream())
                        .map(this::resolved)
                        .map(parameter -> "| `%s` | %s | %s | %s |"
                                .formatted(
                                        parameter.required("name").asText(),
                                        parameter.required("in").asText(),
                                        type(parameter.path("schema")),
                                        sentences(
                                                parameter.path("required").asBoolean() ? "Required" : "",
                                                text(parameter, "description"),
                                                notes(parameter.path("schema")))))
                        .toList());
        if (operation.has("requestBody")) {
            body("**Request body.** ", resolved(operation.get("requestBody")));
        }
        operation.required("responses").forEachEntry((status, reply) -> {
            String label = status.equals("default") ? "**Other statuses.** " : "**Status " + status + ".** ";
            if (reply.has("$ref")) {
                paragraph(label + "See the " + link(nameOf(reply) + " reply") + ".");
            } else {
                body(label, reply);
            }
        });
    }

    private void body(String label, JsonNode body) {
        JsonNode content = body.path("content");
        String types = content.propertyStream()
                .map(media -> media.getKey().equals("application/json")
                        ? "JSON: " + type(media.getValue().path("schema"))
                        : "Content type: `" + media.getKey() + "`")
                .collect(joining("; "));
        paragraph(label + sentences(text(body, "description"), types));
        content.forEach(media -> fields(media.path("schema")));
    }

    private void fields(JsonNode schema) {
        var rows = new ArrayList<String>();
        addFields("", schema, rows);
        table("| Field | Type | Notes |", rows);
    }

    /** Follows the schemas that are written in place, and the parts of an {@code allOf}. Any other reference is a link. */
    private void addFields(String path, JsonNode schema, List<String> rows) {
        if (schema.has("items")) {
            addFields(path + "[]", schema.get("items"), rows);
        }
        if (schema.path("additionalProperties").isObject()) {
            addFields(path + ".*", schema.get("additionalProperties"), rows);
        }
        if (schema.path("allOf").size() > 1 || schema.has("properties")) {
            schema.path("allOf").forEach(part -> addFields(path, resolved(part), rows));
        } else {
            alternatives(schema).forEach(one -> addFields(path, one, rows));
        }
        schema.path("properties").forEachEntry((name, field) -> {
            String inner = path.isEmpty() ? name : path + "." + name;
            boolean required = schema.path("required")
                    .valueStream()
                    .anyMatch(one -> one.asText().equals(name));
            rows.add("| `%s` | %s | %s |"
                    .formatted(inner, type(field), sentences(required ? "Required" : "", notes(field))));
            addFields(inner, field, rows);
        });
    }

    private static String type(JsonNode schema) {
        String type;
        if (schema.has("$ref")) {
            type = link(nameOf(schema));
        } else if (schema.has("enum")) {
            type = schema.get("enum")
                    .valueStream()
                    .map(value -> "`" + value.asText() + "`")
                    .collect(joining(", "));
        } else if (schema.has("items")) {
            type = "array of " + type(schema.get("items"));
        } else if (schema.path("additionalProperties").isObject()) {
            type = "map of " + type(schema.get("additionalProperties"));
        } else if (schema.has("properties") || schema.path("allOf").size() > 1) {
            type = "object";
        } else if (alternatives(schema).findAny().isPresent()) {
            type = alternatives(schema).map(OpenApiPage::type).collect(joining(" or "));
        } else if (schema.path("type").isArray()) {
            type = schema.get("type").valueStream().map(JsonNode::asText).collect(joining(" or "));
        } else {
            type = schema.path("type").asText("any");
        }
        return type
                + (schema.has("format") ? " (" + schema.get("format").asText() + ")" : "")
                + (schema.path("nullable").asBoolean() ? " or null" : "");
    }

    /** Includes the only part of an {@code allOf}, which is how OpenAPI 3.0 puts a description on a reference. */
    private static Stream<JsonNode> alternatives(JsonNode schema) {
        return Stream.of("oneOf", "anyOf", "allOf")
                .flatMap(keyword -> schema.path(keyword).valueStream());
    }

    private static String notes(JsonNode schema) {
        return sentences(
                text(schema, "description"),
                CONSTRAINTS.stream()
                        .filter(schema::has)
                        .map(keyword -> "`%s: %s`".formatted(keyword, schema.get(keyword)))
                        .collect(joining(", ")));
    }

    private JsonNode resolved(JsonNode node) {
        return node.has("$ref")
                ? resolved(document.requiredAt(node.get("$ref").asText().substring(1)))
                : node;
    }

    private static String nameOf(JsonNode reference) {
        return reference.required("$ref").asText().replaceFirst(".*/", "");
    }

    private static String link(String heading) {
        return "[%s](#%s)".formatted(heading, anchor(heading));
    }

    private static String text(JsonNode node, String field) {
        return markdown(node.path(field).asText(""));
    }

    private static String sentences(String... parts) {
        return Stream.of(parts)
                .filter(part -> !part.isEmpty())
                .map(part -> part.endsWith(".") ? part : part + ".")
                .collect(joining(" "));
    }

    private void paragraph(String text) {
        if (!text.isBlank()) {
            page.append('\n').append(text.strip()).append('\n');
        }
    }

    private void table(String header, List<String> rows) {
        if (!rows.isEmpty()) {
            paragraph(header + "\n" + header.replaceAll("[^|]+", "---") + "\n" + String.join("\n", rows));
        }
    }
}
