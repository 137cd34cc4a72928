package io.floegate.gateway.cli.rules;

import io.floegate.gateway.api.RuleEndpoints.ReaderChange;
import io.floegate.gateway.api.RuleEndpoints.RuleEffect;
import io.floegate.gateway.cli.client.Received;
import io.floegate.gateway.cli.client.Terminal;

/** Prints what a change of masks or row filters does to the readers. */
final class RuleEffects {
    static final String DRY_RUN_HELP = "Only list whose reading would change.";

    private RuleEffects() {}

    static <T> void show(Terminal terminal, Received<T> reply, RuleEffect effect, String done, String wouldDo) {
        terminal.show(reply, unused -> {
            terminal.say(effect.applied() ? done : wouldDo);
            terminal.table(effect.readers())
                    .column("WHO", ReaderChange::principal)
                    .column("JOB", ReaderChange::job)
                    .column("ON", ReaderChange::on)
                    .column("BEFORE", ReaderChange::before)
                    .column(
                            "AFTER",
                            reader -> reader.after() + (reader.from() == null ? "" : ", from " + reader.from()))
                    .column("COMMITS", reader -> reader.losesCommits() ? "no longer" : null)
                    .print();
        });
        terminal.warnIf(effect.truncated(), "the list is too long, and was cut");
    }
}
