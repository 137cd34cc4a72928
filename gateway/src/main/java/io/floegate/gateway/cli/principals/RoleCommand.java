package io.floegate.gateway.cli.principals;

import static io.floegate.gateway.cli.client.GatewayClient.fields;
import static io.floegate.gateway.cli.client.GatewayClient.management;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.client.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Internal
@Command(name = "role", description = "Manage the roles that gather principals.", synopsisSubcommandLabel = "COMMAND")
public final class RoleCommand {
    private final Terminal terminal;

    public RoleCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(description = "Create a role.")
    void create(@Parameters(paramLabel = "ROLE") String role) {
        change("POST", management("principal-roles"), named(role), "Created the role %s.".formatted(role));
    }

    @Command(description = "List the roles.")
    void list() {
        terminal.show(
                terminal.connect().get(management("principal-roles")),
                all -> terminal.table(all.path("roles"), "NAME=/name"));
    }

    @Command(description = "List a role's principals.")
    void show(@Parameters(paramLabel = "ROLE") String role) {
        terminal.show(
                terminal.connect().get(management("principal-roles", role, "principals")),
                all -> PrincipalCommand.table(terminal, all.path("principals")));
    }

    @Command(description = "Delete a role, and the grants that were made to it.")
    void delete(@Parameters(paramLabel = "ROLE") String role) {
        change("DELETE", management("principal-roles", role), null, "Deleted the role %s.".formatted(role));
    }

    @Command(description = "Give a role to a principal.")
    void assign(@Parameters(paramLabel = "ROLE") String role, @Parameters(paramLabel = "PRINCIPAL") String principal) {
        change(
                "PUT",
                management("principals", principal, "principal-roles"),
                named(role),
                "%s has the role %s.".formatted(principal, role));
    }

    @Command(description = "Take a role from a principal.")
    void unassign(
            @Parameters(paramLabel = "ROLE") String role, @Parameters(paramLabel = "PRINCIPAL") String principal) {
        change(
                "DELETE",
                management("principals", principal, "principal-roles", role),
                null,
                "%s no longer has the role %s.".formatted(principal, role));
    }

    private void change(String method, String path, @Nullable Object body, String done) {
        terminal.show(terminal.connect().send(method, path, body), reply -> terminal.say(done));
    }

    private static Object named(String role) {
        return fields("principalRole", fields("name", role));
    }
}
