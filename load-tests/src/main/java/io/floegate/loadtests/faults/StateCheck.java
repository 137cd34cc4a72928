package io.floegate.loadtests.faults;

import java.util.ArrayList;

/** Each node lists, at each revision, the grants that the log gives for it; and a replay finds no difference. */
final class StateCheck {
    private StateCheck() {}

    static Finding run(Evidence evidence) {
        Ledger log = evidence.log();
        var violations = new ArrayList<String>();
        long checked = 0;
        for (Call listing :
                evidence.calls(Call.Kind.LISTING).filter(Call::succeeded).toList()) {
            // A node that is killed takes the record of its last reads with it.
            Long revision = log.decidedOn.get(listing.decision());
            if (revision != null) {
                checked++;
                if (revision >= log.grants.size()
                        || !log.grants.get(revision.intValue()).equals(listing.grants())) {
                    violations.add(listing + " shows other grants than the log has at revision " + revision);
                }
            }
        }
        evidence.replay()
                .required("differences")
                .forEach(difference -> violations.add("audit replay finds " + difference));
        if (evidence.replay().required("decisions").asLong() == 0) {
            violations.add("audit replay made no decision again");
        }
        return new Finding("Every node has the log's state, and a replay agrees", checked, violations);
    }
}
