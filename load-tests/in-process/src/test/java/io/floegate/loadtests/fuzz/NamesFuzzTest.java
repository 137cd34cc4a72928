package io.floegate.loadtests.fuzz;

import static io.floegate.loadtests.fuzz.Refusals.unlessRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.http.Percent;
import java.net.URLDecoder;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.ValueSource;

class NamesFuzzTest {
    @ValueSource(strings = {"a%1Fb+c", "%E2%82%AC", "%C0%AF", "%", "a=1&b=%26&&c", "a=1&a=2"})
    @FuzzTest
    void percentEncodingAgreesWithTheJdk(@NotNull String text) {
        unlessRefused(() -> Percent.decode(text), 400)
                .ifPresent(decoded -> assertThat(decoded).isEqualTo(URLDecoder.decode(text, UTF_8)));

        String encoded = Percent.encode(text);
        assertThat(encoded).matches("[\\w.~%-]*");
        assertThat(URLDecoder.decode(encoded, UTF_8)).isEqualTo(text);
        assertThat(Percent.decode(encoded)).isEqualTo(text);

        unlessRefused(() -> Percent.decodeForm(text), 400)
                .ifPresent(form ->
                        assertThat(Percent.decodeForm(Percent.encodeForm(form))).isEqualTo(form));
    }

    @ValueSource(strings = {"prod.sales.orders", "prod.`a.b`.`c``d`", "`", "a..b", "`/./İ/ﬁ/\u0301"})
    @FuzzTest
    void anObjectsNameIsReadAsItWasWritten(@NotNull String text) {
        List<String> given =
                Stream.of(text.split("/", -1)).filter(part -> !part.isEmpty()).toList();
        if (!given.isEmpty()) {
            assertThat(ObjectPath.split(ObjectPath.format(given))).isEqualTo(given);
            assertThat(ObjectPath.ofContainer(given).folded().depth()).isEqualTo(given.size());
        }
        List<String> read;
        try {
            read = ObjectPath.split(text);
        } catch (IllegalArgumentException refused) {
            assertThat(refused).hasMessageEndingWith("write catalog.namespace.table");
            return;
        }
        assertThat(ObjectPath.split(ObjectPath.format(read))).isEqualTo(read);
    }
}
