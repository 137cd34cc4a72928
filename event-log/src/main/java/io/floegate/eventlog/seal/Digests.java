package io.floegate.eventlog.seal;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The links between records. */
public final class Digests {
    /** What the first record of a chain links to. */
    public static final String NONE = "0".repeat(64);

    private Digests() {}

    /** The SHA-256 of a Kafka record's whole value, in lower-case hex. */
    public static String of(byte[] value) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(value));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
