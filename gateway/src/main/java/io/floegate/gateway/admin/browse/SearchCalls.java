package io.floegate.gateway.admin.browse;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.api.CatalogEndpoints;
import io.floegate.gateway.api.CatalogEndpoints.SearchHit;
import io.floegate.gateway.api.CatalogEndpoints.SearchQuery;
import io.floegate.gateway.api.CatalogEndpoints.SearchResults;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.GrantEndpoints.Place;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.upstream.Upstream;
import io.floegate.gateway.upstream.Upstreams;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds objects in the gateway's inventory. A name shows to whoever may list, audit or manage it, and a column to whoever may load or tag its table. */
@Internal
public final class SearchCalls {
    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 10_000;
    private static final Duration FIRST_SYNC_AWAITED = Duration.ofSeconds(10);

    private final Upstreams upstreams;

    private record Hit(String name, SearchHit shown) {}

    public SearchCalls(Upstreams upstreams) {
        this.upstreams = upstreams;
    }

    public Future<Reply> search(AdminCall call, SearchQuery query) {
        String text =
                Inputs.line("text", query.text(), Limits.NAME_LENGTH).strip().toLowerCase(Locale.ROOT);
        int limit = query.limit() != null ? Inputs.count("limit", query.limit(), MAX_LIMIT) : DEFAULT_LIMIT;
        boolean outside = Inputs.flag("outside", query.outside());
        return call.rehearse(this::visibleCatalogs)
                .compose(visible -> EventLoop.within(FIRST_SYNC_AWAITED, refreshed(visible.value()))
                        .otherwiseEmpty()
                        .compose(synced -> call.inspect(authority -> {
                            Directory.requireLogin(authority);
                            return authority.inquiry();
                        }))
                        .compose(allowed -> {
                            List<String> names = visible.value().stream()
                                    .map(upstream -> upstream.config().name())
                                    .toList();
                            return EventLoop.offload(() -> CatalogEndpoints.SEARCH
                                    .reply(find(allowed.value(), names, text, limit, outside))
                                    .decidedBy(allowed.decision()));
                        }));
    }

    private List<Upstream> visibleCatalogs(Authority authority) {
        Directory.requireLogin(authority);
        Predicate<Target> sees = authority.inquiry().filter("search");
        return upstreams.all().stream()
                .filter(upstream -> sees.test(
                        Target.of(ObjectPath.ofCatalog(upstream.config().name()), Need.SEE)))
                .toList();
    }

    private static SearchResults find(Inquiry inquiry, List<String> catalogs, String text, int limit, boolean outside) {
        AccessState state = inquiry.state();
        Powers powers = Powers.of(inquiry, "search");
        var view = new TagView(inquiry);
        Predicate<String> matches = name -> name.toLowerCase(Locale.ROOT).contains(text);
        // A text with a dot is a part of a full name. Without one, a namespace's name would match all that is in it.
        Predicate<ObjectPath> named = path -> matches.test(text.contains(".") ? path.toString() : path.name())
                || tagsOf(state, path).stream().map(TagName::text).anyMatch(matches);
        var containers =
                new HashSet<>(catalogs.stream().map(ObjectPath::ofCatalog).toList());
        var hits = new ArrayList<Hit>();
        boolean columnsHidden = false;
        for (Binding binding : state.bindings().attached().values()) {
            ObjectPath path = binding.path();
            if (!catalogs.contains(path.catalog())) {
                continue;
            }
            IntStream.range(2, path.depth()).mapToObj(path::ancestor).forEach(containers::add);
            Asset asset = Asset.of(binding.id());
            List<String> columns = state.bindings().columnsOf(binding.id()).stream()
                    .flatMap(known -> known.names().values().stream())
                    .filter(matches)
                    .sorted()
                    .toList();
            if (!columns.isEmpty() && view.seesColumns(asset)) {
                hits.add(hit(state, path, columns));
            } else if (named.test(path) && powers.finds(path)) {
                hits.add(hit(state, path, List.of()));
            }
            // Whatever the text is, or this would tell that a hidden column has it.
            columnsHidden = columnsHidden || (!view.seesColumns(asset) && powers.finds(path));
        }
        // The inventory has no empty namespace, but one may have an owner.
        state.grants().bySecurable().keySet().stream()
                .filter(Securable.Container.class::isInstance)
                .map(state::lastPathOf)
                .filter(path -> path.depth() > 0 && catalogs.contains(path.catalog()))
                .forEach(containers::add);
        containers.stream().filter(named.and(powers::finds)).forEach(path -> hits.add(hit(state, path, List.of())));
        if (outside) {
            outside(state, view, matches).forEach(hits::add);
        }
        return new SearchResults(
                hits.stream()
                        .sorted(Comparator.comparing((Hit hit) -> !hit.name().equalsIgnoreCase(text))
                                .thenComparing(hit -> hit.shown().place().on()))
                        .limit(limit)
                        .map(Hit::shown)
                        .toList(),
                hits.size() > limit,
                catalogs.stream()
                        .filter(catalog -> !state.places().synced().contains(catalog))
                        .toList(),
                columnsHidden ? true : null);
    }

    private static Hit hit(AccessState state, ObjectPath path, List<String> columns) {
        return new Hit(path.name(), new SearchHit(Place.of(path), columns, Documents.texts(tagsOf(state, path))));
    }

    /** The tagged datasets outside the catalogs, which show to whoever manages the realm's tags. */
    private static Stream<Hit> outside(AccessState state, TagView view, Predicate<String> matches) {
        return state.tags().lineage().marks().keySet().stream()
                .filter(asset -> asset.dataset() != null)
                .flatMap(asset -> {
                    String name = TagView.nameOf(state, asset);
                    List<String> tags = Documents.texts(TagView.tagsOf(state, asset));
                    return (matches.test(name) || tags.stream().anyMatch(matches)) && view.manages(asset)
                            ? Stream.of(new Hit(name, new SearchHit(new Place(name, "outside"), List.of(), tags)))
                            : Stream.empty();
                });
    }

    private static List<TagName> tagsOf(AccessState state, ObjectPath path) {
        return state.tags()
                .carriedBy(path, state.bindings().at(path).map(Binding::id).orElse(null));
    }

    private static Future<?> refreshed(List<Upstream> catalogs) {
        return Future.join(
                catalogs.stream().map(upstream -> upstream.sync().refresh()).toList());
    }
}
