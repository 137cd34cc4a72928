package io.floegate.gateway.audit.history;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.audit.AuditParameters;
import io.floegate.gateway.audit.Auditor;
import io.floegate.gateway.audit.log.Entry;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the object that a question about the past names. */
record NamedObject(Auditor auditor) {
    /** Refuses what the caller may not audit. */
    Target at(PointInTime moment, String on, @Nullable String kind) {
        Target object = named(moment.state(), on, kind);
        if (!auditor.mayAudit(Entry.About.of(object), moment.time())) {
            throw Refusal.forbidden("That takes AUDIT_READ on " + on
                    + (auditor.mayAudit(Entry.About.of(object))
                            ? " through a grant above its namespace, which was created after that time"
                            : ""));
        }
        return object;
    }

    /** What held the name then; or else what holds it now, under its name of then. */
    private Target named(AccessState then, String on, @Nullable String kindWord) {
        List<String> parts = AuditParameters.read("on", on, ObjectPath::split).orElseThrow();
        Optional<String> kind =
                AuditParameters.oneOf("kind", kindWord, List.of("catalog", "namespace", "table", "view"));
        List<ObjectPath> meanings = ObjectPath.meanings(parts).stream()
                .filter(path -> kind.map(path.kind().label()::equals).orElse(true))
                .toList();
        if (meanings.isEmpty()) {
            throw Refusal.badRequest("That is not the name of a " + kind.orElseThrow());
        }
        return Stream.concat(
                        meanings.stream().flatMap(path -> then.bindings().at(path).stream()),
                        meanings.stream()
                                .flatMap(
                                        path -> auditor
                                                .state()
                                                .bindings()
                                                .at(path)
                                                .flatMap(now -> then.bindings().get(now.id()))
                                                .stream()))
                .map(binding -> new Target(binding.path(), List.of(), binding.id()))
                .findFirst()
                .orElseGet(() -> new Target(
                        meanings.stream()
                                .filter(path -> isKnownNamespace(then, path))
                                .findFirst()
                                .orElse(meanings.get(0)),
                        List.of(),
                        null));
    }

    static boolean isKnownNamespace(AccessState state, ObjectPath path) {
        return path.kind().holdsOthers()
                && (state.grants().on(new Securable.Container(path)).findAny().isPresent()
                        || state.bindings().attached().keySet().stream().anyMatch(path::covers));
    }
}
