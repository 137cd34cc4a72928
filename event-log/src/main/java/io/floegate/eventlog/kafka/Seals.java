package io.floegate.eventlog.kafka;

import io.floegate.eventlog.seal.Envelope;
import java.util.Optional;

/** What a reader needs to open a realm's records. */
public interface Seals {
    String realm();

    boolean holds(String keyId);

    /** The id of the main key, for messages. */
    String keyId();

    /** The body, if the seal is right. */
    Optional<byte[]> open(Topic topic, Envelope envelope);

    default String nameOf(Topic topic) {
        return "floegate." + realm() + "." + topic.suffix();
    }

    /** For a reader without the key, who can check links but must take every seal on trust. */
    record Unchecked(String realm) implements Seals {
        @Override
        public boolean holds(String keyId) {
            return true;
        }

        @Override
        public String keyId() {
            return "none";
        }

        @Override
        public Optional<byte[]> open(Topic topic, Envelope envelope) {
            return Optional.of(envelope.uncheckedBody());
        }
    }
}
