package io.floegate.gateway.operation;

import static io.floegate.eventlog.model.Privilege.FUNCTION_READ;
import static io.floegate.eventlog.model.Privilege.NAMESPACE_READ_PROPERTIES;
import static io.floegate.eventlog.model.Privilege.TABLE_LIST;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static io.floegate.eventlog.model.Privilege.VIEW_LIST;
import static io.floegate.eventlog.model.Privilege.VIEW_READ_PROPERTIES;
import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.HEAD;
import static io.vertx.core.http.HttpMethod.POST;

import io.floegate.eventlog.model.Privilege;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.function.Consumer;

/** Every route of the Iceberg REST specification under a prefix, and those of Polaris's generic tables. What is not here is not served. */
@SuppressWarnings("ImmutableEnumChecker") // methods and rules have no state
public enum Route {
    LIST_NAMESPACES("listNamespaces", GET, "/namespaces", Answer.NAMESPACES, NamespaceRules::list),
    CREATE_NAMESPACE("createNamespace", POST, "/namespaces", Answer.PLAIN, NamespaceRules::create),
    LOAD_NAMESPACE(
            "loadNamespaceMetadata",
            GET,
            "/namespaces/{namespace}",
            Answer.PLAIN,
            draft -> draft.need(NAMESPACE_READ_PROPERTIES)),
    NAMESPACE_EXISTS("namespaceExists", HEAD, "/namespaces/{namespace}", Answer.NONE, NamespaceRules::see),
    DROP_NAMESPACE("dropNamespace", DELETE, "/namespaces/{namespace}", Answer.NONE, NamespaceRules::drop),
    UPDATE_NAMESPACE(
            "updateProperties", POST, "/namespaces/{namespace}/properties", Answer.PLAIN, NamespaceRules::update),

    LIST_TABLES("listTables", GET, "/namespaces/{namespace}/tables", Answer.TABLES, NamespaceRules::listMembers),
    CREATE_TABLE("createTable", POST, "/namespaces/{namespace}/tables", Answer.METADATA, CreationRules::createTable),
    REGISTER_TABLE(
            "registerTable", POST, "/namespaces/{namespace}/register", Answer.METADATA, CreationRules::registerTable),
    LOAD_TABLE("loadTable", GET, "/namespaces/{namespace}/tables/{table}", Answer.METADATA, TableRules::load),
    TABLE_EXISTS(
            "tableExists",
            HEAD,
            "/namespaces/{namespace}/tables/{table}",
            Answer.NONE,
            draft -> draft.need(TABLE_LIST)),
    UPDATE_TABLE("updateTable", POST, "/namespaces/{namespace}/tables/{table}", Answer.METADATA, CommitRules::commit),
    DROP_TABLE("dropTable", DELETE, "/namespaces/{namespace}/tables/{table}", Answer.NONE, TableRules::drop),
    UNREGISTER_TABLE(
            "unregisterTable",
            POST,
            "/namespaces/{namespace}/tables/{table}/unregister",
            Answer.METADATA,
            TableRules::unregister),
    RENAME_TABLE("renameTable", POST, "/tables/rename", Answer.NONE, RenameRules::renameTable),
    COMMIT_TRANSACTION("commitTransaction", POST, "/transactions/commit", Answer.NONE, CommitRules::transaction),
    REPORT_METRICS(
            "reportMetrics",
            POST,
            "/namespaces/{namespace}/tables/{table}/metrics",
            Answer.NONE,
            TableRules::reportMetrics),

    PLAN_SCAN("planTableScan", POST, "/namespaces/{namespace}/tables/{table}/plan", Answer.PLAN, TableRules::plan),
    FETCH_PLAN(
            "fetchPlanningResult",
            GET,
            "/namespaces/{namespace}/tables/{table}/plan/{plan-id}",
            Answer.PLAN,
            TableRules::followPlan),
    CANCEL_PLAN(
            "cancelPlanning",
            DELETE,
            "/namespaces/{namespace}/tables/{table}/plan/{plan-id}",
            Answer.NONE,
            TableRules::followPlan),
    FETCH_TASKS(
            "fetchScanTasks",
            POST,
            "/namespaces/{namespace}/tables/{table}/tasks",
            Answer.PLAN,
            TableRules::fetchTasks),

    LOAD_CREDENTIALS(
            "loadCredentials",
            GET,
            "/namespaces/{namespace}/tables/{table}/credentials",
            Answer.STORAGE,
            draft -> draft.need(TABLE_READ_DATA)),
    SIGN_REQUEST("signRequest", POST, "/namespaces/{namespace}/tables/{table}/sign", Answer.STORAGE, TableRules::sign),

    LIST_VIEWS("listViews", GET, "/namespaces/{namespace}/views", Answer.VIEWS, NamespaceRules::listMembers),
    CREATE_VIEW("createView", POST, "/namespaces/{namespace}/views", Answer.METADATA, CreationRules::createView),
    REGISTER_VIEW(
            "registerView",
            POST,
            "/namespaces/{namespace}/register-view",
            Answer.METADATA,
            CreationRules::registerView),
    LOAD_VIEW(
            "loadView",
            GET,
            "/namespaces/{namespace}/views/{view}",
            Answer.METADATA,
            draft -> draft.need(VIEW_READ_PROPERTIES)),
    VIEW_EXISTS(
            "viewExists", HEAD, "/namespaces/{namespace}/views/{view}", Answer.NONE, draft -> draft.need(VIEW_LIST)),
    REPLACE_VIEW("replaceView", POST, "/namespaces/{namespace}/views/{view}", Answer.METADATA, CommitRules::commit),
    DROP_VIEW("dropView", DELETE, "/namespaces/{namespace}/views/{view}", Answer.NONE, TableRules::dropView),
    RENAME_VIEW("renameView", POST, "/views/rename", Answer.NONE, RenameRules::renameView),

    LIST_FUNCTIONS(
            "listFunctions", GET, "/namespaces/{namespace}/functions", Answer.FUNCTIONS, NamespaceRules::listMembers),
    LOAD_FUNCTION(
            "loadFunction",
            GET,
            "/namespaces/{namespace}/functions/{function}",
            Answer.METADATA,
            draft -> draft.need(FUNCTION_READ)),

    // Polaris's tables of other formats. They share the operation ids of Iceberg's, so that a rule on tables holds for
    // both.
    LIST_GENERIC_TABLES(
            "listTables", GET, "/namespaces/{namespace}/generic-tables", Answer.TABLES, NamespaceRules::listMembers),
    CREATE_GENERIC_TABLE(
            "createTable",
            POST,
            "/namespaces/{namespace}/generic-tables",
            Answer.GENERIC_TABLE,
            CreationRules::createGenericTable),
    LOAD_GENERIC_TABLE(
            "loadTable",
            GET,
            "/namespaces/{namespace}/generic-tables/{generic-table}",
            Answer.GENERIC_TABLE,
            draft -> draft.need(Privilege.TABLE_READ_PROPERTIES)),
    DROP_GENERIC_TABLE(
            "dropTable",
            DELETE,
            "/namespaces/{namespace}/generic-tables/{generic-table}",
            Answer.NONE,
            TableRules::dropGenericTable);

    /** What a successful reply holds, and so how it is shaped. */
    public enum Answer {
        NONE,
        PLAIN,
        METADATA,
        PLAN,
        STORAGE,
        NAMESPACES,
        TABLES,
        VIEWS,
        FUNCTIONS,
        GENERIC_TABLE;

        public boolean isList() {
            return this == NAMESPACES || this == TABLES || this == VIEWS || this == FUNCTIONS;
        }
    }

    private final String id;
    private final HttpMethod method;
    private final String template;
    private final List<String> segments;
    private final Answer answer;
    private final Consumer<Draft> rule;

    Route(String id, HttpMethod method, String template, Answer answer, Consumer<Draft> rule) {
        this.id = id;
        this.method = method;
        this.template = "/{prefix}" + template;
        this.segments = List.of(template.substring(1).split("/", -1));
        this.answer = answer;
        this.rule = rule;
    }

    /** The specification's operation id, which is also the action's name in the policy and the log. */
    public String id() {
        return id;
    }

    public HttpMethod method() {
        return method;
    }

    /** The path after {@code /v1}. */
    public String template() {
        return template;
    }

    /** The segments of the path after the prefix. */
    public List<String> segments() {
        return segments;
    }

    public Answer answer() {
        return answer;
    }

    /** As the {@code endpoints} of a configuration name it. */
    public String endpoint() {
        return method + (isGeneric() ? " polaris/v1" : " /v1") + template;
    }

    /** Whether its reply holds a new Iceberg table, whose location is for the upstream to say. */
    public boolean makesTable() {
        return this == CREATE_TABLE || this == REGISTER_TABLE;
    }

    /** Whether it is about generic tables, and so lies under {@code /polaris/v1}. */
    public boolean isGeneric() {
        return segments.contains("generic-tables");
    }

    void apply(Draft draft) {
        rule.accept(draft);
    }
}
