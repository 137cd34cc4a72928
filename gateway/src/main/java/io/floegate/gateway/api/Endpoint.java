package io.floegate.gateway.api;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One route of Floegate's own API. A route that has several kinds of reply has a further endpoint for each.
 *
 * @param path under {@link #BASE}, with parameters in braces
 * @param operation its id in openapi.yaml, and the action under which an administrative call is recorded
 * @param input the record of the query for a GET, and else of the body
 */
@Internal
public record Endpoint<Q extends Record, R>(
        HttpMethod method,
        String path,
        String operation,
        String summary,
        @Nullable String description,
        Class<Q> input,
        int status,
        Class<R> output) {
    public static final String BASE = "/api/floegate/v1";

    /** The input of a route that reads neither its query nor its body. */
    public record None() {}

    /** An input whose body may be left out. */
    public interface OptionalBody {}

    static <Q extends Record, R> Endpoint<Q, R> get(
            String path, String operation, Class<Q> query, Class<R> output, String summary) {
        return new Endpoint<>(HttpMethod.GET, path, operation, summary, null, query, 200, output);
    }

    static <Q extends Record, R> Endpoint<Q, R> put(
            String path, String operation, Class<Q> body, Class<R> output, String summary) {
        return new Endpoint<>(HttpMethod.PUT, path, operation, summary, null, body, 200, output);
    }

    static <Q extends Record, R> Endpoint<Q, R> post(
            String path, String operation, Class<Q> body, int status, Class<R> output, String summary) {
        return new Endpoint<>(HttpMethod.POST, path, operation, summary, null, body, status, output);
    }

    Endpoint<Q, R> described(String text) {
        return new Endpoint<>(method, path, operation, summary, text, input, status, output);
    }

    /** The same route with another reply, as for a dry run. */
    <T> Endpoint<Q, T> replying(int otherStatus, Class<T> other) {
        return new Endpoint<>(method, path, operation, summary, description, input, otherStatus, other);
    }

    public boolean takesQuery() {
        return method.equals(HttpMethod.GET);
    }

    /** The path as a service that is mounted there sees it. */
    public String pathUnder(String mount) {
        if (!(BASE + path).startsWith(mount)) {
            throw new IllegalArgumentException("%s is not under %s".formatted(path, mount));
        }
        return (BASE + path).substring(mount.length());
    }

    /** The call's input, or a 400 that names the field. */
    public Q read(Call call) {
        if (input == None.class
                || (OptionalBody.class.isAssignableFrom(input) && call.body().length() == 0)) {
            return InputReader.read(input, Fields.of(Json.object(), "the body"));
        }
        return InputReader.read(input, takesQuery() ? Fields.of(Json.tree(call.query()), "the query") : call.json());
    }

    /** As {@link #read} for a query, in the words of the audit routes. */
    public Q readParameters(Call call) {
        List<String> known = List.of(InputReader.namesOf(input));
        for (String name : call.query().keySet()) {
            if (!known.contains(name)) {
                throw Refusal.badRequest(
                        "Unknown parameter '%.64s'; there are %s".formatted(name, String.join(", ", known)));
            }
        }
        for (var member : input.getRecordComponents()) {
            if (!InputReader.isOptional(member) && !call.query().containsKey(InputReader.nameOf(member))) {
                throw Refusal.badRequest("The parameter '%s' is missing".formatted(InputReader.nameOf(member)));
            }
        }
        return read(call);
    }

    public Reply reply(R value) {
        return Reply.json(status, Documents.of(value));
    }
}
