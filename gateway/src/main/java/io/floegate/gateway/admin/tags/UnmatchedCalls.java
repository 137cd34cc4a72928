package io.floegate.gateway.admin.tags;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.UnmatchedDataset;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.api.ReportingEndpoints.DatasetMapping;
import io.floegate.gateway.api.ReportingEndpoints.MappedDataset;
import io.floegate.gateway.api.ReportingEndpoints.MappingView;
import io.floegate.gateway.api.ReportingEndpoints.UnmatchedList;
import io.floegate.gateway.api.ReportingEndpoints.UnmatchedView;
import io.floegate.gateway.config.Words;
import io.floegate.gateway.enforce.ColumnLinks;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.UnmatchedDatasets;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lists and maps the reported datasets that match no table. Like outside datasets, they are for the managers of the realm's tags. */
@Internal
public final class UnmatchedCalls {
    private static final int TARGETS_SHOWN = 20;

    private final AssetLookup assets;

    public UnmatchedCalls(AssetLookup assets) {
        this.assets = assets;
    }

    public static Future<Decided<UnmatchedList>> list(AdminCall call) {
        return call.inspect(authority -> {
            Directory.requireOnService(authority, Privilege.TAG_MANAGE);
            AccessState state = authority.state();
            var view = new TagView(authority.inquiry());
            UnmatchedDatasets unmatched = state.reporting().unmatched();
            return new UnmatchedList(
                    unmatched
                            .all(authority.now())
                            .sorted(Comparator.comparing(UnmatchedDataset::reportedAt)
                                    .thenComparing(UnmatchedDataset::dataset))
                            .map(entry -> describe(state, view, entry))
                            .toList(),
                    unmatched.mappings().values().stream()
                            .map(UnmatchedCalls::describe)
                            .sorted(Comparator.comparing(MappingView::dataset))
                            .toList());
        });
    }

    /** The table gets the edges that were reported for the dataset so far, and those to come. */
    public Future<Decided<MappedDataset>> map(AdminCall call, DatasetMapping body) {
        Asset dataset = Inputs.valid(() -> Asset.outside(Words.strip(body.dataset())));
        String to = body.to();
        if (to == null) {
            return map(call, dataset, null);
        }
        return call.rehearse(authority -> {
                    Directory.requireOnService(authority, Privilege.TAG_MANAGE);
                    return to;
                })
                .compose(allowed -> assets.existing(call, AssetLookup.Name.of(to, null), Need.SEE, AssetLookup.MANAGE))
                .compose(table -> map(call, dataset, table));
    }

    private static Future<Decided<MappedDataset>> map(AdminCall call, Asset dataset, @Nullable Asset table) {
        return call.change(edit -> {
            Directory.requireOnService(edit.authority(), Privilege.TAG_MANAGE);
            AccessState state = edit.state();
            String uri = requireNonNull(dataset.dataset());
            var mapping =
                    new AccessEvent.DatasetMapped(uri, table == null ? null : state.lastPathOf(table.securable()));
            List<UnmatchedDataset> entries = state.reporting()
                    .unmatched()
                    .all(edit.now())
                    .filter(entry -> UnmatchedDatasets.covers(mapping, entry))
                    .toList();
            if (table == null
                    && entries.isEmpty()
                    && !state.reporting().unmatched().mappings().containsKey(uri)) {
                throw Refusal.notFound("No job has reported %s; see 'floegate lineage unmatched'".formatted(uri));
            }
            if (table != null
                    && (table.object() == null
                            || state.pathOf(table.securable()).isEmpty())) {
                throw Refusal.badRequest("A dataset can be mapped only to a table or view that exists");
            }
            List<AccessEvent> edges =
                    table == null ? List.of() : new ColumnLinks(state).matching(dataset, entries, table);
            edges.forEach(edit::emit);
            edit.emit(mapping);
            return new MappedDataset(describe(mapping), edges.size());
        });
    }

    private static MappingView describe(AccessEvent.DatasetMapped mapping) {
        return new MappingView(mapping.dataset(), Objects.toString(mapping.to(), null));
    }

    private static UnmatchedView describe(AccessState state, TagView view, UnmatchedDataset entry) {
        List<Asset> sources = entry.edges().stream()
                .map(Edge::source)
                .filter(source -> source.object() == null
                        || state.bindings().get(source.object()).isPresent())
                .toList();
        return new UnmatchedView(
                entry.dataset(),
                entry.reporter().name(),
                entry.job(),
                entry.reportedAt(),
                entry.awaited(),
                sources.stream()
                        .map(source -> view.nameOf(source, true))
                        .sorted()
                        .toList(),
                state.tags().lineage().from(entry.asset()).stream()
                        .limit(TARGETS_SHOWN)
                        .map(edge -> view.nameOf(edge.target(), true))
                        .sorted()
                        .toList(),
                sources.stream()
                        .flatMap(source -> TagView.tagsOf(state, source).stream())
                        .map(TagName::text)
                        .distinct()
                        .sorted()
                        .toList());
    }
}
