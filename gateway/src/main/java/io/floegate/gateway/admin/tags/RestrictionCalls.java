package io.floegate.gateway.admin.tags;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.TagName;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.GranteeName;
import io.floegate.gateway.admin.grants.GrantTerms;
import io.floegate.gateway.admin.grants.UnseenGroups;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.TagEndpoints;
import io.floegate.gateway.api.TagEndpoints.ClearanceRemoval;
import io.floegate.gateway.api.TagEndpoints.ClearanceView;
import io.floegate.gateway.api.TagEndpoints.NewClearance;
import io.floegate.gateway.api.TagEndpoints.RestrictionChange;
import io.floegate.gateway.api.TagEndpoints.RestrictionList;
import io.floegate.gateway.api.TagEndpoints.RestrictionReport;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.enforce.GrantJson;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Restrictions and clearances. They hold in the whole realm, so they take {@code TAG_MANAGE} on the service. */
@Internal
public final class RestrictionCalls {
    private RestrictionCalls() {}

    public static Future<Decided<RestrictionList>> list(AdminCall call) {
        return call.inspect(authority -> {
            require(authority);
            return describe(authority.state(), authority.now(), null);
        });
    }

    public static Future<Reply> restrict(AdminCall call, RestrictionChange body) {
        TagName tag = AssetLookup.tag(body.tag());
        boolean closed = body.restricted() == null || body.restricted();
        Function<Edit, RestrictionPreview> change = edit -> {
            require(edit.authority());
            TagEdits.restrict(edit, tag, closed);
            return new RestrictionPreview(edit.authority().inquiry(), edit.after(), tag);
        };
        return (body.dryRun() ? call.asDryRun(call.action()) : call)
                .change(change)
                .compose(done -> EventLoop.offload(() -> TagEndpoints.RESTRICT
                        .reply(new RestrictionReport(
                                tag.text(),
                                closed,
                                !body.dryRun(),
                                closed ? done.value().find() : null,
                                closed ? null : remaining(done.value().after(), tag)))
                        .decidedBy(done.decision())));
    }

    public static Future<Decided<RestrictionList>> clear(AdminCall call, NewClearance body) {
        TagName tag = AssetLookup.tag(body.tag());
        GranteeName to = GranteeName.parse("to", body.to());
        GrantTerms terms = GrantTerms.parse(null, null, body.expiresAt(), body.length(), null, body.reason());
        return call.change(edit -> {
            require(edit.authority());
            Instant end = terms.end(edit.now());
            if (end != null && !end.isAfter(edit.now())) {
                throw Refusal.badRequest("The clearance would have expired already, at " + end);
            }
            TagEdits.clear(edit, tag, to.in(edit.state()), end, terms.reason());
            return describe(edit.after(), edit.now(), UnseenGroups.of(to).warnings(edit.state()));
        });
    }

    public static Future<Decided<RestrictionList>> withdraw(AdminCall call, ClearanceRemoval body) {
        TagName tag = AssetLookup.tag(body.tag());
        GranteeName to = GranteeName.parse("to", body.to());
        return call.change(edit -> {
            require(edit.authority());
            edit.state().tags().clearancesOf(to.in(edit.state())).stream()
                    .filter(clearance -> clearance.tag().isA(tag))
                    .forEach(clearance -> edit.emit(new AccessEvent.ClearanceEnded(clearance)));
            return describe(edit.after(), edit.now(), null);
        });
    }

    /** The restrictions above and under a tag, which lifting its own leaves in force. */
    private static List<String> remaining(AccessState state, TagName tag) {
        return state.tags().restricted().stream()
                .filter(other -> other.isA(tag) || tag.isA(other))
                .sorted()
                .map(TagName::text)
                .toList();
    }

    private static void require(Authority authority) {
        Directory.requireOnService(authority, Privilege.TAG_MANAGE);
    }

    private static RestrictionList describe(AccessState state, Instant now, @Nullable List<String> warnings) {
        return new RestrictionList(
                Documents.texts(new TreeSet<>(state.tags().restricted())),
                Documents.sorted(state.tags()
                        .allClearances()
                        .filter(clearance -> clearance.expiresAt() == null
                                || clearance.expiresAt().isAfter(now))
                        .map(clearance -> new ClearanceView(
                                clearance.tag().text(),
                                GrantJson.nameOf(state, clearance.to()),
                                clearance.expiresAt(),
                                clearance.reason()))),
                warnings);
    }
}
