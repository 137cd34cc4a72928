package io.floegate.gateway.enforce;

import static java.util.stream.Collectors.joining;

import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.model.Verdict;
import io.floegate.gateway.http.Refusal;
import java.util.Comparator;
import java.util.List;

/** Words a refusing decision for the caller: 404 for what they cannot see, or else 403 with what is missing. */
public final class Refusals {
    private static final int REASONS_SHOWN = 5;

    private Refusals() {}

    public static Refusal of(Decision decision) {
        List<Target> targets = decision.action().targets();
        Refusal refusal = decision.verdict().hidden().stream()
                .min(Comparator.naturalOrder())
                .map(index -> Refusal.missing(targets.get(index).path()))
                .orElseGet(() -> Refusal.forbidden("%s may not %s: %s"
                        .formatted(decision.subject().name(), decision.action().name(), reasons(decision))));
        return refusal.decidedBy(decision.id());
    }

    /** One unmet need, as a phrase. */
    public static String describe(Decision decision, Verdict.Reason reason) {
        String what =
                (reason.privilege() == null ? "access" : reason.privilege().name())
                        + " on "
                        + decision.action().targets().get(reason.target()).path()
                        + (reason.ref() == null ? "" : " for the ref '" + reason.ref() + "'");
        return what
                + switch (reason.cause()) {
                    case "no-grant" -> " is not granted";
                    case "denied" -> " is denied";
                    case "expired" -> " has expired";
                    case "not-yet" -> " has not begun yet";
                    case "cut-off" -> " is not inherited past a cut-off";
                    case "other-ref" -> " is granted for other refs only";
                    case "ends-too-soon" -> " ends sooner than what it would hand out";
                    case "read-only" -> " is of no use in a read-only catalog";
                    case "narrowed" -> " is outside what the token was narrowed to";
                    default -> " is refused: " + reason.cause();
                };
    }

    private static String reasons(Decision decision) {
        List<String> phrases = decision.verdict().reasons().stream()
                .map(reason -> describe(decision, reason))
                .distinct()
                .toList();
        return phrases.stream().limit(REASONS_SHOWN).collect(joining("; "))
                + (phrases.size() > REASONS_SHOWN ? "; and %d more".formatted(phrases.size() - REASONS_SHOWN) : "");
    }
}
