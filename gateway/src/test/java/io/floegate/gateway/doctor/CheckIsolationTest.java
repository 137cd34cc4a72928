package io.floegate.gateway.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Rig;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The trials that need no store. */
class CheckIsolationTest {
    @Test
    void aSoundSetUpPassesAndEachRefusalHasItsLayer() {
        try (Rig rig = rig(settings -> settings.catalog().put("require-environment-header", "true"))) {
            IsolationReport report = IsolationReport.of(rig);

            assertThat(report.status()).as(report.text()).isZero();
            assertThat(report.trials("prod", "stopped"))
                    .hasSize(11)
                    .containsOnly(
                            "gateway-login identity",
                            "other-environment environment-rule",
                            "leave-namespace policy",
                            "expired-maintainer policy",
                            "upstream-login upstream");
            assertThat(report.trials("prod", "not-tried"))
                    .containsExactly("expired-maintainer", "foreign-storage", "leave-namespace");
            assertThat(report.text()).contains("With storage.type none");

            rig.tap().forget();
            assertThat(Cli.as(rig.user("bob")).run("check-isolation").err()).contains("SERVICE_MANAGE_ACCESS");
            assertThat(rig.tap().seen()).isEmpty();
        }
    }

    @Test
    void aCatalogThatLacksItsEnvironmentAndAnOpenUpstreamFail() {
        try (Rig rig = Rig.start(settings -> {})) {
            IsolationReport report = IsolationReport.of(rig);

            assertThat(report.status()).isOne();
            assertThat(report.trials("prod", "got-through"))
                    .hasSize(7)
                    .containsOnly("other-environment", "upstream-login");
            assertThat(report.trials("prod", "error")).isEmpty();
        }
    }

    @Test
    void shadowModeForCommitsLetsAWriterLeaveItsNamespace() {
        String tomorrow = Instant.now().plus(Duration.ofDays(1)).toString();
        try (Rig rig =
                rig(settings -> settings.catalog().put("shadow", Map.of("until", tomorrow, "commits", "true")))) {
            IsolationReport report = IsolationReport.of(rig);

            assertThat(report.status()).isOne();
            assertThat(report.trials("prod", "got-through"))
                    .contains("leave-namespace")
                    .doesNotContain("other-environment");
        }
    }

    @Test
    void aReadOnlyCatalogIsNeverWrittenAndTheReportSaysWhatWasLeftOut() {
        try (Rig rig = rig(settings -> settings.catalog().put("read-only", "true"))) {
            IsolationReport report = IsolationReport.of(rig);

            assertThat(report.status()).as(report.text()).isZero();
            assertThat(report.trials("prod", "stopped")).hasSize(2);
            assertThat(report.text()).contains("read-only on this node");
            assertThat(rig.tap().seen("(POST|DELETE) .*")).isEmpty();
        }
    }

    @Test
    void aFaultIsNoPassAndWhatWasMadeIsRemovedOrNamed() {
        try (Rig rig = rig(settings -> {})) {
            rig.tap().on("GET /v1/namespaces", request -> Answer.of(500, ""));
            rig.tap().on("POST .*away/tables", request -> {
                rig.tap().pass(request);
                return null;
            });
            IsolationReport report = IsolationReport.of(rig);

            assertThat(report.status()).isEqualTo(2);
            assertThat(report.trials("prod", "error")).containsExactly("set-up", "upstream-login");

            rig.tap().on("DELETE .*_home", request -> Answer.of(500, ""));
            assertThat(Cli.as(rig.root()).run("check-isolation").out())
                    .containsPattern("namespace floegate_check_\\w+_home may be left");
        }
    }

    private static Rig rig(Consumer<Rig.Settings> changes) {
        return Rig.start(changes.andThen(IsolationReport::makeSound));
    }
}
