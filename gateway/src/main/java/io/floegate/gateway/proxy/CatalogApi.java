package io.floegate.gateway.proxy;

import static io.vertx.core.Future.succeededFuture;

import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.enforce.Recorder;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.http.Router;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.floegate.gateway.operation.Names;
import io.floegate.gateway.operation.Operation;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.storage.Stores;
import io.floegate.gateway.upstream.Upstream;
import io.floegate.gateway.upstream.Upstreams;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** The pipeline of a catalog request: parse, decide, record, forward, shape the reply, record the outcome. */
public final class CatalogApi implements Service {
    private final Upstreams upstreams;
    private final ConfigRoute config;
    private final Admission admission;
    private final Reads reads;
    private final Listings listings;
    private final Writes writes;

    public CatalogApi(
            Upstreams upstreams,
            Stores stores,
            Enforcer enforcer,
            Recorder recorder,
            OpaqueTokens opaque,
            Supplier<URI> publicUrl) {
        var storage = new StorageAccess(stores, enforcer, recorder);
        this.upstreams = upstreams;
        this.config = new ConfigRoute(upstreams, enforcer, recorder);
        this.admission = new Admission(upstreams, enforcer, recorder);
        this.reads = new Reads(
                admission, new ScanPlans(opaque), storage, new Signing(stores, enforcer, recorder, publicUrl));
        this.listings = new Listings(opaque);
        this.writes = new Writes(recorder, storage, new Purges(stores, enforcer));
    }

    @Override
    public Future<Reply> serve(Call call, Caller loggedIn) {
        Caller caller = declaring(call, loggedIn);
        if (call.path().equals("/config") && call.method().equals(HttpMethod.GET)) {
            return config.serve(call, caller);
        }
        return parse(call)
                .compose(operation -> admission
                        .admit(caller, operation)
                        .compose(permit -> Admission.underDecision(
                                permit,
                                () -> forward(new Exchange(
                                        call, caller, operation, permit, upstreams.of(operation.path()), List.of())))));
    }

    static Caller declaring(Call call, Caller caller) {
        String environment = Objects.requireNonNullElse(call.header("X-Floegate-Environment"), "");
        return caller.inEnvironment(environment.isEmpty() ? environment : Names.printable(environment));
    }

    private Future<Operation> parse(Call call) {
        Router.Match<Route> match = Operation.match(call);
        Optional<Upstream> upstream = upstreams.find(match.parameter("prefix"));
        return upstream.map(
                        known -> known.inventory().awaitFirstSync(known.config().name()))
                .orElse(succeededFuture())
                .compose(ready -> EventLoop.process(
                        call.body(),
                        () -> Operation.parse(
                                call, match, upstream.map(Upstream::config).orElse(null))));
    }

    private Future<Reply> forward(Exchange exchange) {
        if (exchange.operation().action().writes()) {
            return writes.forward(exchange);
        }
        return exchange.operation().route().answer().isList() ? listings.forward(exchange) : reads.forward(exchange);
    }
}
