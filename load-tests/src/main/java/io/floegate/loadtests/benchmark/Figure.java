package io.floegate.loadtests.benchmark;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.loadtests.harness.Product;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A measured ratio, with its aim. Each is kept in a file of its own, so that the plot can show the latest of all. */
public record Figure(String name, String label, double ratio, double aim, boolean moreIsBetter) {
    private static final ObjectMapper JSON = new ObjectMapper();

    public boolean meetsAim() {
        return moreIsBetter ? ratio >= aim : ratio <= aim;
    }

    public void report(PrintStream out) throws IOException {
        out.printf("%s: %s (%s, %s)%n", label, format(ratio), aimInWords(), meetsAim() ? "met" : "missed");
        JSON.writeValue(
                Files.createDirectories(directory()).resolve(name + ".json").toFile(), this);
    }

    static List<Figure> latest() throws IOException {
        var figures = new ArrayList<Figure>();
        try (Stream<Path> files = Files.list(directory())) {
            for (Path file : files.sorted().toList()) {
                figures.add(JSON.readValue(file.toFile(), Figure.class));
            }
        }
        return figures;
    }

    String aimInWords() {
        return (moreIsBetter ? "at least " : "at most ") + aim;
    }

    static String format(double number) {
        return String.format(Locale.ROOT, "%.2f", number);
    }

    private static Path directory() {
        return Product.home().resolve("load-tests/target/figures");
    }
}
