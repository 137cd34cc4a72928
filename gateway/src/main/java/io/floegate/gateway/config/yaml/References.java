package io.floegate.gateway.config.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.eventlog.Internal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in {@code ${env:NAME}} and {@code ${file:PATH}}. What they give is taken as it is, never as YAML. */
@Internal
public record References(Map<String, String> env) {
    private static final Pattern WRITTEN = Pattern.compile("\\$\\{([^{}\\n]*)}");
    private static final Pattern MASKED = Pattern.compile("\\$\uE000([^\uE001]*)\uE001");
    private static final int MAX_FILE_BYTES = 1 << 20;

    /** Hides the braces from the YAML parser, which would take them for syntax inside {@code {token: ${env:T}}}. */
    static String mask(String yaml) {
        return WRITTEN.matcher(yaml).replaceAll("\\$\uE000$1\uE001");
    }

    String resolve(String masked) {
        return MASKED.matcher(masked).replaceAll(match -> Matcher.quoteReplacement(valueOf(match.group(1))));
    }

    private String valueOf(String reference) {
        if (reference.matches("env:[\\w.-]+")) {
            String name = reference.substring("env:".length());
            String value = env.get(name);
            if (value == null) {
                throw new IllegalArgumentException("needs the environment variable " + name + ", which is not set");
            }
            return value;
        }
        if (reference.startsWith("file:")) {
            return contentOf(Values.path(reference.substring("file:".length())));
        }
        throw new IllegalArgumentException("has a ${...} that is neither ${env:NAME} nor ${file:PATH}");
    }

    /** Without the byte order mark and the last line break that editors add. */
    private static String contentOf(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw new IllegalArgumentException("names the file " + file + ", which is larger than 1 MiB");
            }
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString()
                    .replaceAll("\\A\uFEFF|[\\r\\n]+\\z", "");
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "names the file " + file + ", which is missing, unreadable or not UTF-8", e);
        }
    }
}
