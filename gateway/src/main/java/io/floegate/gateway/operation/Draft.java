package io.floegate.gateway.operation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.http.Fields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An operation while its route's rule fills it in. */
final class Draft {
    private final Route route;
    private final Request request;
    private final List<Target> targets = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();
    private final Map<String, String> query = new LinkedHashMap<>();
    private ObjectPath path;
    private @Nullable ObjectNode body;

    Draft(Route route, Request request) {
        this.route = route;
        this.request = request;
        this.path = request.path();
    }

    Request request() {
        return request;
    }

    ObjectPath path() {
        return path;
    }

    void about(ObjectPath other) {
        path = other;
    }

    void need(Privilege... privileges) {
        need(Target.of(path, privileges));
    }

    void need(Target target) {
        targets.add(target);
    }

    void step(Step step) {
        steps.add(step);
    }

    void pass(String parameter, @Nullable String value) {
        if (value != null) {
            query.put(parameter, value);
        }
    }

    Fields send(Fields fields) {
        body = fields.node();
        return fields;
    }

    Operation finish() {
        return new Operation(
                route, new Action(route.id(), !steps.isEmpty(), targets), path, query, body, List.copyOf(steps));
    }
}
