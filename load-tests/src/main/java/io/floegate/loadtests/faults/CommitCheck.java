package io.floegate.loadtests.faults;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a client or the log says of a commit is what became of it, and none is sent twice. */
final class CommitCheck {
    private static final Set<String> FAILURES = Set.of("conflict", "rejected", "not-forwarded");

    private CommitCheck() {}

    static Finding run(Evidence evidence) {
        var violations = new ArrayList<String>();
        var arrived = new HashSet<Long>();
        for (Upstream.Arrival arrival : evidence.arrivals()) {
            if (!arrived.add(arrival.snapshot())) {
                violations.add("The upstream got snapshot " + arrival.snapshot() + " twice");
            }
        }
        Set<Long> applied = evidence.appliedSnapshots();
        List<Call> commits = evidence.calls(Call.Kind.COMMIT).toList();
        for (Call commit : commits) {
            String decision = evidence.log().allowedCommits.getOrDefault(commit.snapshot(), "");
            Set<String> outcomes = evidence.log().outcomes.getOrDefault(decision, Set.of());
            if (applied.contains(commit.snapshot())) {
                if (commit.failed() || !Collections.disjoint(outcomes, FAILURES)) {
                    violations.add(commit + " was applied, but reported as failed; the log says " + outcomes);
                }
            } else if (commit.succeeded() || outcomes.contains("committed")) {
                violations.add(commit + " was not applied, but reported as done; the log says " + outcomes);
            }
        }
        return new Finding("No commit is misreported, or sent twice", commits.size(), violations);
    }
}
