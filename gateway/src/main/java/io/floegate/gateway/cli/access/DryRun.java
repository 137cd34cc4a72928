package io.floegate.gateway.cli.access;

import io.floegate.gateway.api.GrantEndpoints.AccessChange;
import io.floegate.gateway.api.GrantEndpoints.Place;
import io.floegate.gateway.api.GrantEndpoints.Preview;
import io.floegate.gateway.cli.client.Received;
import io.floegate.gateway.cli.client.Terminal;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The option of grant, deny and revoke that shows a change in place of making it. */
final class DryRun {
    @Option(names = "--dry-run", description = "Only say who would gain or lose what.")
    boolean wanted;

    static void describe(Terminal terminal, Received<Preview> reply) {
        terminal.show(reply, preview -> {
            terminal.say("Nothing was changed. Who would gain or lose:");
            terminal.table(preview.changes())
                    .column("WHO", AccessChange::principal)
                    .column("ON", AccessChange::place, Place::on)
                    .column("GAINS", AccessChange::gained)
                    .column("LOSES", AccessChange::lost)
                    .print();
            Optional.ofNullable(preview.overridden()).ifPresent(lines -> lines.forEach(terminal::warn));
            terminal.warnIf(
                    preview.truncated(), "the change reaches too far to preview in full: there may be more than this");
        });
    }
}
