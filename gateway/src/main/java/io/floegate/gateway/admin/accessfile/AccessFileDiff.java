package io.floegate.gateway.admin.accessfile;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.EventHandlers;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.GranteeName;
import io.floegate.gateway.api.AccessFileEndpoints.FileChange;
import io.floegate.gateway.config.AccessFile;
import io.floegate.gateway.config.RefPatterns;
import io.floegate.gateway.enforce.DirectGrantRoles;
import io.floegate.gateway.enforce.TagEvents;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.enforce.input.RuleTexts;
import io.floegate.projections.state.AccessState;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** The events of an apply in an access file's own terms, without the roles that only carry direct grants. */
@Internal
public final class AccessFileDiff {
    private static final EventHandlers<AccessEvent, AccessFileDiff> CASES =
            EventHandlers.<AccessEvent, AccessFileDiff>over(AccessEvent.class)
                    .on(AccessEvent.Granted.class, (d, e) -> d.granted.add(e.grant()))
                    .on(AccessEvent.Revoked.class, (d, e) -> d.revoked.add(e.grant()))
                    .on(AccessEvent.PrincipalCreated.class, (d, e) -> d.line("add", text(e.principal())))
                    .on(
                            AccessEvent.PrincipalUpdated.class,
                            (d, e) -> d.line(
                                    "change",
                                    "principal %s: properties %s"
                                            .formatted(
                                                    e.principal().name(),
                                                    new TreeMap<>(e.principal().properties()))))
                    .on(
                            AccessEvent.PrincipalDeleted.class,
                            (d, e) -> d.line(
                                    "remove",
                                    "principal "
                                            + d.before
                                                    .principals()
                                                    .get(e.principal())
                                                    .orElseThrow()
                                                    .name()))
                    .on(
                            AccessEvent.RoleCreated.class,
                            (d, e) -> d.role("add", d.after, e.role().id(), ""))
                    .on(
                            AccessEvent.RoleUpdated.class,
                            (d, e) -> d.role(
                                    "change",
                                    d.after,
                                    e.role().id(),
                                    ": properties " + new TreeMap<>(e.role().properties())))
                    .on(AccessEvent.RoleDeleted.class, (d, e) -> d.role("remove", d.before, e.role(), ""))
                    .on(
                            AccessEvent.RoleAssigned.class,
                            (d, e) -> d.role("add", d.after, e.role(), " for " + GranteeName.of(d.after, e.to())))
                    .on(
                            AccessEvent.RoleUnassigned.class,
                            (d, e) ->
                                    d.role("remove", d.before, e.role(), " for " + GranteeName.of(d.before, e.from())))
                    .on(
                            AccessEvent.InheritanceSet.class,
                            (d, e) -> d.line(
                                    e.inherits() ? "remove" : "add",
                                    "inheritance off on " + d.before.lastPathOf(e.on())))
                    .onEach(
                            AccessFileDiff::readRule,
                            AccessEvent.MaskAdded.class,
                            AccessEvent.MaskRemoved.class,
                            AccessEvent.FilterAdded.class,
                            AccessEvent.FilterRemoved.class)
                    .on(AccessEvent.Cleared.class, (d, e) -> d.tags(e, d.after))
                    .onEach(
                            (d, e) -> d.tags(e, d.before),
                            AccessEvent.Tagged.class,
                            AccessEvent.Untagged.class,
                            AccessEvent.TagRestricted.class,
                            AccessEvent.TagUnrestricted.class,
                            AccessEvent.ClearanceEnded.class,
                            AccessEvent.LineageSet.class,
                            AccessEvent.LineageRemoved.class)
                    // No access file leads to these.
                    .ignoring(
                            AccessEvent.RealmCreated.class,
                            AccessEvent.PolicyActivated.class,
                            AccessEvent.CatalogAttached.class,
                            AccessEvent.ObjectBound.class,
                            AccessEvent.ObjectMoved.class,
                            AccessEvent.ObjectDetached.class,
                            AccessEvent.ObjectDropped.class,
                            AccessEvent.NamespaceDropped.class,
                            AccessEvent.NamespaceReset.class,
                            AccessEvent.IdentityLinked.class,
                            AccessEvent.IdentityUnlinked.class,
                            AccessEvent.JobTokenIssued.class,
                            AccessEvent.Stopped.class,
                            AccessEvent.Resumed.class,
                            AccessEvent.SignedOut.class,
                            AccessEvent.AccessRequested.class,
                            AccessEvent.RequestApproved.class,
                            AccessEvent.RequestRejected.class,
                            AccessEvent.ObjectLocated.class,
                            AccessEvent.TableStaged.class,
                            AccessEvent.CatalogSynced.class,
                            AccessEvent.CatalogPinned.class,
                            AccessEvent.CatalogsReloaded.class,
                            AccessEvent.PlacesHeld.class,
                            AccessEvent.FilesLeft.class,
                            AccessEvent.LocationsReserved.class,
                            AccessEvent.ReservationEnded.class,
                            AccessEvent.ObjectDescribed.class,
                            AccessEvent.Promoted.class,
                            AccessEvent.ReviewOpened.class,
                            AccessEvent.ReviewAnswered.class,
                            AccessEvent.ReviewClosed.class,
                            AccessEvent.KeyRetired.class,
                            AccessEvent.ColumnsReported.class,
                            AccessEvent.DatasetUnmatched.class,
                            AccessEvent.DatasetMatched.class,
                            AccessEvent.DatasetMapped.class,
                            AccessEvent.EdgeSuggested.class,
                            AccessEvent.SuggestionAnswered.class,
                            AccessEvent.LineageKeyIssued.class,
                            AccessEvent.LineageKeyRevoked.class,
                            AccessEvent.RootRecovered.class)
                    .build();

    private final List<Grant> granted = new ArrayList<>();
    private final List<Grant> revoked = new ArrayList<>();
    private final AccessState before;
    private final AccessState after;
    private final List<FileChange> lines = new ArrayList<>();

    private AccessFileDiff(Edit edit) {
        this.before = edit.state();
        this.after = edit.after();
    }

    public static List<FileChange> of(Edit edit) {
        var difference = new AccessFileDiff(edit);
        edit.events().forEach(event -> CASES.accept(difference, event));
        new AccessFileExporter(edit.after(), edit.now())
                .entries(difference.granted.stream())
                .forEach(entry -> difference.line("add", text(entry)));
        new AccessFileExporter(edit.state(), edit.now())
                .entries(difference.revoked.stream())
                .forEach(entry -> difference.line("remove", text(entry)));
        return difference.lines;
    }

    private void tags(AccessEvent event, AccessState state) {
        TagEvents.of(event, state)
                .ifPresent(change -> line(
                        change.adds() ? "add" : "remove",
                        change.what()
                                + (change.other() == null ? "" : ", from " + TagView.nameOf(before, change.other()))));
    }

    private void readRule(AccessEvent event) {
        RuleTexts.Change change = RuleTexts.of(event, before, after);
        line(change.adds() ? "add" : "remove", change.what());
    }

    private void role(String action, AccessState state, Id id, String rest) {
        state.roles()
                .get(id)
                .filter(role -> !DirectGrantRoles.isCarrier(state, role))
                .ifPresent(role -> line(
                        action,
                        (role.catalog() == null ? "role " : "catalog role " + role.catalog() + "/")
                                + role.name()
                                + rest));
    }

    private void line(String action, String what) {
        lines.add(new FileChange(action, what));
    }

    /** With what decides where it may write, and who can log in as it. */
    private static String text(Principal principal) {
        return "principal " + principal.name()
                + (principal.environment() == null ? "" : " in the environment " + principal.environment())
                + (principal.firstLogin() == null
                        ? ""
                        : ", who logs in with the secret of %s at the catalog %s"
                                .formatted(principal.clientId(), principal.firstLogin()));
    }

    private static String text(AccessFile.GrantEntry grant) {
        if (grant.words().equals(List.of(Privilege.OWNERSHIP.name()))) {
            return "owner %s of %s".formatted(grant.to(), grant.place());
        }
        return "%s %s on %s to %s"
                        .formatted(
                                grant.effect() == Effect.DENY ? "deny" : "allow",
                                String.join(",", grant.words()),
                                grant.place(),
                                grant.to())
                + (grant.refs().isEmpty()
                        ? ""
                        : " for the refs "
                                + grant.refs().stream().map(RefPatterns::write).collect(joining(",")))
                + (grant.notBefore() == null ? "" : " from " + grant.notBefore())
                + (grant.expiresAt() == null ? "" : " until " + grant.expiresAt())
                + (grant.reason() == null ? "" : " (%s)".formatted(grant.reason()));
    }
}
