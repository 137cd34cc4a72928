package io.floegate.loadtests.faults;

import io.floegate.loadtests.harness.Product;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command {@code load-tests/faults}. It exits with 1 if a promise was broken. */
public final class Faults {
    static final Duration SESSION = Duration.ofSeconds(4);
    private static final Set<String> OPTIONS = Set.of("--seed", "--minutes", "--only", "--without", "--broker-session");
    private static final String USAGE = """
            usage: faults [--seed N] [--minutes M] [--only FAULT,...] [--broker-session SECONDS] [--without freshness|witnesses]
            faults: \
            """;

    private Faults() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        FaultRun run;
        try {
            run = parse(args);
        } catch (IllegalArgumentException e) {
            System.err.printf(
                    "faults: %s%n%s%s%n",
                    e.getMessage(),
                    USAGE,
                    Stream.of(Fault.values()).map(Fault::label).collect(Collectors.joining(" ")));
            System.exit(2);
            return;
        }
        Path dir = Product.newDirectory("faults");
        System.out.printf(
                "Seed %d, %d cores, Java %s. The processes' logs are in %s%n",
                run.seed(), Runtime.getRuntime().availableProcessors(), Runtime.version(), dir);
        Report report;
        try (var kafka = new Kafka(dir, Product.jar(), run.session())) {
            report = run.run(dir, Product.jar(), kafka, System.out);
        }
        report.print(System.out);
        System.exit(report.passed() ? 0 : 1);
    }

    static FaultRun parse(String... args) {
        var given = new HashMap<String, String>();
        for (int i = 0; i < args.length; i += 2) {
            if (!OPTIONS.contains(args[i]) || i + 1 == args.length) {
                throw new IllegalArgumentException(args[i] + " is not an option, or lacks its value");
            }
            given.put(args[i], args[i + 1]);
        }
        return new FaultRun(
                number(given, "--seed", 0, 1),
                Duration.ofMinutes(number(given, "--minutes", 0, 1)),
                given.containsKey("--only")
                        ? Stream.of(given.get("--only").split(",", -1))
                                .map(name -> named(Fault.values(), name))
                                .toList()
                        : List.of(Fault.values()),
                Optional.ofNullable(given.get("--without")).map(name -> named(Sabotage.values(), name)),
                Duration.ofSeconds(number(given, "--broker-session", 2, SESSION.toSeconds())));
    }

    private static long number(Map<String, String> given, String option, long least, long otherwise) {
        String text = given.getOrDefault(option, String.valueOf(otherwise));
        if (!text.matches("\\d{1,9}") || Long.parseLong(text) < least) {
            throw new IllegalArgumentException(
                    "%s takes a whole number from %d, not '%s'".formatted(option, least, text));
        }
        return Long.parseLong(text);
    }

    private static <T extends Enum<T>> T named(T[] values, String name) {
        return Stream.of(values)
                .filter(value -> value.name().equalsIgnoreCase(name.replace('-', '_')))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("'" + name + "' is not known"));
    }
}
