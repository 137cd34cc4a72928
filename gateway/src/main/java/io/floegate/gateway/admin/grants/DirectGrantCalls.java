package io.floegate.gateway.admin.grants;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.AccessEvent.InheritanceSet;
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
import io.floegate.gateway.admin.call.PolarisJson;
import io.floegate.gateway.enforce.GrantJson;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Grants by name, straight to a grantee. They need only the right to manage access on the object. */
@Internal
public final class DirectGrantCalls {
    private final Locator locator;
    private final RemainingAccess remainder;

    /** @param asked what the words stand for on the object, whether or not it was found */
    record Revocation(
            Grantee from, List<Grant> revoked, Map<ObjectPath, Set<Privilege>> asked, AccessState after, Instant now) {}

    public DirectGrantCalls(Locator locator, RemainingAccess remainder) {
        this.locator = locator;
        this.remainder = remainder;
    }

    public Future<Reply> grant(AdminCall given) {
        Fields body = Inputs.only(
                given.body(),
                "privileges",
                "on",
                "kind",
                "to",
                "effect",
                "for",
                "notBefore",
                "expiresAt",
                "refs",
                "reason",
                "dryRun");
        List<PrivilegeWord> words = PrivilegeWord.all(body.texts("privileges"));
        GranteeName to = GranteeName.of(body, "to");
        GrantTerms terms = GrantTerms.of(body);
        if (ImpersonationGrants.names(body)) {
            return ImpersonationGrants.grant(given, plain(body), to, terms);
        }
        AdminCall call = dryIfAsked(given, body);
        return locator.find(call, NameCandidates.named(body), authority -> to.in(authority.state()))
                .compose(path -> {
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
                                    .compose(drafted -> GrantPreview.reply(drafted, UnseenGroups.of(to)))
                            : call.write(201, edit -> {
                                List<Grant> granted = change.apply(edit);
                                ObjectNode made = GrantJson.place(path)
                                        .set("grants", GrantJson.all(edit.after(), granted.stream()));
                                return UnseenGroups.of(to).warnIn(made, edit.state());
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

    public Future<Reply> revoke(AdminCall given) {
        Fields body = Inputs.only(given.body(), "privileges", "on", "kind", "from", "effect", "givenWith", "dryRun");
        List<PrivilegeWord> words = PrivilegeWord.all(body.texts("privileges"));
        GranteeName from = GranteeName.of(body, "from");
        GrantTerms terms = GrantTerms.of(body);
        if (ImpersonationGrants.names(body)) {
            return ImpersonationGrants.revoke(given, plain(body), from, terms);
        }
        NameCandidates candidates = NameCandidates.named(body);
        Id givenWith = body.has("givenWith") ? new Id(Inputs.line("givenWith", body.text("givenWith"), 64)) : null;
        Function<Edit, Revocation> change = edit -> revoke(edit, candidates, words, from, terms, givenWith);
        AdminCall call = dryIfAsked(given, body);
        if (call.dryRun()) {
            return locator.revoking(
                            call,
                            candidates,
                            edit -> GrantPreview.of(edit, change.apply(edit).revoked()),
                            preview -> preview.changed().isEmpty())
                    .compose(GrantPreview::reply);
        }
        return locator.revoking(call, candidates, change, done -> done.revoked().isEmpty())
                .map(done -> Reply.json(200, remainder.report(done.value(), terms.effect()))
                        .decidedBy(done.decision()));
    }

    public Future<Reply> setInheritance(AdminCall call) {
        Fields body = Inputs.only(call.body(), "on", "kind", "inherits");
        if (!body.has("inherits")) {
            throw Refusal.badRequest("The field 'inherits' is missing from the body");
        }
        boolean inherits = body.flag("inherits");
        NameCandidates candidates = NameCandidates.named(body);
        if (candidates.paths().get(0).depth() < 2) {
            throw Refusal.badRequest("Inheritance is switched on a namespace, a table or a view");
        }
        return locator.find(call, candidates, authority -> {})
                .compose(path -> call.write(200, edit -> {
                    NameCandidates.of(path).managed(edit.authority());
                    edit.emit(new InheritanceSet(
                            edit.state().securableAt(path).orElseThrow(candidates::missing), inherits));
                    return GrantJson.place(path).put("inherits", inherits);
                }));
    }

    /** The grants on an object and under it, as far as the caller manages them. */
    public static Future<Reply> list(AdminCall call) {
        NameCandidates candidates = NameCandidates.named(Inputs.only(call.query(), "on", "kind"));
        return call.read(authority -> {
            List<ObjectPath> paths = candidates.managed(authority);
            AccessState state = authority.state();
            Predicate<Target> holds = authority.inquiry().filter(call.action());
            Predicate<Securable> shown = on -> {
                ObjectPath path = state.lastPathOf(on);
                return paths.stream().anyMatch(top -> top.covers(path))
                        && holds.test(Target.of(path, DelegationCheck.managing(path.kind()))
                                .boundTo(on instanceof Securable.Entity entity ? entity.object() : null));
            };
            ObjectNode body = PolarisJson.list(
                    "cutOffs",
                    state.grants().cutOffs().stream()
                            .filter(shown)
                            .map(on -> GrantJson.place(state.lastPathOf(on)))
                            .sorted(Comparator.comparing(JsonNode::toString)));
            return body.set(
                    "grants",
                    GrantJson.all(
                            state,
                            state.grants().bySecurable().keySet().stream()
                                    .filter(shown)
                                    .flatMap(state.grants()::on)));
        });
    }

    private static AdminCall dryIfAsked(AdminCall call, Fields body) {
        return body.flag("dryRun") ? call.asDryRun(GrantPreview.ACTION) : call;
    }

    private static Fields plain(Fields body) {
        if (body.flag("dryRun") || body.has("givenWith")) {
            throw Refusal.badRequest("The right to act for a principal has no dry run, and no 'givenWith'");
        }
        return body;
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
                ? DirectGrantRoles.forService(edit, grantee, to.toString())
                : DirectGrantRoles.forGranting(edit, path.catalog(), grantee, to.toString(), word.preset());
    }
}
