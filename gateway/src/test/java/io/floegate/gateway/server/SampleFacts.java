package io.floegate.gateway.server;

import io.floegate.eventlog.archive.Archive;
import io.floegate.eventlog.chain.AccessRecord;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.SecretHash;
import io.floegate.eventlog.reader.LogReader;
import io.floegate.eventlog.seal.RealmKey;
import io.floegate.projections.state.AccessFold;
import io.floegate.projections.state.AccessState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What each revision of a sample made true, and what it ended. Questions to a node miss much of that: what is gone by the
 * end of the log, and what no command shows. The wording is as fixed as the samples are.
 */
final class SampleFacts {
    private final List<String> lines = new ArrayList<>();
    private AccessState state = AccessState.EMPTY;

    private SampleFacts() {}

    static List<String> of(Sample sample) throws IOException {
        List<RealmKey> keys = sample.opening().keys().stream().map(RealmKey::of).toList();
        var facts = new SampleFacts();
        try (var reader = new LogReader(Archive.open(sample.log(), keys.get(0), keys.subList(1, keys.size())))) {
            reader.readAccess(facts::apply);
        }
        return facts.lines;
    }

    private void apply(AccessRecord record) {
        Set<String> before = factsOf(state);
        state = AccessFold.apply(state, record.revision(), record.time(), record.changes());
        Set<String> after = factsOf(state);
        before.stream()
                .filter(fact -> !after.contains(fact))
                .forEach(fact -> lines.add(record.revision() + " - " + fact));
        after.stream()
                .filter(fact -> !before.contains(fact))
                .forEach(fact -> lines.add(record.revision() + " + " + fact));
    }

    private static Set<String> factsOf(AccessState state) {
        var facts = new TreeSet<String>();
        state.realm().catalogs().keySet().forEach(name -> facts.add("catalog " + name));
        state.realm().manifests().keySet().forEach(name -> facts.add("pinned " + name));
        state.principals()
                .all()
                .forEach(who -> facts.add("principal %s %s, with the secrets %s"
                        .formatted(
                                who.id(),
                                who.name(),
                                who.secrets().stream().map(SecretHash::id).toList())));
        for (Role role : state.roles().all()) {
            facts.add("role %s %s".formatted(role.id(), role.name()));
            state.roles()
                    .holdersOf(role.id())
                    .forEach(holder -> facts.add("role %s is held by %s".formatted(role.id(), holder.key())));
        }
        state.grants()
                .byId()
                .values()
                .forEach(grant -> facts.add("%s %s %s on %s to %s"
                        .formatted(
                                grant.denies() ? "deny" : "allow",
                                grant.id(),
                                grant.privilege(),
                                state.lastPathOf(grant.on()),
                                grant.role())));
        state.grants().cutOffs().forEach(on -> facts.add("cut-off on " + state.lastPathOf(on)));
        state.bindings()
                .byId()
                .values()
                .forEach(object -> facts.add(
                        "object %s %s %s %s".formatted(object.id(), object.path(), object.uuid(), object.status())));
        state.bindings().descriptions().keySet().forEach(id -> facts.add("object %s is described".formatted(id)));
        state.places().byTable().forEach((id, locations) -> facts.add("object %s lies at %s".formatted(id, locations)));
        state.places()
                .stagedAt(state.time())
                .forEach(held ->
                        facts.add("%s holds %s until %s".formatted(held.path(), held.locations(), held.until())));
        state.places()
                .leftovers()
                .byTable()
                .forEach((id, left) -> facts.add("object %s left files at %s".formatted(id, left.locations())));
        state.places().synced().forEach(name -> facts.add("synced " + name));
        state.logins()
                .identities()
                .forEach((user, link) -> facts.add("user %s is %s".formatted(user.subject(), link.principal())));
        state.logins()
                .jobTokens()
                .forEach((id, token) -> facts.add("token %s of the job %s".formatted(id, token.job())));
        state.logins()
                .stops()
                .keySet()
                .forEach(scope ->
                        facts.add("stop of the job %s and the principal %s".formatted(scope.job(), scope.principal())));
        state.requests()
                .byId()
                .forEach((id, filed) -> facts.add("request %s is %s"
                        .formatted(id, filed.applied() ? "applied" : filed.answer() == null ? "pending" : "answered")));
        return facts;
    }
}
