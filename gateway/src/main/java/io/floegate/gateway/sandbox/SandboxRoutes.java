package io.floegate.gateway.sandbox;

import static io.floegate.gateway.sandbox.SandboxCall.withoutDots;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTCatalogProperties.SnapshotMode;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.RegisterViewRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.ReportMetricsRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.jspecify.annotations.Nullable;

/** Maps the routes of the spec onto Iceberg's own handlers. Calls must come one at a time. */
final class SandboxRoutes {
    private final JdbcCatalog catalog;
    private final Map<Endpoint, Function<SandboxCall, @Nullable RESTResponse>> routes = new LinkedHashMap<>();

    SandboxRoutes(JdbcCatalog catalog) {
        this.catalog = catalog;
        addNamespaceRoutes();
        addTableRoutes();
        addViewRoutes();
    }

    /** Returns null for 204. */
    @Nullable
    RESTResponse serve(SandboxCall call) {
        if (call.method().equals("GET") && call.fits("config")) {
            return ConfigResponse.builder()
                    .withEndpoints(List.copyOf(routes.keySet()))
                    .build();
        }
        for (var route : routes.entrySet()) {
            if (route.getKey().httpMethod().equals(call.method())
                    && call.fits(route.getKey().path())) {
                return route.getValue().apply(call);
            }
        }
        throw new NotFoundException("No route for %s /v1/%s", call.method(), String.join("/", call.segments()));
    }

    private void addNamespaceRoutes() {
        routes.put(
                Endpoint.V1_LIST_NAMESPACES,
                call -> CatalogHandlers.listNamespaces(catalog, call.parent(), call.pageToken(), call.pageSize()));
        routes.put(Endpoint.V1_CREATE_NAMESPACE, call -> {
            var request = call.body(CreateNamespaceRequest.class);
            withoutDots(request.namespace());
            return CatalogHandlers.createNamespace(catalog, request);
        });
        routes.put(Endpoint.V1_LOAD_NAMESPACE, call -> CatalogHandlers.loadNamespace(catalog, call.namespace()));
        routes.put(
                Endpoint.V1_UPDATE_NAMESPACE,
                call -> CatalogHandlers.updateNamespaceProperties(
                        catalog, call.namespace(), call.body(UpdateNamespacePropertiesRequest.class)));
        silent(Endpoint.V1_NAMESPACE_EXISTS, call -> CatalogHandlers.namespaceExists(catalog, call.namespace()));
        silent(Endpoint.V1_DELETE_NAMESPACE, call -> CatalogHandlers.dropNamespace(catalog, call.namespace()));
    }

    private void addTableRoutes() {
        routes.put(
                Endpoint.V1_LIST_TABLES,
                call -> CatalogHandlers.listTables(catalog, call.namespace(), call.pageToken(), call.pageSize()));
        routes.put(Endpoint.V1_CREATE_TABLE, call -> {
            var request = call.body(CreateTableRequest.class);
            return request.stageCreate()
                    ? CatalogHandlers.stageTableCreate(catalog, call.namespace(), request)
                    : CatalogHandlers.createTable(catalog, call.namespace(), request);
        });
        routes.put(
                Endpoint.V1_REGISTER_TABLE,
                call -> CatalogHandlers.registerTable(
                        catalog, call.namespace(), call.body(RegisterTableRequest.class)));
        routes.put(
                Endpoint.V1_LOAD_TABLE,
                call -> CatalogHandlers.loadTable(
                        catalog,
                        call.identifier(),
                        call.says("snapshots", "refs") ? SnapshotMode.REFS : SnapshotMode.ALL));
        routes.put(
                Endpoint.V1_UPDATE_TABLE,
                call -> CatalogHandlers.updateTable(catalog, call.identifier(), call.body(UpdateTableRequest.class)));
        silent(Endpoint.V1_TABLE_EXISTS, call -> CatalogHandlers.tableExists(catalog, call.identifier()));
        silent(Endpoint.V1_DELETE_TABLE, call -> {
            if (call.says("purgeRequested", "true")) {
                CatalogHandlers.purgeTable(catalog, call.identifier());
            } else {
                CatalogHandlers.dropTable(catalog, call.identifier());
            }
        });
        silent(Endpoint.V1_RENAME_TABLE, call -> CatalogHandlers.renameTable(catalog, rename(call)));
        silent(Endpoint.V1_REPORT_METRICS, call -> call.body(ReportMetricsRequest.class));
        silent(Endpoint.V1_COMMIT_TRANSACTION, call -> commitAll(call.body(CommitTransactionRequest.class)));
    }

    private void addViewRoutes() {
        routes.put(
                Endpoint.V1_LIST_VIEWS,
                call -> CatalogHandlers.listViews(catalog, call.namespace(), call.pageToken(), call.pageSize()));
        routes.put(
                Endpoint.V1_CREATE_VIEW,
                call -> CatalogHandlers.createView(catalog, call.namespace(), call.body(CreateViewRequest.class)));
        routes.put(
                Endpoint.V1_REGISTER_VIEW,
                call -> CatalogHandlers.registerView(catalog, call.namespace(), call.body(RegisterViewRequest.class)));
        routes.put(Endpoint.V1_LOAD_VIEW, call -> CatalogHandlers.loadView(catalog, call.identifier()));
        routes.put(
                Endpoint.V1_UPDATE_VIEW,
                call -> CatalogHandlers.updateView(catalog, call.identifier(), call.body(UpdateTableRequest.class)));
        silent(Endpoint.V1_VIEW_EXISTS, call -> CatalogHandlers.viewExists(catalog, call.identifier()));
        silent(Endpoint.V1_DELETE_VIEW, call -> CatalogHandlers.dropView(catalog, call.identifier()));
        silent(Endpoint.V1_RENAME_VIEW, call -> CatalogHandlers.renameView(catalog, rename(call)));
    }

    private void silent(Endpoint endpoint, Consumer<SandboxCall> handler) {
        routes.put(endpoint, call -> {
            handler.accept(call);
            return null;
        });
    }

    private static RenameTableRequest rename(SandboxCall call) {
        var request = call.body(RenameTableRequest.class);
        withoutDots(request.source().namespace());
        withoutDots(request.destination().namespace());
        return request;
    }

    /** Tries every commit in memory first. No other call runs in between, so then all of them apply. */
    private void commitAll(CommitTransactionRequest transaction) {
        var tried = new LinkedHashMap<TableIdentifier, TableMetadata>();
        for (UpdateTableRequest commit : transaction.tableChanges()) {
            withoutDots(commit.identifier().namespace());
            TableMetadata base = tried.computeIfAbsent(commit.identifier(), this::currentMetadata);
            commit.requirements().forEach(requirement -> requirement.validate(base));
            TableMetadata.Builder next = TableMetadata.buildFrom(base);
            commit.updates().forEach(update -> update.applyTo(next));
            tried.put(commit.identifier(), next.build());
        }
        transaction.tableChanges().forEach(commit -> CatalogHandlers.updateTable(catalog, commit.identifier(), commit));
    }

    private TableMetadata currentMetadata(TableIdentifier table) {
        return ((HasTableOperations) catalog.loadTable(table)).operations().current();
    }
}
