package io.floegate.eventlog.event;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Target;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a caller did, or tried to: the events of the activity and reads topics. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface ActivityEvent {
    Instant time();

    /** Events with one key keep their order. */
    String key();

    /** A request to change a catalog, allowed or not; or a refused request to change access. */
    @JsonTypeName("attempted")
    record Attempted(Decision decision, List<ObjectChange> changes) implements ActivityEvent {
        public Attempted {
            changes = List.copyOf(changes);
        }

        @Override
        public Instant time() {
            return decision.time();
        }

        @Override
        public String key() {
            return keyOf(decision);
        }
    }

    /**
     * How an allowed attempt ended. It has the key of its attempt.
     *
     * @param status the upstream's, if it answered
     * @param baseMetadataLocation the file that the commit replaced, where the upstream's reply tells
     */
    @JsonTypeName("concluded")
    record Concluded(
            Id decision,
            String key,
            Instant time,
            Outcome outcome,
            @Nullable Integer status,
            @Nullable String uuid,
            @Nullable String baseMetadataLocation,
            @Nullable String newMetadataLocation)
            implements ActivityEvent {}

    /**
     * Storage keys are about to leave. The decision's needs say what they can do.
     *
     * @param keyId their public part, as the store's own log shows it
     */
    @JsonTypeName("keys-issued")
    record KeysIssued(
            Decision decision,
            List<Location> locations,
            @Nullable String keyId,
            Instant expiresAt) implements ActivityEvent {
        @Override
        public Instant time() {
            return decision.time();
        }

        @Override
        public String key() {
            return keyOf(decision);
        }
    }

    /** The gateway is about to delete these files, for the purge or the approval of that decision. */
    @JsonTypeName("deleting-files")
    record DeletingFiles(
            Id decision,
            String principal,
            Instant time,
            ObjectPath table,
            @Nullable Id object,
            List<Location> files) implements ActivityEvent {
        @Override
        public String key() {
            return object != null ? object.value() : table.toString();
        }
    }

    @JsonTypeName("read")
    record Read(Decision decision) implements ActivityEvent {
        @Override
        public Instant time() {
            return decision.time();
        }

        @Override
        public String key() {
            return keyOf(decision);
        }
    }

    /** @param principal absent for an unknown client id, which may be a secret typed into the wrong field */
    @JsonTypeName("login-failed")
    record LoginFailed(Instant time, @Nullable String principal, String address) implements ActivityEvent {
        @Override
        public String key() {
            return address;
        }
    }

    private static String keyOf(Decision decision) {
        Target first = decision.action().targets().get(0);
        return first.object() != null ? first.object().value() : first.path().toString();
    }
}
