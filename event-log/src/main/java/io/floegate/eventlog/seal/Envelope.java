package io.floegate.eventlog.seal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/**
 * A sealed record: <code>{"key":"…","seal":"…","record":BODY}</code>. The part before the body has a fixed width, so
 * the value is plain JSON and yet the seal is checked on exact bytes, before any JSON parser sees them.
 */
public final class Envelope {
    private static final Pattern PREFIX =
            Pattern.compile("\\{\"key\":\"([0-9a-f]{16})\",\"seal\":\"([0-9a-f]{64})\",\"record\":");
    private static final int PREFIX_LENGTH = prefix("0".repeat(RealmKey.ID_LENGTH), new byte[32]).length;

    private final String keyId;
    private final byte[] seal;
    private final byte[] body;

    private Envelope(String keyId, byte[] seal, byte[] body) {
        this.keyId = keyId;
        this.seal = seal;
        this.body = body;
    }

    /** The Kafka record value for a JSON body. */
    public static byte[] seal(RealmKey key, String realm, String topic, byte[] body) {
        byte[] value = Arrays.copyOf(prefix(key.id(), hmac(key, realm, topic, body)), PREFIX_LENGTH + body.length + 1);
        System.arraycopy(body, 0, value, PREFIX_LENGTH, body.length);
        value[value.length - 1] = '}';
        return value;
    }

    /** Empty unless the value has the shape of a sealed record. The seal is not checked yet. */
    public static Optional<Envelope> parse(byte @Nullable [] value) {
        if (value == null || value.length <= PREFIX_LENGTH || value[value.length - 1] != '}') {
            return Optional.empty();
        }
        Matcher prefix = PREFIX.matcher(new String(value, 0, PREFIX_LENGTH, ISO_8859_1));
        if (!prefix.matches()) {
            return Optional.empty();
        }
        byte[] body = Arrays.copyOfRange(value, PREFIX_LENGTH, value.length - 1);
        return Optional.of(new Envelope(prefix.group(1), HexFormat.of().parseHex(prefix.group(2)), body));
    }

    /** The key that the record claims to be sealed with. */
    public String keyId() {
        return keyId;
    }

    /** For a reader who has no key, or has checked the seal before. */
    public byte[] uncheckedBody() {
        return body;
    }

    /** The body, if the seal is right. */
    public Optional<byte[]> open(RealmKey key, String realm, String topic) {
        return MessageDigest.isEqual(seal, hmac(key, realm, topic, body)) ? Optional.of(body) : Optional.empty();
    }

    private static byte[] hmac(RealmKey key, String realm, String topic, byte[] body) {
        Mac mac = key.newSealMac();
        mac.update((realm + '\n' + topic + '\n').getBytes(UTF_8));
        return mac.doFinal(body);
    }

    private static byte[] prefix(String keyId, byte[] seal) {
        return ("{\"key\":\"" + keyId + "\",\"seal\":\"" + HexFormat.of().formatHex(seal) + "\",\"record\":")
                .getBytes(UTF_8);
    }
}
