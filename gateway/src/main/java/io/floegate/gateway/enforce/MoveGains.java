package io.floegate.gateway.enforce;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.model.Verdict;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps a caller from gaining rights on a table or view by moving it to a namespace where they hold more. Such a move takes what it
 * would take to grant those rights. The policy is asked about each privilege in both places, so this is not for an event loop.
 *
 * <p>It is not a part of {@link Inquiry#decide}: the needs that it finds go into the recorded action, so that every decision replays as it was made.
 */
@Internal
public final class MoveGains {
    /** For an object that has no id yet, so that it is not taken for whatever has its name in the other namespace. */
    private static final Id UNBOUND = new Id("unbound");

    private final Inquiry inquiry;
    private final Target here;
    private final Target there;

    private MoveGains(Inquiry inquiry, Target object, ObjectPath into) {
        Id id = Objects.requireNonNullElse(object.object(), UNBOUND);
        this.inquiry = inquiry;
        this.here = object.boundTo(id);
        this.there = new Target(into.child(object.path().kind(), object.path().name()), List.of(), id);
    }

    /** For a rename, whose first target is the object and whose second is its new namespace: a refusal, if the caller would gain by it. */
    public static Ruling weigh(Ruling renaming) {
        List<Need> unmet =
                renaming.decision().allowed() ? ofRename(renaming.inquiry(), renaming.decision()) : List.of();
        if (unmet.isEmpty()) {
            return renaming;
        }
        Action action = renaming.decision().action();
        var targets = new ArrayList<>(action.targets());
        Target object = targets.get(0);
        targets.set(
                0,
                new Target(
                        object.path(),
                        Stream.concat(object.needs().stream(), unmet.stream()).toList(),
                        object.object()));
        return new Ruling(
                renaming.inquiry(),
                renaming.inquiry().decide(new Action(action.name(), action.writes(), targets, action.placements())));
    }

    public static List<Need> ofRename(Inquiry inquiry, Decision renaming) {
        List<Target> targets = renaming.action().targets();
        return of(inquiry, targets.get(0), targets.get(1).path());
    }

    /** What the caller lacks on the object, and would have in that namespace: with this token, or with another login. */
    public static List<Need> of(Inquiry inquiry, Target object, ObjectPath into) {
        if (object.path().parent().equals(into)) {
            return List.of();
        }
        return Stream.of(inquiry.subject(), atWidest(inquiry))
                .distinct()
                .flatMap(subject -> new MoveGains(inquiry.about(subject), object, into).gains().stream())
                .distinct()
                .toList();
    }

    private static Subject atWidest(Inquiry inquiry) {
        Subject caller = inquiry.subject();
        List<String> groups = Stream.concat(
                        caller.groups().stream(),
                        inquiry.state().logins().identitiesOf(caller.principal()).stream()
                                .flatMap(link -> link.groups().stream()))
                .distinct()
                .toList();
        return new Subject(
                caller.principal(),
                caller.name(),
                null,
                groups,
                null,
                null,
                null,
                null,
                caller.environment(),
                caller.declaredEnvironment());
    }

    private List<Need> gains() {
        Kind kind = here.path().kind();
        Need sharing = Need.of(
                kind == Kind.TABLE
                        ? Privilege.TABLE_MANAGE_GRANTS_ON_SECURABLE
                        : Privilege.VIEW_MANAGE_GRANTS_ON_SECURABLE);
        List<Need> powers = List.of(
                sharing,
                Need.of(Privilege.CATALOG_MANAGE_ACCESS),
                Need.of(Privilege.TAG_MANAGE),
                Need.of(Privilege.AUDIT_READ));
        List<Need> ofPower = gained(powers, true);
        // Whoever may share the object can have any right to its content.
        if (!ofPower.isEmpty() || ask(inquiry, here, sharing).allowed()) {
            return ofPower;
        }
        List<String> refs =
                grantsThere().flatMap(grant -> grant.refs().stream()).toList();
        // Every rename needs the right to list there, and whoever may drop an object knows of it.
        Set<Privilege> harmless = EnumSet.of(Privilege.TABLE_LIST, Privilege.VIEW_LIST);
        return gained(
                Abilities.on(kind, refs).stream()
                        .filter(need -> !requireNonNull(need.privilege()).administrative()
                                && !harmless.contains(need.privilege()))
                        .toList(),
                false);
    }

    /** @param asLong whether a right that would last longer is a gain too */
    private List<Need> gained(List<Need> needs, boolean asLong) {
        var gained = new ArrayList<Need>();
        for (Inquiry then : nowAndAtEachWidening()) {
            for (Need need : needs) {
                Verdict moved = ask(then, there, need);
                Need same = asLong ? need.lastingThrough(moved.until()) : need;
                if (moved.allowed()
                        && Stream.of(inquiry, then)
                                .noneMatch(time -> ask(time, here, same).allowed())) {
                    gained.add(same);
                }
            }
        }
        return gained;
    }

    /** An allow may be yet to begin, and a deny may end. */
    private List<Inquiry> nowAndAtEachWidening() {
        Stream<Inquiry> later = grantsThere()
                .flatMap(grant -> Stream.ofNullable(grant.denies() ? grant.expiresAt() : grant.notBefore()))
                .filter(inquiry.now()::isBefore)
                .distinct()
                .map(inquiry::at);
        return Stream.concat(Stream.of(inquiry), later).toList();
    }

    private Stream<Grant> grantsThere() {
        return inquiry.grantsOnPathTo(there.path().parent());
    }

    private static Verdict ask(Inquiry inquiry, Target object, Need need) {
        return inquiry.decide(Action.reading("explain", new Target(object.path(), List.of(need), object.object())))
                .verdict();
    }
}
