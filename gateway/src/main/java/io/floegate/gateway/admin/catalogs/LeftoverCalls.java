package io.floegate.gateway.admin.catalogs;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.api.CatalogEndpoints.CatalogName;
import io.floegate.gateway.api.CatalogEndpoints.LeftoverList;
import io.floegate.gateway.api.CatalogEndpoints.LeftoverRelease;
import io.floegate.gateway.api.CatalogEndpoints.LeftoverView;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Leftover;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists the {@link Leftover leftover files} of a catalog, and ends the guard on them for whoever manages access to their table. */
@Internal
public final class LeftoverCalls {
    private static final int MAX_LISTED = 10_000;
    private static final Need MANAGE = Need.of(Privilege.CATALOG_MANAGE_ACCESS);

    private LeftoverCalls() {}

    public static Future<Decided<LeftoverList>> list(AdminCall call, CatalogName query) {
        String catalog = Inputs.line("catalog", query.catalog(), Limits.NAME_LENGTH);
        return call.inspect(authority -> {
            authority.require(Target.of(ObjectPath.ofCatalog(catalog), Need.SEE));
            List<Leftover> found = managed(
                            authority, catalog, authority.state().places().leftovers().byTable().values().stream())
                    .limit(MAX_LISTED + 1)
                    .toList();
            return new LeftoverList(
                    describe(authority.state(), found.stream().limit(MAX_LISTED), location -> true),
                    found.size() > MAX_LISTED);
        });
    }

    /** Afterwards the files belong to whichever table lies there, or comes to. */
    public static Future<Decided<LeftoverList>> release(AdminCall call, LeftoverRelease body) {
        String catalog = Inputs.line("catalog", body.catalog(), Limits.NAME_LENGTH);
        Location location = Location.readings(body.location().strip()).get(0);
        return call.change(edit -> {
            Authority authority = edit.authority();
            authority.require(Target.of(ObjectPath.ofCatalog(catalog), Need.SEE));
            List<Leftover> there = managed(
                            authority,
                            catalog,
                            edit.state()
                                    .places()
                                    .leftovers()
                                    .overlapping(location)
                                    .filter(leftover -> leftover.locations().contains(location)))
                    .toList();
            if (there.isEmpty()) {
                throw Refusal.notFound("No table of '%s' whose access you manage has left files at just that location"
                        .formatted(catalog));
            }
            for (Leftover leftover : there) {
                authority.require(leftover.target(edit.state(), List.of(MANAGE)));
                // The files also leave the denies and tags of everything above their table.
                for (ObjectPath above = leftover.pathIn(edit.state()).parent();
                        above.depth() > 0;
                        above = above.parent()) {
                    authority.require(Target.of(above, MANAGE.onlyIfGuarded()));
                }
                edit.emit(leftover.without(List.of(location)));
            }
            return new LeftoverList(describe(edit.state(), there.stream(), location::covers), null);
        });
    }

    private static Stream<Leftover> managed(Authority authority, String catalog, Stream<Leftover> leftovers) {
        Predicate<Target> holds = authority.inquiry().filter("listLeftovers");
        return leftovers.filter(leftover -> !leftover.locations().isEmpty()
                && leftover.path().catalog().equals(catalog)
                && holds.test(leftover.target(authority.state(), List.of(MANAGE))));
    }

    private static List<LeftoverView> describe(
            AccessState state, Stream<Leftover> leftovers, Predicate<Location> shown) {
        return Documents.sorted(leftovers.flatMap(leftover -> leftover.locations().stream()
                .filter(shown)
                .map(location ->
                        new LeftoverView(location.text(), leftover.pathIn(state).toString()))));
    }
}
