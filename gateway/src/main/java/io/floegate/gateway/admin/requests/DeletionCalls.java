package io.floegate.gateway.admin.requests;

import static io.floegate.eventlog.model.Privilege.TABLE_DELETE_FILES;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static io.vertx.core.Future.failedFuture;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.AccessRequest;
import io.floegate.eventlog.model.AccessRequest.Deletion;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.admin.call.NameCandidates;
import io.floegate.gateway.api.RequestEndpoints.ApprovedRequest;
import io.floegate.gateway.api.RequestEndpoints.NewDeletion;
import io.floegate.gateway.api.RequestEndpoints.RequestView;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.enforce.Refusals;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.storage.Site;
import io.floegate.gateway.storage.Stores;
import io.floegate.gateway.upstream.Inventory;
import io.floegate.gateway.upstream.Sighting;
import io.floegate.gateway.upstream.Upstreams;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Requests to delete files: a reader of a table names them, another who manages it approves, and the gateway deletes. */
@Internal
public final class DeletionCalls {
    /** The policy's causes that no grant would mend, and so no approval either. */
    private static final Set<String> BARS = Set.of("denied", "read-only", "other-environment", "no-environment");

    private final Upstreams upstreams;
    private final Stores stores;

    /** @param files those of the request, but for the table's current metadata file */
    private record Approval(Decision decision, Site site, List<Location> files, int asked, RequestView request) {}

    public DeletionCalls(Upstreams upstreams, Stores stores) {
        this.upstreams = upstreams;
        this.stores = stores;
    }

    public Future<Decided<RequestView>> request(AdminCall call, NewDeletion body) {
        ObjectPath table = Inputs.valid(() -> new ObjectPath(
                Kind.TABLE, NameCandidates.named(body.on(), null).paths().get(0).parts()));
        List<Location> files = files(body.files());
        String reason = FiledRequests.optionalReason(body.reason());
        return call.rehearse(authority -> requireReader(authority, table))
                .compose(allowed -> upstreams.exists(table))
                .compose(exists -> call.change(edit -> {
                    Id requester = requireReader(edit.authority(), table);
                    Id object = edit.state()
                            .bindings()
                            .at(table)
                            .filter(known -> exists)
                            .orElseThrow(() -> Refusal.missing(table))
                            .id();
                    siteOf(edit.authority(), table);
                    if (FiledRequests.pendingOfCaller(edit)
                                    .filter(other -> other.deletion() != null)
                                    .count()
                            >= Limits.PENDING_DELETIONS) {
                        throw Refusal.badRequest("You have %d pending requests to delete files already"
                                .formatted(Limits.PENDING_DELETIONS));
                    }
                    var request = new AccessRequest(
                            Id.random(),
                            requester,
                            Grantee.principal(requester),
                            table.parts(),
                            Kind.TABLE,
                            List.of(TABLE_DELETE_FILES.name()),
                            Duration.ZERO,
                            null,
                            null,
                            reason,
                            edit.now(),
                            new Deletion(object, files.size(), files),
                            null);
                    return FiledRequests.file(edit, request);
                }));
    }

    /** The upstream and the store are asked first, so that an outage of either leaves the request pending. */
    Future<Decided<ApprovedRequest>> approve(AdminCall call, @Nullable String note) {
        return call.rehearse(authority -> approvable(authority, FiledRequests.answerable(call, authority, false)))
                .compose(rehearsed -> {
                    Site site = rehearsed.value();
                    return stores.files(site.table().catalog())
                            .reach(site.locations().get(0))
                            .compose(reached ->
                                    upstreams.of(site.table()).inventory().identify(site.table()))
                            .compose(seen -> call.change(edit -> answer(call, edit, seen, note)));
                })
                .compose(approved -> carryOut(approved.value()));
    }

    private Approval answer(AdminCall call, Edit edit, Sighting seen, @Nullable String note) {
        AccessRequest request = FiledRequests.answerable(call, edit.authority(), false);
        Site site = approvable(edit.authority(), request);
        if (!seen.agreesWith(edit.state(), site.table())) {
            throw Inventory.keepsChanging(site.table());
        }
        Location current = Optional.ofNullable(seen.metadataFile())
                .flatMap(Location::parse)
                .orElseThrow(() -> Refusal.conflict(
                        "The catalog does not name the current metadata file of %s, so nothing is deleted"
                                .formatted(site.table())));
        if (seen.keepsFiles()) {
            throw Refusal.conflict("%s has gc.enabled=false, which says that its files may be shared and must stay"
                    .formatted(site.table()));
        }
        RequestView approved = FiledRequests.approveDeed(edit, request, note);
        List<Location> asked = requireNonNull(request.deletion()).files();
        return new Approval(
                edit.authority().decision().orElseThrow(),
                site,
                asked.stream().filter(file -> !file.equals(current)).toList(),
                asked.size(),
                approved);
    }

    private Future<Decided<ApprovedRequest>> carryOut(Approval approval) {
        return stores.deletions(approval.site().table().catalog())
                .delete(approval.decision(), approval.site(), approval.files())
                .map(tally -> new Decided<>(
                        new ApprovedRequest(
                                approval.request(),
                                tally.deleted(),
                                approval.asked() - tally.deleted() - tally.failed(),
                                tally.failed(),
                                null),
                        approval.decision().id()))
                .recover(failure -> failedFuture(
                        failure instanceof Outage
                                ? Outage.unavailable(
                                        failure.getMessage()
                                                + ". The request is approved and some of its files may be gone: ask again for the rest",
                                        failure)
                                : failure));
    }

    private Site approvable(Authority authority, AccessRequest request) {
        AccessState state = authority.state();
        ObjectPath table = FiledRequests.tableOf(state, request)
                .orElseThrow(() -> Refusal.conflict("The table that the request was made for is gone"));
        Id id = request.requester();
        List<String> groups = state.logins().identitiesOf(id).stream()
                .flatMap(identity -> identity.groups().stream())
                .distinct()
                .toList();
        Subject requester =
                Subject.of(id, state.principals().get(id).orElseThrow().name(), groups);
        Decision own = authority
                .inquiry()
                .about(requester)
                .decide(Action.writing("deleteFiles", Target.of(table, TABLE_DELETE_FILES)));
        for (var reason : own.verdict().reasons()) {
            if (BARS.contains(reason.cause()) || Refusals.isOfCaller(own.verdict())) {
                throw Refusal.forbidden("No files can be deleted for %s: %s"
                        .formatted(requester.name(), Refusals.describe(own, reason)));
            }
        }
        return siteOf(authority, table);
    }

    /** Fails unless the gateway could delete there. */
    private Site siteOf(Authority authority, ObjectPath table) {
        return Site.of(
                authority.state(),
                stores.catalogWithFiles(table.catalog()),
                table,
                authority.subject().principal(),
                authority.now());
    }

    private static Id requireReader(Authority authority, ObjectPath table) {
        Directory.requireOwnLogin(authority);
        authority.require(Target.of(table, TABLE_READ_DATA));
        return authority.subject().principal();
    }

    private static List<Location> files(List<String> texts) {
        if (texts.isEmpty() || texts.size() > Limits.FILES_IN_DELETION) {
            throw Refusal.badRequest(
                    "'files' takes 1 to %d locations: split a longer list".formatted(Limits.FILES_IN_DELETION));
        }
        return IntStream.range(0, texts.size())
                .mapToObj(i -> Location.parseFile(texts.get(i))
                        .orElseThrow(() -> Refusal.badRequest(
                                "Entry %d of 'files' is not the plain location of a file".formatted(i + 1))))
                .distinct()
                .toList();
    }
}
