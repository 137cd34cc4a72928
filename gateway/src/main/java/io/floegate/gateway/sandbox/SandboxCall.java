package io.floegate.gateway.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTRequest;
import org.jspecify.annotations.Nullable;

/** One request to the sandbox. Its segments are those after {@code /v1/}, still encoded. */
record SandboxCall(String method, List<String> segments, MultiMap query, Buffer content, ObjectMapper json) {
    /** Whether the path fits a template of the spec, such as {@code /v1/{prefix}/namespaces/{namespace}}. */
    boolean fits(String template) {
        List<String> expected = List.of(template.replace("/v1/{prefix}/", "").split("/", -1));
        if (expected.size() != segments.size()) {
            return false;
        }
        for (int i = 0; i < expected.size(); i++) {
            if (!expected.get(i).startsWith("{") && !expected.get(i).equals(segments.get(i))) {
                return false;
            }
        }
        return true;
    }

    Namespace namespace() {
        return levels(decoded(1));
    }

    Namespace parent() {
        String parent = query.get("parent");
        return parent == null || parent.isEmpty() ? Namespace.empty() : levels(parent);
    }

    TableIdentifier identifier() {
        return TableIdentifier.of(namespace(), decoded(3));
    }

    @Nullable
    String pageToken() {
        return query.get("pageToken");
    }

    String pageSize() {
        int size = Integer.parseInt(Objects.requireNonNullElse(query.get("pageSize"), "1000000"));
        if (size < 1) {
            throw new IllegalArgumentException("pageSize must be at least 1");
        }
        return String.valueOf(Math.min(size, 1_000_000));
    }

    boolean says(String parameter, String value) {
        return value.equalsIgnoreCase(query.get(parameter));
    }

    <T extends RESTRequest> T body(Class<T> type) {
        try {
            T request = json.readValue(content.getBytes(), type);
            if (request == null) {
                throw new IllegalArgumentException("Malformed request: the body is null");
            }
            request.validate();
            return request;
        } catch (IOException e) {
            throw new IllegalArgumentException("Malformed request: " + e.getMessage(), e);
        }
    }

    /** The JDBC catalog joins levels with dots, so it would serve the one level {@code a.b} as two. */
    static Namespace withoutDots(Namespace namespace) {
        for (String level : namespace.levels()) {
            if (level.contains(".")) {
                throw new IllegalArgumentException("A namespace level cannot hold a dot here: " + level);
            }
        }
        return namespace;
    }

    private static Namespace levels(String joined) {
        return withoutDots(Namespace.of(joined.split("\u001f", -1)));
    }

    private String decoded(int index) {
        return URLDecoder.decode(segments.get(index), UTF_8);
    }
}
