package io.floegate.projections.stream;

import java.util.Map;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.state.StoreBuilder;

/**
 * The projection as a Streams store. Its content is one immutable value rather than rows, so that a request sees a
 * single revision. It lives in memory, and Streams restores it by running the processor over the topic, from the snapshot on.
 */
final class AccessStore implements StateStore {
    static final String NAME = "access-state";

    private final AccessProjection projection;
    private volatile boolean open;

    private AccessStore(AccessProjection projection) {
        this.projection = projection;
    }

    AccessProjection projection() {
        return projection;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public void init(StateStoreContext context, StateStore root) {
        open = true;
        context.register(root, (key, value) -> {
            throw new IllegalStateException("The access state is restored through its processor, which sees offsets");
        });
    }

    @Override
    public boolean persistent() {
        return false;
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        open = false;
    }

    /** The source topic is the store's only log, and there is nothing to cache. */
    record Builder(AccessProjection projection) implements StoreBuilder<AccessStore> {
        @Override
        public AccessStore build() {
            return new AccessStore(projection);
        }

        @Override
        public String name() {
            return NAME;
        }

        @Override
        public StoreBuilder<AccessStore> withCachingEnabled() {
            throw new UnsupportedOperationException("The access store has no cache");
        }

        @Override
        public StoreBuilder<AccessStore> withCachingDisabled() {
            return this;
        }

        @Override
        public StoreBuilder<AccessStore> withLoggingEnabled(Map<String, String> config) {
            throw new UnsupportedOperationException("A global store has no changelog");
        }

        @Override
        public StoreBuilder<AccessStore> withLoggingDisabled() {
            return this;
        }

        @Override
        public Map<String, String> logConfig() {
            return Map.of();
        }

        @Override
        public boolean loggingEnabled() {
            return false;
        }
    }
}
