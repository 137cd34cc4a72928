package io.floegate.gateway.api;

import io.floegate.eventlog.Internal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The realm's keys, by their ids. */
@Internal
public final class RealmKeyEndpoints {

    public static final Endpoint<Endpoint.None, RealmKeyList> LIST = Endpoint.get(
            "/keys",
            "listRealmKeys",
            Endpoint.None.class,
            RealmKeyList.class,
            "The ids of the realm keys that this node holds, for an administrator of the service");
    public static final Endpoint<KeyRetirement, RetiredKey> RETIRE = Endpoint.post(
            "/keys/retirements",
            "retireRealmKey",
            KeyRetirement.class,
            200,
            RetiredKey.class,
            "End a realm key and its tokens. Without force, 409 while a node still seals with it");

    private RealmKeyEndpoints() {}

    public record KeyRetirement(String id, boolean force) {
        /** Somebody may give the key itself in place of its id. */
        @Override
        public String toString() {
            return "KeyRetirement";
        }
    }

    @Doc("Its own key first")
    public record RealmKeyList(List<RealmKeyView> keys) {}

    public record RealmKeyView(
            String id,

            @Doc(schema = "enum: [unannounced, active, retired]")
            String state,

            boolean sealsHere,
            @Doc("Null unless it is retired") @Nullable Instant retiredAt) {}

    @Doc("It is retired on every node")
    public record RetiredKey(
            String id, @Doc(schema = "enum: [retired]") String state) {}
}
