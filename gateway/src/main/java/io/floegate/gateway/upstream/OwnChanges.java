package io.floegate.gateway.upstream;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Staging;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.enforce.LeftoverRights;
import io.floegate.gateway.enforce.Permit;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.operation.Step;
import io.floegate.gateway.upstream.inventory.BindingEvents;
import io.floegate.gateway.upstream.inventory.FirstOwners;
import io.floegate.gateway.upstream.inventory.LeftoverEvents;
import io.floegate.gateway.upstream.inventory.Lookups;
import io.floegate.gateway.upstream.inventory.StandInUuid;
import io.floegate.gateway.upstream.inventory.UpstreamLists;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Updates table identities and locations in the log after a change that the gateway has forwarded. */
public final class OwnChanges {
    private static final Logger LOG = LoggerFactory.getLogger(OwnChanges.class);
    private static final Duration STAGING_KEPT = Duration.ofDays(1);

    private final Inventory inventory;
    private final Lookups lookups;
    private final Enforcer enforcer;
    private final Sightings sightings;
    private final boolean tracksLocations;
    private final boolean creatorsOwn;
    private final boolean withholdsOwners;
    private final UpstreamLists lists;

    OwnChanges(
            Upstreams.Surroundings node,
            CatalogConfig catalog,
            Lookups lookups,
            UpstreamLists lists,
            Inventory inventory) {
        this.lists = lists;
        this.creatorsOwn = catalog.creatorsOwn() && !catalog.withholdsOwners();
        this.withholdsOwners = catalog.withholdsOwners();
        this.inventory = inventory;
        this.lookups = lookups;
        this.enforcer = node.enforcer();
        this.sightings = node.sightings();
        this.tracksLocations = catalog.guardsLocations();
    }

    /**
     * Records a change that the upstream has applied. It never fails: the change stands whatever happens here, and a
     * binding that was missed is mended by UUID when the object is next seen.
     */
    public Future<Void> applied(Permit permit, Step step, @Nullable Sighting result) {
        if (withholdsOwners && step.type() == Step.Type.CREATE) {
            LOG.warn("{} gets no owner: 'creators-own' needs the catalog's 'locations'", step.path());
        }
        Future<?> recorded = EventLoop.attempt(() -> (step.path().kind().hasIdentity()
                        ? appliedToObject(permit, step, result)
                        : appliedToNamespace(permit, step))
                .mapEmpty());
        return recorded.transform(noted -> {
            if (noted.failed()) {
                LOG.warn(
                        "Could not record the {} of {}: {}",
                        step.type(),
                        step.path(),
                        noted.cause().getMessage());
            }
            return succeededFuture();
        });
    }

    /** @param result absent if the reply did not show it, as that of a transaction does not */
    private Future<?> appliedToObject(Permit permit, Step step, @Nullable Sighting result) {
        AccessState before = permit.state();
        ObjectPath path = step.path();
        Optional<Id> object = before.bindings().at(path).map(Binding::id);
        if (step.type() == Step.Type.UPDATE
                && result != null
                && result.metadata() != null
                && result.metadataFile() != null) {
            String base = result.metadata().previousMetadataLocation();
            String file = result.metadataFile();
            result.bindingIn(before, path).ifPresent(binding -> sightings.wrote(binding, base, file, enforcer.now()));
        }
        return switch (step.type()) {
            case STAGE ->
                result == null || !tracksLocations
                        ? succeededFuture()
                        : inventory.stage(new Staging(
                                path,
                                permit.decision().subject().principal(),
                                requireNonNull(result.uuid()),
                                result.locations(),
                                enforcer.now().plus(STAGING_KEPT)));
            case UPDATE ->
                result != null
                        ? keepId(before, path, result).compose(kept -> inventory.locate(path, result))
                        : tracksLocations
                                        && step.change().updates().stream()
                                                .anyMatch(update -> update.matches("set-(location|properties)"))
                                ? inventory.identify(path)
                                : succeededFuture();
            case CREATE, OVERWRITE ->
                (result == null ? lookups.look(path) : succeededFuture(result))
                        .compose(seen -> bind(permit, step, seen).compose(bound -> inventory.locate(path, seen)));
            case RENAME ->
                inventory.note(state -> object.map(id -> BindingEvents.renamed(
                                state, id, path, requireNonNull(step.change().renameTo())))
                        .orElse(List.of()));
            case DROP ->
                inventory
                        .note(state -> object.<AccessEvent>map(AccessEvent.ObjectDropped::new).stream()
                                .toList())
                        .compose(after -> before.bindings()
                                .at(path)
                                .map(dropped -> passToCopy(permit, dropped, after))
                                .orElse(succeededFuture(after)));
        };
    }

    private Future<AccessState> bind(Permit permit, Step step, Sighting made) {
        String uuid = made.uuid();
        var owners = new FirstOwners(permit);
        return inventory.note(state -> {
            if (uuid == null) {
                return List.of();
            }
            List<AccessEvent> binding =
                    BindingEvents.created(state, permit.state(), step.path(), uuid, step.type() == Step.Type.OVERWRITE);
            return creatorsOwn && owners.mayOwn() ? owners.ofObject(state, binding, step.path(), made) : binding;
        });
    }

    /** A table is moved by registering it under another name and then dropping it. Its files are then the copy's. */
    private Future<AccessState> passToCopy(Permit permit, Binding dropped, AccessState after) {
        Optional<Binding> copy = after.bindings().withUuid(dropped.uuid()).stream()
                .filter(Binding::attached)
                .findFirst();
        return copy.isEmpty()
                ? succeededFuture(after)
                : inventory.note(state -> LeftoverEvents.takenOver(
                        state,
                        copy.get().id(),
                        leftover -> leftover.table().equals(dropped.id())
                                && state.bindings().at(copy.get().path()).equals(copy)
                                && new LeftoverRights(permit.inquiry().in(state))
                                        .mayTakeOver(leftover, copy.get().path(), false)));
    }

    /** A commit can give a table without a UUID one, or move it, and it is the same table all the same. */
    private Future<?> keepId(AccessState before, ObjectPath path, Sighting result) {
        Binding old = before.bindings().at(path).orElse(null);
        return old == null || !StandInUuid.is(old.uuid()) || result.agreesWith(before, path)
                ? succeededFuture()
                : inventory.note(state -> state.bindings().at(path).equals(Optional.of(old))
                                && state.bindings()
                                        .withUuid(requireNonNull(result.uuid()))
                                        .isEmpty()
                        ? List.of(new AccessEvent.ObjectBound(old.id(), path, requireNonNull(result.uuid())))
                        : List.of());
    }

    private Future<?> appliedToNamespace(Permit permit, Step step) {
        AccessState before = permit.state();
        var owners = new FirstOwners(permit);
        ObjectPath path = step.path();
        return switch (step.type()) {
            case CREATE ->
                (creatorsOwn && owners.mayOwn() ? lists.isEmpty(path) : succeededFuture(false))
                        .compose(owned -> inventory.note(state -> {
                            List<AccessEvent> clearing = BindingEvents.namespaceReset(
                                    state, before, path, permit.decision().time());
                            return owned ? owners.ofNamespace(state, clearing, path) : clearing;
                        }));
            // Some upstreams answer 204 and keep a namespace that has children, whose allows must then stay.
            case DROP ->
                lookups.look(path)
                        .compose(seen -> inventory.note(state ->
                                seen.exists() ? List.of() : BindingEvents.namespaceReset(state, before, path, null)));
            default -> succeededFuture();
        };
    }
}
