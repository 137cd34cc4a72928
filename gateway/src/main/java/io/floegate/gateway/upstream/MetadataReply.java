package io.floegate.gateway.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Columns;
import io.floegate.eventlog.model.Placement;
import io.floegate.eventlog.seal.Digests;
import io.floegate.gateway.http.Bytes;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Outage;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A reply that carries the metadata of a table, view or function. The metadata can be tens of megabytes, so it is
 * scanned for the few fields that matter and otherwise stays bytes.
 */
public final class MetadataReply {
    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build());

    private static final Pattern WEB_ADDRESS = Pattern.compile("(?is)https?:.*");

    /** Parsers differ on which of two fields of one name counts, so a client could see another table than the gateway. */
    private static final Set<String> ONLY_ONCE = Stream.concat(
                    Stream.of(
                            "metadata",
                            "metadata-location",
                            "table-uuid",
                            "view-uuid",
                            "location",
                            "properties",
                            "snapshots",
                            "gc.enabled"),
                    Placement.PATH_PROPERTIES.stream())
            .collect(Collectors.toUnmodifiableSet());

    private static final Set<String> SCHEMA_FIELDS = Set.of("schemas", "schema", "versions");

    private final byte[] bytes;
    private int metadataStart = -1;
    private int metadataEnd;
    private @Nullable String uuid;
    private @Nullable String metadataLocation;
    private @Nullable String link;
    private @Nullable String previousMetadataLocation;
    private @Nullable String location;
    private final Map<String, String> pathProperties = new TreeMap<>();
    private final Map<String, Buffer> schemaFields = new TreeMap<>();
    private boolean keepsFiles;
    private int schemaVersion;
    private JsonNode storageCredentials = JsonNodeFactory.instance.missingNode();
    private JsonNode config = JsonNodeFactory.instance.missingNode();

    private MetadataReply(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Fails with a 502 if the reply has another form. */
    public static MetadataReply scan(Buffer body) {
        var reply = new MetadataReply(Bytes.of(body));
        try (JsonParser parser = JSON.createParser(reply.bytes)) {
            reply.readTop(parser);
        } catch (IOException e) {
            throw Outage.noAnswer("The upstream's reply is not valid JSON", null);
        }
        if (reply.metadataStart < 0) {
            throw Outage.noAnswer("The upstream's reply holds no metadata", null);
        }
        if (isWebAddress(reply.metadataLocation) && !isWebAddress(reply.location)) {
            reply.link = reply.metadataLocation;
            reply.metadataLocation = null;
        }
        return reply;
    }

    public @Nullable String uuid() {
        return uuid;
    }

    public String requireUuid() {
        if (uuid == null) {
            throw Outage.noAnswer("The upstream's metadata has no UUID, so the object cannot be identified", null);
        }
        return uuid;
    }

    /** Absent if the upstream named no file. */
    public @Nullable String metadataLocation() {
        return metadataLocation;
    }

    /** An address of the upstream's own, which Nessie gives in place of a file. It is for no client and no event. */
    @Nullable
    String link() {
        return link;
    }

    MetadataReply naming(@Nullable String file) {
        metadataLocation = file;
        return this;
    }

    /** The last entry of the metadata log. */
    public @Nullable String previousMetadataLocation() {
        return previousMetadataLocation;
    }

    public JsonNode config() {
        return config;
    }

    public JsonNode storageCredentials() {
        return storageCredentials;
    }

    /** As they are written, the main one first. */
    public List<String> locations() {
        return Stream.concat(Stream.of(Objects.requireNonNullElse(location, "")), pathProperties.values().stream())
                .toList();
    }

    int schemaVersion() {
        return schemaVersion;
    }

    /** Only the schemas are read again, so a long history does not hold up the event loop. */
    Columns columns() {
        Buffer json = Buffer.buffer("{");
        schemaFields.forEach((name, value) -> json.appendString((json.length() > 1 ? ",\"" : "\"") + name + "\":")
                .appendBuffer(value));
        return Schemas.columns(schemaVersion, json.appendString("}").getBytes());
    }

    Map<Long, Instant> snapshotTimes() {
        try {
            return JSON.reader()
                    .at("/snapshots")
                    .forType(JsonNode.class)
                    .<JsonNode>readValue(bytes, metadataStart, metadataEnd - metadataStart)
                    .valueStream()
                    .collect(Collectors.toMap(
                            snapshot -> snapshot.path("snapshot-id").asLong(),
                            snapshot -> Instant.ofEpochMilli(
                                    snapshot.path("timestamp-ms").asLong()),
                            (first, again) -> first));
        } catch (IOException hasNone) {
            return Map.of();
        }
    }

    boolean keepsFiles() {
        return keepsFiles;
    }

    /** A new reply of the metadata, its location and the given fields. Whatever else the upstream sent stays behind. */
    public Buffer rebuild(ObjectNode fields) {
        if (metadataLocation != null) {
            fields.put("metadata-location", metadataLocation);
        } else if (link != null) {
            // Clients require the field, and Java keeps its old metadata unless the value changes.
            fields.put("metadata-location", "urn:floegate:unnamed:" + Digests.of(link.getBytes(UTF_8)));
        }
        byte[] head = Json.bytes(fields);
        return Bytes.joined(
                Bytes.over(head).slice(0, head.length - 1),
                Buffer.buffer(fields.isEmpty() ? "\"metadata\":" : ",\"metadata\":"),
                Bytes.over(bytes).slice(metadataStart, metadataEnd),
                Buffer.buffer("}"));
    }

    boolean isOf(Buffer body) {
        return Arrays.equals(bytes, Bytes.of(body));
    }

    /** Roughly the memory that it keeps. */
    int weight() {
        return bytes.length + 1024;
    }

    private static boolean isWebAddress(@Nullable String text) {
        return text != null && WEB_ADDRESS.matcher(text).matches();
    }

    private static void requireFirst(Set<String> met, String field) {
        if (ONLY_ONCE.contains(field) && !met.add(field)) {
            throw Outage.noAnswer("The upstream's reply has the field '%s' twice".formatted(field), null);
        }
    }

    private void readTop(JsonParser parser) throws IOException {
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            return;
        }
        var met = new HashSet<String>();
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            requireFirst(met, field);
            JsonToken value = parser.nextToken();
            if (field.equals("metadata") && value == JsonToken.START_OBJECT) {
                readMetadata(parser);
            } else if (field.equals("metadata-location") && value == JsonToken.VALUE_STRING) {
                metadataLocation = parser.getText();
            } else if (field.equals("config") && value == JsonToken.START_OBJECT) {
                config = parser.readValueAsTree();
            } else if (field.equals("storage-credentials") && value == JsonToken.START_ARRAY) {
                storageCredentials = parser.readValueAsTree();
            } else {
                parser.skipChildren();
            }
        }
    }

    private void readMetadata(JsonParser parser) throws IOException {
        metadataStart = (int) parser.currentTokenLocation().getByteOffset();
        uuid = null;
        var met = new HashSet<String>();
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            requireFirst(met, field);
            JsonToken value = parser.nextToken();
            if ((field.equals("table-uuid") || field.equals("view-uuid")) && value == JsonToken.VALUE_STRING) {
                uuid = parser.getText().toLowerCase(Locale.ROOT);
            } else if ((field.equals("current-schema-id") || field.equals("current-version-id"))
                    && value == JsonToken.VALUE_NUMBER_INT) {
                schemaVersion = parser.getIntValue();
            } else if (field.equals("metadata-log") && value == JsonToken.START_ARRAY) {
                readLog(parser);
            } else if (field.equals("location") && value == JsonToken.VALUE_STRING) {
                location = parser.getText();
            } else if (field.equals("properties") && value == JsonToken.START_OBJECT) {
                readProperties(parser);
            } else if (SCHEMA_FIELDS.contains(field) && value.isStructStart()) {
                int start = (int) parser.currentTokenLocation().getByteOffset();
                parser.skipChildren();
                schemaFields.put(field, Bytes.over(bytes).slice(start, (int)
                        parser.currentLocation().getByteOffset()));
            } else {
                parser.skipChildren();
            }
        }
        metadataEnd = (int) parser.currentLocation().getByteOffset();
    }

    private void readProperties(JsonParser parser) throws IOException {
        var met = new HashSet<String>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            requireFirst(met, name);
            if (parser.nextToken() != JsonToken.VALUE_STRING) {
                parser.skipChildren();
            } else if (Placement.PATH_PROPERTIES.contains(name)) {
                pathProperties.put(name, parser.getText());
            } else if (name.equals("gc.enabled")) {
                keepsFiles = !Boolean.parseBoolean(parser.getText());
            }
        }
    }

    private void readLog(JsonParser parser) throws IOException {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (parser.currentToken() == JsonToken.START_ARRAY) {
                parser.skipChildren();
            } else if (parser.currentToken() == JsonToken.VALUE_STRING
                    && "metadata-file".equals(parser.currentName())) {
                previousMetadataLocation = parser.getText();
            }
        }
    }
}
