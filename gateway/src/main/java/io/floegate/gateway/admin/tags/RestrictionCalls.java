package io.floegate.gateway.admin.tags;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.TagName;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.GranteeName;
import io.floegate.gateway.admin.call.PolarisJson;
import io.floegate.gateway.admin.grants.GrantTerms;
import io.floegate.gateway.admin.grants.UnseenGroups;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.GrantJson;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Function;

/** Restrictions and clearances. They hold in the whole realm, so they take {@code TAG_MANAGE} on the service. */
@Internal
public final class RestrictionCalls {
    private RestrictionCalls() {}

    public static Future<Reply> list(AdminCall call) {
        return call.read(authority -> {
            require(authority);
            return describe(authority.state(), authority.now());
        });
    }

    public static Future<Reply> restrict(AdminCall call) {
        Fields body = call.body().only("tag", "restricted", "dryRun");
        TagName tag = AssetLookup.tag(body.text("tag"));
        boolean closed = !body.has("restricted") || body.flag("restricted");
        Function<Edit, RestrictionPreview> change = edit -> {
            require(edit.authority());
            TagEdits.restrict(edit, tag, closed);
            return new RestrictionPreview(edit.authority().inquiry(), edit.after(), tag);
        };
        return (body.flag("dryRun") ? call.inspect(authority -> Edit.run(authority, change)) : call.change(change))
                .compose(done -> EventLoop.offload(() -> Reply.json(
                                200,
                                (closed
                                                ? done.value().find()
                                                : remaining(done.value().after(), tag))
                                        .put("tag", tag.text())
                                        .put("restricted", closed)
                                        .put("applied", !body.flag("dryRun")))
                        .decidedBy(done.decision())));
    }

    public static Future<Reply> clear(AdminCall call) {
        Fields body = call.body().only("tag", "to", "for", "expiresAt", "reason");
        TagName tag = AssetLookup.tag(body.text("tag"));
        GranteeName to = GranteeName.of(body, "to");
        GrantTerms terms = GrantTerms.of(body);
        return call.write(201, edit -> {
            require(edit.authority());
            Instant end = terms.end(edit.now());
            if (end != null && !end.isAfter(edit.now())) {
                throw Refusal.badRequest("The clearance would have expired already, at " + end);
            }
            TagEdits.clear(edit, tag, to.in(edit.state()), end, terms.reason());
            return UnseenGroups.of(to).warnIn(describe(edit.after(), edit.now()), edit.state());
        });
    }

    public static Future<Reply> withdraw(AdminCall call) {
        Fields body = call.body().only("tag", "to");
        TagName tag = AssetLookup.tag(body.text("tag"));
        GranteeName to = GranteeName.of(body, "to");
        return call.write(200, edit -> {
            require(edit.authority());
            edit.state().tags().clearancesOf(to.in(edit.state())).stream()
                    .filter(clearance -> clearance.tag().isA(tag))
                    .forEach(clearance -> edit.emit(new AccessEvent.ClearanceEnded(clearance)));
            return describe(edit.after(), edit.now());
        });
    }

    /** The restrictions above and under a tag, which lifting its own leaves in force. */
    private static ObjectNode remaining(AccessState state, TagName tag) {
        return Json.object()
                .set(
                        "remaining",
                        Json.tree(state.tags().restricted().stream()
                                .filter(other -> other.isA(tag) || tag.isA(other))
                                .sorted()
                                .toList()));
    }

    private static void require(Authority authority) {
        Directory.requireOnService(authority, Privilege.TAG_MANAGE);
    }

    private static ObjectNode describe(AccessState state, Instant now) {
        return PolarisJson.list(
                        "clearances",
                        state.tags()
                                .allClearances()
                                .filter(clearance -> clearance.expiresAt() == null
                                        || clearance.expiresAt().isAfter(now))
                                .map(clearance -> Json.object()
                                        .put("tag", clearance.tag().text())
                                        .put("to", GrantJson.nameOf(state, clearance.to()))
                                        .put("expiresAt", Objects.toString(clearance.expiresAt(), null))
                                        .put("reason", clearance.reason()))
                                .sorted(Comparator.comparing(JsonNode::toString)))
                .set("restricted", Json.tree(new TreeSet<>(state.tags().restricted())));
    }
}
