package io.floegate.gateway.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Configurations in which two environments would not be apart. */
class IsolationTest {
    private static GatewayConfig load(boolean mixed, Map<String, String> dev) {
        var devs =
                new HashMap<>(Map.of("environment", "dev", "uri", "http://dev.invalid", "locations", "s3://lake/dev"));
        devs.putAll(dev);
        return ConfigFile.of(
                Map.of(
                        "allow-mixed-environments",
                        String.valueOf(mixed),
                        "catalogs",
                        Map.of(
                                "dev",
                                devs,
                                "prod",
                                Map.of(
                                        "environment",
                                        "prod",
                                        "uri",
                                        "http://prod.invalid:80/",
                                        "locations",
                                        "s3://lake/prod"))),
                Map.of());
    }

    @Test
    void oneNodeWritesToOneEnvironmentUnlessItIsToldOtherwise() {
        assertThatThrownBy(() -> load(false, Map.of())).hasMessageContaining("allow-mixed-environments");
        assertThat(load(true, Map.of()).catalogs()).hasSize(2);
        assertThat(load(false, Map.of("read-only", "true")).catalogs()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "uri,http://PROD.invalid,same uri and warehouse",
        "locations,s3a://lake/prod/dev,overlap",
        "locations,s3://lake/,overlap",
        "strict,true,spell out"
    })
    void whatWouldLetOneReachTheOtherStopsTheStart(String key, String value, String cause) {
        assertThatThrownBy(() -> load(true, Map.of(key, value)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(cause);
    }
}
