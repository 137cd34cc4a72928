package io.floegate.gateway.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.floegate.gateway.cli.client.Terminal;
import io.floegate.gateway.harness.Manual;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Generates {@code docs/cli.md} from picocli's model of the commands. */
class CliReferenceTest {
    private static final String INTRODUCTION = """
            # Command-line reference

            Each command prints its part of this page with `--help`. [Administration](administration.md#the-command-line) explains
            how commands log in, their exit statuses, and how to write objects, grantees, times and durations.

            Every command accepts these options:
            """;

    private final StringBuilder page = new StringBuilder(INTRODUCTION);

    @Test
    void thePageMatchesTheCommands() throws IOException {
        var nowhere = new PrintWriter(Writer.nullWriter());
        CommandLine floegate =
                Main.parser(new Terminal(Map.of(), nowhere, nowhere)).setUsageHelpWidth(120);

        arguments(floegate.getCommandSpec().options().stream()
                .filter(option -> option.scopeType() == CommandLine.ScopeType.INHERIT));
        subcommands(floegate);
        floegate.getSubcommands().values().forEach(command -> describe(command, "##"));

        Manual.assertGenerated("cli.md", "the commands' annotations and `examples.txt`", page.toString());
    }

    private void describe(CommandLine command, String level) {
        CommandSpec spec = command.getCommandSpec();
        var help = new Help(spec, Help.defaultColorScheme(Help.Ansi.OFF));
        String usage = help.synopsisHeading() + help.synopsis(help.synopsisHeadingLength());
        page.append("\n%s %s\n\n%s\n".formatted(level, spec.qualifiedName(), summary(command)));
        block(usage.lines().toList());
        arguments(Stream.<ArgSpec>concat(spec.positionalParameters().stream(), spec.options().stream())
                .filter(argument -> !argument.hidden() && !argument.inherited()));
        block(ownExamples(command, help));
        subcommands(command);
        command.getSubcommands().values().forEach(subcommand -> describe(subcommand, level + "#"));
    }

    /** A command's help also shows the examples of its subcommands, which have sections of their own here. */
    private static List<String> ownExamples(CommandLine command, Help help) {
        return requireNonNull(command.getHelpSectionMap().get("examples"))
                .render(help)
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith("floegate "))
                .filter(line -> command.getSubcommands().values().stream()
                        .noneMatch(sub -> (line + " ").startsWith(name(sub) + " ")))
                .toList();
    }

    private void arguments(Stream<? extends ArgSpec> arguments) {
        table(
                "| Argument | Meaning |",
                arguments.map(argument -> "| `%s` | %s |"
                        .formatted(
                                label(argument).replace("|", "\\|"),
                                Manual.markdown(String.join(" ", argument.description())
                                        + (argument.isOption() && argument.required() ? " Required." : "")))));
    }

    private void subcommands(CommandLine command) {
        table(
                "| Command | Purpose |",
                command.getSubcommands().values().stream()
                        .map(sub -> "| [`%s`](#%s) | %s |"
                                .formatted(sub.getCommandName(), Manual.anchor(name(sub)), summary(sub))));
    }

    private void table(String header, Stream<String> rows) {
        String body = rows.collect(joining("\n"));
        if (!body.isEmpty()) {
            page.append("\n%s\n|---|---|\n%s\n".formatted(header, body));
        }
    }

    private void block(List<String> lines) {
        if (!lines.isEmpty()) {
            page.append("\n```\n%s\n```\n".formatted(String.join("\n", lines)));
        }
    }

    private static String label(ArgSpec argument) {
        return argument instanceof OptionSpec option
                ? String.join(", ", option.names()) + (option.arity().max() == 0 ? "" : " " + option.paramLabel())
                : argument.paramLabel();
    }

    private static String name(CommandLine command) {
        return command.getCommandSpec().qualifiedName();
    }

    private static String summary(CommandLine command) {
        return Manual.markdown(
                String.join(" ", command.getCommandSpec().usageMessage().description()));
    }
}
