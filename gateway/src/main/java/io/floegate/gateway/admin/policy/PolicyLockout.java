package io.floegate.gateway.admin.policy;

import io.floegate.eventlog.event.AccessEvent.PolicyActivated;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.api.PolicyEndpoints;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.Policies;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessFold;
import io.floegate.projections.state.AccessState;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Asks a policy that is not in force yet whether some administrator could still replace it. */
final class PolicyLockout {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Policies policies;
    private final AccessState state;

    PolicyLockout(Policies policies, AccessState before, PolicyActivated candidate) {
        this.policies = policies;
        this.state = AccessFold.apply(
                before, before.revision(), before.time(), List.of(Change.byGateway(List.of(candidate))));
    }

    /** Tries each hour of a week, each day of a year, and far beyond, and returns the administrators that it relied on. */
    Set<Subject> refuseFrom(Instant now) {
        List<Subject> administrators = state.principals().all().stream()
                .filter(principal -> Directory.grantsOf(state, Grantee.principal(principal.id()))
                        .anyMatch(grant -> !grant.denies() && grant.privilege() == Privilege.SERVICE_MANAGE_ACCESS))
                .map(Subject::of)
                .toList();
        List<Duration> ahead = Stream.of(
                        IntStream.range(0, 7 * 24).mapToObj(Duration::ofHours),
                        IntStream.rangeClosed(7, 366).mapToObj(Duration::ofDays),
                        IntStream.of(2, 10, 100).mapToObj(years -> Duration.ofDays(365L * years)))
                .flatMap(Function.identity())
                .toList();
        var reliedOn = new LinkedHashSet<Subject>();
        long began = System.nanoTime();
        for (Duration later : ahead) {
            reliedOn.add(refuseAt(now.plus(later), Stream.concat(reliedOn.stream(), administrators.stream())));
            if (System.nanoTime() - began > PATIENCE.toNanos()) {
                throw Refusal.badRequest("The policy is too slow: trying it for administrators took over %d seconds"
                        .formatted(PATIENCE.toSeconds()));
            }
        }
        return reliedOn;
    }

    /** Returns the first of them who could. */
    Subject refuseAt(Instant moment, Stream<Subject> administrators) {
        try {
            return administrators
                    .filter(subject -> state.principals()
                            .get(subject.principal())
                            .filter(this::hasLogin)
                            .isPresent())
                    .filter(subject -> couldReplace(new Inquiry(policies, state, subject, moment, Map.of())))
                    .findFirst()
                    .orElseThrow(() -> Refusal.badRequest(
                            "The policy would lock out every administrator: at %s none could publish and roll back"
                                    .formatted(moment)));
        } catch (Outage e) {
            throw Refusal.badRequest("The policy would lock out every administrator. " + e.getMessage());
        }
    }

    private boolean hasLogin(Principal principal) {
        return (!principal.secrets().isEmpty() && !principal.mustRotate())
                || !state.logins().identitiesOf(principal.id()).isEmpty();
    }

    private static boolean couldReplace(Inquiry inquiry) {
        Target service = Target.of(ObjectPath.SERVICE, Privilege.SERVICE_MANAGE_ACCESS);
        return Stream.of(PolicyEndpoints.PUBLISH.operation(), PolicyEndpoints.ROLL_BACK.operation())
                .allMatch(name -> inquiry.decide(Action.writing(name, service)).allowed());
    }
}
