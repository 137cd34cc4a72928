package io.floegate.gateway.admin.call;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.gateway.enforce.Authority;
import io.floegate.projections.state.AccessFold;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One change in the making. Its events reach the log only through {@link #run}, so no handler can skip the checks on
 * what they hand out or take away. Used on the sequencer's thread.
 */
@Internal
public final class Edit {
    private final @Nullable Authority authority;
    private final AccessState before;
    private final Instant now;
    private final List<AccessEvent> events = new ArrayList<>();
    private AccessState after;

    private Edit(@Nullable Authority authority, AccessState before, Instant now) {
        this.authority = authority;
        this.before = before;
        this.now = now;
        this.after = before;
    }

    /** The events of a change that is only thought of. */
    public static List<AccessEvent> draft(AccessState state, Instant now, Consumer<Edit> command) {
        var edit = new Edit(null, state, now);
        command.accept(edit);
        return edit.events;
    }

    public static <T> T run(Authority authority, Function<Edit, T> command) {
        var edit = new Edit(authority, authority.state(), authority.now());
        T result = command.apply(edit);
        AccessState after = edit.after();
        RootLockoutCheck.refuse(authority.state(), edit.events, after);
        new DelegationCheck(authority, after).require(edit.events);
        edit.events.forEach(authority::emit);
        return result;
    }

    public Authority authority() {
        return requireNonNull(authority, "A draft has no caller");
    }

    /** As it was before the change. */
    public AccessState state() {
        return before;
    }

    /** The state with the events so far. */
    public AccessState after() {
        return after;
    }

    public Instant now() {
        return now;
    }

    public List<AccessEvent> events() {
        return List.copyOf(events);
    }

    public void emit(AccessEvent event) {
        events.add(event);
        after = AccessFold.apply(after, before.revision(), before.time(), List.of(Change.byGateway(List.of(event))));
    }
}
