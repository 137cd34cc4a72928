package io.floegate.gateway.config.yaml;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.config.ConfigException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Where a configuration comes from.
 *
 * @param name of the file; absent for settings that the user did not write as one
 * @param references absent where {@code ${...}} is plain text
 */
@Internal
public record Source(@Nullable String name, @Nullable References references) {
    public static final int MAX_CHARACTERS = 8 << 20;

    /** UTF-8, or UTF-16 with a byte order mark. */
    public String textOf(Path file, int maxBytes) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(maxBytes + 1);
            if (bytes.length > maxBytes) {
                throw error(0, "the file is larger than %d MiB".formatted(maxBytes >> 20));
            }
            var text = new StringWriter();
            new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
            return text.toString();
        } catch (NoSuchFileException e) {
            throw error(0, "there is no such file");
        } catch (CharacterCodingException e) {
            throw error(0, "the file is not UTF-8: save it in that encoding");
        } catch (IOException e) {
            throw error(0, "the file cannot be read: check that it is a file, and its permissions");
        }
    }

    String resolve(String value) {
        return references == null ? value : references.resolve(value);
    }

    /** The one document of the text, as nodes that know their lines; null if there is none. */
    public @Nullable Node parse(String yaml) {
        var options = new LoaderOptions();
        options.setMergeOnCompose(true);
        options.setCodePointLimit(MAX_CHARACTERS);
        try {
            Node found = null;
            for (Node document :
                    new Yaml(options).composeAll(new StringReader(references == null ? yaml : References.mask(yaml)))) {
                if (document.getTag().equals(Tag.NULL)) {
                    continue;
                }
                if (found != null) {
                    throw error(document, "a second document starts here: remove the --- above it");
                }
                found = document;
            }
            return found;
        } catch (MarkedYAMLException e) {
            // The parser's own message quotes the text, which may be a secret.
            boolean unfinished =
                    e.getContextMark() != null && String.valueOf(e.getContext()).startsWith("while scanning");
            var mark = unfinished ? e.getContextMark() : e.getProblemMark();
            throw error(mark == null ? 0 : mark.getLine() + 1, "this is not valid YAML: " + adviceOn(e, yaml));
        } catch (YAMLException e) {
            throw error(0, "this is not valid YAML: it has control characters, or too many aliases or levels");
        }
    }

    ConfigException error(@Nullable Node at, String message) {
        return error(at == null ? 0 : lineOf(at), message);
    }

    public ConfigException error(int line, String message) {
        return new ConfigException(name == null ? message : name + (line == 0 ? "" : ":" + line) + ": " + message);
    }

    static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    private static String adviceOn(MarkedYAMLException e, String yaml) {
        if (String.valueOf(e.getProblem()).contains("(TAB)")) {
            return "use spaces, not tabs";
        }
        if (yaml.contains("\u00a0")) {
            return "the file has no-break spaces, as text from a web page does; replace them with plain ones";
        }
        if (yaml.contains("```")) {
            return "remove the ``` lines";
        }
        return "check the indentation, the space after each colon, and that quotes and brackets are closed;"
                + " put a value with special characters in single quotes";
    }
}
