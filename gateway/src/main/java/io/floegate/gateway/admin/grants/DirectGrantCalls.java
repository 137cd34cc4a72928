package io.floegate.gateway.admin.grants;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.AccessEvent.InheritanceSet;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.Locator;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.DelegationCheck;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.GranteeName;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.admin.call.NameCandidates;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.GrantEndpoints;
import io.floegate.gateway.api.GrantEndpoints.GrantList;
import io.floegate.gateway.api.GrantEndpoints.GrantsMade;
import io.floegate.gateway.api.GrantEndpoints.Inheritance;
import io.floegate.gateway.api.GrantEndpoints.InheritanceChange;
import io.floegate.gateway.api.GrantEndpoints.NewGrant;
import io.floegate.gateway.api.GrantEndpoints.ObjectQuery;
import io.floegate.gateway.api.GrantEndpoints.Place;
import io.floegate.gateway.api.GrantEndpoints.Revoke;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.enforce.DirectGrantRoles;
import io.floegate.gateway.enforce.GrantViews;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Grants by name, straight to a grantee. They need only the right to manage access on the object. */
@Internal
public final class DirectGrantCalls {
    private final Locator locator;
    private final RemainingAccess remainingAccess;

    /** @param asked what the words stand for on the object, whether or not it was found */
    record Revocation(
            Grantee from, List<Grant> revoked, Map<ObjectPath, Set<Privilege>> asked, AccessState after, Instant now) {}

    public DirectGrantCalls(Locator locator, RemainingAccess remainingAccess) {
        this.locator = locator;
        this.remainingAccess = remainingAccess;
    }

    public Future<Reply> grant(AdminCall given, NewGrant body) {
        List<PrivilegeWord> words = PrivilegeWord.all(body.privileges());
        GranteeName to = GranteeName.parse("to", body.to());
        GrantTerms terms = GrantTerms.parse(
                body.effect(), body.notBefore(), body.expiresAt(), body.length(), body.refs(), body.reason());
        Optional<String> principal = ImpersonationGrants.principalNamed(body.on());
        if (principal.isPresent()) {
            refuseIf(body.dryRun());
            return given.reply(
                    GrantEndpoints.GRANT,
                    edit -> ImpersonationGrants.grant(edit, principal.get(), body.privileges(), to, terms));
        }
        AdminCall call = body.dryRun() ? given.asDryRun(AccessShifts.ACTION) : given;
        return locator.find(
                        call,
                        NameCandidates.named(body.on(), body.kind()),
                        authority -> to.in(authority.state()),
                        terms.effect() == Effect.DENY)
                .compose(found -> {
                    ObjectPath path = found.path();
                    Function<AccessState, Stream<String>> warnings = state -> Stream.concat(
                            found.warning().stream(),
                            Stream.ofNullable(UnseenGroups.of(to).warnings(state))
                                    .flatMap(List::stream));
                    Function<Edit, List<Grant>> change = edit -> {
                        NameCandidates.of(path).managed(edit.authority());
                        Instant end = terms.end(edit.now());
                        if (end != null && !end.isAfter(edit.now())) {
                            throw Refusal.badRequest("The grant would have expired already, at " + end);
                        }
                        return give(edit, path, to, words, terms);
                    };
                    return call.dryRun()
                            ? call.change(edit -> GrantPreview.of(edit, change.apply(edit)))
                                    .compose(drafted ->
                                            GrantPreview.reply(GrantEndpoints.PREVIEW_GRANT, drafted, warnings))
                            : call.reply(GrantEndpoints.GRANT, edit -> {
                                List<Grant> granted = change.apply(edit);
                                List<String> said = warnings.apply(edit.state()).toList();
                                return new GrantsMade(
                                        Place.of(path),
                                        GrantViews.all(edit.after(), granted.stream()),
                                        said.isEmpty() ? null : said);
                            });
                });
    }

    public static List<Grant> give(
            Edit edit, ObjectPath path, GranteeName to, List<PrivilegeWord> words, GrantTerms terms) {
        var byRole = new LinkedHashMap<Id, Set<Privilege>>();
        for (PrivilegeWord word : words) {
            byRole.computeIfAbsent(carrier(edit, path, to, word), role -> EnumSet.noneOf(Privilege.class))
                    .addAll(word.privileges(path.kind(), terms.effect()));
        }
        var granted = new ArrayList<Grant>();
        byRole.forEach((role, privileges) -> granted.addAll(GrantEdits.add(edit, role, path, privileges, terms)));
        return granted;
    }

    public Future<Reply> revoke(AdminCall given, Revoke body) {
        List<PrivilegeWord> words = PrivilegeWord.all(body.privileges());
        GranteeName from = GranteeName.parse("from", body.from());
        GrantTerms terms = GrantTerms.parse(body.effect(), null, null, null, null, null);
        Optional<String> principal = ImpersonationGrants.principalNamed(body.on());
        if (principal.isPresent()) {
            refuseIf(body.dryRun() || body.givenWith() != null);
            return given.reply(
                    GrantEndpoints.REVOKE,
                    edit -> ImpersonationGrants.revoke(edit, principal.get(), body.privileges(), from, terms));
        }
        NameCandidates candidates = NameCandidates.named(body.on(), body.kind());
        Id givenWith = body.givenWith() == null ? null : new Id(Inputs.line("givenWith", body.givenWith(), 64));
        Function<Edit, Revocation> change = edit -> revoke(edit, candidates, words, from, terms, givenWith);
        AdminCall call = body.dryRun() ? given.asDryRun(AccessShifts.ACTION) : given;
        if (call.dryRun()) {
            return locator.revoking(
                            call,
                            candidates,
                            edit -> GrantPreview.of(edit, change.apply(edit).revoked()),
                            preview -> preview.shifts().changed().isEmpty())
                    .compose(drafted ->
                            GrantPreview.reply(GrantEndpoints.PREVIEW_REVOKE, drafted, state -> Stream.empty()));
        }
        return locator.revoking(call, candidates, change, done -> done.revoked().isEmpty())
                .map(done -> GrantEndpoints.REVOKE
                        .reply(remainingAccess.report(done.value(), terms.effect()))
                        .decidedBy(done.decision()));
    }

    public Future<Decided<Inheritance>> setInheritance(AdminCall call, InheritanceChange body) {
        boolean inherits = body.inherits();
        NameCandidates candidates = NameCandidates.named(body.on(), body.kind());
        if (candidates.paths().get(0).depth() < 2) {
            throw Refusal.badRequest("Inheritance is switched on a namespace, a table or a view");
        }
        return locator.find(call, candidates, authority -> {})
                .compose(path -> call.change(edit -> {
                    NameCandidates.of(path).managed(edit.authority());
                    edit.emit(new InheritanceSet(
                            edit.state().securableAt(path).orElseThrow(candidates::missing), inherits));
                    return new Inheritance(Place.of(path), inherits);
                }));
    }

    /** The grants on an object and under it, as far as the caller manages them. */
    public static Future<Decided<GrantList>> list(AdminCall call, ObjectQuery query) {
        NameCandidates candidates = NameCandidates.named(query.on(), query.kind(), "the query");
        return call.inspect(authority -> {
            List<ObjectPath> paths = candidates.managed(authority);
            AccessState state = authority.state();
            Predicate<Target> holds = authority.inquiry().filter(call.action());
            Predicate<Securable> shown = on -> {
                ObjectPath path = state.lastPathOf(on);
                return paths.stream().anyMatch(top -> top.covers(path))
                        && holds.test(Target.of(path, DelegationCheck.managing(path.kind()))
                                .boundTo(on instanceof Securable.Entity entity ? entity.object() : null));
            };
            return new GrantList(
                    Documents.sorted(
                            state.grants().cutOffs().stream().filter(shown).map(on -> Place.of(state.lastPathOf(on)))),
                    GrantViews.all(
                            state,
                            state.grants().bySecurable().keySet().stream()
                                    .filter(shown)
                                    .flatMap(state.grants()::on)));
        });
    }

    private static void refuseIf(boolean hasOptionForObjects) {
        if (hasOptionForObjects) {
            throw Refusal.badRequest("The right to act for a principal has no dry run, and no 'givenWith'");
        }
    }

    /** @param givenWith leaves alone all grants but those that differ from this one only in their privilege */
    private static Revocation revoke(
            Edit edit,
            NameCandidates candidates,
            List<PrivilegeWord> words,
            GranteeName from,
            GrantTerms terms,
            @Nullable Id givenWith) {
        Predicate<Grant> meant = grant -> givenWith == null
                || edit.state()
                        .grants()
                        .get(givenWith)
                        .filter(grant::sameButForPrivilege)
                        .isPresent();
        List<ObjectPath> managed = candidates.managed(edit.authority());
        Grantee grantee = from.in(edit.state());
        var revoked = new LinkedHashSet<Grant>();
        var asked = new LinkedHashMap<ObjectPath, Set<Privilege>>();
        for (PrivilegeWord word : words) {
            for (ObjectPath path : word.fitting(managed)) {
                Set<Privilege> privileges = word.revocable(path.kind(), terms.effect());
                Set<Id> roles = path.depth() == 0
                        ? DirectGrantRoles.ofService(edit.state(), grantee)
                        : DirectGrantRoles.forRevoking(edit.state(), grantee, word.preset());
                GrantEdits.revocable(edit.state(), roles, path, privileges, terms)
                        .filter(meant)
                        .forEach(revoked::add);
                asked.computeIfAbsent(path, key -> EnumSet.noneOf(Privilege.class))
                        .addAll(privileges);
            }
        }
        revoked.forEach(grant -> edit.emit(new AccessEvent.Revoked(grant)));
        return new Revocation(grantee, List.copyOf(revoked), asked, edit.after(), edit.now());
    }

    public static Id carrier(Edit edit, ObjectPath path, GranteeName to, PrivilegeWord word) {
        Grantee grantee = to.in(edit.after());
        return path.depth() == 0
                ? DirectGrantRoles.forService(edit.after(), edit.now(), edit::emit, grantee)
                : DirectGrantRoles.forGranting(
                        edit.after(), edit.now(), edit::emit, path.catalog(), grantee, word.preset());
    }
}
