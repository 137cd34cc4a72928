package io.floegate.gateway.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Rig;
import io.floegate.projections.state.AccessState;
import java.util.List;
import java.util.Map;

/** One run of {@code check-isolation}, by root, which must leave nothing behind. */
record IsolationReport(int status, String text) {
    static IsolationReport of(Rig rig) {
        AccessState before = rig.state();
        Cli.Result result = Cli.as(rig.root()).run("check-isolation");
        assertThat(rig.direct().get("/namespaces").text()).doesNotContain("floegate_check");
        assertThat(rig.state().principals()).usingRecursiveComparison().isEqualTo(before.principals());
        assertThat(rig.state().grants().bySecurable()).isEqualTo(before.grants().bySecurable());
        assertThat(result.out() + result.err()).doesNotContain("MARKER");
        return new IsolationReport(result.status(), result.out());
    }

    /** Gives the catalog an environment, and has its upstream take only the gateway's login. */
    static void makeSound(Rig.Settings settings) {
        settings.catalog()
                .putAll(Map.of("environment", "prod", "auth", Map.of("type", "bearer", "token", "upstream-MARKER")));
        settings.tap()
                .on(
                        ".*",
                        request -> request.headers().contains("Authorization")
                                ? settings.tap().pass(request)
                                : Answer.of(401, ""));
    }

    /** The catalog's trials with that result, each as its probe and the layer that stopped it. */
    List<String> trials(String catalog, String result) {
        return Answer.parse(text)
                .get("trials")
                .valueStream()
                .filter(trial -> trial.get("catalog").asText().equals(catalog)
                        && trial.get("result").asText().equals(result))
                .map(trial ->
                        (trial.get("probe").asText() + " " + trial.get("layer").asText("")).strip())
                .toList();
    }
}
