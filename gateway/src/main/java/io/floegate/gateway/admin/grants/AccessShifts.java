package io.floegate.gateway.admin.grants;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.GrantEndpoints.AccessChange;
import io.floegate.gateway.api.GrantEndpoints.Place;
import io.floegate.gateway.enforce.Abilities;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.Refusals;
import io.floegate.gateway.enforce.TagView;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Asks the policy what the holders of some grants can do before and after a change that bears on those grants.
 *
 * @param caller on the state before
 * @param concerned leaves out the holders for whom nothing can change
 */
@Internal
public record AccessShifts(Inquiry caller, AccessState after, List<Grant> changed, Predicate<Subject> concerned) {
    public static final String ACTION = Refusals.PREVIEW;

    /** Triples of a holder, a place and a moment, each of which takes about a hundred decisions. */
    private static final int MAX_ASKED = 1000;

    private static final int MAX_MOMENTS = 10;
    private static final int MAX_WARNINGS = 5;

    /** @param overridden says who would be refused what they are given */
    public record Found(List<AccessChange> changes, List<String> overridden, boolean truncated) {}

    private record Shift(ObjectPath place, Instant from, Set<Privilege> gained, Set<Privilege> lost) {
        boolean addsTo(List<Shift> others) {
            return !others.stream()
                            .flatMap(other -> other.gained.stream())
                            .toList()
                            .containsAll(gained)
                    || !others.stream()
                            .flatMap(other -> other.lost.stream())
                            .toList()
                            .containsAll(lost);
        }
    }

    /** Where the grants are. */
    public List<ObjectPath> places() {
        return changed.stream()
                .flatMap(grant -> caller.state().pathOf(grant.on()).stream())
                .distinct()
                .toList();
    }

    /** Now, or the first beginning if all the grants are still to come. */
    public Instant beginning() {
        return changed.stream()
                .map(this::beginningOf)
                .min(Comparator.naturalOrder())
                .orElse(caller.now());
    }

    /** Not for an event loop. */
    public Found find() {
        Predicate<Target> audited = caller.filter(ACTION);
        List<ObjectPath> places = places();
        var changes = new ArrayList<AccessChange>();
        var overridden = new ArrayList<String>();
        int room = MAX_ASKED;
        for (Subject holder : holders()) {
            Inquiry before = caller.about(holder);
            for (ObjectPath place : places) {
                var own = new ArrayList<Shift>();
                for (ObjectPath asked : placeAndBelow(before, place)) {
                    List<Instant> moments = moments(before, asked);
                    if (room <= 0 || moments.size() > MAX_MOMENTS) {
                        return new Found(changes, overridden, true);
                    }
                    room -= moments.size();
                    List<Shift> shifts = shifts(before, asked, moments);
                    shifts.stream()
                            .filter(shift -> shift.addsTo(own))
                            .forEach(shift -> changes.add(
                                    describe(holder, shift, audited.test(Target.of(asked, Privilege.AUDIT_READ)))));
                    if (asked.equals(place)) {
                        own.addAll(shifts);
                    }
                }
                if (overridden.size() < MAX_WARNINGS) {
                    overriding(before, place).ifPresent(overridden::add);
                }
            }
        }
        return new Found(changes, overridden, false);
    }

    private List<Subject> holders() {
        Set<Id> roles = changed.stream().map(Grant::role).collect(Collectors.toSet());
        return Stream.of(after, caller.state())
                .flatMap(state -> Abilities.holdersOf(state, roles))
                .distinct()
                .filter(concerned)
                .toList();
    }

    /** A deny on a namespace also takes away what was granted under it. An allow does no more there than on the namespace itself. */
    private List<ObjectPath> placeAndBelow(Inquiry holder, ObjectPath place) {
        Stream<ObjectPath> below = changed.stream().noneMatch(Grant::denies) || place.depth() == 0
                ? Stream.empty()
                : holder.placesOfGrants()
                        .filter(other -> place.covers(other) && !place.equals(other))
                        .distinct()
                        .sorted(Comparator.comparing(ObjectPath::toString));
        return Stream.concat(Stream.of(place), below).toList();
    }

    /** A change that makes no difference now can make one when another of the holder's grants begins or ends. */
    private List<Instant> moments(Inquiry holder, ObjectPath place) {
        List<Grant> here = changed.stream()
                .filter(grant -> after.lastPathOf(grant.on()).covers(place))
                .toList();
        Stream<Instant> turns = holder.grantsOnPathTo(place)
                .flatMap(grant ->
                        Stream.concat(Stream.ofNullable(grant.notBefore()), Stream.ofNullable(grant.expiresAt())))
                .filter(time -> time.isAfter(caller.now()) && here.stream().anyMatch(grant -> grant.liveAt(time)));
        return Stream.concat(here.stream().map(this::beginningOf), turns)
                .distinct()
                .sorted()
                .toList();
    }

    private Instant beginningOf(Grant grant) {
        return grant.notBefore() != null && grant.notBefore().isAfter(caller.now()) ? grant.notBefore() : caller.now();
    }

    /** Each privilege is told at the first moment at which it differs. */
    private List<Shift> shifts(Inquiry before, ObjectPath place, List<Instant> moments) {
        var shifts = new ArrayList<Shift>();
        List<Need> open = new ArrayList<>(Abilities.on(place.kind(), refsAt(before, place)));
        for (Instant moment : moments) {
            Inquiry without = before.at(moment);
            Inquiry with = without.in(after);
            var shift = new Shift(place, moment, EnumSet.noneOf(Privilege.class), EnumSet.noneOf(Privilege.class));
            for (Need need : List.copyOf(open)) {
                boolean could = Abilities.holds(without, Target.of(place, need));
                if (could != Abilities.holds(with, Target.of(place, need))) {
                    (could ? shift.lost() : shift.gained()).add(requireNonNull(need.privilege()));
                    open.remove(need);
                }
            }
            shifts.add(shift);
        }
        return shifts;
    }

    /** A change for all refs can make a difference on just those that the holder's other grants name. */
    private List<String> refsAt(Inquiry holder, ObjectPath place) {
        return Stream.concat(changed.stream(), holder.grantsOnPathTo(place))
                .flatMap(grant -> grant.refs().stream())
                .distinct()
                .toList();
    }

    /** Why the holder could not use an allow that they get here. */
    private Optional<String> overriding(Inquiry before, ObjectPath place) {
        Set<Grant> had = before.grantsOnPathTo(place).collect(Collectors.toSet());
        Inquiry with = before.in(after);
        return with.grantsOnPathTo(place)
                .filter(grant -> !grant.denies()
                        && !had.contains(grant)
                        && after.lastPathOf(grant.on()).equals(place))
                .map(grant -> Abilities.ask(
                        with.at(beginningOf(grant)),
                        Target.of(
                                place,
                                Need.asked(
                                        grant.privilege(),
                                        grant.refs().stream().findFirst().orElse(null)))))
                .flatMap(decision -> decision.verdict().reasons().stream()
                        .limit(1)
                        .map(reason -> "%s would still be refused: %s"
                                .formatted(before.subject().name(), Refusals.describe(decision, reason))))
                .findFirst();
    }

    private AccessChange describe(Subject subject, Shift shift, boolean named) {
        return new AccessChange(
                named
                        ? Place.of(shift.place())
                        : new Place(TagView.HIDDEN, shift.place().kind().label()),
                subject.name(),
                Abilities.isGroup(caller.state(), subject),
                Documents.texts(shift.gained()),
                Documents.texts(shift.lost()),
                shift.from().isAfter(caller.now()) ? shift.from() : null);
    }
}
