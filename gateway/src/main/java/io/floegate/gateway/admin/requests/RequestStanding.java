package io.floegate.gateway.admin.requests;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.model.AccessRequest;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.DelegationCheck;
import io.floegate.gateway.enforce.Abilities;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Requests;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a request waits for the caller, and what has become of the grants that an approval made. */
final class RequestStanding {
    private RequestStanding() {}

    /** Null unless the caller can answer the request, or it is an approved one for a grant. */
    static @Nullable String of(Inquiry caller, Requests.Filed filed) {
        AccessRequest.Answer answer = filed.answer();
        if (answer == null) {
            return !filed.lapsedAt(caller.now())
                            && !filed.request()
                                    .requester()
                                    .equals(caller.subject().principal())
                            && FiledRequests.managedBy(caller).test(filed)
                    ? (mayApprove(caller, filed.request()) ? "answerable" : "rejectable")
                    : null;
        }
        if (answer.grants().isEmpty()) {
            return null;
        }
        if (!requireNonNull(answer.until()).isAfter(caller.now())) {
            return "expired";
        }
        AccessState state = caller.state();
        List<Grant> grants = answer.grants().stream()
                .flatMap(id -> state.grants().get(id).stream())
                .filter(grant -> state.pathOf(grant.on()).isPresent())
                .toList();
        if (grants.size() < answer.grants().size()) {
            return "revoked";
        }
        if (!grants.get(0).liveAt(caller.now())) {
            return "not-yet";
        }
        var target = new Target(
                state.lastPathOf(grants.get(0).on()),
                grants.stream()
                        .map(grant -> Need.asked(grant.privilege(), null))
                        .toList(),
                null);
        return Abilities.holds(Abilities.aboutMember(caller, filed.request().to()), target) ? "in-force" : "overridden";
    }

    /** An owner hands out no administrative privilege. */
    private static boolean mayApprove(Inquiry caller, AccessRequest request) {
        Predicate<Target> holds = caller.filter("listRequests");
        return Stream.of(Privilege.values())
                        .filter(DelegationCheck::administers)
                        .noneMatch(
                                privilege -> request.privileges().stream().anyMatch(privilege.name()::equalsIgnoreCase))
                || FiledRequests.named(request).paths().stream()
                        .anyMatch(path -> holds.test(Target.of(path, Privilege.CATALOG_MANAGE_ACCESS)));
    }
}
