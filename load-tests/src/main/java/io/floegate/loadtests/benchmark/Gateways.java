package io.floegate.loadtests.benchmark;

import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Management;
import io.floegate.loadtests.harness.Product;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Sets a gateway up for a benchmark. */
final class Gateways {
    static final String PREFIX = "/v1/" + Product.CATALOG;

    private Gateways() {}

    static Product before(Path dir, String upstreamUrl) throws IOException, InterruptedException {
        return before(dir, upstreamUrl, Map.of());
    }

    static Product before(Path dir, String upstreamUrl, Map<String, String> environment)
            throws IOException, InterruptedException {
        return new Product(
                dir,
                "limits: {requests-per-second: 1000000}\ncatalogs: {%s: {uri: '%s'}}"
                        .formatted(Product.CATALOG, upstreamUrl),
                environment);
    }

    /** Gives each principal a namespace, and returns their tokens. In parallel, since assigning a role waits. */
    static List<String> enrol(Product product, int principals, String privilege)
            throws IOException, InterruptedException {
        Management root = product.asRoot();
        var tokens = new String[principals];
        int clients = Math.min(principals, 25);
        Paced.inParallel(clients, client -> {
            for (int number = client; number < principals; number += clients) {
                Api.Credentials credentials = root.createPrincipal("job" + number);
                root.grant("job" + number, Management.onNamespace(StaticCatalog.namespace(number), privilege));
                tokens[number] = product.api().loggedIn(credentials).token();
            }
        });
        return List.of(tokens);
    }
}
