package io.floegate.eventlog.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.eventlog.event.EventJson;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.Seals;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.reader.Extent;
import io.floegate.eventlog.reader.LogSource;
import io.floegate.eventlog.reader.Stored;
import io.floegate.eventlog.seal.Envelope;
import io.floegate.eventlog.seal.RealmKey;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** A ZIP file with {@code archive.json}, and a file of JSON lines for each partition of the topics. */
public final class Archive implements LogSource {
    private static final int FORMAT = 1;
    private static final String HEADER = "archive.json";
    private static final ObjectMapper JSON = EventJson.newMapper();

    record Header(int format, String realm, Map<String, List<Extent>> topics) {}

    /**
     * @param value as text, where that is UTF-8; else {@code bytes} has it
     * @param forged whether the exporter found its seal missing or wrong
     */
    @SuppressWarnings("ArrayRecordComponent") // only for reading and writing
    record Line(
            long offset,
            byte @Nullable [] key,
            @Nullable String value,
            byte @Nullable [] bytes,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean forged) {}

    private final Path path;
    private final ZipFile zip;
    private final Header header;
    private final Seals seals;

    private Archive(Path path, ZipFile zip, @Nullable RealmKey key, List<RealmKey> previousKeys) throws IOException {
        this.path = path;
        this.zip = zip;
        try (InputStream in = entry(HEADER)) {
            var tree = JSON.readTree(in);
            if (tree.path("format").asInt() != FORMAT) {
                throw new IOException(
                        "its format is " + tree.path("format") + ", which this version of Floegate does not know");
            }
            this.header = JSON.treeToValue(tree, Header.class);
        }
        this.seals = key == null
                ? new Seals.Unchecked(header.realm())
                : new LogSettings(header.realm(), "", Map.of(), key, previousKeys);
    }

    /** @param key absent to go by what the exporter said of each seal */
    public static Archive open(Path path, @Nullable RealmKey key, List<RealmKey> previousKeys) {
        try {
            var zip = new ZipFile(path.toFile());
            try {
                return new Archive(path, zip, key, previousKeys);
            } catch (IOException | RuntimeException e) {
                zip.close();
                throw e;
            }
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    public static void write(LogSource source, OutputStream out) throws IOException {
        Map<Topic, List<Extent>> extents = new EnumMap<>(source.snapshot());
        source.topics().forEach(topic -> extents.computeIfAbsent(topic, source::extents));
        var zip = new ZipOutputStream(out);
        zip.setLevel(Deflater.BEST_SPEED);
        zip.putNextEntry(new ZipEntry(HEADER));
        zip.write(JSON.writeValueAsBytes(new Header(
                FORMAT,
                source.seals().realm(),
                extents.entrySet().stream()
                        .collect(Collectors.toMap(topic -> topic.getKey().suffix(), Map.Entry::getValue)))));
        for (var topic : extents.entrySet()) {
            for (Extent extent : topic.getValue()) {
                zip.putNextEntry(new ZipEntry(nameOf(topic.getKey(), extent)));
                source.scan(topic.getKey(), extent, stored -> {
                    try {
                        zip.write(JSON.writeValueAsBytes(lineOf(source.seals(), topic.getKey(), stored)));
                        zip.write('\n');
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
            }
        }
        zip.finish();
    }

    @Override
    public Seals seals() {
        return seals;
    }

    @Override
    public List<Topic> topics() {
        return header.topics().containsKey(Topic.ALERTS.suffix()) ? List.of(Topic.values()) : Topic.HISTORY;
    }

    @Override
    public List<Extent> extents(Topic topic) {
        return Optional.ofNullable(header.topics().get(topic.suffix()))
                .filter(extents -> !extents.isEmpty())
                .orElseThrow(() -> unreadable(path, new IOException("it lacks the topic " + topic.suffix())));
    }

    @Override
    public Map<Topic, List<Extent>> snapshot() {
        var all = new EnumMap<Topic, List<Extent>>(Topic.class);
        Topic.HISTORY.forEach(topic -> all.put(topic, extents(topic)));
        return all;
    }

    @Override
    public void scan(Topic topic, Extent extent, Consumer<Stored> sink) {
        try (InputStream in = entry(nameOf(topic, extent));
                var lines = JSON.readerFor(Line.class).<Line>readValues(in)) {
            while (lines.hasNextValue()) {
                Line line = lines.nextValue();
                byte[] value =
                        line.value() == null ? line.bytes() : line.value().getBytes(UTF_8);
                sink.accept(new Stored(
                        extent.partition(),
                        line.offset(),
                        line.key(),
                        line.forged() && seals instanceof Seals.Unchecked ? null : value));
            }
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    @Override
    public void close() {
        try {
            zip.close();
        } catch (IOException e) {
            throw unreadable(path, e);
        }
    }

    private static Line lineOf(Seals seals, Topic topic, Stored stored) {
        byte[] value = stored.value();
        String text = value == null ? null : new String(value, UTF_8);
        boolean plain = text != null && Arrays.equals(text.getBytes(UTF_8), value);
        return new Line(
                stored.offset(),
                stored.key(),
                plain ? text : null,
                plain ? null : value,
                Envelope.parse(value)
                        .flatMap(envelope -> seals.open(topic, envelope))
                        .isEmpty());
    }

    private InputStream entry(String name) throws IOException {
        ZipEntry entry = zip.getEntry(name);
        if (entry == null) {
            throw new IOException("it lacks " + name);
        }
        return zip.getInputStream(entry);
    }

    private static String nameOf(Topic topic, Extent extent) {
        return topic.suffix() + "/" + extent.partition() + ".jsonl";
    }

    private static UncheckedIOException unreadable(Path path, IOException cause) {
        String why = cause instanceof JsonProcessingException json
                ? json.getOriginalMessage()
                : cause instanceof NoSuchFileException ? "there is no such file" : cause.getMessage();
        return new UncheckedIOException(
                "%s cannot be read as an archive from 'floegate audit export': %s".formatted(path, why), cause);
    }
}
