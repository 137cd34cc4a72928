package io.floegate.loadtests.faults;

import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Management;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Sends the clients' requests, each once, and keeps the history. Thread-safe. */
final class Caller {
    static final int PRINCIPALS = 8;
    /** Longer than any fault, so that a paused node gets to answer. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final String OWN_API = "/api/floegate/v1";
    private static final String CHANGE = """
            {"privileges":["TABLE_WRITE_DATA"],"on":"lake.ns.t%1$s","kind":"table","%2$s":"principal:p%1$s"}""";
    private static final String COMMIT = """
            {"requirements":[],"updates":[{"action":"add-snapshot","snapshot":{"snapshot-id":%1$s,"sequence-number":1,\
            "timestamp-ms":1,"summary":{"operation":"append"},"manifest-list":"s3://lake/t%2$s/metadata/%1$s.avro"}}]}""";

    private final Gateways gateways;
    private final String rootToken;
    private final List<String> tokens = new ArrayList<>();
    private final AtomicLong snapshots = new AtomicLong();
    private final Queue<Call> history = new ConcurrentLinkedQueue<>();

    /** Makes the principals, which start without rights. */
    Caller(Gateways gateways) {
        this.gateways = gateways;
        Api root = gateways.asRoot(0);
        rootToken = Objects.requireNonNull(root.token());
        for (int principal = 0; principal < PRINCIPALS; principal++) {
            Api.Credentials credentials = new Management(root).createPrincipalWithoutRoles("p" + principal);
            tokens.add(
                    Objects.requireNonNull(gateways.api(0).loggedIn(credentials).token()));
        }
    }

    List<Call> history() {
        return List.copyOf(history);
    }

    Call call(Call.Kind kind, int principal, int node) {
        Api api = gateways.api(node);
        long snapshot = kind == Call.Kind.COMMIT ? snapshots.incrementAndGet() : 0;
        HttpRequest request = request(api.url(), kind, principal, snapshot);
        long began = System.nanoTime();
        int status;
        String decision = "";
        Set<String> grants = Set.of();
        try {
            HttpResponse<String> reply = api.http().send(request, HttpResponse.BodyHandlers.ofString());
            status = reply.statusCode();
            decision = reply.headers().firstValue("X-Floegate-Decision").orElse("");
            if (kind == Call.Kind.LISTING && status == 200) {
                grants = Set.copyOf(Api.parse(reply.body()).required("grants").findValuesAsText("id"));
            }
        } catch (ConnectException e) {
            status = Call.NEVER_SENT;
        } catch (HttpTimeoutException | InterruptedException e) {
            status = Call.ABANDONED;
        } catch (IOException e) {
            status = Call.CONNECTION_BROKE;
        }
        var call = new Call(kind, principal, node, began, System.nanoTime(), status, decision, snapshot, grants);
        history.add(call);
        return call;
    }

    private HttpRequest request(String url, Call.Kind kind, int principal, long snapshot) {
        String table = url + "/v1/lake/namespaces/ns/tables/t" + principal;
        return switch (kind) {
            case GRANT -> request(url + OWN_API + "/grants", rootToken, CHANGE.formatted(principal, "to"));
            case REVOKE -> request(url + OWN_API + "/revocations", rootToken, CHANGE.formatted(principal, "from"));
            case LISTING -> request(url + OWN_API + "/grants?on=lake.ns", rootToken, "");
            case READ -> request(table, tokens.get(principal), "");
            case COMMIT -> request(table, tokens.get(principal), COMMIT.formatted(snapshot, principal));
        };
    }

    private static HttpRequest request(String url, String token, String body) {
        return HttpRequest.newBuilder(URI.create(url))
                .timeout(PATIENCE)
                .header("Authorization", "Bearer " + token)
                .header("Content-Type", "application/json")
                .method(body.isEmpty() ? "GET" : "POST", HttpRequest.BodyPublishers.ofString(body))
                .build();
    }
}
