package io.floegate.gateway.cli.access;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.GrantEndpoints;
import io.floegate.gateway.api.GrantEndpoints.NewGrant;
import io.floegate.gateway.api.GrantEndpoints.ObjectQuery;
import io.floegate.gateway.cli.client.ObjectOptions;
import io.floegate.gateway.cli.client.PrivilegeWords;
import io.floegate.gateway.cli.client.Terminal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What grant and deny have in common, which is all but the effect. */
@Internal
public abstract class GrantCommand implements Runnable {
    static final String WHAT_HELP =
            "Presets (reader, writer, ddl, maintainer) or privileges, such as TABLE_READ_DATA, with commas between them.";
    public static final String WHO_HELP = "A role, principal:NAME or group:NAME.";

    @Parameters(
            paramLabel = "WHAT",
            completionCandidates = PrivilegeWords.class,
            arity = "1..*",
            split = ",",
            hideParamSyntax = true,
            description = WHAT_HELP)
    List<String> privileges;

    @Mixin
    ObjectOptions object;

    @Option(names = "--to", paramLabel = "WHO", required = true, description = WHO_HELP)
    String to;

    @Option(
            names = "--for",
            paramLabel = "DURATION",
            description = "How long it lasts, such as 30m or 7d. Default: for ever.")
    @Nullable
    String length;

    @Option(
            names = {"--not-before", "--from"},
            paramLabel = "TIME",
            description = "When it starts, such as 2030-01-31T09:00:00Z. A date is its first moment, in UTC.")
    @Nullable
    String notBefore;

    @Option(
            names = {"--expires-at", "--until"},
            paramLabel = "TIME",
            description = "When it ends, in place of --for.")
    @Nullable
    String expiresAt;

    @Option(
            names = "--ref",
            paramLabel = "PATTERN",
            description = "Only for these branches and tags, with commas between them; * is a wildcard. Repeatable.")
    @Nullable
    List<String> refs;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Goes into the audit log.")
    @Nullable
    String reason;

    @Mixin
    DryRun dryRun;

    private final Terminal terminal;
    private final String effect;

    private GrantCommand(Terminal terminal, String effect) {
        this.terminal = terminal;
        this.effect = effect;
    }

    @Override
    public void run() {
        ObjectQuery on = object.named();
        var body = new NewGrant(
                privileges, on.on(), on.kind(), to, effect, length, notBefore, expiresAt, refs, reason, dryRun.wanted);
        if (dryRun.wanted) {
            DryRun.describe(terminal, terminal.connect().call(GrantEndpoints.PREVIEW_GRANT, body));
        } else {
            terminal.show(terminal.connect().call(GrantEndpoints.GRANT, body), made -> terminal.grants(made.grants()));
        }
    }

    @Command(
            name = "grant",
            description = "Allow something on an object and on all that is under it.",
            sortOptions = false)
    public static final class Allow extends GrantCommand {
        public Allow(Terminal terminal) {
            super(terminal, "allow");
        }
    }

    @Command(name = "deny", description = "Refuse something, whatever is granted.", sortOptions = false)
    public static final class Deny extends GrantCommand {
        public Deny(Terminal terminal) {
            super(terminal, "deny");
        }
    }
}
