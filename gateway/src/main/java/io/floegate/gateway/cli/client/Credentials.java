package io.floegate.gateway.cli.client;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.client.DeviceLogin.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a gateway is, and how to log in to it. */
@Internal
public record Credentials(
        String url,
        String clientId,
        String clientSecret,
        @Nullable Session session) {
    public static final String DEFAULT_URL = "http://127.0.0.1:8181";

    public Credentials {
        url = url.strip().replaceFirst("/+$", "");
        if (!url.matches("https?://[^\\s@?#]+")) {
            throw new Failure("The gateway's URL must look like " + DEFAULT_URL);
        }
    }

    public Credentials(String url, String clientId, String clientSecret) {
        this(url, clientId, clientSecret, null);
    }

    /** From the environment, or else from the saved login. A saved secret goes only to the gateway that it was saved for. */
    public static Credentials find(Map<String, String> env) {
        String url = env.getOrDefault("FLOEGATE_URL", "");
        String id = env.getOrDefault("FLOEGATE_CLIENT_ID", "");
        String secret = env.getOrDefault("FLOEGATE_CLIENT_SECRET", "");
        if (id.isEmpty() != secret.isEmpty()) {
            throw new Failure("Set both FLOEGATE_CLIENT_ID and FLOEGATE_CLIENT_SECRET, or neither");
        }
        var given = new Credentials(url.isEmpty() ? DEFAULT_URL : url, id, secret);
        if (!id.isEmpty()) {
            return given;
        }
        return saved(env)
                .filter(saved -> url.isEmpty() || saved.url.equals(given.url))
                .map(saved -> saved.refreshed(file(env)))
                .orElseThrow(() -> new Failure(
                        "Not logged in to %s: run 'floegate login', or set FLOEGATE_CLIENT_ID and FLOEGATE_CLIENT_SECRET"
                                .formatted(given.url)));
    }

    public static Path file(Map<String, String> env) {
        String config = env.getOrDefault("XDG_CONFIG_HOME", "");
        Path home = Path.of(env.getOrDefault("HOME", System.getProperty("user.home")));
        return (config.isEmpty() ? home.resolve(".config") : Path.of(config)).resolve("floegate/login.json");
    }

    public void save(Path file) throws IOException {
        Files.createDirectories(requireNonNull(file.getParent()));
        PrivateFile.save(file, new ObjectMapper().writeValueAsString(this));
    }

    @Override
    public String toString() {
        return clientId + " at " + url;
    }

    private Credentials refreshed(Path file) {
        if (session == null || !session.expiring()) {
            return this;
        }
        Credentials fresh = new DeviceLogin().refresh(this, session);
        try {
            fresh.save(file);
        } catch (IOException e) {
            throw new Failure("The renewed login cannot be saved in " + file);
        }
        return fresh;
    }

    private static Optional<Credentials> saved(Map<String, String> env) {
        Path file = file(env);
        try {
            return Files.exists(file)
                    ? Optional.of(new ObjectMapper().readValue(file.toFile(), Credentials.class))
                    : Optional.empty();
        } catch (IOException e) {
            throw new Failure("The saved login in %s cannot be read: run 'floegate login' again".formatted(file));
        }
    }
}
