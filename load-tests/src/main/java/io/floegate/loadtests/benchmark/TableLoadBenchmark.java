package io.floegate.loadtests.benchmark;

import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Management;
import io.floegate.loadtests.harness.Product;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/** Table loads through Floegate, with login checks, the policy and the audit record all on, beside nginx as a plain proxy. */
public record TableLoadBenchmark(int principals, int tablesEach, int warmUpSeconds, int rounds, int roundSeconds) {
    private static final String ROW = "%-8s %14s %14s %14s %14s %8s%n";

    record Result(Sample nginx, Sample floegate) {
        double ratio() {
            return floegate.perSecond() / nginx.perSecond();
        }
    }

    /** Takes the seconds of warm-up, if they should not be 60. */
    public static void main(String[] args) throws IOException, InterruptedException {
        new TableLoadBenchmark(100, 10, args.length > 0 ? Integer.parseInt(args[0]) : 60, 5, 3).run(System.out);
    }

    Result run(PrintStream out) throws IOException, InterruptedException {
        Path dir = Product.newDirectory("benchmark");
        StaticCatalog.write(dir.resolve("catalog"), principals, tablesEach);
        out.printf(
                "Loads of %s tables (8 KB each) by %s principals, %s connections, %s cores, Java %s%n",
                principals * tablesEach,
                principals,
                Load.CONNECTIONS,
                Runtime.getRuntime().availableProcessors(),
                Runtime.version());
        try (Nginx upstream = Nginx.serving(dir, dir.resolve("catalog"));
                Nginx proxy = Nginx.proxying(dir, upstream);
                var product = new Product(dir, upstream.api().url(), "200ms")) {
            List<String> tokens = enrol(product);
            var plain = new Load(dir, proxy.api().url(), proxy.process(), requests("/v1", tokens));
            var guarded =
                    new Load(dir, product.api().url(), product.process(), requests("/v1/" + Product.CATALOG, tokens));
            plain.run(1);
            guarded.warmUp(warmUpSeconds);

            out.printf(ROW, "round", "nginx req/s", "CPU us/req", "Floegate req/s", "CPU us/req", "ratio");
            var total = new Result(Sample.NONE, Sample.NONE);
            for (int round = 1; round <= rounds; round++) {
                var result = new Result(plain.run(roundSeconds), guarded.run(roundSeconds));
                print(out, String.valueOf(round), result);
                total = new Result(
                        total.nginx().plus(result.nginx()), total.floegate().plus(result.floegate()));
            }
            print(out, "all", total);
            return total;
        }
    }

    /** Gives each principal a namespace to read, and returns their tokens. In parallel, since assigning a role waits. */
    private List<String> enrol(Product product) {
        Management root = product.asRoot();
        ExecutorService pool = Executors.newFixedThreadPool(25);
        try {
            List<CompletableFuture<String>> tokens = IntStream.range(0, principals)
                    .mapToObj(number -> CompletableFuture.supplyAsync(
                            () -> {
                                Api.Credentials credentials = root.createPrincipal("job" + number);
                                root.grant(
                                        "job" + number,
                                        Management.onNamespace(StaticCatalog.namespace(number), "TABLE_READ_DATA"));
                                return String.valueOf(
                                        product.api().loggedIn(credentials).token());
                            },
                            pool))
                    .toList();
            return tokens.stream().map(CompletableFuture::join).toList();
        } finally {
            pool.shutdownNow();
        }
    }

    private List<String> requests(String prefix, List<String> tokens) {
        List<String> requests = new ArrayList<>();
        for (int principal = 0; principal < principals; principal++) {
            for (int table = 0; table < tablesEach; table++) {
                requests.add(prefix + StaticCatalog.tablePath(principal, table) + " " + tokens.get(principal));
            }
        }
        Collections.shuffle(requests, new Random(1));
        return requests;
    }

    private static void print(PrintStream out, String label, Result result) {
        out.printf(
                ROW,
                label,
                Math.round(result.nginx().perSecond()),
                Math.round(result.nginx().cpuMicrosEach()),
                Math.round(result.floegate().perSecond()),
                Math.round(result.floegate().cpuMicrosEach()),
                String.format(Locale.ROOT, "%.2f", result.ratio()));
    }
}
