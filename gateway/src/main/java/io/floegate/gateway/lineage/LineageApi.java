package io.floegate.gateway.lineage;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.config.MountsConfig;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.LineageRights;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.http.Router;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.floegate.gateway.upstream.Upstreams;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Lineage;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** OpenLineage's HTTP endpoint. Owned by one event loop. */
public final class LineageApi implements Service {
    public static final String MOUNT = "/api/v1/lineage";
    public static final int BODY_BYTES = 4 << 20;
    private static final String ACTION = "reportLineage";
    private static final int MAX_LOOKUPS = 64;

    private final Router<String> routes = new Router<String>().add(HttpMethod.POST, "", ACTION);
    private final Administration administration;
    private final Upstreams upstreams;
    private final Map<String, MountsConfig> mounts;

    /** @param ignored the datasets that got no edge, by their names in the event */
    private record Found(List<Edge> edges, List<String> ignored) {}

    public LineageApi(Administration administration, Upstreams upstreams, Map<String, MountsConfig> mounts) {
        this.administration = administration;
        this.upstreams = upstreams;
        this.mounts = mounts;
    }

    @Override
    public Future<Reply> serve(Call call, Caller caller) {
        routes.match(call);
        return EventLoop.process(call.body(), () -> LineageReport.parse(call.json()))
                .compose(report -> administration
                        .rehearse(caller, ACTION, authority -> unseen(authority, report))
                        .compose(unseen -> Future.all(unseen.value().stream()
                                .map(path -> upstreams.exists(path).recover(LineageApi::noSuchName))
                                .toList()))
                        .compose(
                                looked -> administration.rehearse(caller, ACTION, authority -> find(authority, report)))
                        // Engines repeat themselves all the time, which must not grow the log.
                        .compose(rehearsed -> rehearsed.value().edges().isEmpty()
                                ? succeededFuture(rehearsed)
                                : administration.change(caller, ACTION, authority -> {
                                    Found found = find(authority, report);
                                    found.edges().forEach(edge -> authority.emit(new AccessEvent.LineageSet(edge)));
                                    return found;
                                }))
                        .map(done -> Reply.json(
                                        200,
                                        Json.object()
                                                .put(
                                                        "edges",
                                                        done.value().edges().size())
                                                .set(
                                                        "ignored",
                                                        Json.tree(done.value().ignored())))
                                .decidedBy(done.decision())));
    }

    /** OpenLineage's specification knows only 400 for an event that is not taken. */
    @Override
    public Refusal refuseBody(Refusal refusal) {
        return refusal.status() == 413 ? Refusal.badRequest(refusal.message()) : refusal;
    }

    private static Future<Boolean> noSuchName(Throwable failure) {
        return failure instanceof Refusal ? succeededFuture(false) : failedFuture(failure);
    }

    /** The tables that the caller could see, if the gateway knew them. */
    private List<ObjectPath> unseen(Authority authority, LineageReport report) {
        authority.require(Target.of(ObjectPath.SERVICE, Need.SEE));
        var matching = new DatasetMatcher(authority.state(), mounts);
        Predicate<Target> holds = authority.inquiry().filter(ACTION);
        return Stream.concat(report.outputs().stream(), report.inputs().stream())
                .filter(dataset -> !report.outputs().isEmpty()
                        && matching.tablesOf(dataset).isEmpty())
                .flatMap(dataset -> matching.pathsOf(dataset).stream())
                .filter(path -> holds.test(Target.of(path, Need.SEE)))
                .distinct()
                .limit(MAX_LOOKUPS)
                .toList();
    }

    private Found find(Authority authority, LineageReport report) {
        AccessState state = authority.state();
        var matching = new DatasetMatcher(state, mounts);
        Predicate<Target> holds = authority.inquiry().filter(ACTION);
        var required = new ArrayList<>(List.of(Target.of(ObjectPath.SERVICE, Need.SEE)));
        var edges = new LinkedHashMap<List<Asset>, Edge>();
        var ignored = new LinkedHashSet<String>();
        var flows = new ColumnFlows(state);
        var sources = new LinkedHashMap<LineageReport.Dataset, List<Asset>>();
        report.inputs().forEach(input -> sources.put(input, matching.sourcesOf(input)));
        for (LineageReport.Dataset output : report.outputs()) {
            List<Asset> meant = matching.assetsOf(output);
            List<Asset> targets = meant.stream()
                    .filter(asset -> holds.test(LineageRights.toReport(authority.inquiry(), asset)))
                    .toList();
            // A table that the caller cannot see is answered as one that is not there.
            List<Asset> refused = !targets.isEmpty()
                    ? List.of()
                    : meant.stream()
                            .filter(asset ->
                                    asset.object() != null && holds.test(TagView.target(state, asset, Need.SEE)))
                            .toList();
            Stream.concat(targets.stream(), refused.stream())
                    .forEach(asset -> required.add(LineageRights.toReport(authority.inquiry(), asset)));
            if (targets.isEmpty()) {
                ignored.add(output.name().name());
            }
            for (Asset target : targets) {
                sources.forEach((input, assets) -> {
                    for (Asset source : assets) {
                        if (LineageRights.isOneTooMany(state, source, target)) {
                            ignored.add(input.name().name());
                        } else if (!source.equals(target)) {
                            edges.merge(
                                    List.of(source, target),
                                    flows.edge(input, source, output, target),
                                    Edge::widenedBy);
                        }
                    }
                });
            }
        }
        authority.require(required);
        Lineage known = state.tags().lineage();
        return new Found(
                edges.values().stream()
                        .flatMap(edge -> {
                            Optional<Edge> old = known.edge(edge.source(), edge.target());
                            return Stream.of(old.map(one -> one.widenedBy(edge)).orElse(edge))
                                    .filter(next -> !old.equals(Optional.of(next)));
                        })
                        .toList(),
                List.copyOf(ignored));
    }
}
