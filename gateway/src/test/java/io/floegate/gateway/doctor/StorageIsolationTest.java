package io.floegate.gateway.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Minio;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.StoreTap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Production and a read-only view of development, on real MinIO. */
@Tag("programs")
class StorageIsolationTest {
    private static final Map<String, String> OWN_STORE = Minio.another("dev-gateway");

    @AfterEach
    void noScratchFileIsLeft() {
        assertThat(Minio.keysUnder("")).noneMatch(key -> key.matches("(prod|dev)/floegate.*"));
    }

    @ParameterizedTest
    @CsvSource({
        "sts, 2, leave-namespace store, expired-maintainer store",
        "sign, 1, leave-namespace signer, leave-namespace store"
    })
    void environmentsWithKeysOfTheirOwnPass(String type, int crossings, String one, String another) {
        try (Rig rig = rig(Minio.storage(type), OWN_STORE)) {
            IsolationReport report = IsolationReport.of(rig);

            assertThat(report.status()).as(report.text()).isZero();
            assertThat(report.trials("prod", "not-tried")).isEmpty();
            assertThat(report.trials("prod", "stopped"))
                    .contains(one, another)
                    .filteredOn("foreign-storage store"::equals)
                    .hasSize(crossings);
            assertThat(report.trials("dev", "stopped")).contains("foreign-storage store");
        }
    }

    @Test
    void keysThatTwoEnvironmentsShareFailThoughSessionKeysStayConfined() {
        try (Rig rig = rig(Minio.storage("sts"), Minio.storage("sts"))) {
            IsolationReport report = IsolationReport.of(rig);

            assertThat(report.status()).isOne();
            assertThat(report.trials("dev", "got-through")).containsExactly("foreign-storage");
            assertThat(report.trials("dev", "stopped")).contains("foreign-storage store");
            assertThat(report.text()).contains("Give each environment keys");
        }
    }

    @Test
    void aStoreThatIgnoresSessionPoliciesFailsAndOneThatRefusesEverythingDoesNotPass() {
        try (var store = new StoreTap();
                Rig rig = rig(store.storage("sts"), null)) {
            store.play(request -> !request.headers().contains("x-amz-security-token")
                    ? null
                    : Answer.of(
                            200,
                            request.headers().contains("x-amz-copy-source")
                                            || request.params().contains("prefix")
                                    ? "<Result/>"
                                    : ""));
            IsolationReport open = IsolationReport.of(rig);
            assertThat(open.status()).isOne();
            assertThat(open.trials("prod", "got-through")).contains("leave-namespace", "expired-maintainer");

            store.play(request ->
                    request.headers().contains("x-amz-security-token") ? StoreTap.error(403, "AccessDenied") : null);
            IsolationReport shut = IsolationReport.of(rig);
            assertThat(shut.status()).isEqualTo(2);
            assertThat(shut.trials("prod", "error")).containsExactly("sts-read");
        }
    }

    private static Rig rig(Map<String, String> production, Map<String, String> development) {
        return Rig.start(settings -> {
            IsolationReport.makeSound(settings);
            settings.tap()
                    .translate(
                            "s3://lake/prod", "file://" + settings.directory().resolve("warehouse"));
            settings.catalog().putAll(Map.of("locations", List.of("s3://lake/prod/"), "storage", production));
            if (development != null) {
                var dev = new HashMap<>(settings.catalog());
                dev.putAll(Map.of(
                        "environment",
                        "dev",
                        "warehouse",
                        "dev",
                        "read-only",
                        "true",
                        "locations",
                        List.of("s3://lake/dev/"),
                        "storage",
                        development));
                settings.catalogs().put("dev", dev);
            }
        });
    }
}
