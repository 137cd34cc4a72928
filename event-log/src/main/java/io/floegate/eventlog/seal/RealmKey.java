package io.floegate.eventlog.seal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import javax.crypto.Mac;

/** The secret that every node of a realm holds. It is never used directly: each purpose derives its own key. */
public final class RealmKey {
    public static final int MIN_LENGTH = 32;
    static final int ID_LENGTH = 16;

    private final byte[] secret;
    private final byte[] sealKey;
    private final String id;

    private RealmKey(byte[] secret) {
        this.secret = secret;
        this.sealKey = derive("seal");
        this.id = HexFormat.of().formatHex(derive("key-id"), 0, ID_LENGTH / 2);
    }

    public static RealmKey of(String secret) {
        if (secret.length() < MIN_LENGTH) {
            throw new IllegalArgumentException("A realm key needs " + MIN_LENGTH + " characters or more");
        }
        return new RealmKey(secret.getBytes(UTF_8));
    }

    /** Text for {@link #of}, with 256 random bits. */
    public static String generateSecret() {
        byte[] random = new byte[32];
        new SecureRandom().nextBytes(random);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(random);
    }

    /** The key's public name, as records carry it. */
    public String id() {
        return id;
    }

    /** 32 bytes for one purpose. The labels {@code seal} and {@code key-id} are taken. */
    public byte[] derive(String label) {
        return Hmac.withKey(secret).doFinal(("floegate/" + label).getBytes(UTF_8));
    }

    Mac newSealMac() {
        return Hmac.withKey(sealKey);
    }

    @Override
    public String toString() {
        return "RealmKey[" + id + "]";
    }
}
