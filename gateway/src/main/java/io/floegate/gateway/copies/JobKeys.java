package io.floegate.gateway.copies;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.seal.Hmac;
import io.floegate.gateway.identity.DerivedKeys;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;

/** What jobs get from the realm key: the token that stands for a lease on every node, and a copy's salt. Thread-safe. */
@Internal
public record JobKeys(DerivedKeys<byte[]> keys) {
    private static final String PREFIX = "floegate-copy.";

    /** Names a lease, which may have ended. */
    record Job(String catalog, String copy, Id lease) {}

    String tokenFor(Job job) {
        String claims =
                PREFIX + String.join(".", job.catalog(), job.copy(), job.lease().value());
        return claims + "." + mac(keys.own(), claims);
    }

    static boolean isToken(String token) {
        return token.startsWith(PREFIX);
    }

    /** Empty unless a node of this realm made the token. */
    Optional<Job> read(String token) {
        String[] parts = token.split("\\.", -1);
        if (!isToken(token) || parts.length != 5) {
            return Optional.empty();
        }
        String claims = token.substring(0, token.lastIndexOf('.'));
        return keys.accepted().stream()
                .filter(key -> MessageDigest.isEqual(mac(key, claims).getBytes(UTF_8), parts[4].getBytes(UTF_8)))
                .findFirst()
                .map(key -> new Job(parts[1], parts[2], new Id(parts[3])));
    }

    /** For {@code sha-256-query-local}. A copy is not written anew for each query, so the salt is one for the copy's life. */
    String saltOf(CopyRecord record) {
        return mac(keys.own(), "salt " + record.directory());
    }

    private static String mac(byte[] key, String text) {
        return HexFormat.of().formatHex(Hmac.withKey(key).doFinal(text.getBytes(UTF_8)));
    }
}
