package io.floegate.gateway.cli.client;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.GrantEndpoints.GrantView;
import io.floegate.gateway.api.GrantEndpoints.Place;
import io.floegate.gateway.cli.Main;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** A command's surroundings. All output passes through here, so that no name can send control codes to the screen. */
@Internal
public final class Terminal {
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\u2028\\u2029]");

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print one JSON document.")
    public boolean json;

    @Option(
            names = {"-h", "--help"},
            scope = ScopeType.INHERIT,
            usageHelp = true,
            description = "Print this help.")
    boolean help;

    private final Map<String, String> env;
    private final PrintWriter out;
    private final PrintWriter err;

    public Terminal(Map<String, String> env, PrintWriter out, PrintWriter err) {
        this.env = env;
        this.out = out;
        this.err = err;
    }

    public Map<String, String> env() {
        return env;
    }

    public GatewayClient connect() {
        return GatewayClient.logIn(Credentials.find(env));
    }

    /** Runs another command on the same screen. */
    public int run(Map<String, String> otherEnv, String... args) {
        return Main.run(otherEnv, out, err, args);
    }

    /** Prints the document for --json, or else what the function makes of it. A reply's warnings go to standard error. */
    public void show(JsonNode document, Consumer<JsonNode> forPeople) {
        document.path("warnings").forEach(warning -> warn(warning.asText()));
        if (json) {
            out.println(document.toPrettyString());
        } else {
            forPeople.accept(document);
        }
    }

    public <R> void show(Received<R> reply, Consumer<R> forPeople) {
        show(reply.document(), document -> forPeople.accept(reply.value()));
    }

    public void say(String line) {
        out.println(visible(line));
    }

    /** The content of a file whose format has escaped what needs it. */
    public void file(String content) {
        out.print(content);
        out.flush();
    }

    /** Goes to standard error, so it shows with --json too. */
    public void warn(String line) {
        err.println("floegate: " + visible(line));
    }

    public void progress(int percent) {
        warn(percent + "% of the log");
    }

    public void warnIfCut(boolean truncated) {
        warnIf(truncated, "the answer is too long, and was cut");
    }

    public void warnIf(boolean condition, String warning) {
        if (condition) {
            warn(warning);
        }
    }

    public void warnOfFlaws(long skippedRecords, long chainBreaks) {
        if (skippedRecords + chainBreaks > 0) {
            warn(
                    "the log has %s records that fail their checks, and %s breaks in its chains: run 'floegate audit verify'"
                            .formatted(skippedRecords, chainBreaks));
        }
    }

    /**
     * An array gives a row for each element, and an object one row. A column's cells are at a JSON pointer, as in
     * {@code "NAME=/name"}. Columns with nothing in them are left out.
     */
    public void table(JsonNode content, String... columns) {
        JsonNode rows =
                content.isObject() ? JsonNodeFactory.instance.arrayNode().add(content) : content;
        Table<JsonNode> table = table(rows.valueStream().toList());
        for (String column : columns) {
            String[] parts = column.split("=", 2);
            table = table.column(parts[0], row -> cell(row.at(parts[1])));
        }
        table.print();
    }

    public <T> Table<T> table(List<T> rows) {
        return new Table<>(this, rows);
    }

    public void grants(List<GrantView> grants) {
        table(grants)
                .column("EFFECT", GrantView::effect)
                .column("PRIVILEGE", GrantView::privilege)
                .column("ON", GrantView::place, Place::on)
                .column("TO", GrantView::to)
                .column("VIA", GrantView::role)
                .column("FROM", GrantView::notBefore)
                .column("UNTIL", GrantView::expiresAt)
                .column("REFS", GrantView::refs)
                .column("REASON", GrantView::reason)
                .print();
    }

    /** Reports why a command ended, and returns its exit status. */
    public int fail(Exception e) {
        String message = messageOf(e);
        int status = e instanceof Failure failure ? failure.httpStatus() : 0;
        warn(message);
        if (env.containsKey("FLOEGATE_DEBUG")) {
            e.printStackTrace(err);
        }
        ObjectNode document = JsonNodeFactory.instance.objectNode();
        document.putObject("error").put("message", message).put("code", status == 0 ? null : Integer.valueOf(status));
        show(document, unused -> {});
        return status == 403 ? Main.NO : Main.ERROR;
    }

    /** Of these, the JDK's message is only a path. */
    private static String messageOf(Exception e) {
        if (e instanceof NoSuchFileException) {
            return e.getMessage() + ": no such file or directory";
        }
        if (e instanceof FileAlreadyExistsException) {
            return e.getMessage() + ": a file of that name is in the way";
        }
        return e instanceof AccessDeniedException
                ? e.getMessage() + ": permission denied"
                : Objects.requireNonNullElse(e.getMessage(), e.toString());
    }

    public static String cell(JsonNode value) {
        return value.isArray() ? value.valueStream().map(JsonNode::asText).collect(joining(",")) : value.asText("");
    }

    static String visible(String text) {
        return INVISIBLE
                .matcher(text)
                .replaceAll(match -> "\\\\u%04x".formatted(match.group().codePointAt(0)));
    }
}
