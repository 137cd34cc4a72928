package io.floegate.gateway.cli.isolation;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.DoctorEndpoints;
import io.floegate.gateway.api.DoctorEndpoints.IsolationReport;
import io.floegate.gateway.api.DoctorEndpoints.TrialView;
import io.floegate.gateway.api.DoctorEndpoints.TriedCatalog;
import io.floegate.gateway.cli.Main;
import io.floegate.gateway.cli.client.Credentials;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.cli.client.Terminal;
import io.floegate.gateway.doctor.Trial;
import io.floegate.gateway.http.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Internal
@Command(
        name = "check-isolation",
        description = "Try what must not work across environments, and print what stopped it.",
        footer = {
            "",
            "It takes an administrator of the service who manages every catalog. Scratch",
            "principals, namespaces, tables and files are made and removed. The exit status",
            "is 1 if something got through, or else 2 if a trial ended with an error."
        })
public final class CheckIsolationCommand implements Callable<Integer> {
    private final Terminal terminal;

    public CheckIsolationCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Credentials login = Credentials.find(terminal.env());
        GatewayClient admin = GatewayClient.logIn(login);
        IsolationReport ofNode = admin.call(DoctorEndpoints.TRY_ISOLATION).value();
        var trials = new ArrayList<TrialView>();
        for (TriedCatalog catalog : ofNode.catalogs()) {
            tryAsClient(login.url(), admin, catalog).forEach(trial -> trials.add(trial.view()));
        }
        trials.addAll(ofNode.trials());
        trials.sort(Comparator.comparing(TrialView::catalog).thenComparing(TrialView::probe));

        int status = count(trials, Trial.Result.GOT_THROUGH) > 0
                ? Main.NO
                : count(trials, Trial.Result.ERROR) > 0 ? Main.ERROR : 0;
        terminal.show(
                Json.object().put("passed", status == 0).set("trials", Json.tree(trials)), report -> print(trials));
        return status;
    }

    private List<Trial> tryAsClient(String url, GatewayClient admin, TriedCatalog catalog) {
        var trials = new ArrayList<Trial>();
        var stage = new IsolationFixtures(url, admin, catalog.name(), catalog.environment());
        // Also on Ctrl-C, when no report follows.
        var onSignal = new Thread(() -> stage.remove().forEach(left -> terminal.warn(left.message())));
        Runtime.getRuntime().addShutdownHook(onSignal);
        try {
            new ClientChecks(stage, trials::add).run(catalog.readOnly(), catalog.signs());
        } catch (Failure failure) {
            trials.add(stage.plan(
                            "set-up",
                            "The scratch objects are made, without which the other trials as a client cannot be")
                    .error(String.valueOf(failure.getMessage())));
        } finally {
            trials.addAll(stage.remove());
        }
        Runtime.getRuntime().removeShutdownHook(onSignal);
        return trials;
    }

    private void print(List<TrialView> trials) {
        terminal.table(trials)
                .column("CATALOG", TrialView::catalog)
                .column("PROBE", TrialView::probe)
                .column("RESULT", TrialView::result)
                .column("BY", TrialView::layer)
                .column("WHAT", TrialView::message)
                .print();
        terminal.say("Stopped: %d. Got through: %d. Not tried: %d. Errors: %d."
                .formatted(
                        count(trials, Trial.Result.STOPPED),
                        count(trials, Trial.Result.GOT_THROUGH),
                        count(trials, Trial.Result.NOT_TRIED),
                        count(trials, Trial.Result.ERROR)));
    }

    private static long count(List<TrialView> trials, Trial.Result result) {
        return trials.stream()
                .filter(trial -> trial.result().equals(result.label()))
                .count();
    }
}
