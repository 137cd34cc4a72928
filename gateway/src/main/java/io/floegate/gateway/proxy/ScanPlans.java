package io.floegate.gateway.proxy;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.operation.Operation;
import io.floegate.gateway.operation.Route;
import io.vertx.core.Future;
import java.util.Map;
import java.util.stream.Stream;

/** Forwards scan planning. Upstreams look plans up by id alone, so ids are sealed to their table: rights on one table must not fetch another's plan. */
final class ScanPlans {
    private final OpaqueTokens opaque;

    ScanPlans(OpaqueTokens opaque) {
        this.opaque = opaque;
    }

    Future<Reply> forward(Exchange exchange) {
        Operation operation = exchange.operation();
        String purpose = "plan "
                + exchange.permit()
                        .state()
                        .bindings()
                        .at(operation.path())
                        .orElseThrow(() -> Refusal.missing(operation.path()))
                        .id();
        String planId = operation.query().get("plan-id");
        ObjectNode body = operation.body();
        if (body != null && body.has("plan-task")) {
            body.put("plan-task", open(purpose, body.get("plan-task").asText(), "NoSuchPlanTaskException"));
        }
        return exchange.forward(
                        planId == null ? Map.of() : Map.of("plan-id", open(purpose, planId, "NoSuchPlanIdException")))
                .compose(reply -> reply.succeeded() && operation.route().answer() == Route.Answer.PLAN
                        ? EventLoop.process(reply.body(), () -> shape(purpose, reply.json()))
                        : succeededFuture(Replies.shape(exchange, reply)));
    }

    private String open(String purpose, String token, String errorType) {
        try {
            return opaque.open(purpose, token, "plan");
        } catch (Refusal e) {
            throw new Refusal(404, errorType, "This table has no such plan or task");
        }
    }

    private Reply shape(String purpose, ObjectNode plan) {
        plan.retain("status", "plan-id", "plan-tasks", "file-scan-tasks", "delete-files", "error");
        // An empty object would read as a scan without rows.
        if (Stream.of("status", "plan-tasks", "file-scan-tasks").noneMatch(plan::hasNonNull)) {
            throw Outage.noAnswer("The upstream's reply holds no scan plan", null);
        }
        if (plan.hasNonNull("plan-id")) {
            plan.put("plan-id", opaque.seal(purpose, plan.get("plan-id").asText()));
        }
        if (plan.hasNonNull("plan-tasks")) {
            JsonNode tasks = plan.get("plan-tasks");
            ArrayNode sealed = plan.putArray("plan-tasks");
            tasks.forEach(task -> sealed.add(opaque.seal(purpose, task.asText())));
        }
        if (plan.get("error") instanceof ObjectNode error) {
            error.remove("stack");
        }
        return Reply.json(200, plan);
    }
}
