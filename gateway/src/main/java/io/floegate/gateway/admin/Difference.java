package io.floegate.gateway.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Principal;
import io.floegate.gateway.config.AccessFile;
import io.floegate.gateway.enforce.TagEvents;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.http.Json;
import io.floegate.projections.state.AccessState;
import java.util.ArrayList;
import java.util.TreeMap;

/** The events of an apply in an access file's own terms, without the roles that only carry direct grants. */
final class Difference {
    private final AccessState before;
    private final AccessState after;
    private final ArrayNode lines = Json.object().arrayNode();

    private Difference(Edit edit) {
        this.before = edit.state();
        this.after = edit.after();
    }

    static ArrayNode of(Edit edit) {
        var difference = new Difference(edit);
        var granted = new ArrayList<Grant>();
        var revoked = new ArrayList<Grant>();
        for (AccessEvent event : edit.events()) {
            if (event instanceof AccessEvent.Granted e) {
                granted.add(e.grant());
            } else if (event instanceof AccessEvent.Revoked e) {
                revoked.add(e.grant());
            } else {
                difference.describe(event);
            }
        }
        new Exporting(edit.after(), edit.now())
                .entries(granted.stream())
                .forEach(entry -> difference.line("add", text(entry)));
        new Exporting(edit.state(), edit.now())
                .entries(revoked.stream())
                .forEach(entry -> difference.line("remove", text(entry)));
        return difference.lines;
    }

    private void describe(AccessEvent event) {
        TagEvents.of(event, event instanceof AccessEvent.Cleared ? after : before)
                .ifPresent(change -> line(
                        change.adds() ? "add" : "remove",
                        change.what()
                                + (change.other() == null ? "" : ", from " + TagView.nameOf(before, change.other()))));
        if (event instanceof AccessEvent.PrincipalCreated e) {
            line("add", text(e.principal()));
        } else if (event instanceof AccessEvent.PrincipalUpdated e) {
            line(
                    "change",
                    "principal %s: properties %s"
                            .formatted(
                                    e.principal().name(),
                                    new TreeMap<>(e.principal().properties())));
        } else if (event instanceof AccessEvent.PrincipalDeleted e) {
            line(
                    "remove",
                    "principal "
                            + before.principals()
                                    .get(e.principal())
                                    .orElseThrow()
                                    .name());
        } else if (event instanceof AccessEvent.RoleCreated e) {
            role("add", after, e.role().id(), "");
        } else if (event instanceof AccessEvent.RoleUpdated e) {
            role(
                    "change",
                    after,
                    e.role().id(),
                    ": properties " + new TreeMap<>(e.role().properties()));
        } else if (event instanceof AccessEvent.RoleDeleted e) {
            role("remove", before, e.role(), "");
        } else if (event instanceof AccessEvent.RoleAssigned e) {
            role("add", after, e.role(), " for " + GranteeName.of(after, e.to()));
        } else if (event instanceof AccessEvent.RoleUnassigned e) {
            role("remove", before, e.role(), " for " + GranteeName.of(before, e.from()));
        } else if (event instanceof AccessEvent.InheritanceSet e) {
            line(e.inherits() ? "remove" : "add", "inheritance off on " + before.lastPathOf(e.on()));
        }
    }

    private void role(String action, AccessState state, Id id, String rest) {
        state.roles()
                .get(id)
                .filter(role -> !MadeRoles.isCarrier(state, role))
                .ifPresent(role -> line(
                        action,
                        (role.catalog() == null ? "role " : "catalog role " + role.catalog() + "/")
                                + role.name()
                                + rest));
    }

    private void line(String action, String what) {
        lines.addObject().put("action", action).put("what", what);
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
        return "%s %s on %s to %s"
                        .formatted(
                                grant.effect() == Effect.DENY ? "deny" : "allow",
                                String.join(",", grant.words()),
                                grant.place(),
                                grant.to())
                + (grant.refs().isEmpty() ? "" : " for the refs " + String.join(",", grant.refs()))
                + (grant.notBefore() == null ? "" : " from " + grant.notBefore())
                + (grant.expiresAt() == null ? "" : " until " + grant.expiresAt())
                + (grant.reason() == null ? "" : " (%s)".formatted(grant.reason()));
    }
}
