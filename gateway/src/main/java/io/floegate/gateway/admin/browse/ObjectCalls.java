package io.floegate.gateway.admin.browse;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Columns;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.Locator;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.GranteeName;
import io.floegate.gateway.admin.call.NameCandidates;
import io.floegate.gateway.admin.rules.TableSchema;
import io.floegate.gateway.api.BrowseEndpoints;
import io.floegate.gateway.api.BrowseEndpoints.ColumnView;
import io.floegate.gateway.api.BrowseEndpoints.ObjectRights;
import io.floegate.gateway.api.BrowseEndpoints.ObjectSummary;
import io.floegate.gateway.api.BrowseEndpoints.SummaryQuery;
import io.floegate.gateway.api.GrantEndpoints.Place;
import io.floegate.gateway.enforce.Abilities;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.Refusals;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.enforce.input.RuleTexts;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import io.vertx.core.Future;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Says what a name is, and what somebody gets of it. The upstream is asked only about what the caller can see. */
@Internal
public record ObjectCalls(Locator locator, BriefLookUps lookUps) {
    /** @param types of a table's columns, by their field ids */
    private record Meanings(
            List<ObjectPath> paths, @Nullable String problem, Map<Integer, String> types) {}

    public Future<Reply> show(AdminCall call, SummaryQuery query) {
        NameCandidates candidates = NameCandidates.named(query.on(), query.kind(), "the query");
        String as = query.as();
        return call.rehearse(authority -> {
                    Directory.requireLogin(authority);
                    return authority.inquiry();
                })
                .compose(allowed -> meanings(call, allowed.value(), candidates))
                .compose(meanings -> call.inspect(authority -> {
                    Directory.requireLogin(authority);
                    Powers powers = Powers.of(authority.inquiry(), call.action());
                    Optional<ObjectPath> found = meanings.paths().stream()
                            .filter(candidates.paths()::contains)
                            .filter(powers::sees)
                            .findFirst();
                    if (found.isEmpty()) {
                        ObjectPath asked = candidates.paths().get(0);
                        return new ObjectSummary(
                                Place.of(asked),
                                false,
                                kindsOf(meanings, powers, asked),
                                meanings.problem(),
                                asked.depth() > 1 ? powers.at(asked.parent()) : List.of(),
                                Map.of(),
                                null,
                                null,
                                false);
                    }
                    authority.require(Target.of(found.get(), as == null ? Need.SEE : Need.of(Privilege.AUDIT_READ)));
                    return describe(authority.inquiry(), as, found.get(), meanings, powers);
                }))
                .map(done -> BrowseEndpoints.SHOW_OBJECT.reply(done.value()).decidedBy(done.decision()));
    }

    /** All objects of that name, whichever kind was asked for. */
    private Future<Meanings> meanings(AdminCall call, Inquiry caller, NameCandidates candidates) {
        List<ObjectPath> all = ObjectPath.meanings(candidates.paths().get(0).parts());
        return caller.ask(() -> all.stream()
                        .filter(Powers.of(caller, call.action())::sees)
                        .toList())
                .compose(seen -> lookUps.run(
                                call.caller().principal(),
                                all.get(0),
                                () -> locator.existing(seen)
                                        .compose(paths ->
                                                typesOf(call, paths).map(types -> new Meanings(paths, null, types))))
                        .otherwise(failure -> new Meanings(
                                seen.stream()
                                        .filter(path -> Locator.wasSeen(caller.state(), path))
                                        .toList(),
                                problemOf(failure),
                                Map.of())));
    }

    /** The log holds the columns' names alone. */
    private Future<Map<Integer, String>> typesOf(AdminCall call, List<ObjectPath> paths) {
        return paths.stream()
                .filter(path -> path.kind() == Kind.TABLE)
                .findFirst()
                .map(table -> locator.schemaOf(call.administration(), table)
                        .map(ObjectCalls::typesIn)
                        .otherwise(Map.of()))
                .orElse(Future.succeededFuture(Map.of()));
    }

    private static Map<Integer, String> typesIn(TableSchema table) {
        return TypeUtil.indexById(table.schema().asStruct()).values().stream()
                .collect(Collectors.toMap(
                        Types.NestedField::fieldId,
                        field -> field.type().isPrimitiveType()
                                ? field.type().toString()
                                : field.type().typeId().name().toLowerCase(Locale.ROOT)));
    }

    private static ObjectSummary describe(
            Inquiry caller, @Nullable String as, ObjectPath path, Meanings meanings, Powers powers) {
        AccessState state = caller.state();
        Inquiry reader = as == null
                ? caller
                : Abilities.aboutMember(
                        caller,
                        state.principals()
                                .named(as)
                                .map(principal -> Grantee.principal(principal.id()))
                                .orElseGet(() -> GranteeName.parse(
                                                "as",
                                                as.matches("(?s)(principal|group|role):.*") ? as : "principal:" + as)
                                        .in(state)));
        List<String> may = powers.at(path);
        Set<Privilege> held = Abilities.on(path.kind(), List.of()).stream()
                .filter(need -> Abilities.holds(reader, Target.of(path, need)))
                .map(need -> requireNonNull(need.privilege()))
                .collect(Collectors.toSet());
        Optional<Binding> table = state.bindings().at(path);
        Optional<Decision> load = table.map(known -> Abilities.ask(
                reader,
                Target.of(
                        path,
                        path.kind() == Kind.VIEW ? Privilege.VIEW_READ_PROPERTIES : Privilege.TABLE_READ_PROPERTIES)));
        var rights = new ObjectRights(
                Abilities.describe(held, path.kind()),
                load.stream()
                        .flatMap(decision -> decision.verdict().reasons().stream()
                                .map(reason -> Refusals.describe(decision, reason)))
                        .distinct()
                        .toList(),
                load.map(decision -> RuleTexts.obligations(state, decision, may.contains(Powers.AUDIT)))
                        .orElse(null));
        Optional<Columns> columns = table.filter(known -> new TagView(caller).seesColumns(Asset.of(known.id())))
                .flatMap(known -> state.bindings().columnsOf(known.id()));
        return new ObjectSummary(
                Place.of(path),
                true,
                kindsOf(meanings, powers, path),
                meanings.problem(),
                may,
                IntStream.range(1, path.depth())
                        .mapToObj(path::ancestor)
                        .collect(Collectors.toMap(above -> Place.of(above).on(), powers::at)),
                rights,
                columns.map(known -> columnViews(
                                known, path.kind() == Kind.TABLE ? meanings.types() : Map.of(), load.orElseThrow()))
                        .orElse(null),
                columns.filter(Columns::partial).isPresent());
    }

    private static List<ColumnView> columnViews(Columns columns, Map<Integer, String> types, Decision load) {
        Map<Integer, List<String>> masks = load.verdict().obligationOn(0).stream()
                .flatMap(owed -> owed.masks().stream())
                .collect(Collectors.groupingBy(
                        mask -> mask.field(),
                        Collectors.mapping(mask -> mask.action().label(), Collectors.toList())));
        return new TreeMap<>(columns.names())
                .entrySet().stream()
                        .map(column -> new ColumnView(
                                column.getValue(),
                                types.get(column.getKey()),
                                masks.getOrDefault(column.getKey(), List.of())))
                        .toList();
    }

    private static List<String> kindsOf(Meanings meanings, Powers powers, ObjectPath except) {
        return meanings.paths().stream()
                .filter(path -> !path.equals(except) && powers.sees(path))
                .map(path -> path.kind().label())
                .toList();
    }

    /** Anything but an outage is not the upstream's fault, and fails the call. */
    static String problemOf(Throwable failure) {
        if (failure instanceof Outage outage) {
            return outage.message();
        }
        throw failure instanceof RuntimeException other ? other : new IllegalStateException(failure);
    }
}
