package io.floegate.gateway.admin;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.AccessRequest;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Promotion;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Errors;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Service;
import io.floegate.gateway.promotion.Plan;
import io.floegate.gateway.upstream.Upstreams;
import io.floegate.projections.state.Binding;
import io.floegate.projections.state.Bindings;
import io.floegate.projections.state.Requests;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Plans a promotion as a request, and applies one that was approved. Each load and the commit go through the catalog API
 * in the caller's own name, so an approval lends nobody a right.
 */
final class PromotionCalls {
    private static final int MAX_PLAN_BYTES = 256 << 10;

    private final Service catalogApi;
    private final Upstreams upstreams;

    PromotionCalls(Service catalogApi, Upstreams upstreams) {
        this.catalogApi = catalogApi;
        this.upstreams = upstreams;
    }

    Future<Reply> plan(AdminCall call) {
        Fields body = Inputs.only(
                call.body(), "source", "target", "sourceGateway", "sourceMetadata", "prune", "dryRun", "reason");
        ObjectPath source = table(body, "source");
        ObjectPath target = table(body, "target");
        String gateway = body.has("sourceMetadata") ? gateway(body.text("sourceGateway")) : null;
        String reason =
                body.has("reason") ? Inputs.line("reason", body.text("reason"), RequestCalls.REASON_LENGTH) : "";
        Future<JsonNode> wanted = gateway != null
                ? succeededFuture(body.object("sourceMetadata").node())
                : load(call, source).map(found -> found.orElseThrow(() -> Refusal.missing(source)));
        return wanted.compose(metadata -> load(call, target)
                .compose(present -> EventLoop.offload(
                                () -> present.map(base -> Plan.toAlter(metadata, base, body.flag("prune")))
                                        .orElseGet(() -> Plan.toCreate(metadata, target.name())))
                        .compose(plan -> {
                            ObjectNode json = Json.object()
                                    .put("source", source.toString())
                                    .put("on", target.toString());
                            json.<ObjectNode>set("changes", Json.tree(plan.changes()))
                                    .set("left", Json.tree(plan.left()));
                            if (plan.changes().isEmpty() || body.flag("dryRun")) {
                                return succeededFuture(Reply.json(200, json));
                            }
                            return call.write(201, edit -> {
                                Id object = gateway != null
                                        ? null
                                        : edit.state()
                                                .bindings()
                                                .at(source)
                                                .map(Binding::id)
                                                .orElse(null);
                                var origin = new Promotion.Source(
                                        source, Inputs.line("table-uuid", uuidOf(metadata), 64), gateway, object);
                                return json.setAll(file(
                                        edit,
                                        target,
                                        reason,
                                        new Promotion(
                                                origin,
                                                present.map(PromotionCalls::uuidOf)
                                                        .orElse(null),
                                                plan.before(),
                                                plan.after(),
                                                plan.changes(),
                                                plan.body().toString())));
                            });
                        })));
    }

    /** What a plan on another gateway needs of a table's metadata: no history, no location and no property of its own. */
    Future<Reply> definition(AdminCall call) {
        ObjectPath table = table(Inputs.only(call.query(), "table"), "table");
        return load(call, table)
                .compose(found -> EventLoop.offload(
                        () -> Reply.json(200, Plan.portable(found.orElseThrow(() -> Refusal.missing(table))))));
    }

    static Future<Reply> approve(AdminCall call, @Nullable String note) {
        return call.write(200, edit -> {
            AccessRequest request = RequestCalls.answerable(call, edit.authority(), false);
            var answer = new AccessRequest.Answer(
                    edit.authority().subject().name(), edit.now(), note, List.of(), edit.now(), edit.now());
            edit.emit(new AccessEvent.RequestApproved(request.id(), answer));
            return RequestJson.of(edit.state(), new Requests.Filed(request, answer), edit.now());
        });
    }

    Future<Reply> apply(AdminCall call) {
        return call.rehearse(authority -> approved(call, authority)).compose(found -> {
            AccessRequest request = found.value();
            Promotion promotion = requireNonNull(request.promotion());
            var target = new ObjectPath(Kind.TABLE, request.on());
            return load(call, target)
                    .compose(present -> EventLoop.offload(() -> isDue(target, promotion, present.orElse(null))))
                    .compose(due -> !due
                            ? succeededFuture(Reply.empty(204))
                            : send(call, HttpMethod.POST, target, promotion.before() != null, promotion.body()))
                    .compose(reply ->
                            reply.status() / 100 != 2 ? succeededFuture(reply) : record(call, request, target));
        });
    }

    /** False if the table is as the plan would leave it, as after an apply whose answer was lost. */
    private static boolean isDue(ObjectPath target, Promotion promotion, @Nullable JsonNode present) {
        if (present == null && promotion.before() == null) {
            return true;
        }
        if (present != null && (promotion.uuid() == null || promotion.uuid().equals(uuidOf(present)))) {
            String now = Plan.fingerprint(present);
            if (now.equals(promotion.before()) || now.equals(promotion.after())) {
                return now.equals(promotion.before());
            }
        }
        throw present == null
                ? Refusal.missing(target)
                : RequestCalls.conflict("%s has changed since the plan was made: make a new one".formatted(target));
    }

    private static Future<Reply> record(AdminCall call, AccessRequest request, ObjectPath target) {
        return call.write(200, edit -> {
                    edit.authority().require(Target.of(target, Need.SEE));
                    Binding table = edit.state().bindings().at(target).orElseThrow(() -> Refusal.missing(target));
                    edit.emit(new AccessEvent.Promoted(
                            request.id(), requireNonNull(request.promotion()).source(), table.id()));
                    link(edit, requireNonNull(request.promotion()).source(), table.id());
                    return RequestJson.of(
                                    edit.state(),
                                    edit.after().requests().get(request.id()).orElseThrow(),
                                    edit.now())
                            .put("tableUuid", table.uuid());
                })
                .recover(failure -> failedFuture(
                        failure instanceof Outage
                                ? Outage.unavailable(
                                        "The table is changed, but the promotion is not recorded yet: apply it again. "
                                                + failure.getMessage(),
                                        failure)
                                : failure));
    }

    /** A column that is personal in development is so in production. */
    private static void link(Edit edit, Promotion.Source source, Id table) {
        Bindings bindings = edit.state().bindings();
        Optional<Id> origin = Optional.ofNullable(source.object())
                .filter(id -> bindings.get(id).isPresent());
        if (origin.equals(Optional.of(table)) || (origin.isEmpty() && source.gateway() == null)) {
            return;
        }
        List<Edge.Link> links = origin.flatMap(bindings::columnsOf).stream()
                .flatMap(columns -> columns.names().entrySet().stream())
                .flatMap(column -> bindings
                        .columnsOf(table)
                        .flatMap(own -> own.idOf(column.getValue()))
                        .map(id -> new Edge.Link(column.getKey().toString(), id.toString()))
                        .stream())
                .toList();
        Edge edge = Edge.reported(
                origin.map(Asset::of)
                        .orElseGet(() -> Inputs.valid(() -> Asset.outside(source.gateway() + "/" + source.path()))),
                Asset.of(table),
                links.isEmpty(),
                links);
        TagEdits.set(
                edit,
                edit.state()
                        .tags()
                        .lineage()
                        .edge(edge.source(), edge.target())
                        .map(old -> old.widenedBy(edge))
                        .orElse(edge));
    }

    private static AccessRequest approved(AdminCall call, Authority authority) {
        Directory.requireLogin(authority);
        Predicate<Target> holds = authority.inquiry().filter(call.action());
        Requests.Filed filed = authority
                .state()
                .requests()
                .get(new Id(call.parameter("id")))
                .filter(one -> one.request().promotion() != null
                        && holds.test(Target.of(
                                new ObjectPath(Kind.TABLE, one.request().on()), Need.SEE)))
                .orElseThrow(() -> Refusal.notFound("Promotion %.64s not found".formatted(call.parameter("id"))));
        if (filed.applied() || filed.lapsedAt(authority.now())) {
            throw RequestCalls.conflict(
                    filed.applied()
                            ? "The promotion has been applied already"
                            : "The promotion has lapsed: make a new plan");
        }
        if (filed.answer() == null || !filed.answer().approves()) {
            throw Refusal.forbidden(
                    filed.answer() == null
                            ? "The promotion awaits the approval of somebody else who manages the table"
                            : "The promotion was rejected");
        }
        return filed.request();
    }

    private static ObjectNode file(Edit edit, ObjectPath target, String reason, Promotion promotion) {
        Directory.requireOwnLogin(edit.authority());
        edit.authority().require(Target.of(target.parent(), Need.SEE));
        RequestCalls.requireRoom(edit);
        if (promotion.body().length() + promotion.changes().toString().length() > MAX_PLAN_BYTES) {
            throw Refusal.badRequest("The plan is larger than %d KiB".formatted(MAX_PLAN_BYTES >> 10));
        }
        Id requester = edit.authority().subject().principal();
        var request = new AccessRequest(
                Id.random(),
                requester,
                Grantee.principal(requester),
                target.parts(),
                Kind.TABLE,
                List.of(),
                Duration.ZERO,
                null,
                null,
                reason,
                edit.now(),
                null,
                promotion);
        edit.emit(new AccessEvent.AccessRequested(request));
        return RequestJson.of(edit.state(), new Requests.Filed(request, null), edit.now());
    }

    /** Empty if the table is missing or hidden. */
    private Future<Optional<JsonNode>> load(AdminCall call, ObjectPath table) {
        return send(call, HttpMethod.GET, table, true, "")
                .compose(reply -> reply.status() == 404
                        ? succeededFuture(Optional.<JsonNode>empty())
                        : EventLoop.offload(() -> {
                            JsonNode json = Json.parse(requireNonNull(reply.body()));
                            if (reply.status() == 200) {
                                return Optional.of(json.path("metadata"));
                            }
                            String message = json.at("/error/message").asText();
                            throw reply.status() >= 500
                                    ? Outage.unavailable(message, null)
                                    : new Refusal(
                                            reply.status(),
                                            json.at("/error/type").asText(),
                                            message);
                        }));
    }

    /** A promotion names both of its catalogs on purpose, so it declares each one's own environment. */
    private Future<Reply> send(AdminCall call, HttpMethod method, ObjectPath table, boolean exists, String body) {
        MultiMap headers = HttpHeaders.headers();
        upstreams
                .find(table.catalog())
                .map(upstream -> upstream.config().environment())
                .ifPresent(environment -> headers.set("X-Floegate-Environment", environment));
        String path = "/%s/namespaces/%s/tables%s"
                .formatted(
                        Percent.encode(table.catalog()),
                        Percent.encode(String.join("\u001f", table.namespace())),
                        exists ? "/" + Percent.encode(table.name()) : "");
        var inner = new Call(
                method,
                path,
                Map.of("snapshots", "refs"),
                headers,
                Buffer.buffer(body),
                call.call().address());
        return EventLoop.attempt(() -> catalogApi.serve(inner, call.caller())).otherwise(Errors::reply);
    }

    private static ObjectPath table(Fields body, String field) {
        List<String> parts =
                Inputs.valid(() -> ObjectPath.split(Inputs.line(field, body.text(field), Limits.REQUEST_LINE_BYTES)));
        if (parts.size() < 3) {
            throw Refusal.badRequest("'%s' must name a table: write catalog.namespace.table".formatted(field));
        }
        return new ObjectPath(Kind.TABLE, parts);
    }

    private static String gateway(String url) {
        if (!url.matches("https?://[^\\s@?#]{1,256}")) {
            throw Refusal.badRequest("'sourceGateway' must be a URL without a login");
        }
        return url;
    }

    private static String uuidOf(JsonNode metadata) {
        return metadata.path("table-uuid").asText().toLowerCase(Locale.ROOT);
    }
}
