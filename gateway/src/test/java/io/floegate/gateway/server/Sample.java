package io.floegate.gateway.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.archive.Archive;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.EventJson;
import io.floegate.eventlog.journal.JournalRecord;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A directory with a realm's backup, a checkpoint of it, what it takes to open them, and the answers that they gave. */
record Sample(Path directory) {
    static final Path KEPT = Path.of("src", "test", "samples");

    /**
     * @param keys the one that seals first
     * @param askedAt what the clock says during the questions
     */
    record Opening(String realm, List<String> keys, String rootSecret, Instant askedAt) {}

    static List<Sample> kept() throws IOException {
        try (Stream<Path> all = Files.list(KEPT)) {
            return all.sorted().map(Sample::new).toList();
        }
    }

    Path log() {
        return directory.resolve("log.zip");
    }

    Path checkpoint() {
        return directory.resolve("checkpoint.json");
    }

    Path openingFile() {
        return directory.resolve("opening.json");
    }

    /** A JSON object: for each command line, what it printed with only the archive. */
    Path archiveAnswers() {
        return directory.resolve("archive-answers.json");
    }

    /** The same, from a node. */
    Path nodeAnswers() {
        return directory.resolve("node-answers.json");
    }

    /** The lines of {@link SampleFacts}. */
    Path facts() {
        return directory.resolve("facts.txt");
    }

    Opening opening() throws IOException {
        return EventJson.newMapper().readValue(openingFile().toFile(), Opening.class);
    }

    JsonNode askArchive(String question) throws IOException {
        List<String> keys = opening().keys();
        return new Cli(Map.of(
                        "FLOEGATE_KEY",
                        keys.get(0),
                        "FLOEGATE_PREVIOUS_KEYS",
                        String.join(" ", keys.subList(1, keys.size()))))
                .run("%s --archive %s", question, log())
                .json();
    }

    /** An explanation of a refusal ends with the status 1. */
    static JsonNode askNode(Cli root, String question) {
        Cli.Result result = root.run("%s", question);
        assertThat(result.status()).as(result.err()).isIn(0, 1);
        // These name places in the asking node's log, which its own questions make longer.
        return ((ObjectNode) Answer.parse(result.out())).remove(List.of("next", "follow"));
    }

    /** The types of its events and of its records, read from the stored text; also whether keys were announced and retired. */
    Set<String> contents() throws IOException {
        var found = new TreeSet<String>();
        try (var archive = Archive.open(log(), null, List.of())) {
            archive.snapshot()
                    .forEach((topic, extents) -> extents.forEach(extent -> archive.scan(topic, extent, stored -> {
                        JsonNode record =
                                Answer.parse(new String(stored.value(), UTF_8)).get("record");
                        found.add(record.get("type").asText());
                        record.findValues("events")
                                .forEach(events -> events.forEach(
                                        event -> found.add(event.get("type").asText())));
                        Stream.of("announce", "retire")
                                .filter(field -> record.has(field)
                                        && record.get("revision").asLong() > 1)
                                .forEach(found::add);
                    })));
        }
        return found;
    }

    /** All that this version can write. */
    static Set<String> everything() {
        Stream<String> records = Stream.of(
                "revision",
                "part",
                "announce",
                "retire",
                JournalRecord.EVENTS,
                JournalRecord.ANCHOR,
                JournalRecord.FINAL_ANCHOR);
        return Stream.concat(
                        records,
                        Stream.of(AccessEvent.class, ActivityEvent.class).flatMap(Sample::typesOf))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static Stream<String> typesOf(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(Sample::typesOf)
                : Stream.of(type.getAnnotation(JsonTypeName.class).value());
    }
}
