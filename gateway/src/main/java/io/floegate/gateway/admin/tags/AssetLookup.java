package io.floegate.gateway.admin.tags;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Columns;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.Locator;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.admin.call.NameCandidates;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what a name means to tags and lineage: an object of the catalogs, or a dataset outside them. */
@Internal
public final class AssetLookup {
    static final Need MANAGE = Need.of(Privilege.TAG_MANAGE);

    private final Locator locator;

    /** A name that was written, before anything is known about it. Exactly one part is given. */
    record Name(@Nullable Asset outside, @Nullable NameCandidates candidates) {
        static Name of(String text, @Nullable String kind) {
            return Asset.isOutside(text)
                    ? new Name(Inputs.valid(() -> Asset.outside(text)), null)
                    : new Name(null, NameCandidates.named(text, kind));
        }

        /** Not as it was written, which may hold a password. */
        @Override
        public String toString() {
            return candidates == null
                    ? String.valueOf(requireNonNull(outside).dataset())
                    : candidates.paths().get(0).toString();
        }

        /** Those that the log knows, with tables that are gone and were last seen here. The caller has the need on each. */
        List<Asset> known(Authority authority, Need need) {
            if (candidates == null) {
                Directory.requireOnService(authority, Privilege.TAG_MANAGE);
                return List.of(requireNonNull(outside));
            }
            AccessState state = authority.state();
            List<ObjectPath> paths = candidates.permitted(authority, path -> need);
            Predicate<Target> holds = authority.inquiry().filter("findObject");
            return Stream.concat(
                            paths.stream()
                                    .flatMap(path -> state.securableAt(path).stream())
                                    .map(Asset::of),
                            paths.stream().flatMap(state.tags()::lastSeenAt).map(Asset::of))
                    .distinct()
                    .filter(asset -> holds.test(TagView.target(state, asset, need)))
                    .toList();
        }
    }

    public AssetLookup(Locator locator) {
        this.locator = locator;
    }

    /** What exists under the name now, for a caller with the need on it. An outside dataset takes {@code outsideNeed} on the service. */
    Future<Asset> existing(AdminCall call, Name name, Need need, Need outsideNeed) {
        NameCandidates candidates = name.candidates();
        if (candidates == null) {
            return call.rehearse(authority -> {
                        authority.require(Target.of(ObjectPath.SERVICE, outsideNeed));
                        return requireNonNull(name.outside());
                    })
                    .map(Decided::value);
        }
        return call.rehearse(authority -> candidates.permitted(authority, path -> need))
                .compose(permitted -> locator.choose(candidates, permitted))
                .compose(path -> call.rehearse(authority -> {
                    authority.require(Target.of(path, need));
                    return Asset.of(authority.state().securableAt(path).orElseThrow(candidates::missing));
                }))
                .map(Decided::value);
    }

    /** As a tag or an edge holds it: a field id, or a name in an outside dataset. */
    static String column(AccessState state, Asset asset, String name) {
        Id object = asset.object();
        if (asset.container() != null) {
            throw Refusal.badRequest("Only a table, a view or an outside dataset has columns");
        }
        return object == null
                ? Inputs.line("column", name, Limits.NAME_LENGTH)
                : state.bindings()
                        .columnsOf(object)
                        .flatMap(columns -> columns.idOf(name))
                        .map(Object::toString)
                        .orElseThrow(() -> Refusal.badRequest((state.bindings()
                                                .columnsOf(object)
                                                .filter(Columns::partial)
                                                .isPresent()
                                        ? "%s has too many or too long columns to keep on record, and '%.200s' is not among those kept: name the whole table"
                                        : "%s has no column '%.200s'")
                                .formatted(TagView.nameOf(state, asset), name)));
    }

    static TagName tag(String text) {
        return Inputs.valid(() -> TagName.parse(text));
    }
}
