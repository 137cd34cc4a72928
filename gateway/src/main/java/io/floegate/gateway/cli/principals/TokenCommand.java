package io.floegate.gateway.cli.principals;

import static io.floegate.gateway.cli.client.GatewayClient.fields;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Id;
import io.floegate.gateway.api.PrincipalEndpoints;
import io.floegate.gateway.api.PrincipalEndpoints.JobTokenView;
import io.floegate.gateway.api.PrincipalEndpoints.SuspensionView;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.PrivilegeWords;
import io.floegate.gateway.cli.client.Terminal;
import io.floegate.gateway.config.Words;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Internal
@Command(
        name = "token",
        description = "Print a token for one job, narrowed to objects, presets and a lifetime.",
        sortOptions = false)
public final class TokenCommand implements Runnable {
    @Option(
            names = "--on",
            paramLabel = "OBJECT",
            description = "Repeatable. Default: all content that the principal has rights on.")
    List<String> objects = new ArrayList<>();

    @Option(
            names = "--as",
            paramLabel = "WHAT",
            completionCandidates = PrivilegeWords.class,
            description = "Presets or privileges for the objects of --on. Default: reader.")
    @Nullable
    String privileges;

    @Option(
            names = "--scope",
            paramLabel = "WHAT:OBJECT",
            description = "Another object, with presets of its own. Repeatable.")
    List<String> scopes = new ArrayList<>();

    @Option(
            names = "--for",
            paramLabel = "DURATION",
            description = "Such as 30m. Default: the gateway's token lifetime.")
    @Nullable
    String lifetime;

    @Option(names = "--job", paramLabel = "ID", description = "Stamped on each of its requests. Default: a new id.")
    @Nullable
    String job;

    @Option(
            names = "--principal",
            paramLabel = "NAME",
            description = "Mint it for this principal, which takes PRINCIPAL_IMPERSONATE on it.")
    @Nullable
    String principal;

    private final Terminal terminal;

    public TokenCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        if (privileges != null && objects.isEmpty()) {
            throw new Failure("--as needs --on, to say on what");
        }
        String scope = Stream.concat(
                        objects.stream().map(object -> Objects.requireNonNullElse(privileges, "reader") + ":" + object),
                        scopes.stream())
                .map(TokenCommand::scopeWord)
                .collect(joining(" "));
        JsonNode reply = terminal.connect()
                .exchangeToken(
                        principal,
                        fields(
                                "scope",
                                scope,
                                "lifetime",
                                lifetime,
                                "job",
                                Objects.requireNonNullElse(job, "job-" + Id.random())));
        terminal.show(reply, token -> {
            terminal.warn("for the job %s, until %s"
                    .formatted(
                            token.path("job").asText(), token.path("expires_at").asText()));
            terminal.say(token.path("access_token").asText());
        });
    }

    @Command(description = "List the job tokens that have not expired, and the stops in force.")
    void list() {
        terminal.show(terminal.connect().call(PrincipalEndpoints.LIST_TOKENS), all -> {
            table(terminal, all.tokens());
            if (!all.stops().isEmpty()) {
                terminal.say("Stopped:");
                terminal.table(all.stops())
                        .column("JOB", SuspensionView::job)
                        .column("PRINCIPAL", SuspensionView::principal)
                        .column("REASON", SuspensionView::reason)
                        .print();
            }
        });
    }

    static void table(Terminal terminal, List<JobTokenView> tokens) {
        terminal.table(tokens)
                .column("JOB", JobTokenView::job)
                .column("PRINCIPAL", JobTokenView::principal)
                .column("MINTED BY", JobTokenView::actor)
                .column("SCOPE", JobTokenView::scope)
                .column("UNTIL", JobTokenView::expiresAt)
                .column("STATUS", JobTokenView::status)
                .print();
    }

    private static String scopeWord(String text) {
        String[] halves = text.split(":", 2);
        if (halves.length < 2) {
            throw new Failure("--scope takes WHAT:OBJECT, such as writer:prod.sales.orders");
        }
        return String.join(",", Words.list(List.of(halves[0]))) + ":" + URLEncoder.encode(halves[1], UTF_8);
    }
}
