package io.floegate.loadtests.faults;

import java.util.ArrayList;

/** Nothing reaches the upstream without an allowed attempt in the log, and no acknowledged event is lost. */
final class RecordCheck {
    private RecordCheck() {}

    static Finding run(Evidence evidence) {
        Ledger log = evidence.log();
        var violations = new ArrayList<String>();
        long checked = evidence.arrivals().size();
        for (Upstream.Arrival arrival : evidence.arrivals()) {
            if (!log.allowedCommits.containsKey(arrival.snapshot())) {
                violations.add("The upstream got snapshot " + arrival.snapshot() + ", which has no allowed attempt");
            }
        }
        for (Call call : evidence.calls()) {
            boolean change = call.changesAccess() && call.succeeded();
            if (change || (call.kind() == Call.Kind.COMMIT && call.answered())) {
                checked++;
                if (!(change ? log.changes : log.decidedOn).containsKey(call.decision())) {
                    violations.add(call + " was acknowledged, and is not in the log");
                }
            }
        }
        evidence.verify().required("flaws").forEach(flaw -> violations.add("audit verify finds " + flaw));
        return new Finding("Nothing is off the record, and nothing acknowledged is lost", checked, violations);
    }
}
