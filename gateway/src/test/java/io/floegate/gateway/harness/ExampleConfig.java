package io.floegate.gateway.harness;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.floegate.gateway.config.ConfigFile;
import io.floegate.gateway.config.GatewayConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Loads a configuration that was written for another machine, with stand-ins for the files and variables that it names. */
public final class ExampleConfig {
    private static final String SECRET = "0123456789abcdef".repeat(4);
    private static final Pattern FILE = Pattern.compile("(?<=\\$\\{file:)[^}]+|/etc/[\\w/.-]+");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{env:(\\w+)}");

    private ExampleConfig() {}

    @CanIgnoreReturnValue
    public static GatewayConfig load(String yaml, Path dir) throws IOException {
        String secretFile = Files.writeString(dir.resolve("secret"), SECRET).toString();
        Path file = Files.writeString(
                dir.resolve("floegate.yaml"), FILE.matcher(yaml).replaceAll(Matcher.quoteReplacement(secretFile)));
        var env = new HashMap<String, String>();
        variablesIn(yaml).forEach(name -> env.put(name, SECRET));
        return ConfigFile.load(file, env);
    }

    public static List<String> variablesIn(String yaml) {
        return VARIABLE.matcher(yaml).results().map(found -> found.group(1)).toList();
    }
}
