package io.floegate.eventlog.event;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * A switch over a sealed type of events, with no default: it cannot be built until it names every type. Keep one in a
 * static field, where the build finds and checks it. Immutable.
 *
 * @param <C> what each case is given beside the event
 * @param <R> what each case returns
 */
@Internal
public final class EventCases<E, C, R> {
    private final Map<Class<?>, BiFunction<C, E, R>> cases;

    private EventCases(Map<Class<?>, BiFunction<C, E, R>> cases) {
        this.cases = Map.copyOf(cases);
    }

    public static <E, C, R> Builder<E, C, R> over(Class<E> events) {
        return new Builder<>(events);
    }

    public R apply(C context, E event) {
        return requireNonNull(cases.get(event.getClass())).apply(context, event);
    }

    /** The records under a sealed interface. */
    static Stream<Class<?>> typesOf(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(EventCases::typesOf)
                : Stream.of(type);
    }

    public static final class Builder<E, C, R> {
        private final Class<E> events;
        private final Map<Class<?>, BiFunction<C, E, R>> cases = new HashMap<>();

        private Builder(Class<E> events) {
            this.events = events;
        }

        public <T extends E> Builder<E, C, R> on(Class<T> type, BiFunction<C, ? super T, R> then) {
            if (cases.put(type, (context, event) -> then.apply(context, type.cast(event))) != null) {
                throw new IllegalStateException("There are two cases for " + type.getSimpleName());
            }
            return this;
        }

        @SafeVarargs
        public final Builder<E, C, R> onEach(BiFunction<C, E, R> then, Class<? extends E>... types) {
            for (Class<? extends E> type : types) {
                on(type, then);
            }
            return this;
        }

        public EventCases<E, C, R> build() {
            List<String> missing = typesOf(events)
                    .filter(type -> !cases.containsKey(type))
                    .map(Class::getSimpleName)
                    .toList();
            if (!missing.isEmpty()) {
                throw new IllegalStateException("There is no case for " + String.join(", ", missing));
            }
            return new EventCases<>(cases);
        }
    }
}
