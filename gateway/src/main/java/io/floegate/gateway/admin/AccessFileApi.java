package io.floegate.gateway.admin;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.admin.accessfile.AccessFileApplier;
import io.floegate.gateway.admin.accessfile.AccessFileDiff;
import io.floegate.gateway.admin.accessfile.AccessFileExporter;
import io.floegate.gateway.admin.accessfile.AccessFileRules;
import io.floegate.gateway.admin.accessfile.FileAuthority;
import io.floegate.gateway.admin.accessfile.FileLookups;
import io.floegate.gateway.admin.accessfile.FileNamespaces;
import io.floegate.gateway.admin.accessfile.RuleColumns;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.AdminRoutes;
import io.floegate.gateway.admin.call.CallerCatalogClient;
import io.floegate.gateway.admin.call.DelegationCheck;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.admin.call.NameCandidates;
import io.floegate.gateway.admin.grants.UnseenGroups;
import io.floegate.gateway.admin.rules.RuleEdits;
import io.floegate.gateway.api.AccessFileEndpoints;
import io.floegate.gateway.api.AccessFileEndpoints.ExportedFile;
import io.floegate.gateway.api.AccessFileEndpoints.FileChange;
import io.floegate.gateway.api.AccessFileEndpoints.FileChanges;
import io.floegate.gateway.api.AccessFileEndpoints.FileToApply;
import io.floegate.gateway.config.AccessFile;
import io.floegate.gateway.config.AccessFileReader;
import io.floegate.gateway.config.AccessFileWriter;
import io.floegate.gateway.config.ConfigException;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Exports an access file, and applies one as a single change. */
public final class AccessFileApi implements Service {
    public static final String MOUNT = "/api/floegate/v1/access-file";

    private final AdminRoutes routes;
    private final Locator locator;
    private final CallerCatalogClient catalogs;

    /** @param name of the file, for messages */
    @Internal
    public record Order(String name, AccessFile file, boolean prune, boolean dryRun) {}

    /** It cannot create namespaces. */
    public AccessFileApi(Administration administration, Locator locator) {
        this(
                administration,
                locator,
                (call, caller) -> Future.failedFuture(Refusal.unsupported("Namespaces cannot be created here")));
    }

    @Internal
    public AccessFileApi(Administration administration, Locator locator, Service catalogApi) {
        this.catalogs = new CallerCatalogClient(catalogApi, locator.upstreams());
        this.routes = new AdminRoutes(administration, MOUNT);
        this.locator = locator;
        routes.addUnread(AccessFileEndpoints.EXPORT, AccessFileApi::export);
        routes.addUnread(AccessFileEndpoints.APPLY, this::apply);
    }

    /**
     * The events that applying the file would make. Names mean what the state knows by them, and else a namespace.
     *
     * @param audited where the caller may learn what there is, which even an error would tell
     */
    public static List<AccessEvent> eventsOf(
            String name, String yaml, boolean prune, AccessState state, Instant now, Predicate<ObjectPath> audited) {
        AccessFile file = parse(name, yaml);
        if (FileAuthority.concernsTheService(file) && !audited.test(ObjectPath.SERVICE)) {
            throw Refusal.forbidden("Trying out a file with principals or their roles takes SERVICE_MANAGE_ACCESS");
        }
        Function<AccessFile.Place, ObjectPath> paths = place -> {
            List<ObjectPath> meanings =
                    candidates(place).paths().stream().filter(audited).toList();
            if (meanings.isEmpty()) {
                throw Refusal.forbidden("Trying that out takes AUDIT_READ on what it names");
            }
            return meanings.stream()
                    .filter(path -> state.securableAt(path).isPresent())
                    .findFirst()
                    .orElse(meanings.get(0));
        };
        RuleColumns columns = RuleColumns.byLog(name, file.rules().standingAt(now), paths, state);
        return Edit.draft(state, now, edit -> new AccessFileApplier(edit, name, prune, paths).run(file, columns));
    }

    @Override
    public Future<Reply> serve(Call call, Caller caller) {
        return routes.serve(call, caller);
    }

    private static Future<Reply> export(AdminCall call) {
        return call.inspect(authority -> {
                    FileAuthority.requireEverything(authority);
                    new DelegationCheck(authority, authority.state()).requireEverywhere();
                    return new AccessFileExporter(authority.state(), authority.now());
                })
                .compose(allowed -> EventLoop.offload(() -> {
                    AccessFile file = allowed.value().file();
                    return AccessFileEndpoints.EXPORT
                            .reply(new ExportedFile(
                                    AccessFileWriter.yaml(file), Json.tree(AccessFileWriter.document(file))))
                            .decidedBy(allowed.decision());
                }));
    }

    private Future<Reply> apply(AdminCall call) {
        return EventLoop.offload(() -> {
                    FileToApply body = AccessFileEndpoints.APPLY.read(call.call());
                    String name = body.name() != null ? Inputs.line("name", body.name(), Limits.NAME_LENGTH) : "text";
                    return new Order(name, parse(name, body.text()), body.prune(), body.dryRun());
                })
                .compose(order -> {
                    var namespaces = new FileNamespaces(
                            catalogs, call, order.name(), order.file().namespaces());
                    return namespaces
                            .look()
                            .compose(seen -> call.rehearse(authority -> FileLookups.meaningsIn(
                                    authority.state(),
                                    FileAuthority.require(authority, order, AccessFileApi::candidates),
                                    namespaces.missing())))
                            .compose(managed -> lookUpAndApply(call, order, managed, namespaces));
                });
    }

    private Future<Reply> lookUpAndApply(
            AdminCall call,
            Order order,
            Decided<Map<AccessFile.Place, FileLookups.Meanings>> managed,
            FileNamespaces namespaces) {
        var lookups = new FileLookups(locator, order.name(), managed.decision());
        return lookups.resolve(managed.value()).compose(found -> {
            Function<AccessFile.Place, ObjectPath> paths = place -> requireNonNull(found.get(place));
            return lookups.check(
                            call.administration(),
                            order.file()
                                    .rules()
                                    .standingAt(managed.decision().time().orElseThrow()),
                            paths)
                    .compose(columns -> apply(call, order, paths, columns, namespaces));
        });
    }

    private static Future<Reply> apply(
            AdminCall call,
            Order order,
            Function<AccessFile.Place, ObjectPath> paths,
            RuleColumns columns,
            FileNamespaces namespaces) {
        Function<Edit, FileChanges> change = edit -> {
            FileAuthority.require(edit.authority(), order, paths.andThen(NameCandidates::of));
            namespaces.requireCatalogs(edit.authority());
            new AccessFileApplier(edit, order.name(), order.prune(), paths).run(order.file(), columns);
            List<String> warnings = Stream.of(
                            Stream.ofNullable(UnseenGroups.in(order.file()).warnings(edit.state()))
                                    .flatMap(List::stream),
                            order.prune()
                                    ? new AccessFileRules(edit.after(), edit.now())
                                            .unpruned(order.file().rules())
                                    : Stream.<String>empty(),
                            RuleEdits.openings(edit))
                    .flatMap(some -> some)
                    .toList();
            Stream<FileChange> created =
                    namespaces.missing().stream().map(path -> new FileChange("add", "namespace " + path));
            return new FileChanges(
                    !order.dryRun(),
                    Stream.concat(created, AccessFileDiff.of(edit).stream()).toList(),
                    warnings.isEmpty() ? null : warnings);
        };
        AdminCall dry = call.asDryRun(call.action());
        if (order.dryRun()) {
            return dry.reply(AccessFileEndpoints.APPLY, change);
        }
        // A namespace is not part of the one change, so none is made for a file that would be refused.
        Future<?> created = namespaces.missing().isEmpty()
                ? Future.succeededFuture()
                : call.rehearse(authority -> Edit.run(authority, change)).compose(sound -> namespaces.create());
        return created.compose(done -> call.reply(AccessFileEndpoints.APPLY, change));
    }

    private static NameCandidates candidates(AccessFile.Place place) {
        return NameCandidates.named(
                place.on(), place.kind() == null ? null : place.kind().label(), "the entry");
    }

    private static AccessFile parse(String name, String yaml) {
        try {
            return AccessFileReader.read(name, yaml);
        } catch (ConfigException e) {
            throw Refusal.badRequest(String.valueOf(e.getMessage()));
        }
    }
}
