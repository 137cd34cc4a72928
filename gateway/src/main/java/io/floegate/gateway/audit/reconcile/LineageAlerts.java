package io.floegate.gateway.audit.reconcile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static java.util.stream.Collectors.toMap;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.alert.Alert;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.SuggestedEdge;
import io.floegate.eventlog.model.UnmatchedDataset;
import io.floegate.eventlog.seal.Digests;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Suggestions;
import io.floegate.projections.state.UnmatchedDatasets;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

/** The alerts for the lineage that awaits somebody's attention. Each has the same id on every node, and so is raised once. */
@Internal
public final class LineageAlerts {
    /** A job's last event may come just before its table is created. */
    private static final Duration TABLE_AWAITED = Duration.ofSeconds(5);

    /** Less than the topic keeps alerts, so that none is raised again. */
    private static final Duration RAISED_WITHIN = Duration.ofDays(7);

    private LineageAlerts() {}

    public static List<Alert> of(AccessState state, Instant now) {
        UnmatchedDatasets unmatched = state.reporting().unmatched();
        Suggestions suggestions = state.reporting().suggestions();
        Stream<Alert> ofDatasets = unmatched
                .all(now)
                .filter(entry -> !entry.awaited()
                        && entry.reportedAt().plus(TABLE_AWAITED).isBefore(now))
                .map(LineageAlerts::unmatched);
        Stream<Alert> ofCopies = suggestions.open().values().stream()
                .map(suggestion -> copy(state, suggestion, "see 'floegate lineage suggestions'"));
        Stream<Alert> ofFullLists = Stream.concat(
                unmatched
                        .all(now)
                        .map(UnmatchedDataset::reporter)
                        .collect(toMap(Subject::principal, Subject::name, (first, again) -> first))
                        .entrySet()
                        .stream()
                        .filter(reporter ->
                                unmatched.roomFor(reporter.getKey(), now) <= UnmatchedDatasets.KEPT_FOR_TABLES)
                        .map(reporter -> full("unmatched", reporter.getValue(), now)),
                suggestions.open().values().stream()
                        .map(SuggestedEdge::principal)
                        .distinct()
                        .filter(principal -> suggestions.roomFor(principal) <= 0)
                        .map(principal -> full("suggestions", principal, now)));
        return Stream.of(ofDatasets, ofCopies, ofFullLists)
                .flatMap(alerts -> alerts)
                .filter(alert -> alert.time().plus(RAISED_WITHIN).isAfter(now))
                .toList();
    }

    /** It does not name the source, which an auditor of the target may not see. */
    public static Alert copy(AccessState state, SuggestedEdge suggestion, String advice) {
        ObjectPath target = state.lastPathOf(new Securable.Entity(suggestion.target()));
        return new Alert(
                idOf("unreported-copy", suggestion.id().value()),
                "unreported-copy",
                suggestion.committedAt(),
                suggestion.principal(),
                target,
                suggestion.target(),
                "%s could read a tagged table, then committed to %s and reported no lineage; %s"
                        .formatted(suggestion.principal(), target, advice),
                suggestion.commit());
    }

    private static Alert unmatched(UnmatchedDataset entry) {
        return new Alert(
                idOf(
                        "unmatched-dataset",
                        entry.dataset() + " " + entry.reportedAt().truncatedTo(ChronoUnit.DAYS)),
                "unmatched-dataset",
                entry.reportedAt(),
                entry.reporter().name(),
                ObjectPath.SERVICE,
                null,
                "%s reported the dataset %s, which matches no table, so tags may not reach its copies; see 'floegate lineage unmatched'"
                        .formatted(entry.reporter().name(), entry.dataset()),
                null);
    }

    private static Alert full(String list, String principal, Instant now) {
        return new Alert(
                idOf("lineage-list-full", list + " " + principal + " " + now.truncatedTo(ChronoUnit.DAYS)),
                "lineage-list-full",
                now,
                principal,
                ObjectPath.SERVICE,
                null,
                "'floegate lineage %s' is too long, so further entries for %s may be lost: answer some"
                        .formatted(list, principal),
                null);
    }

    private static String idOf(String kind, String subject) {
        return Digests.of((kind + " " + subject).getBytes(UTF_8)).substring(0, 24);
    }
}
