package io.floegate.loadtests.faults;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that the checker reads.
 *
 * @param replay the report of {@code audit replay}, as {@code verify} is that of {@code audit verify}
 */
record Evidence(List<Call> calls, List<Upstream.Arrival> arrivals, Ledger log, JsonNode replay, JsonNode verify) {
    /** Once the clients have stopped, and the cluster is whole. */
    static Evidence gather(Caller caller, Upstream upstream, Gateways gateways, Kafka kafka)
            throws IOException, InterruptedException {
        for (int node = 0; node < Gateways.NODES; node++) {
            caller.call(Call.Kind.LISTING, 0, node);
        }
        JsonNode replay = gateways.audit("replay");
        JsonNode verify = gateways.audit("verify");
        Ledger log = LogDump.read(
                kafka.directServers(),
                Stream.of("access", "activity", "reads").map(gateways::topic).toList());
        return new Evidence(caller.history(), upstream.arrivals(), log, replay, verify);
    }

    Stream<Call> calls(Call.Kind kind) {
        return calls.stream().filter(call -> call.kind() == kind);
    }

    Set<Long> appliedSnapshots() {
        return arrivals.stream()
                .filter(Upstream.Arrival::applied)
                .map(Upstream.Arrival::snapshot)
                .collect(Collectors.toSet());
    }
}
