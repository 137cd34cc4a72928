package io.floegate.gateway.enforce;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.CatalogSettings;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.model.Verdict;
import io.floegate.gateway.enforce.input.RuleActions;
import io.floegate.gateway.http.Refusal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Words a refusing decision for the caller: 404 for what they cannot see, or else 403 with what is missing. */
public final class Refusals {
    static final String STOPPED = "stopped";
    static final String MAY_NOT_ACT = "may-not-act";
    static final String NOT_DECLARED = "engine-not-declared";
    static final String DECLARED_ELSEWHERE = "declared-elsewhere";

    /** Begins the cause that one of a user's rules gave. */
    private static final String RULE = "rule: ";

    /** Begins the cause that names a restricted tag. */
    private static final String RESTRICTED = "restricted: ";

    /** Begins the cause that names a masked tag on a whole object. */
    private static final String MASKED = "masked: ";

    private static final int REASONS_SHOWN = 5;

    @Internal
    public static final String PREVIEW = "previewAccess";

    private Refusals() {}

    /** A refusal of the caller, whatever they ask for. It shows nothing of any target. */
    static Verdict ofCaller(Action action, String cause) {
        return new Verdict(
                false,
                List.of(),
                null,
                List.of(new Verdict.Reason(0, null, null, cause, null)),
                IntStream.range(0, action.targets().size()).boxed().toList());
    }

    /** Joins the verdicts under two narrowings of one token: what either hides stays hidden. */
    static Verdict stricter(Verdict one, Verdict other) {
        if (one.allowed() || other.allowed()) {
            return one.allowed() ? other : one;
        }
        List<Integer> hidden = Stream.concat(one.hidden().stream(), other.hidden().stream())
                .distinct()
                .sorted()
                .toList();
        return new Verdict(false, one.grants(), one.until(), one.reasons(), hidden);
    }

    public static boolean isOfCaller(Verdict verdict) {
        return verdict.reasons().stream()
                .anyMatch(reason -> List.of(STOPPED, MAY_NOT_ACT, NOT_DECLARED, DECLARED_ELSEWHERE)
                        .contains(reason.cause()));
    }

    public static Refusal of(Decision decision) {
        if (isOfCaller(decision.verdict())) {
            boolean stopped = decision.verdict().reasons().get(0).cause().equals(STOPPED);
            return (stopped ? Refusal.unauthenticated(reasons(decision)) : Refusal.forbidden(reasons(decision)))
                    .decidedBy(decision.id());
        }
        List<Target> targets = decision.action().targets();
        Refusal refusal = decision.verdict().hidden().stream()
                .min(Comparator.naturalOrder())
                .map(index -> Refusal.missing(targets.get(index).path()))
                .orElseGet(() -> Refusal.forbidden("%s may not %s: %s"
                        .formatted(
                                decision.subject().name(),
                                decision.action().name().equals(PREVIEW)
                                        ? "make or preview this change"
                                        : decision.action().name(),
                                reasons(decision))));
        return refusal.decidedBy(decision.id());
    }

    /** Also tells how a tag that closes the object came there. */
    static Refusal of(Ruling ruling) {
        Refusal refusal = of(ruling.decision());
        return ruling.decision().verdict().reasons().stream()
                .filter(reason -> refusal.status() == 403 && reason.cause().startsWith(RESTRICTED))
                .findFirst()
                .flatMap(reason -> {
                    Target target = ruling.decision().action().targets().get(reason.target());
                    return new TagView(ruling.inquiry())
                            .of(target.path(), target.object() == null ? null : Asset.of(target.object())).stream()
                                    .filter(carried -> reason.cause().equals(RESTRICTED + carried.tag())
                                            && carried.via().size() > 1)
                                    .findFirst();
                })
                .map(carried -> Refusal.forbidden("%s. %s came by way of %s"
                                .formatted(refusal.message(), carried.tag(), String.join(" > ", carried.via())))
                        .decidedBy(ruling.decision().id()))
                .orElse(refusal);
    }

    /** What to grant, and where. Many needs are held only through a wider privilege, or through a place above. */
    private static String grantable(Privilege needed, ObjectPath path) {
        if (path.depth() == 0) {
            return (needed.grantableOn(Kind.SERVICE) ? needed : Privilege.SERVICE_MANAGE_ACCESS) + " on " + path;
        }
        Privilege giver = needed.grantableOn(Kind.CATALOG)
                ? needed
                : needed == Privilege.CATALOG_LIST
                        ? Privilege.CATALOG_READ_PROPERTIES
                        : Privilege.CATALOG_MANAGE_ACCESS;
        ObjectPath place = path;
        while (!giver.grantableOn(place.kind())) {
            place = place.parent();
        }
        return giver + " on " + place;
    }

    private static boolean isRestriction(Verdict.Reason reason) {
        return reason.cause().startsWith(RESTRICTED);
    }

    /** One unmet need, as a phrase. */
    public static String describe(Decision decision, Verdict.Reason reason) {
        if (reason.cause().startsWith(RULE)) {
            return reason.cause().substring(RULE.length());
        }
        Optional<String> aboutLocation = LocationGuard.describe(reason);
        if (aboutLocation.isPresent()) {
            return aboutLocation.get();
        }
        Subject subject = decision.subject();
        if (reason.cause().equals(STOPPED)) {
            return "%s%s was stopped"
                    .formatted(subject.name(), subject.job() == null ? "" : " or its job " + subject.job());
        }
        if (reason.cause().equals(DECLARED_ELSEWHERE)) {
            Map.Entry<String, CatalogSettings> catalog = new TreeMap<>(decision.catalogs())
                    .entrySet().stream()
                            .filter(one -> !one.getValue().admits(requireNonNull(subject.declaredEnvironment())))
                            .findFirst()
                            .orElseThrow();
            return "".equals(subject.declaredEnvironment())
                    ? "The catalog '%s' takes only clients that send X-Floegate-Environment".formatted(catalog.getKey())
                    : "The client declares the environment '%s', but the catalog '%s' is of '%s'"
                            .formatted(
                                    subject.declaredEnvironment(),
                                    catalog.getKey(),
                                    catalog.getValue().environment());
        }
        if (reason.cause().equals(MAY_NOT_ACT)) {
            return "%s may not act for %s"
                    .formatted(requireNonNull(subject.actor()).name(), subject.name());
        }
        if (reason.cause().equals(NOT_DECLARED)) {
            return "%s is not declared to enforce masks and row filters, which takes SERVICE_ENFORCE_RESTRICTIONS"
                    .formatted(
                            Objects.requireNonNullElse(subject.actor(), subject).name());
        }
        if (reason.privilege() == Privilege.PRINCIPAL_ROTATE_CREDENTIALS) {
            return "only a principal itself can rotate its secret; an administrator can reset it";
        }
        ObjectPath path = decision.action().targets().get(reason.target()).path();
        String what = (reason.privilege() == null ? "access on " + path : grantable(reason.privilege(), path))
                + (reason.ref() == null ? "" : " for the ref '" + reason.ref() + "'");
        if (isRestriction(reason)) {
            return "%s is closed by the restricted tag %s, for which %s is not cleared"
                    .formatted(path, reason.cause().substring(RESTRICTED.length()), subject.name());
        }
        if (reason.cause().startsWith(MASKED)) {
            return "%s is closed by the masked tag %s, which is on all of it and not on a column"
                    .formatted(path, reason.cause().substring(MASKED.length()));
        }
        if (reason.cause().equals("obligations")) {
            return "%s has a mask or a row filter for %s, who can therefore only query it"
                    .formatted(path, subject.name());
        }
        if (reason.cause().equals(RuleActions.UNAWARE_POLICY)) {
            return "%s has masks or row filters, of which the published policy knows nothing: publish it again with this version"
                    .formatted(path);
        }
        return what
                + switch (reason.cause()) {
                    case "no-grant" -> " is not granted";
                    case "denied" -> " is denied";
                    case "expired" -> " has expired";
                    case "not-yet" -> " has not begun yet";
                    case "cut-off" -> " is not inherited past a cut-off";
                    case "other-ref" -> " is granted for other refs only";
                    case "ends-too-soon" -> " ends sooner than what it would hand out";
                    case "other-environment" -> " is closed to a caller of another environment";
                    case "no-environment" -> " is closed to a caller without an environment";
                    case "read-only" -> " is of no use in a read-only catalog";
                    case "narrowed" -> " is outside what the token was narrowed to";
                    default -> " is refused: " + reason.cause();
                }
                + (reason.privilege() == Privilege.AUDIT_READ && path.depth() == 0
                        ? " (AUDIT_READ, granted in a catalog, opens the audit trail of only that place)"
                        : "");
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
