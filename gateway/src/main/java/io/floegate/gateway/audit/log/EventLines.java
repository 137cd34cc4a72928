package io.floegate.gateway.audit.log;

import static java.util.stream.Collectors.joining;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.EventCases;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.GrantReview;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.SuggestedEdge;
import io.floegate.gateway.audit.log.Entry.About;
import io.floegate.gateway.enforce.TagEvents;
import io.floegate.gateway.enforce.input.RuleTexts;
import io.floegate.gateway.http.Json;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Reviews;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The line of each change of access in the audit log. */
record EventLines(NamesAtChange names) {
    private static final EventCases<AccessEvent, NamesAtChange, Optional<Line>> CASES =
            EventCases.<AccessEvent, NamesAtChange, Optional<Line>>over(AccessEvent.class)
                    .on(
                            AccessEvent.PrincipalCreated.class,
                            (n, e) -> principalLine(e, e.principal().name()))
                    .on(
                            AccessEvent.PrincipalUpdated.class,
                            (n, e) -> principalLine(e, e.principal().name()))
                    .on(AccessEvent.PrincipalDeleted.class, (n, e) -> principalLine(e, n.principalName(e.principal())))
                    .on(
                            AccessEvent.RoleCreated.class,
                            (n, e) -> roleLine(n, e, e.role().id()))
                    .on(
                            AccessEvent.RoleUpdated.class,
                            (n, e) -> roleLine(n, e, e.role().id()))
                    .on(AccessEvent.RoleDeleted.class, (n, e) -> roleLine(n, e, e.role()))
                    .on(AccessEvent.RoleAssigned.class, (n, e) -> roleLine(n, e, e.role(), "grantee", n.nameOf(e.to())))
                    .on(
                            AccessEvent.RoleUnassigned.class,
                            (n, e) -> roleLine(n, e, e.role(), "grantee", n.nameOf(e.from())))
                    .on(
                            AccessEvent.InheritanceSet.class,
                            (n, e) -> line(
                                    e, EntryKind.INHERIT, n.about(e.on()), "inheritance", e.inherits() ? "on" : "off"))
                    .on(
                            AccessEvent.PolicyActivated.class,
                            (n, e) -> line(e, EntryKind.POLICY, About.SERVICE, "digest", e.digest()))
                    .on(
                            AccessEvent.ObjectBound.class,
                            (n, e) -> line(e, EntryKind.IDENTITY, n.about(e.object()), "table-uuid", e.uuid()))
                    .on(AccessEvent.ObjectMoved.class, (n, e) -> line(e, EntryKind.IDENTITY, n.about(e.object())))
                    .on(AccessEvent.ObjectDetached.class, (n, e) -> line(e, EntryKind.IDENTITY, n.about(e.object())))
                    .on(AccessEvent.ObjectDropped.class, (n, e) -> line(e, EntryKind.IDENTITY, n.about(e.object())))
                    .on(
                            AccessEvent.ObjectLocated.class,
                            (n, e) -> line(
                                    e,
                                    EntryKind.IDENTITY,
                                    n.about(e.object()),
                                    "location",
                                    e.locations().get(0).text()))
                    .on(
                            AccessEvent.PlacesHeld.class,
                            (n, e) -> line(
                                    e,
                                    EntryKind.IDENTITY,
                                    new About(e.path(), null, null),
                                    "until",
                                    e.until().toString()))
                    .on(
                            AccessEvent.FilesLeft.class,
                            (n, e) -> line(
                                    e,
                                    EntryKind.IDENTITY,
                                    new About(e.path(), e.object(), null),
                                    "location",
                                    e.locations().stream().map(Location::text).collect(joining(" "))))
                    .on(
                            AccessEvent.TableStaged.class,
                            (n, e) -> line(
                                    e,
                                    EntryKind.IDENTITY,
                                    new About(
                                            e.staging().path(),
                                            null,
                                            e.staging().uuid())))
                    .on(
                            AccessEvent.NamespaceDropped.class,
                            (n, e) -> line(e, EntryKind.IDENTITY, new About(e.path(), null, null)))
                    .on(
                            AccessEvent.ReviewOpened.class,
                            (n, e) -> reviewLine(n, e, e.review().id()))
                    .on(AccessEvent.ReviewAnswered.class, EventLines::answerLine)
                    .on(AccessEvent.ReviewClosed.class, (n, e) -> reviewLine(n, e, e.review()))
                    .on(AccessEvent.CatalogsReloaded.class, (n, e) -> reloadLine(e))
                    .on(AccessEvent.CatalogPinned.class, (n, e) -> pinLine(e))
                    .on(
                            AccessEvent.CatalogAttached.class,
                            (n, e) -> line(e, EntryKind.ADMIN, aboutCatalog(e.catalog())))
                    .on(
                            AccessEvent.KeyRetired.class,
                            (n, e) -> line(e, EntryKind.ADMIN, About.SERVICE, "name", e.key()))
                    .on(AccessEvent.RootRecovered.class, (n, e) -> Optional.of(more(n).recoveryLine(e)))
                    .on(AccessEvent.IdentityLinked.class, (n, e) -> Optional.of(more(n).linkLine(e, e.identity())))
                    .on(AccessEvent.IdentityUnlinked.class, (n, e) -> Optional.of(more(n).linkLine(e, e.identity())))
                    .on(AccessEvent.JobTokenIssued.class, (n, e) -> Optional.of(more(n).tokenLine(e)))
                    .on(
                            AccessEvent.Stopped.class,
                            (n, e) -> Optional.of(more(n).stopLine(
                                            e, e.stop().scope(), e.stop().reason())
                                    .and(json -> {
                                        if (e.stop().disables()) {
                                            json.put("disabled", true);
                                        }
                                    })))
                    .on(
                            AccessEvent.SignedOut.class,
                            (n, e) -> line(e, EntryKind.TOKEN, About.SERVICE, "name", n.principalName(e.principal())))
                    .on(AccessEvent.Resumed.class, (n, e) -> Optional.of(more(n).stopLine(e, e.scope(), null)))
                    .on(
                            AccessEvent.AccessRequested.class,
                            (n, e) -> Optional.of(more(n).requestLine(
                                            e, e.request().id(), e.request().reason())))
                    .on(
                            AccessEvent.RequestApproved.class,
                            (n, e) -> Optional.of(more(n).requestLine(
                                            e, e.request(), e.answer().note())))
                    .on(
                            AccessEvent.RequestRejected.class,
                            (n, e) -> Optional.of(more(n).requestLine(
                                            e, e.request(), e.answer().note())))
                    .on(
                            AccessEvent.DatasetUnmatched.class,
                            (n, e) -> line(
                                    e,
                                    EntryKind.LINEAGE,
                                    About.SERVICE,
                                    "name",
                                    e.entry().dataset(),
                                    "job",
                                    e.entry().job()))
                    .on(
                            AccessEvent.DatasetMatched.class,
                            (n, e) -> line(e, EntryKind.LINEAGE, n.about(e.object()), "name", e.dataset()))
                    .on(
                            AccessEvent.DatasetMapped.class,
                            (n, e) -> line(
                                    e,
                                    EntryKind.LINEAGE,
                                    e.to() == null ? About.SERVICE : new About(e.to(), null, null),
                                    "name",
                                    e.dataset()))
                    .on(AccessEvent.EdgeSuggested.class, (n, e) -> suggestionLine(n, e, e.suggestion(), "suggested"))
                    .on(
                            AccessEvent.SuggestionAnswered.class,
                            (n, e) -> suggestionLine(n, e, e.suggestion(), e.accepted() ? "accepted" : "dismissed"))
                    .on(
                            AccessEvent.LineageKeyIssued.class,
                            (n, e) -> keyLine(n, e, e.key().id(), e.key().principal()))
                    .on(AccessEvent.LineageKeyRevoked.class, (n, e) -> keyLine(n, e, e.key(), e.principal()))
                    .onEach(
                            (n, e) -> ruleLine(n, e, EntryKind.MASK),
                            AccessEvent.MaskAdded.class,
                            AccessEvent.MaskRemoved.class)
                    .onEach(
                            (n, e) -> ruleLine(n, e, EntryKind.FILTER),
                            AccessEvent.FilterAdded.class,
                            AccessEvent.FilterRemoved.class)
                    .on(AccessEvent.Promoted.class, (n, e) -> Optional.of(more(n).promotionLine(e)))
                    .onEach((n, e) -> tagLine(n, e, n.after()), AccessEvent.Cleared.class, AccessEvent.LineageSet.class)
                    .onEach(
                            (n, e) -> tagLine(n, e, n.before()),
                            AccessEvent.Tagged.class,
                            AccessEvent.Untagged.class,
                            AccessEvent.TagRestricted.class,
                            AccessEvent.TagUnrestricted.class,
                            AccessEvent.ClearanceEnded.class,
                            AccessEvent.LineageRemoved.class)
                    .onEach(
                            (n, e) -> line(e, EntryKind.ADMIN, About.SERVICE),
                            AccessEvent.RealmCreated.class,
                            AccessEvent.CatalogSynced.class)
                    // AccessEntries puts the grants of a change together. Columns, resets and reservations change no
                    // access.
                    .onEach(
                            (n, e) -> Optional.empty(),
                            AccessEvent.Granted.class,
                            AccessEvent.Revoked.class,
                            AccessEvent.ObjectDescribed.class,
                            AccessEvent.ColumnsReported.class,
                            AccessEvent.NamespaceReset.class,
                            AccessEvent.LocationsReserved.class,
                            AccessEvent.ReservationEnded.class)
                    .build();

    Optional<Line> of(AccessEvent event) {
        return CASES.apply(names, event);
    }

    private static Optional<Line> line(
            AccessEvent event, EntryKind kind, About about, @Nullable String... namesAndValues) {
        return Optional.of(Line.of(event, kind, about, namesAndValues));
    }

    private static CredentialAndRequestLines more(NamesAtChange names) {
        return new CredentialAndRequestLines(names);
    }

    /** An edge is told under its target, without its source, which the same auditor may not see. */
    private static Optional<Line> tagLine(NamesAtChange names, AccessEvent event, AccessState state) {
        return TagEvents.of(event, state)
                .map(change -> Line.of(
                                event,
                                change.other() == null ? EntryKind.TAG : EntryKind.LINEAGE,
                                change.about() == null
                                        ? About.SERVICE
                                        : names.about(change.about().securable()),
                                "name",
                                change.what())
                        .and(json -> json.set("tags", Json.tree(change.tags()))));
    }

    private static Optional<Line> ruleLine(NamesAtChange names, AccessEvent event, EntryKind kind) {
        RuleTexts.Change change = RuleTexts.of(event, names.before(), names.after());
        return Optional.of(Line.of(
                        event,
                        kind,
                        names.about(change.on()),
                        "name",
                        change.what(),
                        "rule",
                        change.id().value())
                .and(json -> Optional.ofNullable(change.tag())
                        .ifPresent(tag -> json.putArray("tags").add(tag.text()))));
    }

    private static Optional<Line> suggestionLine(
            NamesAtChange names, AccessEvent event, SuggestedEdge suggestion, String what) {
        return line(
                event,
                EntryKind.LINEAGE,
                names.about(suggestion.target()),
                "name",
                "edge %s %s".formatted(suggestion.id(), what));
    }

    private static Optional<Line> reviewLine(NamesAtChange names, AccessEvent event, Id id) {
        return names.after()
                .reviews()
                .get(id)
                .map(Reviews.Progress::review)
                .map(review -> Line.of(
                        event,
                        EntryKind.REVIEW,
                        names.about(review.on()),
                        "name",
                        review.name(),
                        "review",
                        id.value()));
    }

    private static Optional<Line> answerLine(NamesAtChange names, AccessEvent.ReviewAnswered event) {
        return names.after().reviews().get(event.review()).map(progress -> {
            GrantReview.Item item = progress.review().items().get(event.item() - 1);
            String result = event.answer().result().name().toLowerCase(Locale.ROOT);
            return Line.of(
                    event,
                    EntryKind.REVIEW,
                    new About(item.path(), Asset.of(item.on()).object(), null),
                    "name",
                    "%s, item %d: %s".formatted(progress.review().name(), event.item(), result),
                    "review",
                    event.review().value(),
                    "grantee",
                    String.join(",", item.to()),
                    "reason",
                    event.answer().note());
        });
    }

    private static Optional<Line> keyLine(NamesAtChange names, AccessEvent event, Id key, Id principal) {
        return line(
                event,
                EntryKind.TOKEN,
                About.SERVICE,
                "name",
                "lineage key %s of %s".formatted(key, names.principalName(principal)));
    }

    private static Optional<Line> principalLine(AccessEvent event, @Nullable String name) {
        return line(event, EntryKind.PRINCIPAL, About.SERVICE, "name", name);
    }

    private static Optional<Line> roleLine(NamesAtChange names, AccessEvent event, Id id, String... namesAndValues) {
        ObjectPath scope =
                names.role(id).map(Role::catalog).map(ObjectPath::ofCatalog).orElse(ObjectPath.SERVICE);
        Line line = Line.of(event, EntryKind.ROLE, new About(scope, null, null), namesAndValues);
        String name = names.nameOf(Grantee.role(id));
        return Optional.of(line.and(json -> json.put("name", name)));
    }

    private static Optional<Line> reloadLine(AccessEvent.CatalogsReloaded event) {
        return line(
                event,
                EntryKind.ADMIN,
                About.SERVICE,
                "added",
                String.join(",", event.added()),
                "changed",
                String.join(",", event.changed()),
                "removed",
                String.join(",", event.removed()));
    }

    private static Optional<Line> pinLine(AccessEvent.CatalogPinned event) {
        return line(
                event,
                EntryKind.ADMIN,
                aboutCatalog(event.catalog()),
                "uri-hash",
                event.manifest().uriHash(),
                "branch",
                event.manifest().branch(),
                "environment",
                event.manifest().environment());
    }

    private static About aboutCatalog(String catalog) {
        return new About(ObjectPath.ofCatalog(catalog), null, null);
    }
}
