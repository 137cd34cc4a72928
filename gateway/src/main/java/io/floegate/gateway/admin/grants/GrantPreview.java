package io.floegate.gateway.admin.grants;

import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.api.Endpoint;
import io.floegate.gateway.api.GrantEndpoints.Preview;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The dry run of a grant, a deny or a revoke. */
record GrantPreview(AccessShifts shifts) {
    /** Of a change that was just drawn up. The answer names principals, so it is for auditors. */
    static GrantPreview of(Edit edit, List<Grant> changed) {
        var shifts = new AccessShifts(edit.authority().inquiry(), edit.after(), changed, anybody -> true);
        shifts.places().forEach(place -> edit.authority().require(Target.of(place, Privilege.AUDIT_READ)));
        return new GrantPreview(shifts);
    }

    static Future<Reply> reply(
            Endpoint<?, Preview> endpoint,
            Decided<GrantPreview> drafted,
            Function<AccessState, Stream<String>> warnings) {
        return EventLoop.offload(
                () -> endpoint.reply(drafted.value().find(warnings)).decidedBy(drafted.decision()));
    }

    private Preview find(Function<AccessState, Stream<String>> more) {
        AccessShifts.Found found = shifts.find();
        List<String> warnings = more.apply(shifts.after()).toList();
        Optional<Instant> end = shifts.changed().stream()
                .findFirst()
                .filter(grant -> shifts.after().grants().get(grant.id()).isPresent())
                .map(Grant::expiresAt);
        return new Preview(
                found.changes(),
                found.truncated(),
                shifts.beginning(),
                shifts.changed().size(),
                end.orElse(null),
                false,
                warnings.isEmpty() ? null : warnings,
                found.overridden().isEmpty() ? null : found.overridden());
    }
}
