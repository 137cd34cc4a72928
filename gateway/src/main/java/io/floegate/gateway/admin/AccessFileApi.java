package io.floegate.gateway.admin;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.config.AccessFile;
import io.floegate.gateway.config.AccessFileReader;
import io.floegate.gateway.config.AccessFileWriter;
import io.floegate.gateway.config.ConfigException;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Exports an access file, and applies one as a single change. */
public final class AccessFileApi implements Service {
    public static final String MOUNT = "/api/floegate/v1/access-file";
    private static final int LOOKUPS_AT_ONCE = 16;

    private final AdminRoutes routes;
    private final Locator locator;

    private record Order(String name, AccessFile file, boolean prune, boolean dryRun) {}

    public AccessFileApi(Administration administration, Locator locator) {
        this.routes = new AdminRoutes(administration);
        this.locator = locator;
        routes.add(HttpMethod.GET, "", "exportAccess", AccessFileApi::export);
        routes.add(HttpMethod.PUT, "", "applyAccess", this::apply);
    }

    /**
     * The events that applying the file would make. Names mean what the state knows by them, and else a namespace.
     *
     * @param audited where the caller may learn what there is, which even an error would tell
     */
    public static List<AccessEvent> eventsOf(
            String name, String yaml, boolean prune, AccessState state, Instant now, Predicate<ObjectPath> audited) {
        AccessFile file = parse(name, yaml);
        if (concernsTheService(file) && !audited.test(ObjectPath.SERVICE)) {
            throw Refusal.forbidden("Trying out a file with principals or their roles takes AUDIT_READ on the service");
        }
        return Edit.draft(
                state,
                now,
                edit -> new Applying(edit, name, prune, place -> {
                            List<ObjectPath> meanings = candidates(place).paths().stream()
                                    .filter(audited)
                                    .toList();
                            if (meanings.isEmpty()) {
                                throw Refusal.forbidden("Trying that out takes AUDIT_READ on what it names");
                            }
                            return meanings.stream()
                                    .filter(path -> state.securableAt(path).isPresent())
                                    .findFirst()
                                    .orElse(meanings.get(0));
                        })
                        .run(file));
    }

    @Override
    public Future<Reply> serve(Call call, Caller caller) {
        return routes.serve(call, caller);
    }

    private static Future<Reply> export(AdminCall call) {
        return call.inspect(authority -> {
                    requireEverything(authority);
                    new Delegation(authority, authority.state()).requireEverywhere();
                    return new Exporting(authority.state(), authority.now());
                })
                .compose(allowed -> EventLoop.offload(() -> {
                    AccessFile file = allowed.value().file();
                    return Reply.json(
                                    200,
                                    Json.object()
                                            .put("text", AccessFileWriter.yaml(file))
                                            .set("document", Json.tree(AccessFileWriter.document(file))))
                            .decidedBy(allowed.decision());
                }));
    }

    private Future<Reply> apply(AdminCall call) {
        return EventLoop.offload(() -> {
                    Fields body = Inputs.only(call.body(), "text", "name", "prune", "dryRun");
                    String name =
                            body.has("name") ? Inputs.line("name", body.text("name"), Limits.NAME_LENGTH) : "text";
                    return new Order(name, parse(name, body.text("text")), body.flag("prune"), body.flag("dryRun"));
                })
                .compose(order -> call.rehearse(authority -> managedPlaces(authority, order, AccessFileApi::candidates))
                        .compose(managed -> resolve(
                                order, List.copyOf(managed.value().entrySet()), managed.decision(), new HashMap<>()))
                        .compose(paths -> {
                            Function<Edit, JsonNode> change = edit -> {
                                managedPlaces(
                                        edit.authority(),
                                        order,
                                        place -> Candidates.of(requireNonNull(paths.get(place))));
                                new Applying(
                                                edit,
                                                order.name(),
                                                order.prune(),
                                                place -> requireNonNull(paths.get(place)))
                                        .run(order.file());
                                return Json.object()
                                        .put("applied", !order.dryRun())
                                        .set("changes", Difference.of(edit));
                            };
                            return order.dryRun()
                                    ? call.read(authority -> Edit.run(authority, change))
                                    : call.write(200, change);
                        }));
    }

    /**
     * The caller must manage all that the file names, changed or not: an empty difference tells what is there.
     * Gives the meanings of each name that need a look at the upstream, or the one that is settled.
     */
    private static Map<AccessFile.Place, Meanings> managedPlaces(
            Authority authority, Order order, Function<AccessFile.Place, Candidates> named) {
        AccessFile file = order.file();
        if (order.prune()) {
            requireEverything(authority);
        }
        var required = new LinkedHashSet<>(List.of(Target.of(ObjectPath.SERVICE, Need.SEE)));
        if (concernsTheService(file)) {
            required.add(Target.of(ObjectPath.SERVICE, Privilege.SERVICE_MANAGE_ACCESS));
        }
        AccessFile.Tags tags = file.tags();
        if (!tags.restricted().isEmpty()
                || !tags.clearances().isEmpty()
                || tags.places().anyMatch(AccessFile.Place::isOutside)) {
            required.add(Target.of(ObjectPath.SERVICE, Privilege.TAG_MANAGE));
        }
        Predicate<Target> holds = authority.inquiry().filter("applyAccess");
        BiFunction<Candidates, Function<Kind, Privilege>, List<ObjectPath>> managed = (candidates, right) -> {
            Predicate<ObjectPath> manages = path ->
                    (path.depth() == 0 || authority.state().realm().catalogs().containsKey(path.catalog()))
                            && holds.test(Target.of(path, right.apply(path.kind())));
            List<ObjectPath> paths = candidates.paths().stream().filter(manages).toList();
            List<ObjectPath> found = paths.isEmpty()
                    ? candidates.permitted(authority, path -> Need.of(right.apply(path.kind())))
                    : paths;
            // One target for a whole catalog keeps the decision small. Denies under it are looked at with the events.
            found.stream()
                    .map(path -> path.depth() > 1 && manages.test(path.ancestor(1)) ? path.ancestor(1) : path)
                    .forEach(path -> required.add(Target.of(path, right.apply(path.kind()))));
            return found;
        };
        for (AccessFile.RoleEntry role : file.roles()) {
            Optional.ofNullable(role.catalog())
                    .ifPresent(catalog -> Applying.at(
                            order.name(),
                            role.line(),
                            () -> managed.apply(
                                    Candidates.of(Inputs.valid(() -> ObjectPath.ofCatalog(catalog))),
                                    Delegation::managing)));
        }
        var places = new LinkedHashMap<AccessFile.Place, Meanings>();
        BiConsumer<AccessFile.Place, Function<Kind, Privilege>> note = (place, right) -> places.put(
                place,
                Meanings.of(
                        authority.state(),
                        Applying.at(order.name(), place.line(), () -> managed.apply(named.apply(place), right))));
        placesIn(file, authority.now()).forEach(place -> note.accept(place, Delegation::managing));
        tags.places()
                .filter(place -> !place.isOutside())
                .forEach(place -> note.accept(place, kind -> Privilege.TAG_MANAGE));
        authority.require(List.copyOf(required));
        return places;
    }

    private static boolean concernsTheService(AccessFile file) {
        return !file.principals().isEmpty()
                || file.roles().stream().anyMatch(role -> role.catalog() == null)
                || file.grants().stream()
                        .anyMatch(grant ->
                                ActingCalls.principalNamed(grant.place().on()).isPresent());
    }

    /** @param settled whether it is a container that has grants or tags already, which a file may name even while it is gone */
    private record Meanings(List<ObjectPath> paths, boolean settled) {
        static Meanings of(AccessState state, List<ObjectPath> paths) {
            return new Meanings(
                    paths,
                    paths.size() == 1
                            && paths.get(0).kind().holdsOthers()
                            && Stream.of(new Securable.Container(paths.get(0)))
                                    .anyMatch(on ->
                                            state.grants().on(on).findAny().isPresent()
                                                    || !state.tags()
                                                            .setOn(Asset.of(on))
                                                            .isEmpty()));
        }
    }

    private static Stream<AccessFile.Place> placesIn(AccessFile file, Instant now) {
        return Stream.concat(
                file.grants().stream()
                        .filter(grant ->
                                grant.expiresAt() == null || grant.expiresAt().isAfter(now))
                        .map(AccessFile.GrantEntry::place)
                        .filter(place -> ActingCalls.principalNamed(place.on()).isEmpty()),
                file.cutOffs().stream());
    }

    private Future<Map<AccessFile.Place, ObjectPath>> resolve(
            Order order,
            List<Map.Entry<AccessFile.Place, Meanings>> places,
            Id decision,
            Map<AccessFile.Place, ObjectPath> found) {
        var asked = new HashMap<List<ObjectPath>, Future<ObjectPath>>();
        Future<?> done = succeededFuture();
        for (int from = 0; from < places.size(); from += LOOKUPS_AT_ONCE) {
            var batch = places.subList(from, Math.min(from + LOOKUPS_AT_ONCE, places.size()));
            done = done.compose(before -> EventLoop.offload(() -> batch))
                    .compose(next -> Future.all(next.stream()
                            .map(place -> asked.computeIfAbsent(
                                            place.getValue().paths(),
                                            paths -> place.getValue().settled()
                                                    ? succeededFuture(paths.get(0))
                                                    : locator.choose(
                                                            new Candidates(paths), new Decided<>(paths, decision)))
                                    .recover(failure -> failedFuture(
                                            failure instanceof Refusal refusal
                                                    ? Applying.located(
                                                            order.name(),
                                                            place.getKey().line(),
                                                            refusal)
                                                    : failure))
                                    .map(path -> found.put(place.getKey(), path)))
                            .toList()));
        }
        return done.map(found);
    }

    /** The service comes first, so that a refusal names no catalog to a stranger. */
    private static void requireEverything(Authority authority) {
        Directory.requireOnService(authority, Privilege.SERVICE_MANAGE_ACCESS);
        authority.require(authority.state().realm().catalogs().keySet().stream()
                .sorted()
                .map(catalog -> Target.of(ObjectPath.ofCatalog(catalog), Privilege.CATALOG_MANAGE_ACCESS))
                .toList());
    }

    private static Candidates candidates(AccessFile.Place place) {
        return Candidates.named(Fields.of(
                Json.object()
                        .put("on", place.on())
                        .put("kind", place.kind() == null ? null : place.kind().label()),
                "the entry"));
    }

    private static AccessFile parse(String name, String yaml) {
        try {
            return AccessFileReader.read(name, yaml);
        } catch (ConfigException e) {
            throw Refusal.badRequest(String.valueOf(e.getMessage()));
        }
    }
}
