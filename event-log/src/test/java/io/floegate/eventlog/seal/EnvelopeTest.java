package io.floegate.eventlog.seal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class EnvelopeTest {
    private static final String SECRET = "0123456789abcdef0123456789abcdef";
    private static final RealmKey KEY = RealmKey.of(SECRET);
    private static final byte[] BODY = "{\"v\":1}".getBytes(UTF_8);

    /** The expected value was computed with Python's hmac module, from the recipe in docs/event-log.md. */
    @Test
    void theStoredFormIsFixed() {
        assertThat(new String(Envelope.seal(KEY, "acme", "floegate.acme.access", BODY), UTF_8))
                .isEqualTo("{\"key\":\"1b5b64d27a93dbad\","
                        + "\"seal\":\"f8cb2dd68a3f5b97652efe869593b833dd9e38339e1961686e25f42afcebaa84\","
                        + "\"record\":{\"v\":1}}");
    }

    @Test
    void aSealHoldsOnlyForItsKeyRealmAndTopic() {
        Envelope envelope =
                Envelope.parse(Envelope.seal(KEY, "acme", "access", BODY)).orElseThrow();

        assertThat(envelope.open(KEY, "acme", "access").orElseThrow()).isEqualTo(BODY);
        assertThat(envelope.open(RealmKey.of(RealmKey.generateSecret()), "acme", "access"))
                .isEmpty();
        assertThat(envelope.open(KEY, "other", "access")).isEmpty();
        assertThat(envelope.open(KEY, "acme", "reads")).isEmpty();
    }

    @Test
    void noBitCanBeChanged() {
        byte[] value = Envelope.seal(KEY, "acme", "access", BODY);
        for (int bit = 0; bit < 8 * value.length; bit++) {
            byte[] changed = value.clone();
            changed[bit / 8] ^= (byte) (1 << (bit % 8));
            Optional<byte[]> opened = Envelope.parse(changed)
                    .filter(envelope -> envelope.keyId().equals(KEY.id()))
                    .flatMap(envelope -> envelope.open(KEY, "acme", "access"));
            assertThat(opened).as("bit %d", bit).isEmpty();
        }
    }

    @Test
    void aKeyIsLongEnoughAndNeverPrinted() {
        assertThatThrownBy(() -> RealmKey.of("short")).hasMessageContaining("32 characters");
        assertThat(KEY.toString()).doesNotContain(SECRET);
        assertThat(KEY.derive("tokens")).hasSize(32).isNotEqualTo(KEY.derive("seal"));
    }
}
