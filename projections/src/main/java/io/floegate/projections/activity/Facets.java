package io.floegate.projections.activity;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.EventHandlers;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The words under which events are found. */
public final class Facets {
    public static final String ALL = "*";
    public static final String REFUSED = "refused";

    /** The action under which OpenLineage's events are decided. */
    @Internal
    public static final String REPORT_LINEAGE = "reportLineage";

    private static final EventHandlers<ActivityEvent, Consumer<String>> CASES =
            EventHandlers.<ActivityEvent, Consumer<String>>over(ActivityEvent.class)
                    .on(ActivityEvent.Read.class, (sink, read) -> decided(read.decision(), false, sink))
                    .on(ActivityEvent.KeysIssued.class, (sink, keys) -> decided(keys.decision(), true, sink))
                    .on(ActivityEvent.Attempted.class, (sink, attempt) -> {
                        decided(attempt.decision(), true, sink);
                        attempt.changes().forEach(change -> place(change.path(), null, sink));
                    })
                    .on(ActivityEvent.DeletingFiles.class, (sink, files) -> {
                        sink.accept(ALL);
                        sink.accept(principal(files.principal()));
                        place(files.table(), files.object(), sink);
                    })
                    .on(ActivityEvent.ChangedOutside.class, (sink, change) -> {
                        sink.accept(ALL);
                        place(change.path(), change.object(), sink);
                    })
                    .on(ActivityEvent.LoginFailed.class, (sink, login) -> {
                        sink.accept(ALL);
                        sink.accept(REFUSED);
                        Optional.ofNullable(login.principal()).ifPresent(name -> sink.accept(principal(name)));
                    })
                    // An outcome is found through its attempt.
                    .ignoring(ActivityEvent.Concluded.class)
                    .build();

    private Facets() {}

    /** Events on that name, or under it. */
    public static String name(List<String> parts) {
        return "n" + String.join("\u0000", parts);
    }

    /** Only in the activity topic. */
    public static String object(Id id) {
        return "o" + id;
    }

    /** Reports of what was written to that table. */
    @Internal
    public static String lineageInto(Id table) {
        return "l" + table;
    }

    public static String principal(String name) {
        return "p" + name;
    }

    public static String job(String job) {
        return "j" + job;
    }

    static void of(ActivityEvent event, Consumer<String> sink) {
        CASES.accept(sink, event);
    }

    private static void decided(Decision decision, boolean byObject, Consumer<String> sink) {
        sink.accept(ALL);
        sink.accept(principal(decision.subject().name()));
        Optional.ofNullable(decision.subject().actor()).ifPresent(actor -> sink.accept(principal(actor.name())));
        Optional.ofNullable(decision.subject().job()).ifPresent(job -> sink.accept(job(job)));
        decision.action().targets().forEach(target -> place(target.path(), byObject ? target.object() : null, sink));
        if (decision.action().name().equals(REPORT_LINEAGE)) {
            decision.action().targets().stream()
                    .flatMap(target -> Stream.ofNullable(target.object()))
                    .forEach(table -> sink.accept(lineageInto(table)));
        }
        if (!decision.allowed()) {
            sink.accept(REFUSED);
        }
    }

    private static void place(ObjectPath path, @Nullable Id id, Consumer<String> sink) {
        for (int depth = 1; depth <= path.depth(); depth++) {
            sink.accept(name(path.parts().subList(0, depth)));
        }
        Optional.ofNullable(id).ifPresent(known -> sink.accept(object(known)));
    }
}
