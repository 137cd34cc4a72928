package io.floegate.loadtests.faults;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import javax.tools.ToolProvider;

/**
 * A rule to leave out, to show that the checker can fail. A stand-in for one of the product's classes is compiled here
 * and put first on the gateways' class path: the product itself has no switch for it.
 */
enum Sabotage {
    /** A node takes what it has read for all that there is. */
    FRESHNESS("EndProbe"),
    /** A node believes any broker that claims to be the leader. */
    WITNESSES("Quorum");

    private final String replaced;

    Sabotage(String replaced) {
        this.replaced = replaced;
    }

    String classPath(Path dir, Path jar) throws IOException {
        Path classes = Files.createDirectories(dir.resolve("sabotage"));
        Path source = classes.resolve(replaced + ".java");
        try (InputStream text = Objects.requireNonNull(Sabotage.class.getResourceAsStream(replaced + ".java.txt"))) {
            Files.copy(text, source);
        }
        if (ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                jar.toString(),
                                "-d",
                                classes.toString(),
                                source.toString())
                != 0) {
            throw new IOException("The stand-in for " + replaced + " does not compile");
        }
        return classes + ":" + jar;
    }
}
