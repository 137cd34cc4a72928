package io.floegate.loadtests.inprocess;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Tagging;
import io.floegate.projections.state.AccessState;
import java.util.List;
import java.util.stream.IntStream;

/** One event, and the state that it is folded into each time. */
record TagChange(String name, AccessState before, AccessEvent event) {
    private static final TagName TAG = new TagName("PII.EMAIL");

    /** Setting a tag, removing it, and removing the edge by which one came from a topic. */
    static List<TagChange> at(AccessState state, Asset table) {
        var tagging = new Tagging(TAG, table, null, null);
        Asset topic = Asset.outside("kafka://broker:9092/users");
        Edge feed = Edge.reported(topic, table, true, List.of());
        AccessState tagged = LinkedRealm.after(state, List.of(new AccessEvent.Tagged(tagging)));
        AccessState fed = LinkedRealm.after(
                state,
                List.of(new AccessEvent.LineageSet(feed), new AccessEvent.Tagged(new Tagging(TAG, topic, null, null))));
        return List.of(
                new TagChange("tag", state, new AccessEvent.Tagged(tagging)),
                new TagChange("untag", tagged, new AccessEvent.Untagged(tagging)),
                new TagChange("remove edge", fed, new AccessEvent.LineageRemoved(feed)));
    }

    /** How many objects gain or lose the tag. */
    int reached() {
        return Math.abs(marked(fold()) - marked(before));
    }

    double cpuMicros(int repeats) {
        var meter = new Meter();
        meter.time(
                () -> IntStream.range(0, repeats).map(repeat -> marked(fold())).sum());
        return meter.cpuSeconds() * 1e6 / repeats;
    }

    private AccessState fold() {
        return LinkedRealm.after(before, List.of(event));
    }

    private static int marked(AccessState state) {
        return state.tags().lineage().marks().size();
    }
}
