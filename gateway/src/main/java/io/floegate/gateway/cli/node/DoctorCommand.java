package io.floegate.gateway.cli.node;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.DoctorEndpoints;
import io.floegate.gateway.api.DoctorEndpoints.CheckView;
import io.floegate.gateway.api.DoctorEndpoints.Checkup;
import io.floegate.gateway.cli.Main;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.Received;
import io.floegate.gateway.cli.client.Terminal;
import io.floegate.gateway.doctor.Finding;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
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
        Received<Checkup> report = ask();
        terminal.show(report, this::print);
        return report.value().healthy() ? 0 : Main.NO;
    }

    /** Without Kafka the gateway cannot tell who is an administrator, and its refusal is the finding. */
    private Received<Checkup> ask() {
        try {
            return terminal.connect().call(DoctorEndpoints.CHECK_UP);
        } catch (Failure failure) {
            if (failure.httpStatus() != 503) {
                throw failure;
            }
            return Received.of(
                    DoctorEndpoints.CHECK_UP,
                    Finding.report(List.of(Finding.fail(
                            null,
                            "gateway",
                            String.valueOf(failure.getMessage()),
                            "See the node's /readyz and its log, and check that it can reach Kafka"))));
        }
    }

    private void print(Checkup report) {
        for (CheckView check : report.checks()) {
            String about = (Objects.toString(check.catalog(), "") + " " + check.check()).strip();
            terminal.say("%-4s  %s: %s".formatted(check.status().toUpperCase(Locale.ROOT), about, check.message()));
            if (check.fix() != null) {
                terminal.say("      Fix: " + check.fix());
            }
        }
    }
}
