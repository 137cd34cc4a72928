package io.floegate.projections.activity;

import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The words under which events are found. */
public final class Facets {
    public static final String ALL = "*";
    public static final String REFUSED = "refused";

    private Facets() {}

    /** Events on that name, or under it. */
    public static String name(List<String> parts) {
        return "n" + String.join("\u0000", parts);
    }

    /** Only in the activity topic. */
    public static String object(Id id) {
        return "o" + id;
    }

    public static String principal(String name) {
        return "p" + name;
    }

    public static String job(String job) {
        return "j" + job;
    }

    /** An outcome has none: it is found through its attempt. */
    static void of(ActivityEvent event, Consumer<String> sink) {
        if (event instanceof ActivityEvent.Concluded) {
            return;
        }
        sink.accept(ALL);
        event.decided().ifPresent(decision -> {
            sink.accept(principal(decision.subject().name()));
            Optional.ofNullable(decision.subject().actor()).ifPresent(actor -> sink.accept(principal(actor.name())));
            Optional.ofNullable(decision.subject().job()).ifPresent(job -> sink.accept(job(job)));
            decision.action()
                    .targets()
                    .forEach(target ->
                            place(target.path(), event instanceof ActivityEvent.Read ? null : target.object(), sink));
            if (!decision.allowed()) {
                sink.accept(REFUSED);
            }
        });
        if (event instanceof ActivityEvent.Attempted attempt) {
            attempt.changes().forEach(change -> place(change.path(), null, sink));
        } else if (event instanceof ActivityEvent.DeletingFiles files) {
            sink.accept(principal(files.principal()));
            place(files.table(), files.object(), sink);
        } else if (event instanceof ActivityEvent.ChangedOutside change) {
            place(change.path(), change.object(), sink);
        } else if (event instanceof ActivityEvent.LoginFailed login) {
            sink.accept(REFUSED);
            Optional.ofNullable(login.principal()).ifPresent(name -> sink.accept(principal(name)));
        }
    }

    private static void place(ObjectPath path, @Nullable Id id, Consumer<String> sink) {
        for (int depth = 1; depth <= path.depth(); depth++) {
            sink.accept(name(path.parts().subList(0, depth)));
        }
        Optional.ofNullable(id).ifPresent(known -> sink.accept(object(known)));
    }
}
