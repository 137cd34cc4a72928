package io.floegate.gateway.operation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.config.Flavor;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Router;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A call that matched a route, with its names checked as they are read. */
final class Request {
    private static final Pattern PLAIN_KEY = Pattern.compile("[a-z0-9-]+");

    private final Call call;
    private final Router.Match<Route> match;
    private final Flavor flavor;
    private final ObjectPath catalog;

    Request(Call call, Router.Match<Route> match, Flavor flavor) {
        this.call = call;
        this.match = match;
        this.flavor = flavor;
        this.catalog = ObjectPath.ofCatalog(Names.printable(match.parameter("prefix")));
    }

    ObjectPath catalog() {
        return catalog;
    }

    /** The deepest thing that the URL names. */
    ObjectPath path() {
        if (!match.parameters().containsKey("namespace")) {
            return catalog;
        }
        ObjectPath namespace = namespace(match.parameter("namespace"));
        if (match.parameters().containsKey("generic-table")) {
            return member(namespace, Kind.TABLE, match.parameter("generic-table"));
        }
        for (Kind kind : List.of(Kind.TABLE, Kind.VIEW, Kind.FUNCTION)) {
            String name = match.parameters().get(kind.label());
            if (name != null) {
                return member(namespace, kind, name);
            }
        }
        return namespace;
    }

    ObjectPath namespace(String joined) {
        return namespace(List.of(joined.split("\u001f", -1)));
    }

    ObjectPath namespace(List<String> levels) {
        return Names.namespace(flavor, catalog.name(), levels);
    }

    ObjectPath member(ObjectPath namespace, Kind kind, String name) {
        return Names.member(flavor, namespace, kind, name);
    }

    ObjectPath identifier(Fields identifier, Kind kind) {
        return member(namespace(identifier.texts("namespace")), kind, identifier.text("name"));
    }

    /** Given an address of its own, Nessie copies a table from any branch, and to another name than the one that was decided on. */
    String metadataFile(Fields body) {
        String file = body.text("metadata-location");
        if ((flavor == Flavor.NESSIE || flavor == Flavor.GENERIC) && file.matches("(?is)\\s*https?:.*")) {
            throw Refusal.badRequest("The metadata-location must be a file in storage, not an HTTP address");
        }
        return file;
    }

    String planId() {
        return match.parameter("plan-id");
    }

    @Nullable
    String query(String name) {
        return call.query().get(name);
    }

    /** The query parameter in lower case, if it is given. PyIceberg writes {@code True}. */
    @Nullable
    String choice(String name, String... allowed) {
        String value = query(name);
        if (value != null && !List.of(allowed).contains(value.toLowerCase(Locale.ROOT))) {
            throw Refusal.badRequest("The parameter '%s' must be %s".formatted(name, String.join(" or ", allowed)));
        }
        return value == null ? null : value.toLowerCase(Locale.ROOT);
    }

    /** The body with only these fields: what the gateway does not know, it cannot have checked, and does not send. */
    Fields body(String... known) {
        return only(call.json(), known);
    }

    Fields wholeBody() {
        return call.json();
    }

    static Fields only(Fields fields, String... known) {
        plainKeys(fields).node().retain(known);
        return fields;
    }

    /** Some parsers ignore case or accept other spellings, and would take {@code Name} for the {@code name} that was checked. */
    static Fields plainKeys(Fields fields) {
        fields.node().fieldNames().forEachRemaining(key -> {
            if (!PLAIN_KEY.matcher(key).matches()) {
                throw Refusal.badRequest(
                        "The field '%.64s' of %s is not in the specification".formatted(key, fields.where()));
            }
        });
        return fields;
    }

    static ObjectNode toIdentifier(ObjectPath path) {
        ObjectNode identifier = Json.object();
        path.namespace().forEach(identifier.putArray("namespace")::add);
        return identifier.put("name", path.name());
    }

    /** Runs one of Iceberg's own parsers, for the sake of its checks. */
    static void validate(String what, Runnable parser) {
        try {
            parser.run();
        } catch (RuntimeException e) {
            throw Refusal.badRequest("Invalid %s: %.500s".formatted(what, e.getMessage()));
        }
    }
}
