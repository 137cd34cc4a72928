package io.floegate.gateway.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class OpenApiTest {
    private static final Path SERVED = Path.of("src/main/resources/io/floegate/gateway/admin/openapi.yaml");

    @Test
    void theServedDescriptionIsWhatTheEndpointsGive() throws IOException, IllegalAccessException {
        String generated = new OpenApiGenerator().yaml();
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(SERVED, generated);
        }

        assertThat(SERVED).as("openapi.yaml, which .ci/regenerate writes").hasContent(generated);
    }
}
