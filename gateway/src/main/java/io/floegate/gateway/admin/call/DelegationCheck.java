package io.floegate.gateway.admin.call;

import static io.floegate.eventlog.model.Privilege.CATALOG_MANAGE_ACCESS;
import static io.floegate.eventlog.model.Privilege.SERVICE_MANAGE_ACCESS;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.AccessEvent.Granted;
import io.floegate.eventlog.event.AccessEvent.InheritanceSet;
import io.floegate.eventlog.event.AccessEvent.PrincipalUpdated;
import io.floegate.eventlog.event.AccessEvent.Revoked;
import io.floegate.eventlog.event.AccessEvent.RoleAssigned;
import io.floegate.eventlog.event.AccessEvent.RoleDeleted;
import io.floegate.eventlog.event.AccessEvent.RoleUnassigned;
import io.floegate.eventlog.event.EventHandlers;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Identity;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.SecretHash;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Keeps anyone from handing out or keeping administrative power that they were not given. It works out what a change's
 * events amount to, whichever route made them, and asks the policy for that:
 *
 * <ul>
 *   <li>Giving an administrative privilege, or lifting its deny, needs that privilege there, for as long.
 *   <li>Lifting any deny needs the right to manage access there.
 *   <li>An owner shares within the limits of {@link OwnerCheck}.
 *   <li>No change may reach into a place where the caller is denied that right.
 * </ul>
 */
@Internal
public final class DelegationCheck {
    private static final Need MANAGE_TAGS = Need.of(Privilege.TAG_MANAGE);
    private static final Set<Privilege> REACH_ALL_CONTENT = Set.of(
            Privilege.PRINCIPAL_IMPERSONATE, Privilege.SERVICE_ENFORCE_RESTRICTIONS, Privilege.SERVICE_BUILD_COPIES);

    private static final EventHandlers<AccessEvent, DelegationCheck> CASES =
            EventHandlers.<AccessEvent, DelegationCheck>over(AccessEvent.class)
                    .on(Granted.class, (d, e) -> d.granting(e.grant()))
                    .on(Revoked.class, (d, e) -> d.revoking(e.grant()))
                    .on(
                            RoleAssigned.class,
                            (d, e) -> Directory.grantsThrough(d.after, e.role()).forEach(d::adding))
                    .on(
                            RoleUnassigned.class,
                            (d, e) ->
                                    Directory.grantsThrough(d.before, e.role()).forEach(d::removing))
                    .on(RoleDeleted.class, (d, e) -> d.deleting(e.role()))
                    .on(
                            AccessEvent.Tagged.class,
                            (d, e) -> d.ask(e.tagging().on().securable(), MANAGE_TAGS))
                    .on(
                            AccessEvent.Untagged.class,
                            (d, e) -> d.untagging(e.tagging().on().securable()))
                    .on(AccessEvent.LineageSet.class, (d, e) -> d.setting(e.edge()))
                    .on(AccessEvent.LineageRemoved.class, (d, e) -> d.managingBothEnds(e.edge()))
                    .on(AccessEvent.MaskAdded.class, (d, e) -> d.ruling(e.mask().securable()))
                    .on(
                            AccessEvent.MaskRemoved.class,
                            (d, e) -> d.ruling(e.mask().securable()))
                    .on(
                            AccessEvent.FilterAdded.class,
                            (d, e) -> d.ruling(e.filter().securable()))
                    .on(
                            AccessEvent.FilterRemoved.class,
                            (d, e) -> d.ruling(e.filter().securable()))
                    .on(AccessEvent.SuggestionAnswered.class, DelegationCheck::answering)
                    .on(
                            AccessEvent.LineageKeyIssued.class,
                            (d, e) -> d.handingOver(e.key().principal()))
                    .on(InheritanceSet.class, (d, e) -> d.cuttingOff(e.on()))
                    .on(
                            AccessEvent.ReviewOpened.class,
                            (d, e) -> d.reaching(e.review().on(), Need.of(CATALOG_MANAGE_ACCESS), d::barsManaging))
                    .on(AccessEvent.RequestApproved.class, (d, e) -> d.approving(e.request()))
                    .on(AccessEvent.IdentityLinked.class, (d, e) -> d.linking(e.identity()))
                    .on(AccessEvent.IdentityUnlinked.class, (d, e) -> d.parting(e.identity()))
                    .on(
                            AccessEvent.PrincipalDeleted.class,
                            (d, e) -> d.before
                                    .logins()
                                    .identitiesOf(e.principal())
                                    .forEach(d::parting))
                    .on(AccessEvent.PolicyActivated.class, (d, e) -> d.reachingEverywhere())
                    .on(PrincipalUpdated.class, (d, e) -> d.updating(e.principal()))
                    // Their routes ask for all that these take.
                    .ignoring(
                            AccessEvent.PrincipalCreated.class,
                            AccessEvent.RoleCreated.class,
                            AccessEvent.RoleUpdated.class,
                            AccessEvent.Stopped.class,
                            AccessEvent.Resumed.class,
                            AccessEvent.SignedOut.class,
                            AccessEvent.AccessRequested.class,
                            AccessEvent.RequestRejected.class,
                            AccessEvent.CatalogPinned.class,
                            AccessEvent.FilesLeft.class,
                            AccessEvent.Promoted.class,
                            AccessEvent.TagRestricted.class,
                            AccessEvent.TagUnrestricted.class,
                            AccessEvent.Cleared.class,
                            AccessEvent.ClearanceEnded.class,
                            AccessEvent.ReviewAnswered.class,
                            AccessEvent.ReviewClosed.class,
                            AccessEvent.KeyRetired.class,
                            AccessEvent.DatasetMapped.class,
                            AccessEvent.LineageKeyRevoked.class)
                    // The gateway records these by itself, from what it has seen or checked.
                    .onEach(
                            DelegationCheck::refuse,
                            AccessEvent.RealmCreated.class,
                            AccessEvent.CatalogAttached.class,
                            AccessEvent.ObjectBound.class,
                            AccessEvent.ObjectMoved.class,
                            AccessEvent.ObjectDetached.class,
                            AccessEvent.ObjectDropped.class,
                            AccessEvent.NamespaceDropped.class,
                            AccessEvent.NamespaceReset.class,
                            AccessEvent.JobTokenIssued.class,
                            AccessEvent.ObjectLocated.class,
                            AccessEvent.TableStaged.class,
                            AccessEvent.CatalogSynced.class,
                            AccessEvent.CatalogsReloaded.class,
                            AccessEvent.PlacesHeld.class,
                            AccessEvent.LocationsReserved.class,
                            AccessEvent.ReservationEnded.class,
                            AccessEvent.ObjectDescribed.class,
                            AccessEvent.RootRecovered.class,
                            AccessEvent.ColumnsReported.class,
                            AccessEvent.DatasetUnmatched.class,
                            AccessEvent.DatasetMatched.class,
                            AccessEvent.EdgeSuggested.class)
                    .build();

    private final Authority authority;
    private final AccessState before;
    private final AccessState after;
    private final List<Grant> ownDenies;
    private final OwnerCheck owner;
    private final Set<Target> targets = new LinkedHashSet<>();

    public DelegationCheck(Authority authority, AccessState after) {
        this.authority = authority;
        this.before = authority.state();
        this.after = after;
        Subject caller = authority.subject();
        // As in a decision, the groups of the principal's users count, whatever it has logged in with.
        List<Grant> denies = Stream.concat(
                        deniesOf(before, caller.principal()), deniesOfGroups(before, caller.groups()))
                .filter(this::unexpired)
                .distinct()
                .toList();
        this.ownDenies =
                denies.stream().filter(grant -> administers(grant.privilege())).toList();
        this.owner = new OwnerCheck(authority, denies);
    }

    /** Reading the audit trail changes nobody's rights, but it is a manager's to give. */
    public static boolean administers(Privilege privilege) {
        return privilege.administrative() || privilege == Privilege.AUDIT_READ;
    }

    /** What it takes to grant or revoke on that kind of object. */
    public static Privilege managing(Kind kind) {
        return switch (kind) {
            case SERVICE -> SERVICE_MANAGE_ACCESS;
            case CATALOG -> Privilege.CATALOG_MANAGE_GRANTS_ON_SECURABLE;
            case NAMESPACE, FUNCTION -> Privilege.NAMESPACE_MANAGE_GRANTS_ON_SECURABLE;
            case TABLE -> Privilege.TABLE_MANAGE_GRANTS_ON_SECURABLE;
            case VIEW -> Privilege.VIEW_MANAGE_GRANTS_ON_SECURABLE;
        };
    }

    /** What it takes to add or remove a mask or a row filter of a table, or a mask on a tag. */
    public static Need managingRules(Securable on) {
        return on.equals(Securable.SERVICE) ? MANAGE_TAGS : Need.of(managing(Kind.TABLE));
    }

    void require(List<AccessEvent> events) {
        events.forEach(event -> CASES.accept(this, event));
        if (targets.isEmpty()) {
            return;
        }
        try {
            authority.require(List.copyOf(targets));
        } catch (Refusal refusal) {
            // The caller did not name these objects, so a 404 would both mislead and reveal one.
            throw refusal.status() == 403
                    ? refusal
                    : Refusal.forbidden("This reaches an object whose access %s may not manage"
                            .formatted(authority.subject().name()));
        }
    }

    /** For what shows every grant: a deny under a catalog takes a part of it from its manager. */
    public void requireEverywhere() {
        reachingEverywhere();
        require(List.of());
    }

    private void reachingEverywhere() {
        ownDenies.stream()
                .filter(deny -> barsManaging(deny) && before.pathOf(deny.on()).isPresent())
                .forEach(deny -> ask(deny.on(), Need.of(CATALOG_MANAGE_ACCESS)));
    }

    private void refuse(AccessEvent event) {
        throw Refusal.forbidden("No administrative call may record the event "
                + event.getClass().getSimpleName());
    }

    private void deleting(Id role) {
        if (isHeld(role)) {
            Directory.grantsThrough(before, role).forEach(this::removing);
        }
    }

    private void approving(Id request) {
        before.requests().get(request).map(filed -> filed.request().deletion()).ifPresent(owner::requireNotBarredFrom);
    }

    private void untagging(Securable on) {
        ask(on, MANAGE_TAGS);
        reaching(on, MANAGE_TAGS, deny -> true);
    }

    private void ruling(Securable on) {
        ask(on, managingRules(on));
        guarding(on);
    }

    private void cuttingOff(Securable on) {
        reaching(on, Need.of(CATALOG_MANAGE_ACCESS), this::barsManaging);
        guarding(on);
    }

    /** The right to manage grants is enough for a guard, unless it may come from owning. */
    private void guarding(Securable on) {
        if (owner.callerOwnsAnything() && pathOf(on).depth() > 1) {
            ask(on, Need.of(CATALOG_MANAGE_ACCESS));
        }
    }

    private void setting(Edge edge) {
        if (!onlyAddsDownstream(edge)) {
            managingBothEnds(edge);
        }
    }

    private void answering(AccessEvent.SuggestionAnswered answer) {
        Edge edge = answer.suggestion().edge();
        if (answer.accepted()) {
            ask(edge.target().securable(), MANAGE_TAGS);
        } else {
            managingBothEnds(edge);
        }
    }

    private void updating(Principal principal) {
        if (takesOver(principal)) {
            handingOver(principal.id());
        }
    }

    private void linking(Identity link) {
        handingOver(link.principal());
        before.logins().identityOf(link.user()).ifPresent(this::parting);
    }

    /** A user and a principal are under each other's denies. To part them lifts those, for whichever can still log in. */
    private void parting(Identity old) {
        if (before.logins().disabled(old.principal())) {
            throw Refusal.conflict(
                    "%s is disabled. Without the principal or its link, its user could sign in again with the rights of their groups: remove the user at the identity provider, and enable the principal first"
                            .formatted(before.principals()
                                    .get(old.principal())
                                    .orElseThrow()
                                    .name()));
        }
        Optional<Identity> moved = after.logins().identityOf(old.user());
        Set<Grant> kept = moved.map(link -> deniesOf(after, link.principal()))
                .orElseGet(() -> deniesOfGroups(after, old.groups()))
                .collect(toCollection(HashSet::new));
        after.principals()
                .get(old.principal())
                .filter(left -> !left.secrets().isEmpty()
                        || !after.logins().identitiesOf(left.id()).isEmpty())
                .ifPresent(left -> kept.retainAll(deniesOf(after, left.id()).collect(toSet())));
        deniesOf(before, old.principal()).filter(deny -> !kept.contains(deny)).forEach(this::removing);
    }

    private static Stream<Grant> deniesOf(AccessState state, Id principal) {
        return Stream.concat(
                Directory.grantsOf(state, Grantee.principal(principal)).filter(Grant::denies),
                state.logins().identitiesOf(principal).stream().flatMap(link -> deniesOfGroups(state, link.groups())));
    }

    private static Stream<Grant> deniesOfGroups(AccessState state, List<String> groups) {
        return groups.stream()
                .flatMap(group -> Directory.grantsOf(state, Grantee.group(group)))
                .filter(Grant::denies);
    }

    private void handingOver(Id principal) {
        Directory.grantsOf(before, Grantee.principal(principal)).forEach(this::adding);
    }

    private boolean onlyAddsDownstream(Edge edge) {
        Optional<Edge> old = before.tags().lineage().edge(edge.source(), edge.target());
        return edge.propagation() == old.map(Edge::propagation).orElse(Edge.Propagation.ONE_TO_TWO)
                && edge.blocked().equals(old.map(Edge::blocked).orElse(List.of()));
    }

    /** Whoever manages only a copy must not free it of its original's tags. */
    private void managingBothEnds(Edge edge) {
        ask(edge.source().securable(), MANAGE_TAGS);
        ask(edge.target().securable(), MANAGE_TAGS);
    }

    private void granting(Grant grant) {
        if (grant.privilege() == Privilege.OWNERSHIP) {
            OwnerCheck.requireSoleAndUnlimited(grant, after);
        }
        adding(grant);
        if (isBeyondOwners(grant)) {
            guarding(grant.on());
        } else {
            owner.requireNotBarredFrom(grant);
        }
    }

    private void revoking(Grant grant) {
        removing(grant);
        if (isBeyondOwners(grant) && unexpired(grant)) {
            guarding(grant.on());
        }
    }

    private static boolean isBeyondOwners(Grant grant) {
        return grant.denies() || (administers(grant.privilege()) && grant.privilege() != Privilege.OWNERSHIP);
    }

    private void adding(Grant grant) {
        if (unexpired(grant)) {
            reaching(grant.on(), Need.of(CATALOG_MANAGE_ACCESS), this::barsManaging);
            if (!grant.denies() && administers(grant.privilege())) {
                handingOut(grant);
            }
        }
    }

    private void removing(Grant grant) {
        if (unexpired(grant)) {
            reaching(grant.on(), Need.of(CATALOG_MANAGE_ACCESS), this::barsManaging);
            if (grant.denies() && administers(grant.privilege())) {
                handingOut(grant);
            } else if (grant.denies()) {
                ask(grant.on(), Need.of(managing(pathOf(grant.on()).kind())));
            }
            if (grant.denies()) {
                guarding(grant.on());
            }
        }
    }

    private void handingOut(Grant grant) {
        if (REACH_ALL_CONTENT.contains(grant.privilege())
                || (grant.privilege() == Privilege.TAG_MANAGE && grant.on().equals(Securable.SERVICE))) {
            // Its holder gets another's rights to content, unfiltered data, or a say over tags, in any catalog.

            holding(Securable.SERVICE, SERVICE_MANAGE_ACCESS, grant);
            for (String catalog : before.realm().catalogs().keySet()) {
                holding(new Securable.Container(ObjectPath.ofCatalog(catalog)), CATALOG_MANAGE_ACCESS, grant);
            }
        } else if (grant.privilege() == Privilege.OWNERSHIP) {
            holding(grant.on(), managing(pathOf(grant.on()).kind()), grant);
        } else {
            holding(grant.on(), grant.privilege(), grant);
        }
    }

    private void holding(Securable on, Privilege privilege, Grant asLongAs) {
        Need need = Need.of(privilege).lastingThrough(asLongAs.expiresAt());
        ask(on, need);
        reaching(on, need, deny -> privilege != SERVICE_MANAGE_ACCESS);
    }

    /** The policy looks along one path at a time, so the places under and above this one where a deny sits are named to it. */
    private void reaching(Securable on, Need need, Predicate<Grant> relevant) {
        for (Grant deny : ownDenies) {
            if (relevant.test(deny)
                    && overlap(pathOf(on).folded(), pathOf(deny.on()).folded())) {
                ask(deny.on(), need);
            }
        }
    }

    private boolean barsManaging(Grant deny) {
        return deny.privilege() == CATALOG_MANAGE_ACCESS
                && (deny.notBefore() == null || !deny.notBefore().isAfter(authority.now()));
    }

    /** Service privileges are not inherited by content, so the service overlaps only with itself. */
    private static boolean overlap(ObjectPath a, ObjectPath b) {
        return a.equals(b) || (a.depth() > 0 && b.depth() > 0 && (a.covers(b) || b.covers(a)));
    }

    private void ask(Securable on, Need need) {
        targets.add(
                Target.of(pathOf(on), need).boundTo(on instanceof Securable.Entity entity ? entity.object() : null));
    }

    /** Whoever sets another principal's secret can be that principal. */
    private boolean takesOver(Principal updated) {
        return !updated.id().equals(authority.subject().principal())
                && before.principals()
                        .get(updated.id())
                        .filter(old -> !idsOfSecrets(old).containsAll(idsOfSecrets(updated)))
                        .isPresent();
    }

    private static List<Id> idsOfSecrets(Principal principal) {
        return principal.secrets().stream().map(SecretHash::id).toList();
    }

    /** A role that goes together with its only holder takes nothing from anyone who stays. */
    private boolean isHeld(Id role) {
        return before.roles().holdersOf(role).stream()
                .anyMatch(holder -> holder.type() != Grantee.Type.PRINCIPAL
                        || after.principals().get(new Id(holder.key())).isPresent());
    }

    private boolean unexpired(Grant grant) {
        return grant.expiresAt() == null || grant.expiresAt().isAfter(authority.now());
    }

    private ObjectPath pathOf(Securable securable) {
        return before.lastPathOf(securable);
    }
}
