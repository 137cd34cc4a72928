package io.floegate.loadtests.faults;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * No request is allowed that began after its revoke returned, and none denied that began after its grant did. It takes
 * only the clients' history and the upstream's record; a change that overlaps a request, or has no certain outcome,
 * excuses either answer.
 */
final class FreshnessCheck {
    private FreshnessCheck() {}

    static Finding run(Evidence evidence) {
        Set<Long> forwarded =
                evidence.arrivals().stream().map(Upstream.Arrival::snapshot).collect(Collectors.toSet());
        Map<Integer, List<Call>> changes = evidence.calls().stream()
                .filter(call -> call.changesAccess() && !call.failed())
                .sorted(Comparator.comparingLong(Call::began))
                .collect(Collectors.groupingBy(Call::principal));
        var violations = new ArrayList<String>();
        long checked = 0;
        for (Call call : evidence.calls()) {
            boolean allowed = call.succeeded() || forwarded.contains(call.snapshot());
            if (call.usesTable() && (allowed || call.denied())) {
                Set<Boolean> possible = possibleRights(changes.getOrDefault(call.principal(), List.of()), call);
                checked += possible.size() == 1 ? 1 : 0;
                if (!possible.contains(allowed)) {
                    violations.add(call + (allowed ? " was allowed after its revoke" : " was denied after its grant"));
                }
            }
        }
        return new Finding("A grant or revoke holds once it has returned", checked, violations);
    }

    private static Set<Boolean> possibleRights(List<Call> changes, Call request) {
        var possible = new HashSet<>(Set.of(false));
        var atAnyTime = new HashSet<Boolean>();
        for (Call change : changes) {
            if (change.began() > request.ended()) {
                break;
            }
            if (change.succeeded() && change.ended() < request.began()) {
                possible.clear();
            }
            (change.status() == Call.ABANDONED ? atAnyTime : possible).add(change.kind() == Call.Kind.GRANT);
        }
        possible.addAll(atAnyTime);
        return possible;
    }

    /**
     * The longest time from a revoke's return to the start of a request, anyone's, that was still decided on an older
     * revision. A node that trusts a deposed leader shows here even if no right that it used had changed.
     */
    static Duration window(Evidence evidence) {
        // For each revoke's revision, the first moment at which it or a later one had returned.
        var returned = new TreeMap<Long, Long>();
        evidence.calls(Call.Kind.REVOKE)
                .filter(revoke -> revoke.succeeded() && evidence.log().changes.containsKey(revoke.decision()))
                .forEach(revoke ->
                        returned.merge(evidence.log().changes.get(revoke.decision()), revoke.ended(), Math::min));
        long earliest = Long.MAX_VALUE;
        for (Map.Entry<Long, Long> each : returned.descendingMap().entrySet()) {
            earliest = Math.min(earliest, each.getValue());
            each.setValue(earliest);
        }
        long longest = 0;
        for (Call call : evidence.calls()) {
            Long revision = evidence.log().decidedOn.get(call.decision());
            Map.Entry<Long, Long> missed = revision == null ? null : returned.higherEntry(revision);
            if (missed != null && call.usesTable()) {
                longest = Math.max(longest, call.began() - missed.getValue());
            }
        }
        return Duration.ofNanos(longest);
    }
}
