package io.floegate.gateway.admin.tags;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.LineageKey;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.SecretHash;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.admin.grants.GrantTerms;
import io.floegate.gateway.api.ReportingEndpoints;
import io.floegate.gateway.api.ReportingEndpoints.ById;
import io.floegate.gateway.api.ReportingEndpoints.IssuedLineageKey;
import io.floegate.gateway.api.ReportingEndpoints.LineageKeyList;
import io.floegate.gateway.api.ReportingEndpoints.LineageKeyView;
import io.floegate.gateway.api.ReportingEndpoints.NewLineageKey;
import io.floegate.gateway.config.Words;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.LineageKeys;
import io.floegate.gateway.identity.Secrets;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Issues, lists and revokes lineage keys. A key appears in the reply that issues it, and nowhere else. */
@Internal
public final class LineageKeyCalls {
    private static final int MOST_OF_ONE_PRINCIPAL = 100;
    private static final int NOTE_LENGTH = 256;

    private LineageKeyCalls() {}

    /** A key outlasts every token, so it takes what a new secret takes. */
    public static Future<Reply> create(AdminCall call, NewLineageKey body) {
        GrantTerms terms = GrantTerms.parse(null, null, null, body.length(), null, null);
        String note = body.note() == null ? null : Inputs.line("note", body.note(), NOTE_LENGTH);
        String secret = Secrets.generate();
        SecretHash hash = Secrets.hashGenerated(secret);
        return call.reply(ReportingEndpoints.CREATE_KEY, edit -> {
                    Directory.requireOnService(edit.authority(), Privilege.PRINCIPAL_RESET_CREDENTIALS);
                    Principal principal = Directory.principal(edit.state(), body.principal());
                    if (principal.name().equals(Principal.ROOT)
                            && !principal.id().equals(edit.authority().subject().principal())) {
                        throw Refusal.forbidden("Only root may create a lineage key for root");
                    }
                    if (keysIn(edit.state())
                                    .filter(key -> key.principal().equals(principal.id()))
                                    .count()
                            >= MOST_OF_ONE_PRINCIPAL) {
                        throw Refusal.badRequest("%s has %d lineage keys already: revoke one"
                                .formatted(principal.name(), MOST_OF_ONE_PRINCIPAL));
                    }
                    var key =
                            new LineageKey(Id.random(), principal.id(), hash, edit.now(), terms.end(edit.now()), note);
                    edit.emit(new AccessEvent.LineageKeyIssued(key));
                    return new IssuedLineageKey(describe(edit.state(), key), LineageKeys.format(key.id(), secret));
                })
                .map(reply -> reply.with("Cache-Control", "no-store"));
    }

    public static Future<Decided<LineageKeyList>> list(AdminCall call) {
        return call.inspect(authority -> {
            Directory.requireLogin(authority);
            boolean all = authority
                    .inquiry()
                    .filter(call.action())
                    .test(Target.of(ObjectPath.SERVICE, Privilege.PRINCIPAL_LIST));
            return new LineageKeyList(keysIn(authority.state())
                    .filter(key ->
                            all || key.principal().equals(authority.subject().principal()))
                    .sorted(Comparator.comparing(LineageKey::createdAt))
                    .map(key -> describe(authority.state(), key))
                    .toList());
        });
    }

    /** A principal may end its own. */
    public static Future<Decided<LineageKeyView>> revoke(AdminCall call, ById body) {
        return call.change(edit -> {
            Optional<LineageKey> found = keysIn(edit.state())
                    .filter(key -> key.id().value().equalsIgnoreCase(Words.strip(body.id())))
                    .findFirst();
            if (found.filter(key ->
                            key.principal().equals(edit.authority().subject().principal()))
                    .isPresent()) {
                Directory.requireOwnLogin(edit.authority());
            } else {
                Directory.requireOnService(edit.authority(), Privilege.PRINCIPAL_RESET_CREDENTIALS);
            }
            // What was given may be the key itself, so it is not repeated.
            LineageKey key = found.orElseThrow(
                    () -> Refusal.notFound("No lineage key has this id; see 'floegate lineage key list'"));
            edit.emit(new AccessEvent.LineageKeyRevoked(key.id(), key.principal()));
            return describe(edit.state(), key);
        });
    }

    private static Stream<LineageKey> keysIn(AccessState state) {
        return state.reporting().keys().values().stream();
    }

    private static LineageKeyView describe(AccessState state, LineageKey key) {
        return new LineageKeyView(
                key.id().value(),
                state.principals().get(key.principal()).orElseThrow().name(),
                key.createdAt(),
                key.expiresAt(),
                key.note());
    }
}
