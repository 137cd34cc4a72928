package io.floegate.gateway.proxy;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.event.Landing;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.operation.Step;
import io.floegate.gateway.upstream.Inventory;
import io.floegate.gateway.upstream.MetadataReply;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out which metadata file each change of a write replaced, and with which. */
final class MetadataFileChanges {
    private static final Duration LOOK_WITHIN = Duration.ofSeconds(2);

    private MetadataFileChanges() {}

    /** All that is known before the write is sent: what this node last saw. */
    static List<Landing> expected(Exchange exchange) {
        return exchange.operation().steps().stream()
                .map(step -> exchange.upstream()
                        .inventory()
                        .lastSeen(exchange.permit().state(), step.path())
                        .filter(base -> step.type() != Step.Type.CREATE && step.type() != Step.Type.STAGE)
                        .map(base -> new Landing(null, base, null, true, false))
                        .orElse(Landing.UNKNOWN))
                .toList();
    }

    static List<Landing> told(Exchange exchange, @Nullable MetadataReply reply) {
        return reply == null
                ? exchange.expected()
                : List.of(told(exchange.expected().get(0), reply));
    }

    /** The reply to a transaction has no metadata, so its tables are looked at. It never fails. */
    static Future<List<Landing>> seenAfter(Exchange exchange) {
        List<Landing> expected = exchange.expected();
        Inventory inventory = exchange.upstream().inventory();
        List<Future<Landing>> looks = IntStream.range(0, expected.size())
                .mapToObj(i -> EventLoop.within(
                                LOOK_WITHIN,
                                inventory.identify(
                                        exchange.operation().steps().get(i).path()))
                        .map(seen -> seenAfter(expected.get(i), requireNonNull(seen.metadata())))
                        .otherwise(expected.get(i)))
                .toList();
        return Future.all(looks).map(done -> looks.stream().map(Future::result).toList());
    }

    /** An upstream answers a commit that changes nothing with the metadata as it was. */
    private static Landing told(Landing expected, MetadataReply reply) {
        String file = reply.metadataLocation();
        return reply.previousMetadataLocation() == null
                        || (file != null && file.equals(expected.baseMetadataLocation()))
                ? new Landing(reply.uuid(), expected.baseMetadataLocation(), file, expected.baseLastSeen(), false)
                : new Landing(reply.uuid(), reply.previousMetadataLocation(), file, false, false);
    }

    /** If the file follows right on the one from before, no other commit came between. */
    private static Landing seenAfter(Landing expected, MetadataReply after) {
        boolean certain = expected.baseMetadataLocation() != null
                && expected.baseMetadataLocation().equals(after.previousMetadataLocation());
        return new Landing(
                null,
                expected.baseMetadataLocation(),
                after.metadataLocation(),
                expected.baseLastSeen() && !certain,
                !certain);
    }
}
