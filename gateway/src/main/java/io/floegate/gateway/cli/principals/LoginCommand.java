package io.floegate.gateway.cli.principals;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.PrincipalEndpoints;
import io.floegate.gateway.api.PrincipalEndpoints.ProviderView;
import io.floegate.gateway.cli.client.Credentials;
import io.floegate.gateway.cli.client.DeviceLogin;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.cli.client.Terminal;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "login",
        description = "Sign in, at the identity provider or with a secret, and save the login for later commands.",
        footer = {"", "The secret comes from FLOEGATE_CLIENT_SECRET, a prompt or standard input."})
public final class LoginCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "CLIENT_ID",
            arity = "0..1",
            description = "Default: FLOEGATE_CLIENT_ID; or else the identity provider; or else root.")
    @Nullable
    String clientId;

    @Option(names = "--url", paramLabel = "URL", description = "Default: FLOEGATE_URL, or " + Credentials.DEFAULT_URL)
    @Nullable
    String url;

    @Option(
            names = "--provider",
            paramLabel = "NAME",
            description = "The identity provider, if the gateway has several.")
    @Nullable
    String provider;

    @Option(names = "--forget", description = "Delete the saved login instead.")
    boolean forget;

    private final Terminal terminal;

    public LoginCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Map<String, String> env = terminal.env();
        Path file = Credentials.file(env);
        JsonNode document = JsonNodeFactory.instance.objectNode().put("file", file.toString());
        if (forget) {
            Files.deleteIfExists(file);
            terminal.show(document, unused -> terminal.say("No login is saved now."));
            return 0;
        }
        Credentials login = logIn(
                new Credentials(
                                Objects.requireNonNullElse(
                                        url, env.getOrDefault("FLOEGATE_URL", Credentials.DEFAULT_URL)),
                                "",
                                "")
                        .url(),
                env);
        String name = GatewayClient.logIn(login)
                .call(PrincipalEndpoints.WHO_AM_I)
                .value()
                .users()
                .principal();
        login.save(file);
        terminal.show(
                document,
                unused -> terminal.say("Saved the login of %s at %s in %s.".formatted(name, login.url(), file)));
        return 0;
    }

    private Credentials logIn(String gateway, Map<String, String> env) throws IOException, InterruptedException {
        String id = clientId != null ? clientId : env.get("FLOEGATE_CLIENT_ID");
        if (provider != null || (id == null && !env.containsKey("FLOEGATE_CLIENT_SECRET"))) {
            var device = new DeviceLogin();
            List<ProviderView> offered = device.providers(gateway);
            List<ProviderView> chosen = offered.stream()
                    .filter(one -> provider == null || provider.equals(one.name()))
                    .toList();
            if (chosen.size() == 1) {
                return device.signIn(gateway, chosen.get(0), terminal);
            }
            if (provider != null || !offered.isEmpty()) {
                throw new Failure("Choose one of the gateway's identity providers with --provider: "
                        + offered.stream().map(ProviderView::name).toList());
            }
        }
        return new Credentials(
                gateway,
                Objects.requireNonNullElse(id, "root"),
                env.containsKey("FLOEGATE_CLIENT_SECRET") ? env.get("FLOEGATE_CLIENT_SECRET") : askForSecret());
    }

    @SuppressWarnings("SystemConsoleNull") // It is null when input is redirected, on Java 17 and again on 25.
    private static String askForSecret() throws IOException {
        Console console = System.console();
        if (console != null) {
            return new String(Objects.requireNonNullElse(console.readPassword("Client secret: "), new char[0]));
        }
        return Objects.requireNonNullElse(new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine(), "");
    }
}
