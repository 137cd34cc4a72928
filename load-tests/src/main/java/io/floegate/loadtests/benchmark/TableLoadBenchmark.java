package io.floegate.loadtests.benchmark;

import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Product;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Table loads through Floegate, with login checks, the policy and the audit record all on, beside nginx with and without OPA. */
public record TableLoadBenchmark(int principals, int tablesEach, int warmUpSeconds, int rounds, int roundSeconds) {
    /** Within what the slowest contender can do. */
    private static final int PER_SECOND = 500;

    private static final String OWN_RULE = """
            package floegate.rules

            deny contains "not at night" if input.hour == 24
            """;

    List<Figure> run(PrintStream out) throws IOException, InterruptedException {
        Path dir = Product.newDirectory("benchmark");
        StaticCatalog.write(dir.resolve("catalog"), principals, tablesEach);
        try (Nginx upstream = Nginx.serving(dir, dir.resolve("catalog"));
                Product product = Gateways.before(dir, upstream.api().url())) {
            List<String> tokens = Gateways.enrol(product, principals, "TABLE_READ_DATA");
            try (Nginx proxy = Nginx.proxying(dir, upstream);
                    OpaServer opa = OpaServer.start(dir, tokens);
                    Nginx asking = Nginx.asking(dir, upstream, opa)) {
                requireRefusal(asking.api().withToken(tokens.get(0)), "/v1");
                requireRefusal(product.api().withToken(tokens.get(0)), Gateways.PREFIX);
                List<Fetch> direct = requests("/v1", tokens);
                var plain = new Load(dir, "nginx", proxy.api().url(), direct, proxy.process());
                var withOpa =
                        new Load(dir, "nginx and OPA", asking.api().url(), direct, asking.process(), opa.process());
                var guarded = new Load(
                        dir, "Floegate", product.api().url(), requests(Gateways.PREFIX, tokens), product.process());
                plain.warmUp(1);
                withOpa.warmUp(1);
                guarded.warmUp(warmUpSeconds);

                var race = new Race(rounds, roundSeconds);
                String title = "Loads of %s tables (8 KB each) by %s principals"
                        .formatted(principals * tablesEach, principals);
                List<Race.Score> builtIn = race.run(out, title, PER_SECOND, List.of(plain, withOpa, guarded));

                Files.writeString(Files.createDirectory(dir.resolve("policy")).resolve("night.rego"), OWN_RULE);
                product.cli("policy", "publish", "policy");
                guarded.warmUp(warmUpSeconds / 2);
                List<Race.Score> own =
                        race.run(out, "The same under a published policy", PER_SECOND, List.of(plain, guarded));
                return List.of(
                        new Figure(
                                "1-loads",
                                "Loads a second, against nginx",
                                builtIn.get(2).timesTheRateOf(builtIn.get(0)),
                                0.5,
                                true),
                        new Figure(
                                "1-own",
                                "The same under a policy of your own",
                                own.get(1).timesTheRateOf(own.get(0)),
                                0.5,
                                true),
                        new Figure(
                                "2-opa",
                                "Loads a second, against nginx and OPA",
                                builtIn.get(2).timesTheRateOf(builtIn.get(1)),
                                3,
                                true));
            }
        }
    }

    private static void requireRefusal(Api first, String prefix) throws IOException {
        if (first.statusOf(prefix + StaticCatalog.tablePath(1, 0)) == 200) {
            throw new IOException(first.url() + " serves a table without a grant, so it is not deciding");
        }
    }

    private List<Fetch> requests(String prefix, List<String> tokens) {
        List<Fetch> requests = new ArrayList<>();
        for (int principal = 0; principal < principals; principal++) {
            for (int table = 0; table < tablesEach; table++) {
                requests.add(new Fetch(prefix + StaticCatalog.tablePath(principal, table), tokens.get(principal)));
            }
        }
        Collections.shuffle(requests, new Random(1));
        return requests;
    }
}
