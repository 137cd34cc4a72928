package io.floegate.gateway.audit.reconcile;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.ObjectChange;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Securable;
import io.floegate.gateway.audit.Trail;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.upstream.Upstream;
import io.floegate.gateway.upstream.Upstreams;
import io.floegate.projections.activity.ActivityView;
import io.floegate.projections.activity.Facets;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Settles attempts that a crash or a time-out left without an outcome. One counts as committed if the upstream shows its
 * very mark, and no other attempt could have left that. Every other stays unknown. Owned by one event loop.
 */
@Internal
public final class UnknownOutcomes {
    public static final int LOOKED_AT = 200;

    private static final int AT_ONCE = 8;
    private static final Duration FIRST_LOOK_AFTER = Duration.ofSeconds(3);
    private static final Duration MARGIN = Duration.ofMinutes(1);

    /** A snapshot that is older was not made for this attempt, or its rivals are too many to look through. */
    private static final Duration SNAPSHOT_MADE_WITHIN = Duration.ofDays(1);

    private final Trail trail;
    private final Upstreams upstreams;
    private final Enforcer enforcer;
    private final Map<Id, Instant> nextLooks = new HashMap<>();
    private int underWay;

    public UnknownOutcomes(Trail trail, Upstreams upstreams, Enforcer enforcer) {
        this.trail = trail;
        this.upstreams = upstreams;
        this.enforcer = enforcer;
    }

    static boolean mayHaveLanded(ActivityView.Hit hit) {
        return hit.event() instanceof ActivityEvent.Attempted attempt
                && attempt.decision().allowed()
                && (hit.outcome() == null
                        || Set.of(Outcome.COMMITTED, Outcome.UNKNOWN)
                                .contains(hit.outcome().outcome()));
    }

    public void begin(List<ActivityView.Hit> open) {
        List<ActivityEvent.Attempted> attempts =
                open.stream().map(hit -> (ActivityEvent.Attempted) hit.event()).toList();
        nextLooks
                .keySet()
                .retainAll(attempts.stream()
                        .map(attempt -> attempt.decision().id())
                        .collect(Collectors.toSet()));
        Instant now = enforcer.now();
        for (ActivityEvent.Attempted attempt : attempts) {
            Id id = attempt.decision().id();
            if (underWay < AT_ONCE
                    && now.isAfter(nextLooks.getOrDefault(id, attempt.time().plus(FIRST_LOOK_AFTER)))) {
                nextLooks.put(id, now.plus(Collections.min(List.of(Duration.between(attempt.time(), now), MARGIN))));
                underWay++;
                EventLoop.attempt(() -> settle(attempt, now)).onComplete(done -> underWay--);
            }
        }
    }

    private Future<?> settle(ActivityEvent.Attempted attempt, Instant now) {
        // A transaction lands whole, so one table's mark will do.
        Optional<ObjectChange> marked = attempt.changes().stream()
                .filter(change -> leavesMark(attempt, change))
                .findFirst();
        Optional<Upstream> upstream = attempt.changes().stream()
                .findFirst()
                .flatMap(change -> upstreams.find(change.path().catalog()));
        if (marked.isPresent() && upstream.isEmpty()) {
            // It is for a node that serves that catalog.
            return succeededFuture();
        }
        boolean overdue = now.isAfter(attempt.time()
                .plus(MARGIN)
                .plus(upstream.map(known -> known.config().timeout().multipliedBy(2))
                        .orElse(Duration.ofHours(2))));
        return marked.map(change -> isShown(upstream.orElseThrow(), attempt, change))
                .orElse(succeededFuture(false))
                .onSuccess(shown -> {
                    if (shown || overdue) {
                        trail.journal()
                                .recordEventually(new ActivityEvent.Concluded(
                                        attempt.decision().id(),
                                        attempt.key(),
                                        enforcer.now(),
                                        shown ? Outcome.COMMITTED : Outcome.UNKNOWN,
                                        null,
                                        List.of(),
                                        true));
                    }
                });
    }

    /** A snapshot's id and a new table's UUID are the client's own, and a rename takes a known UUID to a new name. */
    private static boolean leavesMark(ActivityEvent.Attempted attempt, ObjectChange change) {
        return change.uuid() != null
                && (!change.snapshots().isEmpty()
                        || change.renameTo() != null
                        || (change.updates().contains("assign-uuid")
                                && attempt.objectOf(change).isEmpty()));
    }

    private Future<Boolean> isShown(Upstream upstream, ActivityEvent.Attempted attempt, ObjectChange change) {
        ObjectPath path = change.renameTo() != null
                ? change.renameTo()
                : attempt.objectOf(change)
                        .flatMap(id -> enforcer.lastKnown().pathOf(new Securable.Entity(id)))
                        .orElse(change.path());
        return upstream.lookWithSnapshots(path)
                .compose(seen -> EventLoop.offload(() -> {
                    if (!requireNonNull(change.uuid()).equals(seen.uuid())) {
                        return false;
                    }
                    Optional<Instant> marked = change.snapshots().isEmpty()
                            ? Optional.of(attempt.time())
                            : Optional.ofNullable(seen.snapshotTimes()
                                            .get(change.snapshots().get(0)))
                                    .filter(made -> made.isAfter(attempt.time().minus(SNAPSHOT_MADE_WITHIN)));
                    return marked.isPresent() && !hasRival(attempt, change);
                }));
    }

    /** Iceberg's clients try a commit again with the same snapshot. */
    private boolean hasRival(ActivityEvent.Attempted attempt, ObjectChange change) {
        var found = new AtomicBoolean();
        List<String> facets = Stream.concat(
                        Stream.of(Facets.name(change.path().parts())),
                        attempt.objectOf(change).map(Facets::object).stream())
                .toList();
        return trail.read(Trail.ACTIVITY, view -> {
            view.find(
                    facets,
                    attempt.time().minus(SNAPSHOT_MADE_WITHIN),
                    Instant.MAX,
                    true,
                    second -> !found.get(),
                    hit -> {
                        if (mayHaveLanded(hit)
                                && hit.event() instanceof ActivityEvent.Attempted other
                                && !other.decision()
                                        .id()
                                        .equals(attempt.decision().id())
                                && other.changes().stream().anyMatch(theirs -> leavesSameMark(change, theirs))) {
                            found.set(true);
                        }
                    });
            return found.get();
        });
    }

    private static boolean leavesSameMark(ObjectChange ours, ObjectChange theirs) {
        return Objects.equals(ours.uuid(), theirs.uuid())
                && (ours.snapshots().isEmpty()
                        ? Objects.equals(ours.renameTo(), theirs.renameTo())
                                && (ours.renameTo() != null || theirs.updates().contains("assign-uuid"))
                        : theirs.snapshots().contains(ours.snapshots().get(0)));
    }
}
