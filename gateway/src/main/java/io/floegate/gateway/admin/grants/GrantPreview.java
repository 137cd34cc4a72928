package io.floegate.gateway.admin.grants;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.model.Verdict;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.Endpoint;
import io.floegate.gateway.api.GrantEndpoints.AccessChange;
import io.floegate.gateway.api.GrantEndpoints.Place;
import io.floegate.gateway.api.GrantEndpoints.Preview;
import io.floegate.gateway.enforce.Abilities;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Asks the policy what each holder of a changed role can do before and after a grant, a deny or a revoke.
 *
 * @param caller on the state before
 * @param places what the change's name may mean
 */
record GrantPreview(Inquiry caller, AccessState after, List<Grant> changed, List<ObjectPath> places) {
    static final String ACTION = "previewAccess";
    /** Pairs of a holder and a place, each of which takes about a hundred decisions. */
    private static final int MAX_ASKED = 1000;

    private record Shift(ObjectPath place, Set<Privilege> gained, Set<Privilege> lost) {
        boolean addsTo(Shift other) {
            return !other.gained.containsAll(gained) || !other.lost.containsAll(lost);
        }
    }

    /** Of a change that was just drawn up. The answer names principals, so it is for auditors. */
    static GrantPreview of(Edit edit, List<Grant> changed) {
        List<ObjectPath> places = changed.stream()
                .flatMap(grant -> edit.state().pathOf(grant.on()).stream())
                .distinct()
                .toList();
        places.forEach(place -> edit.authority().require(Target.of(place, Privilege.AUDIT_READ)));
        return new GrantPreview(edit.authority().inquiry(), edit.after(), changed, places);
    }

    static Future<Reply> reply(Endpoint<?, Preview> endpoint, Decided<GrantPreview> drafted, UnseenGroups groups) {
        return EventLoop.offload(
                () -> endpoint.reply(drafted.value().find(groups)).decidedBy(drafted.decision()));
    }

    private Preview find(UnseenGroups groups) {
        Predicate<Target> audited = caller.filter(ACTION);
        var changes = new ArrayList<AccessChange>();
        int room = MAX_ASKED;
        Iterator<Subject> holders = Abilities.holdersOf(
                        after, changed.stream().map(Grant::role).collect(Collectors.toSet()))
                .iterator();
        while (room >= 0 && holders.hasNext()) {
            Inquiry before = caller.about(holders.next());
            for (ObjectPath place : places) {
                List<ObjectPath> below = placesBelow(before, place);
                Shift own = shift(before, place);
                Stream.concat(
                                Stream.of(own),
                                below.stream()
                                        .limit(Math.max(room, 0) / moments().size())
                                        .map(other -> shift(before, other))
                                        .filter(shift -> shift.addsTo(own)))
                        .filter(shift ->
                                !shift.gained().isEmpty() || !shift.lost().isEmpty())
                        .forEach(shift -> changes.add(describe(
                                before.subject(),
                                shift,
                                audited.test(Target.of(shift.place(), Privilege.AUDIT_READ)))));
                room -= (1 + below.size()) * moments().size();
            }
        }
        return new Preview(
                changes,
                holders.hasNext() || room < -moments().size(),
                moments().get(0),
                changed.size(),
                false,
                groups.warnings(after));
    }

    /** Each of the grants is judged now, or at its beginning if that is still to come. */
    private List<Instant> moments() {
        List<Instant> beginnings = changed.stream()
                .map(grant -> grant.notBefore() != null && grant.notBefore().isAfter(caller.now())
                        ? grant.notBefore()
                        : caller.now())
                .distinct()
                .sorted()
                .toList();
        return beginnings.isEmpty() ? List.of(caller.now()) : beginnings;
    }

    /** A deny on a namespace also takes away what was granted under it. An allow does no more there than on the namespace itself. */
    private List<ObjectPath> placesBelow(Inquiry holder, ObjectPath place) {
        return changed.stream().noneMatch(Grant::denies) || place.depth() == 0
                ? List.of()
                : holder.placesOfGrants()
                        .filter(other -> place.covers(other) && !place.equals(other))
                        .distinct()
                        .sorted(Comparator.comparing(ObjectPath::toString))
                        .toList();
    }

    private Shift shift(Inquiry before, ObjectPath place) {
        var shift = new Shift(place, EnumSet.noneOf(Privilege.class), EnumSet.noneOf(Privilege.class));
        for (Instant moment : moments()) {
            Inquiry without = before.at(moment);
            Inquiry with = without.in(after);
            for (Need need : Abilities.on(place.kind(), refsAt(before, place))) {
                boolean could = holds(without, Target.of(place, need));
                if (could != holds(with, Target.of(place, need))) {
                    (could ? shift.lost() : shift.gained()).add(requireNonNull(need.privilege()));
                }
            }
        }
        return shift;
    }

    /** A change for all refs can make a difference on just those that the holder's other grants name. */
    private List<String> refsAt(Inquiry holder, ObjectPath place) {
        return Stream.concat(changed.stream(), holder.grantsOnPathTo(place))
                .flatMap(grant -> grant.refs().stream())
                .distinct()
                .toList();
    }

    /** Shadow mode is left out: it ends, and the rights stay. */
    private static boolean holds(Inquiry inquiry, Target target) {
        Verdict verdict = Abilities.ask(inquiry, target).verdict();
        return verdict.allowed() && !verdict.shadowed();
    }

    private AccessChange describe(Subject subject, Shift shift, boolean named) {
        return new AccessChange(
                named
                        ? Place.of(shift.place())
                        : new Place(TagView.HIDDEN, shift.place().kind().label()),
                subject.name(),
                Abilities.isGroup(after, subject),
                Documents.texts(shift.gained()),
                Documents.texts(shift.lost()));
    }
}
