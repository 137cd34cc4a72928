package io.floegate.projections.snapshot;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.chain.Keyring;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.reader.KafkaSource;
import io.floegate.eventlog.seal.Hmac;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import javax.crypto.Mac;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A snapshot on disk: compressed JSON, followed by its HMAC. One thread at a time may use it. */
public final class SnapshotFile {
    /** Raise it when the state's form or the fold changes. It is under the seal, so older snapshots and indexes of the history are then passed over. */
    @Internal
    public static final int FORMAT = 6;

    private static final int SEAL_BYTES = 32;
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotFile.class);

    private final ObjectMapper json = StateJson.newMapper();
    private final LogSettings settings;
    private final Path path;

    public SnapshotFile(LogSettings settings, Path stateDir) {
        this.settings = settings;
        this.path = stateDir.resolve(settings.realm() + ".snapshot");
    }

    /** Empty if there is none that this node sealed for this very log. The node then reads the topic from its start. */
    public Optional<Snapshot> read() {
        if (!Files.exists(path)) {
            return Optional.empty();
        }
        try {
            byte[] bytes = Files.readAllBytes(path);
            int length = Math.max(0, bytes.length - SEAL_BYTES);
            if (!MessageDigest.isEqual(seal(bytes, length), Arrays.copyOfRange(bytes, length, bytes.length))) {
                return passOver("it is damaged, or is of another key or version");
            }
            try (var in = new GZIPInputStream(new ByteArrayInputStream(bytes, 0, length), 1 << 16)) {
                Snapshot snapshot = json.readValue(in, Snapshot.class);
                // Without a retired key the node would start, but only for as long as it has a snapshot.
                Keyring keys = snapshot.head().keys();
                if (!Stream.concat(keys.active().stream(), keys.retired().keySet().stream())
                        .allMatch(settings::holds)) {
                    return passOver("this node lacks one of its keys");
                }
                return isInLog(snapshot) ? Optional.of(snapshot) : passOver("the log does not hold its revision");
            }
        } catch (IOException | LogUnavailableException e) {
            return passOver("it cannot be read or checked: " + e.getClass().getSimpleName());
        }
    }

    public void write(Snapshot snapshot) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed, 1 << 16) {
            {
                def.setLevel(Deflater.BEST_SPEED);
            }
        }) {
            json.writeValue(out, snapshot);
        }
        byte[] bytes = packed.toByteArray();
        Path draft = path.resolveSibling(path.getFileName() + ".tmp");
        // A temporary file is for its owner's eyes only, as the hashes of secrets should be.
        Files.move(
                Files.createTempFile(path.toAbsolutePath().getParent(), "snapshot", ".tmp"),
                draft,
                StandardCopyOption.ATOMIC_MOVE);
        try (OutputStream out = Files.newOutputStream(draft)) {
            new ByteArrayInputStream(bytes).transferTo(out);
            out.write(seal(bytes, bytes.length));
        }
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
    }

    private boolean isInLog(Snapshot snapshot) {
        try (var source = new KafkaSource(settings)) {
            return source.holds(snapshot.offset(), snapshot.head());
        }
    }

    private byte[] seal(byte[] bytes, int length) {
        Mac mac = Hmac.withKey(settings.key().derive("snapshot-" + FORMAT + "/" + settings.realm()));
        mac.update(bytes, 0, length);
        return mac.doFinal();
    }

    private Optional<Snapshot> passOver(String why) {
        LOG.warn("The snapshot {} is not used, since {}", path, why);
        return Optional.empty();
    }
}
