package io.floegate.gateway.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.identity.DerivedKeys;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Wraps an upstream's page tokens and plan ids, so that a client can neither read them nor use them elsewhere. Thread-safe. */
public final class OpaqueTokens {
    private static final int NONCE_BYTES = 12;

    /** A page token may be a hidden name, whose length should not show either. */
    private static final int BLOCK_BYTES = 128;

    private final SecureRandom random = new SecureRandom();
    private final DerivedKeys<SecretKeySpec> keys;

    public OpaqueTokens(DerivedKeys<byte[]> keys) {
        this.keys = keys.map(key -> new SecretKeySpec(key, "AES"));
    }

    String seal(String purpose, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        var plain = ByteBuffer.allocate(((Integer.BYTES + bytes.length) / BLOCK_BYTES + 1) * BLOCK_BYTES)
                .putInt(bytes.length)
                .put(bytes);
        var nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        try {
            byte[] sealed =
                    cipher(keys.own(), Cipher.ENCRYPT_MODE, nonce, purpose).doFinal(plain.array());
            return Base64.getUrlEncoder()
                    .withoutPadding()
                    .encodeToString(ByteBuffer.allocate(NONCE_BYTES + sealed.length)
                            .put(nonce)
                            .put(sealed)
                            .array());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM has no AES-GCM", e);
        }
    }

    /** The text, or a 400 that names the parameter. */
    String open(String purpose, String token, String parameter) {
        return keys.accepted().stream()
                .flatMap(key -> open(key, purpose, token).stream())
                .findFirst()
                .orElseThrow(
                        () -> Refusal.badRequest("The %s was not given out for this request".formatted(parameter)));
    }

    private Optional<String> open(SecretKeySpec key, String purpose, String token) {
        try {
            byte[] bytes = Base64.getUrlDecoder().decode(token);
            byte[] plain = cipher(key, Cipher.DECRYPT_MODE, Arrays.copyOf(bytes, NONCE_BYTES), purpose)
                    .doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES);
            return Optional.of(
                    new String(plain, Integer.BYTES, ByteBuffer.wrap(plain).getInt(), UTF_8));
        } catch (GeneralSecurityException | IllegalArgumentException | ProviderException e) {
            return Optional.empty();
        }
    }

    private static Cipher cipher(SecretKeySpec key, int mode, byte[] nonce, String purpose)
            throws GeneralSecurityException {
        var cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(128, nonce));
        cipher.updateAAD(purpose.getBytes(UTF_8));
        return cipher;
    }
}
