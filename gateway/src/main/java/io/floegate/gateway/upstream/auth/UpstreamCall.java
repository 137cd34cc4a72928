package io.floegate.gateway.upstream.auth;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.config.Capability;
import io.floegate.gateway.enforce.Permit;
import io.floegate.gateway.http.ReplyRoom;
import io.floegate.gateway.operation.Operation;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.operation.Step;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a request goes upstream, which decides the identity that it goes under.
 *
 * @param permit absent for the gateway's own questions
 */
@Internal
public record UpstreamCall(
        Capability capability,
        List<ObjectPath> objects,
        @Nullable Permit permit) {
    private static final Set<String> DATA_UPDATES = Set.of(
            "add-snapshot",
            "remove-snapshots",
            "set-snapshot-ref",
            "remove-snapshot-ref",
            "set-statistics",
            "remove-statistics",
            "set-partition-statistics",
            "remove-partition-statistics");

    public static UpstreamCall own(ObjectPath about) {
        return new UpstreamCall(Capability.READ, List.of(about), null);
    }

    /** Whose part of the {@link ReplyRoom} the answer takes. */
    public Object owner() {
        return permit == null ? ReplyRoom.GATEWAY : permit.decision().subject().principal();
    }

    public static UpstreamCall of(Permit permit, Operation operation) {
        List<Step> steps = operation.steps();
        if (steps.isEmpty()) {
            // Upstreams take the report on a commit only from a writer.
            boolean reportsCommit = operation.route() == Route.REPORT_METRICS
                    && requireNonNull(operation.body())
                            .path("report-type")
                            .asText()
                            .equals("commit-report");
            return new UpstreamCall(
                    reportsCommit ? Capability.COMMIT : Capability.READ, List.of(operation.path()), permit);
        }
        boolean dataOnly = steps.stream()
                .allMatch(step -> step.type() == Step.Type.UPDATE
                        && step.path().kind() == Kind.TABLE
                        && DATA_UPDATES.containsAll(step.change().updates()));
        return new UpstreamCall(
                dataOnly ? Capability.COMMIT : Capability.DDL,
                steps.stream()
                        .flatMap(step -> Stream.concat(
                                Stream.of(step.path()),
                                Stream.ofNullable(step.change().renameTo())))
                        .distinct()
                        .toList(),
                permit);
    }
}
