package io.floegate.gateway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.floegate.gateway.cli.client.Terminal;
import io.floegate.gateway.harness.Manual;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class HelpTest {
    private static final Pattern WORD = Pattern.compile("'[^']*'|\"[^\"]*\"|\\S+");

    static Stream<String> commands() {
        return withSubcommands(parser()).map(command -> command.getCommandSpec().qualifiedName());
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyCommandHasExamplesOfItselfThatParse(String command) {
        String help = run(command + " --help");
        List<String> examples = help.lines()
                .dropWhile(line -> !line.equals("Examples:"))
                .skip(1)
                .map(String::strip)
                .toList();

        assertThat(help).startsWith("Usage: " + command);
        assertThat(examples)
                .isNotEmpty()
                .allSatisfy(example -> assertThat(parse(example) + " ").startsWith(command + " "));
    }

    @Test
    void helpBeforeACommandIsItsHelp() {
        assertThat(run("floegate help")).isEqualTo(run("floegate --help"));
        assertThat(run("floegate help audit log")).isEqualTo(run("floegate audit log --help"));
    }

    @Test
    void everyCommandInTheManualParses() throws IOException {
        List<String> lines = Manual.blocks().stream()
                .flatMap(block -> block.text().lines())
                .filter(line -> line.matches("(\\./|bin/)?floegate [^\\[]*"))
                .toList();

        assertThat(lines).hasSizeGreaterThan(50).allSatisfy(HelpTest::parse);
    }

    @Test
    void bashCompletesCommandsAndOptions(@TempDir Path dir) throws IOException {
        Path script = Files.writeString(dir.resolve("completion"), run("floegate completion"));

        assertThat(completions(script, "floegate audit wh")).containsExactly("who-can");
        assertThat(completions(script, "floegate grant reader --fo")).containsExactly("--for");
        assertThat(completions(script, "floegate grant wr")).containsExactly("writer");
        assertThat(completions(script, "floegate token --as TABLE_READ_D")).containsExactly("TABLE_READ_DATA");
        assertThat(completions(script, "floegate grants --o")).containsExactlyInAnyOrder("--on", "--on-service");
    }

    private static List<String> completions(Path script, String typed) throws IOException {
        Process bash = new ProcessBuilder("bash", "-c", """
                        source "$0"
                        COMP_LINE=$1 COMP_WORDS=($1)
                        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                        _complete_floegate
                        printf '%s\\n' "${COMPREPLY[@]}"
                        """, script.toString(), typed).start();
        return new String(bash.getInputStream().readAllBytes(), UTF_8).lines().toList();
    }

    /** Gives the name of the command that the line would run. */
    @CanIgnoreReturnValue
    private static String parse(String line) {
        List<CommandLine> path =
                parser(arguments(line)).parseArgs(arguments(line)).asCommandLineList();
        return path.get(path.size() - 1).getCommandSpec().qualifiedName();
    }

    private static String run(String line) {
        var out = new StringWriter();
        var screen = new PrintWriter(out, true);
        assertThat(Main.run(Map.of(), screen, screen, arguments(line)))
                .as("%s", out)
                .isZero();
        return out.toString();
    }

    /** As a shell would split it, up to a redirection or a comment. */
    private static String[] arguments(String line) {
        return WORD.matcher(line)
                .results()
                .map(MatchResult::group)
                .skip(1)
                .takeWhile(word -> !word.matches("[<>|#]"))
                .map(word -> word.replaceAll("^['\"]|['\"]$", ""))
                .toArray(String[]::new);
    }

    private static CommandLine parser(String... arguments) {
        var nowhere = new PrintWriter(new StringWriter());
        return Main.parser(new Terminal(Map.of(), nowhere, nowhere), arguments);
    }

    private static Stream<CommandLine> withSubcommands(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(HelpTest::withSubcommands));
    }
}
