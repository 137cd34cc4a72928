package io.floegate.gateway.cli.catalogs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.RequestEndpoints;
import io.floegate.gateway.api.RequestEndpoints.NewDeletion;
import io.floegate.gateway.api.RequestEndpoints.RequestView;
import io.floegate.gateway.cli.access.RequestCommand;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.cli.client.Received;
import io.floegate.gateway.cli.client.Terminal;
import io.floegate.gateway.http.Limits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "delete-files",
        description = "Ask for files of a table to be deleted. Nothing is, until somebody else approves.",
        sortOptions = false,
        footer = {"", "The approver runs 'floegate request show ID', then 'floegate approve ID'."})
public final class DeleteFilesCommand implements Runnable {
    /** Leaves room for the table's name and the reason. */
    private static final int PART_BYTES = Limits.ADMIN_BODY_BYTES - (128 << 10);

    @Parameters(paramLabel = "TABLE", description = "Such as prod.sales.orders.")
    String table;

    @Option(
            names = "--list",
            paramLabel = "FILE",
            required = true,
            description = "One location a line, or what a dry run of remove_orphan_files gave, as a table, CSV or TSV.")
    Path list;

    @Option(names = "--reason", paramLabel = "TEXT", description = "For the approver and the audit log.")
    @Nullable
    String reason;

    private final Terminal terminal;

    public DeleteFilesCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        List<List<String>> parts = split(FileList.read(list));
        if (parts.size() > Limits.PENDING_DELETIONS) {
            throw new Failure(
                    "%s takes %d requests of up to %d files, and only %d may be pending: split it, and have each part approved before the next"
                            .formatted(list, parts.size(), Limits.FILES_IN_DELETION, Limits.PENDING_DELETIONS));
        }
        GatewayClient gateway = terminal.connect();
        var requests = new ArrayList<Received<RequestView>>();
        for (List<String> files : parts) {
            try {
                requests.add(gateway.call(RequestEndpoints.REQUEST_DELETION, new NewDeletion(table, files, reason)));
            } catch (Failure failure) {
                throw requests.isEmpty()
                        ? failure
                        : new Failure(
                                failure.httpStatus(),
                                "%s. Of %d parts, only these were filed: %s"
                                        .formatted(
                                                failure.getMessage(),
                                                parts.size(),
                                                requests.stream()
                                                        .map(filed ->
                                                                filed.value().id())
                                                        .collect(joining(", "))));
            }
        }
        terminal.show(Received.listed("requests", requests), all -> {
            if (requests.isEmpty()) {
                terminal.say("The list names no file, so there is nothing to ask for.");
                return;
            }
            RequestCommand.table(terminal, all);
            terminal.say("Nothing is deleted until somebody else who manages the table runs 'floegate approve ID'%s."
                    .formatted(parts.size() > 1 ? " for each" : ""));
        });
    }

    private static List<List<String>> split(List<String> files) {
        var parts = new ArrayList<List<String>>();
        int from = 0;
        int bytes = 0;
        for (int i = 0; i < files.size(); i++) {
            bytes += TextNode.valueOf(files.get(i)).toString().getBytes(UTF_8).length + 1;
            if (i + 1 == files.size() || i + 1 - from == Limits.FILES_IN_DELETION || bytes >= PART_BYTES) {
                parts.add(files.subList(from, i + 1));
                from = i + 1;
                bytes = 0;
            }
        }
        return parts;
    }
}
