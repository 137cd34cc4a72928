package io.floegate.gateway.notify;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.gateway.audit.Trail;
import io.floegate.gateway.audit.log.EntryFeed;
import io.floegate.projections.state.AccessState;
import java.util.Comparator;
import java.util.function.Supplier;

/** Every entry of the audit log, as {@code audit log --follow} gives it. The position is the partitions' offsets, and then a revision. */
record SiemFeed(Trail trail, Supplier<AccessState> state) implements Feed<ObjectNode> {
    @Override
    public String name() {
        return "entries";
    }

    @Override
    public String end() {
        return asStored(EntryFeed.end(trail, state.get()));
    }

    @Override
    public Batch<ObjectNode> after(String position) {
        EntryFeed.Page page =
                EntryFeed.concludedAfter(position.replaceFirst("(.*)\\.revision-(\\d+)", "$2.$1"), trail, state);
        return new Batch<>(
                page.items().stream()
                        .sorted(Comparator.comparing(item -> item.entry().time()))
                        .map(EntryFeed.Item::json)
                        .toList(),
                asStored(page.position()));
    }

    private static String asStored(String position) {
        return position.replaceFirst("(\\d+)\\.(.*)", "$2.revision-$1");
    }
}
