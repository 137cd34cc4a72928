package io.floegate.gateway.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.SecretHash;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Makes and checks client secrets. */
public final class Secrets {
    /** A secret that a person chose may be guessable, so guessing is made slow. */
    private static final int CHOSEN_ITERATIONS = 210_000;

    private static final SecureRandom RANDOM = new SecureRandom();

    private Secrets() {}

    /** 256 random bits, as text that needs no quoting anywhere. */
    public static String generate() {
        return random(32);
    }

    /** For a secret from {@link #generate}, which no stretching would make stronger. */
    public static SecretHash hashGenerated(String secret) {
        return hash(secret, 1);
    }

    /** Slow by design: keep it off the event loops and the sequencer. */
    public static SecretHash hashChosen(String secret) {
        return hash(secret, CHOSEN_ITERATIONS);
    }

    /** The stored secret that this one matches. As slow as the hashing was. */
    public static Optional<SecretHash> match(List<SecretHash> stored, String secret) {
        return stored.stream()
                .filter(known -> MessageDigest.isEqual(
                        derive(secret, known.salt(), known.iterations()).getBytes(UTF_8),
                        known.hash().getBytes(UTF_8)))
                .findFirst();
    }

    private static SecretHash hash(String secret, int iterations) {
        String salt = random(16);
        return new SecretHash(Id.random(), salt, iterations, derive(secret, salt, iterations));
    }

    private static String derive(String secret, String salt, int iterations) {
        try {
            var spec = new PBEKeySpec(secret.toCharArray(), salt.getBytes(UTF_8), iterations, 256);
            return HexFormat.of()
                    .formatHex(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                            .generateSecret(spec)
                            .getEncoded());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM has no PBKDF2", e);
        }
    }

    private static String random(int length) {
        var bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
