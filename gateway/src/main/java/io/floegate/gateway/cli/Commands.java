package io.floegate.gateway.cli;

import java.util.List;
import picocli.CommandLine.Command;

/** Every command, in the order of the help. */
final class Commands {
    private Commands() {}

    /** Only the command that the first argument names, if it names one: picocli takes a quarter of a second to inspect them all. */
    static List<Object> neededFor(Terminal terminal, String... args) {
        List<Object> all = all(terminal);
        return all.stream()
                .filter(command -> args.length > 0
                        && command.getClass()
                                .getAnnotation(Command.class)
                                .name()
                                .equals(args[0]))
                .findFirst()
                .map(List::of)
                .orElse(all)
                .stream()
                .map(command -> command instanceof AuditCommand audit ? audit.withSubcommands() : command)
                .toList();
    }

    private static List<Object> all(Terminal terminal) {
        return List.of(
                new DemoCommand(terminal),
                new ServeCommand(terminal),
                new LoginCommand(terminal),
                new WhoAmICommand(terminal),
                new PrincipalCommand(terminal),
                new RoleCommand(terminal),
                new GrantCommand.Allow(terminal),
                new GrantCommand.Deny(terminal),
                new RevokeCommand(terminal),
                new GrantsCommand(terminal),
                new InheritCommand(terminal),
                new ApplyCommand(terminal),
                new ApplyCommand.Export(terminal),
                new ImportCommand(terminal),
                new RequestCommand(terminal),
                new RequestCommand.Approve(terminal),
                new RequestCommand.Reject(terminal),
                new TokenCommand(terminal),
                new StopCommand(terminal),
                new ExplainCommand(terminal),
                new TagCommand(terminal),
                new LineageCommand(terminal),
                new PolicyCommand(terminal),
                new CatalogCommand(terminal),
                new SearchCommand(terminal),
                new PromoteCommand(terminal),
                new DeleteFilesCommand(terminal),
                new DoctorCommand(terminal),
                new CheckIsolationCommand(terminal),
                new AuditCommand(terminal),
                new AlertsCommand(terminal),
                new KeyCommand(terminal),
                new BackupCommand(terminal),
                new RestoreCommand(terminal),
                new RecoverRootCommand(terminal),
                new CompletionCommand(terminal));
    }
}
