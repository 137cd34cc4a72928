package io.floegate.gateway.audit.log;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.gateway.audit.log.Entry.About;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one event of the access topic comes to in the audit log. */
record Line(EntryKind kind, About about, Consumer<ObjectNode> details) {
    static Line of(AccessEvent event, EntryKind kind, About about, @Nullable String... namesAndValues) {
        String type = Objects.requireNonNull(event.getClass().getAnnotation(JsonTypeName.class))
                .value();
        return new Line(kind, about, json -> {
            json.put("event", type);
            for (int i = 0; i < namesAndValues.length; i += 2) {
                json.put(namesAndValues[i], namesAndValues[i + 1]);
            }
        });
    }

    Line and(Consumer<ObjectNode> more) {
        return new Line(kind, about, details.andThen(more));
    }
}
