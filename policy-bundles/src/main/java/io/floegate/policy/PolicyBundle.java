package io.floegate.policy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** An OPA bundle as {@code opa build --target wasm} writes it, named by its digest. Immutable. */
public final class PolicyBundle {
    /** Goes up whenever the built-in rules change, so that a realm can tell a newer built-in bundle from an older. */
    public static final int BUILT_IN_VERSION = 1;

    private static final int MAX_UNPACKED_BYTES = 32 << 20;

    private final byte[] bytes;
    private final String digest;

    private PolicyBundle(byte[] bytes) {
        this.bytes = bytes;
        this.digest = "sha256:" + sha256(bytes);
    }

    /** The rules that this release ships with. */
    public static PolicyBundle builtIn() {
        try (InputStream in = PolicyBundle.class.getResourceAsStream("bundle.tar.gz")) {
            return new PolicyBundle(Objects.requireNonNull(in, "bundle.tar.gz").readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes the bytes as they are. Building a {@link PolicyEngine} shows whether they can be used. */
    public static PolicyBundle of(byte[] bytes) {
        return new PolicyBundle(bytes.clone());
    }

    public byte[] bytes() {
        return bytes.clone();
    }

    /** {@code sha256:} and 64 hex digits. */
    public String digest() {
        return digest;
    }

    /** One of the files at the top of the archive. */
    Optional<byte[]> file(String name) {
        try (var tar = new TarArchiveInputStream(BoundedInputStream.builder()
                .setInputStream(new GZIPInputStream(new ByteArrayInputStream(bytes)))
                .setMaxCount(MAX_UNPACKED_BYTES)
                .get())) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                if (entry.getName().equals("/" + name) || entry.getName().equals(name)) {
                    return Optional.of(tar.readAllBytes());
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            throw new PolicyException("Policy bundle " + digest + " is not a .tar.gz of at most 32 MiB unpacked", e);
        }
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof PolicyBundle that && digest.equals(that.digest);
    }

    @Override
    public int hashCode() {
        return digest.hashCode();
    }

    @Override
    public String toString() {
        return digest;
    }

    static String sha256(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }
}
