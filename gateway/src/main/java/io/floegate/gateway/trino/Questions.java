package io.floegate.gateway.trino;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.operation.RenameRules;
import io.floegate.gateway.trino.OpaRequest.Resource;
import io.floegate.gateway.trino.Question.Limit;
import io.floegate.gateway.upstream.Inventory;
import io.floegate.gateway.upstream.Sighting;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Turns the plug-in's operations into questions for the policy. One that is not named here is refused. */
record Questions(TrinoNames names, OpaRequest request) {
    private static final Set<String> BROWSING = Set.of(
            "AccessCatalog",
            "FilterCatalogs",
            "ShowSchemas",
            "FilterSchemas",
            "ShowTables",
            "FilterTables",
            "ShowFunctions");
    private static final Set<String> QUERYING =
            Set.of("SelectFromColumns", "ShowColumns", "FilterColumns", "GetRowFilters", "GetColumnMask");
    private static final Set<String> CALLING =
            Set.of("ExecuteFunction", "CreateViewWithExecuteFunction", "FilterFunctions");

    /** The gateway has no counterpart for these, so they pass only in other catalogs. */
    private static final Set<String> ONLY_ELSEWHERE = Set.of(
            "RenameSchema",
            "SetCatalogSessionProperty",
            "ExecuteProcedure",
            "CreateFunction",
            "DropFunction",
            "ShowCreateFunction",
            "CreateMaterializedView",
            "RefreshMaterializedView",
            "SetMaterializedViewProperties",
            "DropMaterializedView",
            "RenameMaterializedView");

    private static final Set<String> ON_SCHEMAS = Set.of("CreateSchema", "DropSchema", "ShowCreateSchema");
    private static final Set<String> RENAMING = Set.of("RenameTable", "RenameView");

    /** With these a table could be laid over another's files, which Trino would then read with its own keys. */
    private static final Set<String> PLACING = Set.of("location", "data_location", "extra_properties");

    /** Asks the upstream what a table's name holds now. */
    Future<Question> about(Resource resource, AccessState known) {
        if (!names.isMapped(resource) || isInformationSchema(resource) || BROWSING.contains(operation())) {
            return succeededFuture(byName(resource, known));
        }
        if (!Collections.disjoint(resource.properties(), PLACING)) {
            return succeededFuture(closed(resource));
        }
        if (ON_SCHEMAS.contains(operation())) {
            return aboutSchema(resource);
        }
        return names.likelyMember(resource, known)
                .filter(path -> isAboutTables())
                .map(path -> aboutMember(resource, path))
                .orElseGet(() -> succeededFuture(closed(resource)));
    }

    /** For what a list shows, and for what is no table or view of the gateway's. */
    Question byName(Resource resource, AccessState state) {
        if (!names.isMapped(resource)) {
            return isOpen(resource) ? Question.HARMLESS : Question.CLOSED;
        }
        boolean browses = BROWSING.contains(operation());
        Optional<Target> target;
        if (isInformationSchema(resource)) {
            // Trino filters what it shows there.
            target = names.container(Resource.named(resource.catalog(), null, null))
                    .filter(catalog -> browses || QUERYING.contains(operation()))
                    .map(catalog -> Target.of(catalog, Need.SEE));
        } else if (operation().equals("FilterTables")) {
            target = names.likelyMember(resource, state)
                    .map(path ->
                            Target.of(path, path.kind() == Kind.VIEW ? Privilege.VIEW_LIST : Privilege.TABLE_LIST));
        } else {
            target = names.container(resource).filter(path -> browses).map(path -> Target.of(path, Need.SEE));
        }
        return target.map(Question::reading).orElseGet(() -> closed(resource));
    }

    private boolean isOpen(Resource resource) {
        if (resource.catalog() == null) {
            return switch (operation()) {
                case "ExecuteQuery", "SetSystemSessionProperty" -> true;
                case "ViewQueryOwnedBy", "FilterViewQueryOwnedBy", "KillQueryOwnedBy" ->
                    request.user().equals(resource.name());
                default -> false;
            };
        }
        if (resource.catalog().equals(TrinoNames.SYSTEM)) {
            return isOpenInSystem(resource);
        }
        return names.cluster().allowsOtherCatalogs()
                && (isAboutTables()
                        || Stream.of(BROWSING, CALLING, ON_SCHEMAS, ONLY_ELSEWHERE)
                                .anyMatch(known -> known.contains(operation())));
    }

    /** What drivers read, all of which Trino filters by further questions. */
    private boolean isOpenInSystem(Resource resource) {
        String name = resource.schema() + "." + resource.name();
        if (CALLING.contains(operation())) {
            return "builtin".equals(resource.schema());
        }
        if (operation().equals("ExecuteProcedure")) {
            return name.equals("runtime.kill_query");
        }
        return BROWSING.contains(operation())
                || (QUERYING.contains(operation())
                        && name.matches("(information_schema|jdbc|metadata)\\.\\w+|runtime\\.queries"));
    }

    private Future<Question> aboutSchema(Resource resource) {
        ObjectPath namespace =
                names.container(resource).filter(path -> path.depth() > 1).orElse(null);
        if (namespace == null) {
            return succeededFuture(closed(resource));
        }
        return switch (operation()) {
            case "CreateSchema" ->
                ifExists(
                        namespace.parent(),
                        Question.writing(List.of(Target.of(namespace.parent(), Privilege.NAMESPACE_CREATE))));
            case "DropSchema" ->
                ifExists(namespace, Question.writing(List.of(Target.of(namespace, Privilege.NAMESPACE_DROP))));
            default -> ifExists(namespace, Question.reading(Target.of(namespace, Privilege.NAMESPACE_READ_PROPERTIES)));
        };
    }

    private Future<Question> aboutMember(Resource resource, ObjectPath likely) {
        Inventory inventory = names.upstreams().of(likely).inventory();
        ObjectPath other = likely.parent().child(likely.kind() == Kind.TABLE ? Kind.VIEW : Kind.TABLE, likely.name());
        return inventory
                .identify(likely)
                .compose(first -> first.exists()
                        ? aboutExisting(resource, likely, first)
                        : inventory
                                .identify(other)
                                .compose(second -> second.exists()
                                        ? aboutExisting(resource, other, second)
                                        : aboutAbsent(resource, likely)));
    }

    /** Trino may have matched the name in another letter case, with an object that has other rights. */
    private Future<Question> aboutAbsent(Resource resource, ObjectPath path) {
        return !operation().matches("Create(Table|View)") || TrinoNames.isMetadataTable(resource)
                ? succeededFuture(Question.reading(Target.of(path, Need.SEE)).limitedTo(Limit.NEVER))
                : ifExists(
                        path.parent(),
                        Question.writing(List.of(Target.of(
                                path.parent(),
                                operation().equals("CreateTable") ? Privilege.TABLE_CREATE : Privilege.VIEW_CREATE))));
    }

    private Future<Question> aboutExisting(Resource resource, ObjectPath path, Sighting seen) {
        Question refused = Question.reading(Target.of(path, Need.SEE)).limitedTo(Limit.NEVER);
        boolean ofMetadata = TrinoNames.isMetadataTable(resource);
        if (RENAMING.contains(operation())) {
            return Optional.ofNullable(request.target())
                    .filter(to -> !ofMetadata && !TrinoNames.isMetadataTable(to))
                    .flatMap(to -> names.member(to, path.kind()))
                    .filter(to -> to.catalog().equals(path.catalog()))
                    .map(to -> ifExists(
                            to.parent(),
                            Question.writing(RenameRules.targets(
                                            path,
                                            to,
                                            names.upstreams().of(path).config().creatorsOwn()))
                                    .about(seen)
                                    .limitedTo(Limit.NO_GAIN)))
                    .orElseGet(() -> succeededFuture(refused));
        }
        List<Need> needs = TableNeeds.of(operation(), path.kind(), resource.procedure());
        boolean writes = needs.stream()
                .anyMatch(need -> !requireNonNull(need.privilege()).reads());
        if (needs.isEmpty()
                || (ofMetadata && (writes || path.kind() != Kind.TABLE))
                || (!writes && seen.metadata() == null)) {
            return succeededFuture(refused);
        }
        return succeededFuture(
                new Question(List.of(new Target(path, needs, null)), writes, limitOf(resource, writes), seen));
    }

    private Limit limitOf(Resource resource, boolean writes) {
        // Trino asks this, and for the masks and filters, in the name of the view's owner, whoever queries the view.
        if (operation().equals("CreateViewWithSelectFromColumns")) {
            return names.cluster().allowsDefinerViews() ? Limit.NO_RULES : Limit.NEVER;
        }
        return writes
                        || TrinoNames.isMetadataTable(resource)
                        || operation().equals("ShowCreateTable")
                        || (operation().equals("SelectFromColumns")
                                && resource.columns().stream().anyMatch(TrinoNames::isHiddenColumn))
                ? Limit.NO_OBLIGATIONS
                : Limit.NONE;
    }

    private Future<Question> ifExists(ObjectPath container, Question question) {
        return names.upstreams().exists(container).map(exists -> exists ? question : question.limitedTo(Limit.NEVER));
    }

    /** Recorded as near to the object as its name allows. */
    private Question closed(Resource resource) {
        return names.container(resource)
                .map(path -> Question.reading(Target.of(path, Need.SEE)).limitedTo(Limit.NEVER))
                .orElse(Question.CLOSED);
    }

    private boolean isAboutTables() {
        return RENAMING.contains(operation())
                || operation().equals("ExecuteTableProcedure")
                || Stream.of(Kind.TABLE, Kind.VIEW)
                        .anyMatch(
                                kind -> !TableNeeds.of(operation(), kind, null).isEmpty());
    }

    private static boolean isInformationSchema(Resource resource) {
        return "information_schema".equals(resource.schema());
    }

    private String operation() {
        return request.operation();
    }
}
