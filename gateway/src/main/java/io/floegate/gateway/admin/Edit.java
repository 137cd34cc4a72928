package io.floegate.gateway.admin;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.gateway.enforce.Authority;
import io.floegate.projections.state.AccessFold;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * One change in the making. Its events reach the log only through {@link #run}, so no handler can skip the checks on
 * what they hand out or take away. Used on the sequencer's thread.
 */
final class Edit {
    private final Authority authority;
    private final List<AccessEvent> events = new ArrayList<>();

    private Edit(Authority authority) {
        this.authority = authority;
    }

    static <T> T run(Authority authority, Function<Edit, T> command) {
        var edit = new Edit(authority);
        T result = command.apply(edit);
        AccessState after = edit.after();
        Lockout.refuse(authority.state(), edit.events, after);
        new Delegation(authority, after).require(edit.events);
        edit.events.forEach(authority::emit);
        return result;
    }

    Authority authority() {
        return authority;
    }

    /** As it was before the change. */
    AccessState state() {
        return authority.state();
    }

    /** The state with the events so far. */
    AccessState after() {
        return AccessFold.apply(state(), state().revision(), state().time(), List.of(Change.byGateway(events)));
    }

    Instant now() {
        return authority.now();
    }

    void emit(AccessEvent event) {
        events.add(event);
    }
}
