package io.floegate.gateway.proxy;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.StorageConfig;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.enforce.Permit;
import io.floegate.gateway.enforce.Recorder;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.operation.Operation;
import io.floegate.gateway.storage.Clearance;
import io.floegate.gateway.storage.S3Request;
import io.floegate.gateway.storage.Site;
import io.floegate.gateway.storage.Stores;
import io.vertx.core.Future;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The route that signs storage requests. Where a bulk delete cannot be signed safely, its "signature" sends the client
 * back here with the list, and the gateway decides on that and deletes the files itself.
 */
final class Signing {
    private final Stores stores;
    private final Enforcer enforcer;
    private final Recorder recorder;
    private final Supplier<URI> publicUrl;

    Signing(Stores stores, Enforcer enforcer, Recorder recorder, Supplier<URI> publicUrl) {
        this.stores = stores;
        this.enforcer = enforcer;
        this.recorder = recorder;
        this.publicUrl = publicUrl;
    }

    Future<Reply> serve(Exchange exchange) {
        CatalogConfig catalog = exchange.upstream().config();
        if (catalog.storage().type() != StorageConfig.Type.SIGN) {
            throw Refusal.unsupported("This catalog does not sign storage requests");
        }
        Site site = Site.of(
                enforcer.lastKnown(),
                catalog,
                exchange.operation().path(),
                exchange.caller().principal(),
                enforcer.now());
        String bucket = exchange.operation().query().get(Operation.DELETE_IN);
        if (bucket != null) {
            return delete(
                    exchange,
                    site,
                    S3Request.filesToDelete(bucket, exchange.call().body().toString()));
        }
        S3Request request =
                S3Request.parse(Fields.of(requireNonNull(exchange.operation().body()), "the body"), catalog.storage());
        return clear(exchange, site, request.needs(), request.touched())
                .compose(permit -> stores.signer(catalog.name())
                        .sign(request, site.locations())
                        // With "private", Iceberg's client would use the signature again without asking.
                        .map(signed -> Reply.json(200, signed.orElseGet(() -> detour(exchange, request)))
                                .with("Cache-Control", "no-cache")
                                .decidedBy(permit.decision().id())));
    }

    private Future<Permit> clear(Exchange exchange, Site site, Privilege privilege, List<Location> files) {
        if (!files.stream().allMatch(site::holds)) {
            throw S3Request.refused("it reaches outside the locations of " + site.table());
        }
        return exchange.upstream()
                .requireUnrestricted(exchange.permit(), site.table())
                .compose(open -> Clearance.require(enforcer, recorder, exchange.caller(), site, privilege));
    }

    private ObjectNode detour(Exchange exchange, S3Request request) {
        ObjectNode result = Json.object()
                .put(
                        "uri",
                        "%s/%s?%s=%s"
                                .formatted(
                                        publicUrl.get().toString().replaceFirst("/$", ""),
                                        StorageSettings.link(
                                                exchange.operation().path(), "sign"),
                                        Operation.DELETE_IN,
                                        Percent.encode(request.touched().get(0).bucket())));
        ObjectNode headers = result.putObject("headers");
        Stream.of("Authorization", "X-Floegate-Environment", "X-Floegate-Job")
                .forEach(name -> Optional.ofNullable(exchange.call().header(name))
                        .ifPresent(value -> headers.putArray(name).add(value)));
        return result;
    }

    private Future<Reply> delete(Exchange exchange, Site site, List<Location> files) {
        String catalog = site.table().catalog();
        return clear(exchange, site, Privilege.TABLE_DELETE_FILES, files)
                .compose(permit -> stores.deletions(catalog).delete(permit.decision(), site, files))
                .map(tally -> {
                    if (tally.failed() > 0) {
                        throw Outage.unavailable(
                                "The store of the catalog '%s' would not delete %d of the files"
                                        .formatted(catalog, tally.failed()),
                                null);
                    }
                    if (tally.spared() > 0) {
                        throw Refusal.forbidden(
                                "%d of the files lie in another table's location too, and were not deleted"
                                        .formatted(tally.spared()));
                    }
                    return Reply.text(
                            200,
                            "application/xml",
                            "<DeleteResult xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\"/>");
                });
    }
}
