package io.floegate.gateway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.IHelpSectionRenderer;

/** The last section of each command's help, from {@code examples.txt}. Its lines are not wrapped, so that they can be pasted. */
final class Examples implements IHelpSectionRenderer {
    private static final String SECTION = "examples";

    private Examples() {}

    /** It reaches the subcommands that the parser has by now. */
    static CommandLine addTo(CommandLine parser) {
        var sections = new HashMap<>(parser.getHelpSectionMap());
        sections.put(SECTION, new Examples());
        var order = new ArrayList<>(parser.getHelpSectionKeys());
        order.add(SECTION);
        return parser.setHelpSectionMap(sections).setHelpSectionKeys(order);
    }

    @Override
    public String render(Help help) {
        Stream<String> lines = text().lines().filter(line -> !line.startsWith("#"));
        String command = help.commandSpec().qualifiedName() + " ";
        return (help.commandSpec().parent() == null
                        ? lines.takeWhile(line -> !line.isEmpty())
                        : lines.filter(line -> (line + " ").startsWith(command)))
                .map("  %s%n"::formatted)
                .collect(joining("", "%nExamples:%n".formatted(), ""));
    }

    private static String text() {
        try (InputStream in = requireNonNull(Examples.class.getResourceAsStream("examples.txt"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
