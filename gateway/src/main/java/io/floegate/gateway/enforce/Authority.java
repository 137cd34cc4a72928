package io.floegate.gateway.enforce;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An administrative call's view of the state, and its way of asking the policy. Used by one thread. */
public final class Authority {
    private final Inquiry inquiry;
    private final String actionName;
    private final boolean writes;
    private final List<Target> required = new ArrayList<>();
    private final List<AccessEvent> events = new ArrayList<>();
    private @Nullable Decision decision;

    Authority(Inquiry inquiry, String actionName, boolean writes) {
        this.inquiry = inquiry;
        this.actionName = actionName;
        this.writes = writes;
    }

    public AccessState state() {
        return inquiry.state();
    }

    public Instant now() {
        return inquiry.now();
    }

    public Subject subject() {
        return inquiry.subject();
    }

    /** For questions that do not gate the call, such as filtering a list or explaining. */
    public Inquiry inquiry() {
        return inquiry;
    }

    /**
     * Throws the refusal unless the caller has these, and all that was required before. Every call must require
     * something; one that anybody may make requires seeing the service.
     */
    public void require(Target... targets) {
        require(List.of(targets));
    }

    public void require(List<Target> targets) {
        required.addAll(targets);
        decision = inquiry.decide(new Action(actionName, writes, required, null));
        if (!decision.allowed()) {
            throw Refusals.of(decision);
        }
    }

    /** Adds an event to the change. {@link #state} does not show it. */
    public void emit(AccessEvent event) {
        events.add(event);
    }

    List<AccessEvent> events() {
        return events;
    }

    /** On all that was required so far. */
    public Optional<Decision> decision() {
        return Optional.ofNullable(decision);
    }
}
