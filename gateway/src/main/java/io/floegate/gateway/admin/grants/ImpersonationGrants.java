package io.floegate.gateway.admin.grants;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Securable;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.GranteeName;
import io.floegate.gateway.config.Words;
import io.floegate.gateway.enforce.GrantJson;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Grants and revokes the right to act for one principal, which is written {@code principal:NAME} in place of an object. */
@Internal
public final class ImpersonationGrants {
    private static final String PREFIX = "principal:";

    private ImpersonationGrants() {}

    static boolean names(Fields body) {
        return body.has("on") && body.text("on").startsWith(PREFIX);
    }

    public static Optional<String> principalNamed(@Nullable String on) {
        return Optional.ofNullable(on)
                .filter(name -> name.startsWith(PREFIX))
                .map(name -> name.substring(PREFIX.length()));
    }

    public static void requireOnlyImpersonation(List<String> words) {
        if (!Words.list(words).stream().allMatch(Privilege.PRINCIPAL_IMPERSONATE.name()::equalsIgnoreCase)) {
            throw Refusal.badRequest("The only privilege on a principal is PRINCIPAL_IMPERSONATE");
        }
    }

    static Future<Reply> grant(AdminCall call, Fields body, GranteeName to, GrantTerms terms) {
        return call.write(201, edit -> {
            Securable on = principal(edit, body);
            Instant end = terms.end(edit.now());
            if (end != null && !end.isAfter(edit.now())) {
                throw Refusal.badRequest("The grant would have expired already, at " + end);
            }
            List<Grant> granted = GrantEdits.add(
                    edit,
                    DirectGrantRoles.forService(edit, to.in(edit.state()), to.toString()),
                    on,
                    Set.of(Privilege.PRINCIPAL_IMPERSONATE),
                    terms);
            ObjectNode made = place(body).set("grants", GrantJson.all(edit.after(), granted.stream()));
            return UnseenGroups.of(to).warnIn(made, edit.state());
        });
    }

    static Future<Reply> revoke(AdminCall call, Fields body, GranteeName from, GrantTerms terms) {
        return call.write(200, edit -> {
            Securable on = principal(edit, body);
            Grantee grantee = from.in(edit.state());
            List<Grant> revoked =
                    edit.state().grants().on(on, DirectGrantRoles.ofService(edit.state(), grantee)).stream()
                            .filter(terms::revokes)
                            .toList();
            revoked.forEach(grant -> edit.emit(new AccessEvent.Revoked(grant)));
            AccessState after = edit.after();
            List<Grant> left = Stream.concat(
                            Directory.grantsOf(after, grantee), after.grants().ofRole(new Id(grantee.key())))
                    .filter(grant -> grant.privilege() == Privilege.PRINCIPAL_IMPERSONATE
                            && (grant.on().equals(on) || grant.on().equals(Securable.SERVICE)))
                    .toList();
            ObjectNode report = place(body);
            report.set("revoked", GrantJson.all(edit.state(), revoked.stream()));
            report.set("denies", GrantJson.all(after, left.stream().filter(Grant::denies)));
            return report.set("remaining", GrantJson.all(after, left.stream().filter(grant -> !grant.denies())));
        });
    }

    private static Securable principal(Edit edit, Fields body) {
        Directory.requireOnService(edit.authority(), Privilege.SERVICE_MANAGE_ACCESS);
        requireOnlyImpersonation(body.texts("privileges"));
        return new Securable.Entity(
                Directory.principal(edit.state(), body.text("on").substring(PREFIX.length()))
                        .id());
    }

    private static ObjectNode place(Fields body) {
        return Json.object().put("on", body.text("on")).put("kind", "principal");
    }
}
