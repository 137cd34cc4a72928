package io.floegate.loadtests.benchmark;

import io.floegate.loadtests.harness.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** Runs one of the benchmarks that drive the product over HTTP, or draws the figures so far. */
public final class Benchmarks {
    private static final Race RACE = new Race(5, 3);

    private Benchmarks() {}

    /** Takes the benchmark's name, and the seconds of warm-up if they should not be 60. */
    public static void main(String[] args) throws IOException, InterruptedException {
        int warmUp = args.length > 1 ? Integer.parseInt(args[1]) : 60;
        List<Figure> figures = switch (args[0]) {
            case "loads" -> new TableLoadBenchmark(100, 10, warmUp, RACE.rounds(), RACE.roundSeconds()).run(System.out);
            case "reference" -> new ReferenceBenchmark(1000, 10_000, warmUp, RACE).run(System.out);
            case "large" -> new LargeLoadBenchmark(32, 20 << 20).run(System.out);
            case "plot" -> {
                Files.writeString(
                        Product.home().resolve("load-tests/target/performance.svg"), Plot.of(Figure.latest()));
                yield List.of();
            }
            default -> throw new IllegalArgumentException("No such benchmark: " + args[0]);
        };
        for (Figure figure : figures) {
            figure.report(System.out);
        }
    }
}
