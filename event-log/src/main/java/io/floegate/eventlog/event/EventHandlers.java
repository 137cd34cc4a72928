package io.floegate.eventlog.event;

import io.floegate.eventlog.Internal;
import java.util.function.BiConsumer;

/** {@link EventCases} whose cases return nothing. Immutable. */
@Internal
public final class EventHandlers<E, C> {
    private final EventCases<E, C, Boolean> cases;

    private EventHandlers(EventCases<E, C, Boolean> cases) {
        this.cases = cases;
    }

    public static <E, C> Builder<E, C> over(Class<E> events) {
        return new Builder<>(EventCases.over(events));
    }

    public void accept(C context, E event) {
        var unused = cases.apply(context, event);
    }

    public static final class Builder<E, C> {
        private final EventCases.Builder<E, C, Boolean> cases;

        private Builder(EventCases.Builder<E, C, Boolean> cases) {
            this.cases = cases;
        }

        public <T extends E> Builder<E, C> on(Class<T> type, BiConsumer<C, ? super T> then) {
            cases.on(type, (context, event) -> {
                then.accept(context, event);
                return true;
            });
            return this;
        }

        @SafeVarargs
        public final Builder<E, C> onEach(BiConsumer<C, E> then, Class<? extends E>... types) {
            for (Class<? extends E> type : types) {
                on(type, then);
            }
            return this;
        }

        @SafeVarargs
        public final Builder<E, C> ignoring(Class<? extends E>... types) {
            for (Class<? extends E> type : types) {
                on(type, (context, event) -> {});
            }
            return this;
        }

        public EventHandlers<E, C> build() {
            return new EventHandlers<>(cases.build());
        }
    }
}
