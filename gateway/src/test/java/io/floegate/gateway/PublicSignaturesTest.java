package io.floegate.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A program that was written against a release still compiles and links. If this fails, mend the product, and never the list. */
class PublicSignaturesTest {
    private static final Set<String> PRESENT = PublicSignatures.all();

    static List<Path> releases() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/signatures"))) {
            return files.toList();
        }
    }

    @ParameterizedTest
    @MethodSource("releases")
    void everyReleasedTypeAndMemberIsStillThere(Path release) throws IOException {
        List<String> released = Files.readAllLines(release);

        assertThat(released).isNotEmpty();
        assertThat(released.stream().filter(line -> !PRESENT.contains(line))).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("releases")
    void noReleasedTypeDemandsAFurtherMethodOfItsImplementations(Path release) throws IOException {
        Set<String> released = Set.copyOf(Files.readAllLines(release));
        Set<String> types = released.stream().map(PublicSignaturesTest::typeOf).collect(Collectors.toSet());

        assertThat(PRESENT.stream()
                        .filter(line -> line.contains(": abstract ")
                                && types.contains(typeOf(line))
                                && !released.contains(line)))
                .isEmpty();
    }

    private static String typeOf(String line) {
        return line.substring(0, line.indexOf(':'));
    }
}
