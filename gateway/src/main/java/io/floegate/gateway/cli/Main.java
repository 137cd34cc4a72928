package io.floegate.gateway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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
    static final int NO = 1;
    static final int ERROR = 2;

    @Mixin
    private final Terminal terminal;

    @CommandLine.Option(names = "--version", versionHelp = true, description = "Print the version.")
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
        System.exit(status);
    }

    /** Returns the exit status. */
    public static int run(Map<String, String> env, PrintWriter out, PrintWriter err, String... args) {
        var terminal = new Terminal(env, out, err);
        return parser(terminal)
                .setOut(out)
                .setErr(err)
                .setParameterExceptionHandler((e, given) -> misused(e, err))
                .setExecutionExceptionHandler((e, command, parsed) -> terminal.fail(e))
                .execute(args);
    }

    static CommandLine parser(Terminal terminal) {
        CommandLine parser = new CommandLine(new Main(terminal))
                .addSubcommand(new DemoCommand(terminal))
                .addSubcommand(new ServeCommand(terminal))
                .addSubcommand(new LoginCommand(terminal))
                .addSubcommand(new WhoAmICommand(terminal))
                .addSubcommand(new PrincipalCommand(terminal))
                .addSubcommand(new RoleCommand(terminal))
                .addSubcommand(new GrantCommand.Allow(terminal))
                .addSubcommand(new GrantCommand.Deny(terminal))
                .addSubcommand(new RevokeCommand(terminal))
                .addSubcommand(new GrantsCommand(terminal))
                .addSubcommand(new InheritCommand(terminal))
                .addSubcommand(new ApplyCommand(terminal))
                .addSubcommand(new ApplyCommand.Export(terminal))
                .addSubcommand(new ImportCommand(terminal))
                .addSubcommand(new RequestCommand(terminal))
                .addSubcommand(new RequestCommand.Approve(terminal))
                .addSubcommand(new RequestCommand.Reject(terminal))
                .addSubcommand(new TokenCommand(terminal))
                .addSubcommand(new StopCommand(terminal))
                .addSubcommand(new ExplainCommand(terminal))
                .addSubcommand(new TagCommand(terminal))
                .addSubcommand(new LineageCommand(terminal))
                .addSubcommand(new PolicyCommand(terminal))
                .addSubcommand(new CatalogCommand(terminal))
                .addSubcommand(new SearchCommand(terminal))
                .addSubcommand(new PromoteCommand(terminal))
                .addSubcommand(new DeleteFilesCommand(terminal))
                .addSubcommand(new DoctorCommand(terminal))
                .addSubcommand(new CheckIsolationCommand(terminal))
                .addSubcommand(AuditCommand.withSubcommands(terminal))
                .addSubcommand(new AlertsCommand(terminal))
                .addSubcommand(new KeyCommand(terminal))
                .addSubcommand(new BackupCommand(terminal))
                .addSubcommand(new RestoreCommand(terminal))
                .addSubcommand(new RecoverRootCommand(terminal))
                .addSubcommand(new CompletionCommand(terminal))
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true);
        var sections = new LinkedHashMap<>(parser.getHelpSectionMap());
        sections.put(Examples.SECTION, new Examples());
        return parser.setHelpSectionMap(sections).setHelpSectionKeys(List.copyOf(sections.keySet()));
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
