package io.floegate.gateway.http;

import static java.util.Objects.requireNonNull;

import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A closed table of routes, such as {@code GET /principals/{name}}. Filled once, then only read. */
public final class Router<T> {
    private final List<Entry<T>> entries = new ArrayList<>();

    /** @param parameters decoded, by their names in the template */
    public record Match<T>(T route, Map<String, String> parameters) {
        public String parameter(String name) {
            return requireNonNull(parameters.get(name), name);
        }
    }

    private record Entry<T>(HttpMethod method, List<String> template, T route) {
        boolean fits(String[] segments) {
            if (segments.length != template.size()) {
                return false;
            }
            for (int i = 0; i < segments.length; i++) {
                if (template.get(i).startsWith("{")
                        ? segments[i].isEmpty()
                        : !template.get(i).equals(segments[i])) {
                    return false;
                }
            }
            return true;
        }

        Match<T> bind(String[] segments) {
            var parameters = new HashMap<String, String>();
            for (int i = 0; i < segments.length; i++) {
                String part = template.get(i);
                if (part.startsWith("{")) {
                    parameters.put(part.substring(1, part.length() - 1), Percent.decode(segments[i]));
                }
            }
            return new Match<>(route, parameters);
        }
    }

    public Router<T> add(HttpMethod method, String template, T route) {
        entries.add(new Entry<>(method, List.of(template.split("/", -1)), route));
        return this;
    }

    /** The call's route, or a 404 or 405. */
    public Match<T> match(Call call) {
        String[] segments = call.path().split("/", -1);
        boolean otherMethod = false;
        for (Entry<T> entry : entries) {
            if (entry.fits(segments)) {
                if (entry.method().equals(call.method())) {
                    return entry.bind(segments);
                }
                otherMethod = true;
            }
        }
        throw otherMethod
                ? new Refusal(
                        405,
                        "MethodNotAllowedException",
                        "The method %s is not allowed on this route".formatted(call.method()))
                : Refusal.notFound("No such route: " + call);
    }
}
