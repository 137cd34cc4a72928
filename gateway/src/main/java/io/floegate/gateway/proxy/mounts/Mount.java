package io.floegate.gateway.proxy.mounts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import java.util.List;
import java.util.stream.Stream;

/**
 * One top-level namespace of a virtual catalog, and the translation of names through it.
 *
 * @param target the catalog or namespace that it stands for
 */
@Internal
public record Mount(String name, ObjectPath target) {
    /** The levels in the real catalog; none for the top of a mounted catalog. */
    public List<String> inward(List<String> levels) {
        if (levels.isEmpty() || !levels.get(0).equals(name)) {
            throw Refusal.badRequest(
                    "A request cannot reach across mounts: all of its names must lie in '%s'".formatted(name));
        }
        return Stream.concat(target.namespace().stream(), levels.stream().skip(1))
                .toList();
    }

    /** Translates the names in a request's body, in place. */
    void inward(Fields body) {
        if (body.has("namespace")) {
            body.node().set("namespace", Json.tree(inward(body.texts("namespace"))));
        }
        Stream.of("identifier", "source", "destination")
                .filter(body::has)
                .map(body::object)
                .forEach(this::inward);
        if (body.has("table-changes")) {
            body.objects("table-changes").forEach(this::inward);
        }
    }

    /** Translates the names in a list or a namespace's reply, in place. */
    void outward(JsonNode reply) {
        if (reply instanceof ArrayNode levels) {
            target.namespace().forEach(level -> levels.remove(0));
            levels.insert(0, name);
        } else {
            Stream.of(reply.path("namespace")).filter(JsonNode::isArray).forEach(this::outward);
            Stream.of("namespaces", "identifiers")
                    .forEach(list -> reply.path(list).forEach(this::outward));
        }
    }

    /** "Does not exist" must not tell a caller what a mount that they cannot see stands for. */
    String outward(String message) {
        String lead = " does not exist: ";
        int at = message.indexOf(lead) + lead.length();
        String real = String.join(".", target.namespace());
        if (at < lead.length() || !message.startsWith(real, at)) {
            return message;
        }
        return message.startsWith("Warehouse")
                ? "Namespace" + lead + name
                : message.substring(0, at) + name + (real.isEmpty() ? "." : "") + message.substring(at + real.length());
    }
}
