package io.floegate.gateway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.HttpClients;
import io.floegate.gateway.cli.client.Terminal;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. */
@Command(
        name = "floegate",
        description = "An access-control gateway for Apache Iceberg REST catalogs.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = Main.Release.class,
        footer = {
            "",
            "Commands reach the gateway at FLOEGATE_URL with FLOEGATE_CLIENT_ID and",
            "FLOEGATE_CLIENT_SECRET, or use the login that 'floegate login' saved.",
            "Exit status: 0; 1 for a \"no\", such as a denial; 2 for an error."
        })
public final class Main {
    @Internal
    public static final int NO = 1;

    @Internal
    public static final int ERROR = 2;

    @Mixin
    final Terminal terminal;

    @Option(names = "--version", versionHelp = true, description = "Print the version.")
    boolean version;

    private Main(Terminal terminal) {
        this.terminal = terminal;
    }

    public static void main(String[] args) {
        var err = new PrintWriter(System.err, true, UTF_8);
        int status = ERROR;
        try {
            status = run(System.getenv(), new PrintWriter(System.out, true, UTF_8), err, args);
        } catch (Error fatal) {
            // Left to the JVM, the threads of a half-started node would keep the process up.
            fatal.printStackTrace(err);
        }
        HttpClients.stopAll();
        System.exit(status);
    }

    /** Returns the exit status. */
    public static int run(Map<String, String> env, PrintWriter out, PrintWriter err, String... args) {
        var terminal = new Terminal(env, out, err);
        // The JVM puts this character in place of bytes that the locale cannot read.
        if (Stream.of(args).anyMatch(argument -> argument.contains("\uFFFD"))) {
            return terminal.fail(
                    new Failure(
                            "An argument has characters that this locale cannot read: set LC_ALL=C.UTF-8, and give it as UTF-8"));
        }
        if (args.length > 0 && args[0].equals("help")) {
            return run(
                    env,
                    out,
                    err,
                    Stream.concat(Stream.of(args).skip(1), Stream.of("--help")).toArray(String[]::new));
        }
        return parser(terminal, args)
                .setOut(out)
                .setErr(err)
                .setParameterExceptionHandler((e, given) -> misused(e, err))
                .setExecutionExceptionHandler((e, command, parsed) -> terminal.fail(e))
                .execute(args);
    }

    /** For these arguments; without any, for every command. */
    static CommandLine parser(Terminal terminal, String... args) {
        var parser = new CommandLine(new Main(terminal));
        Commands.neededFor(terminal, args).forEach(parser::addSubcommand);
        return Examples.addTo(parser).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    }

    private static int misused(ParameterException e, PrintWriter err) {
        CommandLine command = e.getCommandLine();
        err.println("floegate: " + e.getMessage());
        if (String.valueOf(e.getMessage()).startsWith("Missing required subcommand")) {
            command.usage(err);
        } else if (!UnmatchedArgumentException.printSuggestions(e, err)) {
            err.println("Try: " + command.getCommandSpec().qualifiedName() + " --help");
        }
        return ERROR;
    }

    static final class Release implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "floegate "
                        + Objects.requireNonNullElse(
                                Main.class.getPackage().getImplementationVersion(), "(not packaged)")
            };
        }
    }
}
