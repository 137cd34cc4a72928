package io.floegate.gateway.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README and the pages under {@code docs/}, as they are in the working tree. */
public final class Manual {
    public static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();

    private static final String REGENERATE = ".ci/regenerate";
    private static final Pattern FENCED = Pattern.compile("(?ms)^ *```(\\w*)\n(.*?)\n *```$");

    /** A fenced block, without its indentation. */
    public record Block(String page, long line, String language, String text) {
        @Override
        public String toString() {
            return page + ":" + line;
        }
    }

    private Manual() {}

    public static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(PROJECT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(PROJECT.resolve("README.md")),
                            docs.filter(file -> file.toString().endsWith(".md")).sorted())
                    .toList();
        }
    }

    public static List<Block> blocks() throws IOException {
        var blocks = new ArrayList<Block>();
        for (Path page : pages()) {
            String text = Files.readString(page);
            FENCED.matcher(text)
                    .results()
                    .forEach(block -> blocks.add(new Block(
                            String.valueOf(page.getFileName()),
                            text.substring(0, block.start()).lines().count() + 1,
                            block.group(1),
                            block.group(2).stripIndent())));
        }
        return blocks;
    }

    /** Demands that a generated page has this text. With {@code -Dregenerate}, the page is written first. */
    public static void assertGenerated(String name, String source, String text) throws IOException {
        Path page = PROJECT.resolve("docs").resolve(name);
        String expected = "%s\n\n---\n\nThis page is generated from %s. To update it, run:\n\n```\n%s\n```\n"
                .formatted(text.strip(), source, REGENERATE);
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(page, expected);
        }
        assertThat(page)
                .as("docs/%s must match %s. To update it, run: %s", name, source, REGENERATE)
                .hasContent(expected);
    }

    /** Plain text as one line of Markdown, which may stand in a table's cell. */
    public static String markdown(String text) {
        return text.strip().replaceAll("\\s+", " ").replaceAll("[|*<]", "\\\\$0");
    }

    /** The anchor of a heading, as GitHub makes it. */
    public static String anchor(String heading) {
        return heading.replaceAll("[^\\w -]", "").strip().replace(' ', '-').toLowerCase(Locale.ROOT);
    }
}
