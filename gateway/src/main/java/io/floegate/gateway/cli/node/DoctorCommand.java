package io.floegate.gateway.cli.node;

import static io.floegate.gateway.cli.client.GatewayClient.own;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.Main;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.Terminal;
import io.floegate.gateway.doctor.Finding;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Internal
@Command(
        name = "doctor",
        description = "Check Kafka, the upstreams and the stores, and list what would make jobs fail.",
        footer = {
            "",
            "It takes an administrator of the service. Scratch files are made and removed",
            "under each catalog's first location. The exit status is 1 if a check fails."
        })
public final class DoctorCommand implements Callable<Integer> {
    private final Terminal terminal;

    public DoctorCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        JsonNode report = ask();
        terminal.show(report, this::print);
        return report.path("healthy").asBoolean() ? 0 : Main.NO;
    }

    /** Without Kafka the gateway cannot tell who is an administrator, and its refusal is the finding. */
    private JsonNode ask() {
        try {
            return terminal.connect().send("POST", own("doctor", "checkup"), null);
        } catch (Failure failure) {
            if (failure.httpStatus() != 503) {
                throw failure;
            }
            return Finding.report(List.of(Finding.fail(
                    null,
                    "gateway",
                    String.valueOf(failure.getMessage()),
                    "See the node's /readyz and its log, and check that it can reach Kafka")));
        }
    }

    private void print(JsonNode report) {
        for (JsonNode check : report.path("checks")) {
            String about = (check.path("catalog").asText("") + " "
                            + check.path("check").asText())
                    .strip();
            terminal.say("%-4s  %s: %s"
                    .formatted(
                            check.path("status").asText().toUpperCase(Locale.ROOT),
                            about,
                            check.path("message").asText()));
            if (check.hasNonNull("fix")) {
                terminal.say("      Fix: " + check.path("fix").asText());
            }
        }
    }
}
