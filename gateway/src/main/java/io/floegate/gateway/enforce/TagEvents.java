package io.floegate.gateway.enforce;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.TagClearance;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Tagging;
import io.floegate.projections.state.AccessState;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A change to tags or lineage in a few words, for a difference and for the audit log.
 *
 * @param about absent if it holds in the whole realm
 * @param other the source of an edge, which whoever may know of its target may not see
 */
public record TagEvents(
        boolean adds,
        String what,
        @Nullable Asset about,
        @Nullable Asset other,
        List<TagName> tags) {

    /** @param state in which everything that the event names is known */
    public static Optional<TagEvents> of(AccessEvent event, AccessState state) {
        if (event instanceof AccessEvent.Tagged e) {
            return tagging(true, e.tagging(), state);
        } else if (event instanceof AccessEvent.Untagged e) {
            return tagging(false, e.tagging(), state);
        } else if (event instanceof AccessEvent.TagRestricted e) {
            return ofRealm(true, "restriction of " + e.tag(), e.tag());
        } else if (event instanceof AccessEvent.TagUnrestricted e) {
            return ofRealm(false, "restriction of " + e.tag(), e.tag());
        } else if (event instanceof AccessEvent.Cleared e) {
            return clearance(true, e.clearance(), state);
        } else if (event instanceof AccessEvent.ClearanceEnded e) {
            return clearance(false, e.clearance(), state);
        } else if (event instanceof AccessEvent.LineageSet e) {
            return edge(true, e.edge(), state);
        }
        return event instanceof AccessEvent.LineageRemoved e ? edge(false, e.edge(), state) : Optional.empty();
    }

    private static Optional<TagEvents> tagging(boolean adds, Tagging set, AccessState state) {
        return Optional.of(new TagEvents(
                adds,
                "tag %s on %s%s"
                        .formatted(
                                set.tag(),
                                TagView.nameOf(state, set.on()),
                                set.column() == null ? "" : " [%s]".formatted(set.columnName())),
                set.on(),
                null,
                List.of(set.tag())));
    }

    private static Optional<TagEvents> clearance(boolean adds, TagClearance clearance, AccessState state) {
        return ofRealm(
                adds,
                "clearance for %s to %s".formatted(clearance.tag(), GrantJson.nameOf(state, clearance.to()))
                        + (clearance.expiresAt() == null ? "" : " until " + clearance.expiresAt())
                        + (clearance.reason() == null ? "" : " (%s)".formatted(clearance.reason())),
                clearance.tag());
    }

    private static Optional<TagEvents> edge(boolean adds, Edge edge, AccessState state) {
        return Optional.of(new TagEvents(
                adds,
                "edge into %s, %s%s"
                        .formatted(
                                TagView.nameOf(state, edge.target()),
                                edge.propagation(),
                                edge.blocked().isEmpty() ? "" : " but for " + edge.blocked()),
                edge.target(),
                edge.source(),
                edge.blocked()));
    }

    private static Optional<TagEvents> ofRealm(boolean adds, String what, TagName tag) {
        return Optional.of(new TagEvents(adds, what, null, null, List.of(tag)));
    }
}
