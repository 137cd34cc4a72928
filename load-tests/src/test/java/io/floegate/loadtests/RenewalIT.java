package io.floegate.loadtests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Product;
import io.floegate.loadtests.programs.Lakehouse;
import io.floegate.loadtests.programs.ObjectStore;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("programs")
class RenewalIT {
    /** Eight files, two at a time, each after a pause of four seconds: sixteen seconds in all. */
    private static final String SLOW_ROWS =
            "SELECT id, java_method('java.lang.Thread', 'sleep', 4000L) FROM range(0, 8, 1, 8)";

    @Test
    void aWriteThatOutlastsItsTokenAndItsKeysCompletes() throws Exception {
        try (var lakehouse = new Lakehouse(Product.newDirectory("renewal"))) {
            ObjectStore store = lakehouse.minio();
            lakehouse.addCatalog("sts", store, Lakehouse.STS + ", key-lifetime: 6s");
            lakehouse.addCatalog("sign", store, Lakehouse.SIGN);
            lakehouse.start("tokens: {lifetime: 10s}");

            for (String catalog : List.of("sts", "sign")) {
                String writer = catalog + "_writer";
                lakehouse.addUser(catalog, "ddl", catalog);
                lakehouse.sql("CREATE NAMESPACE " + catalog + ".sales");
                lakehouse.sql("CREATE TABLE " + catalog + ".sales.slow (id BIGINT, pause STRING) USING iceberg");
                lakehouse.addUser(writer, "writer", catalog + ".sales.slow");

                lakehouse.sql("INSERT INTO " + writer + ".sales.slow " + SLOW_ROWS);

                assertThat(lakehouse.sql("SELECT count(*), sum(id) FROM " + writer + ".sales.slow"))
                        .containsExactly("8 28");
            }
            JsonNode keys = Api.parse(lakehouse
                    .product()
                    .cli("audit", "log", "--kind", "credentials", "--principal", "sts_writer", "--json"));
            assertThat(keys.get("events")).hasSizeGreaterThanOrEqualTo(3);
        }
    }
}
