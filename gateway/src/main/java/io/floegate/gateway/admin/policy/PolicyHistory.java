package io.floegate.gateway.admin.policy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.chain.AccessRecord;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.AccessEvent.PolicyActivated;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.reader.LogReader;
import io.floegate.gateway.admin.call.PolarisJson;
import io.floegate.gateway.enforce.Policies;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.policy.PolicyBundle;
import java.util.ArrayList;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Every policy that was ever in force, read from the access topic. All of it blocks. */
final class PolicyHistory {
    private final LogSettings log;

    private record Activation(AccessRecord record, @Nullable Decision decision, PolicyActivated policy) {}

    PolicyHistory(LogSettings log) {
        this.log = log;
    }

    ObjectNode list() {
        var rows = new ArrayList<ObjectNode>();
        read(activation -> {
            Decision decision = activation.decision();
            rows.add(describe(activation.policy())
                    .put("revision", activation.record().revision())
                    .put("time", activation.record().time().toString())
                    .put("by", decision == null ? null : decision.subject().name())
                    .put("how", howOf(decision))
                    .put("inForce", false));
        });
        rows.get(rows.size() - 1).put("inForce", true);
        return PolarisJson.list("policies", rows.stream());
    }

    /** @param start of the digest, with or without {@code sha256:} */
    PolicyActivated find(String start) {
        String prefix = start.startsWith("sha256:") ? start : "sha256:" + start;
        var found = new TreeMap<String, PolicyActivated>();
        read(activation -> {
            if (activation.policy().digest().startsWith(prefix)) {
                found.put(activation.policy().digest(), activation.policy());
            }
        });
        if (found.isEmpty()) {
            throw Refusal.notFound("No policy that was ever in force has a digest that starts with " + start);
        }
        if (found.size() > 1) {
            throw Refusal.badRequest("Several digests start with %s: %s".formatted(start, found.keySet()));
        }
        return found.firstEntry().getValue();
    }

    static ObjectNode describe(PolicyActivated policy) {
        Optional<String> rules = Policies.bundleOf(policy).builtInRules();
        boolean current = rules.equals(PolicyBundle.builtIn().builtInRules());
        return Json.object()
                .put("digest", policy.digest())
                .put("builtIn", policy.builtInVersion() != null)
                .put("builtInRules", rules.isEmpty() ? "replaced" : current ? "current" : "older");
    }

    private static String howOf(@Nullable Decision decision) {
        if (decision == null) {
            return "shipped";
        }
        return decision.action().name().equals(PolicyCalls.ROLL_BACK) ? "rollback" : "publish";
    }

    private void read(Consumer<Activation> sink) {
        try (var reader = new LogReader(log)) {
            reader.readAccess(record -> {
                for (Change change : record.changes()) {
                    for (AccessEvent event : change.events()) {
                        if (event instanceof PolicyActivated policy) {
                            sink.accept(new Activation(record, change.decision(), policy));
                        }
                    }
                }
            });
        } catch (LogUnavailableException e) {
            throw Outage.unavailable("The event log is unavailable: " + e.getMessage(), e);
        }
    }
}
