package io.floegate.gateway.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsConfigTest {
    @TempDir
    Path dir;

    private GatewayConfig load(String yaml) throws IOException {
        return ConfigFile.load(
                Files.writeString(
                        dir.resolve("floegate.yaml"), yaml + "\ncatalogs: {prod: {uri: 'http://127.0.0.1:1'}}"),
                Map.of());
    }

    @Test
    void aPrincipalKeepsTheRealmsSettingForWhatItDoesNotOverride() throws IOException {
        LimitsConfig limits = load("""
                limits:
                  changes-per-second: 5
                  header-timeout: 2s
                  principals:
                    okta:ann@example.com: {requests-per-second: Unlimited}
                """).limits();

        assertThat(limits.principals())
                .isEqualTo(Map.of("okta:ann@example.com", new LimitsConfig.Share(LimitsConfig.UNLIMITED, 5, 64, 2048)));
        assertThat(limits.standard()).isEqualTo(new LimitsConfig.Share(10_000, 5, 64, 2048));
        assertThat(limits.connections().headerTimeout()).isEqualTo(Duration.ofSeconds(2));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            limits: {requests-per-second: 0}          | must be a whole number, 1 or more, or unlimited
            limits: {burst: 10ms}                     | limits.burst must be between 1s and 1d
            limits: {principals: {etl: {burst: 1s}}}  | limits.principals.etl.burst is not a known key
            other-keys: [short-MARKER]                | other-keys must have 32 characters or more
            """)
    void aMistakeNamesItsKey(String yaml, String complaint) {
        assertThatThrownBy(() -> load(yaml)).hasMessageContaining(complaint).hasMessageNotContaining("MARKER");
    }
}
