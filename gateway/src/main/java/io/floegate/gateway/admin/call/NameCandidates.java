package io.floegate.gateway.admin.call;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Refusal;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a name may mean. {@code prod.sales.orders} is a table, a view or a namespace until the upstream is asked. */
@Internal
public record NameCandidates(List<ObjectPath> paths) {
    private static final List<Kind> KINDS = List.of(Kind.SERVICE, Kind.CATALOG, Kind.NAMESPACE, Kind.TABLE, Kind.VIEW);

    public static NameCandidates of(ObjectPath path) {
        return new NameCandidates(List.of(path));
    }

    /** Of the fields {@code on} and {@code kind} of a body. */
    public static NameCandidates named(@Nullable String on, @Nullable String kind) {
        return named(on, kind, "the body");
    }

    /** The service has no name, so it is given by its kind alone. */
    public static NameCandidates named(@Nullable String on, @Nullable String kindWord, String where) {
        Kind kind = kindWord == null ? null : Inputs.oneOf("kind", kindWord, KINDS);
        if (kind == Kind.SERVICE && on == null) {
            return of(ObjectPath.SERVICE);
        }
        String name = Inputs.line("on", Inputs.required("on", on, where), Limits.REQUEST_LINE_BYTES);
        List<String> parts = Inputs.valid(() -> ObjectPath.split(name));
        if (parts.size() > Limits.NAMESPACE_DEPTH + 2) {
            throw Refusal.badRequest("A namespace has at most %d levels".formatted(Limits.NAMESPACE_DEPTH));
        }
        if (kind != null) {
            return of(Inputs.valid(() -> new ObjectPath(kind, parts)));
        }
        return new NameCandidates(ObjectPath.meanings(parts));
    }

    /** Those on which the caller manages access; refuses if there are none. */
    public List<ObjectPath> managed(Authority authority) {
        return permitted(authority, path -> Need.of(DelegationCheck.managing(path.kind())));
    }

    /** Requires the need on those that have it. If none does, the refusal is about one that the caller can see, if any. */
    public List<ObjectPath> permitted(Authority authority, Function<ObjectPath, Need> need) {
        ObjectPath first = paths.get(0);
        if (first.depth() > 0 && !authority.state().realm().catalogs().containsKey(first.catalog())) {
            Directory.requireLogin(authority);
            throw Refusal.missing(first);
        }
        Predicate<Target> holds = authority.inquiry().filter("findObject");
        List<ObjectPath> permitted = paths.stream()
                .filter(path -> holds.test(Target.of(path, need.apply(path))))
                .toList();
        List<ObjectPath> asked = permitted.isEmpty()
                ? List.of(paths.stream()
                        .filter(path -> holds.test(Target.of(path, Need.SEE)))
                        .findFirst()
                        .orElse(first))
                : permitted;
        authority.require(
                asked.stream().map(path -> Target.of(path, need.apply(path))).toList());
        return asked;
    }

    public Refusal missing() {
        return Refusal.missing(paths.get(0));
    }
}
