package io.floegate.gateway.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Ports;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Logs that earlier versions wrote. If one fails here, so would a user's: mend the product, and never the sample. */
class SampleLogTest {
    private static final String KEPT = "io.floegate.gateway.server.Sample#kept";

    @Test
    void everyTypeOfEventAndRecordIsInSomeSample() throws IOException {
        Set<String> missing = Sample.everything();
        for (Sample sample : Sample.kept()) {
            missing.removeAll(sample.contents());
        }

        assertThat(missing)
                .as("types that no sample holds; CONTRIBUTING.md says how to add one")
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource(KEPT)
    void eachRevisionBeginsAndEndsTheSameFacts(Sample sample) throws IOException {
        assertThat(SampleFacts.of(sample)).isNotEmpty().containsExactlyElementsOf(Files.readAllLines(sample.facts()));
    }

    @ParameterizedTest
    @MethodSource(KEPT)
    void theArchiveGivesTheSameAnswers(Sample sample) throws IOException {
        var softly = new SoftAssertions();
        for (var asked : read(sample.archiveAnswers()).properties()) {
            compare(softly, asked.getKey() + ": ", asked.getValue(), sample.askArchive(asked.getKey()));
        }
        softly.assertAll();
        sample.askArchive("audit verify --checkpoint " + sample.checkpoint().toRealPath());
    }

    @ParameterizedTest
    @MethodSource(KEPT)
    void aNodeOnTheRestoredLogGivesTheSameAnswersAndCarriesOn(Sample sample) throws IOException {
        Sample.Opening opening = sample.opening();
        try (var node = new Deployment(opening.realm(), URI.create("http://127.0.0.1:" + Ports.closed()))) {
            node.onSharedKafka()
                    .keys(opening.keys().get(0), opening.keys().stream().skip(1).toArray(String[]::new));
            node.clock.stop();
            node.clock.skip(Duration.between(node.clock.instant(), opening.askedAt()));
            node.maintain("restore " + sample.log()).json();
            Cli root = node.start().root(opening.rootSecret());

            var softly = new SoftAssertions();
            for (var asked : read(sample.nodeAnswers()).properties()) {
                compare(softly, asked.getKey() + ": ", asked.getValue(), Sample.askNode(root, asked.getKey()));
            }
            softly.assertAll();

            root.run("principal create newcomer").json();
            root.run("audit replay").json();
            root.run("audit verify --checkpoint %s", sample.checkpoint().toRealPath())
                    .json();
        }
    }

    /** An answer may gain fields, and nothing else about it may change. */
    private static void compare(SoftAssertions softly, String where, JsonNode expected, JsonNode actual) {
        if (expected.isObject() && actual.isObject()) {
            expected.forEachEntry((name, value) -> compare(softly, where + "/" + name, value, actual.path(name)));
        } else if (expected.isArray() && actual.isArray() && expected.size() == actual.size()) {
            IntStream.range(0, expected.size())
                    .forEach(i -> compare(softly, where + "/" + i, expected.get(i), actual.get(i)));
        } else if (!actual.equals(expected)) {
            softly.fail("%s was %.500s, and is %.500s", where, expected, actual);
        }
    }

    private static JsonNode read(Path file) throws IOException {
        JsonNode answers = Answer.parse(Files.readString(file));
        assertThat(answers).isNotEmpty();
        return answers;
    }
}
