package io.floegate.gateway.proxy;

import static io.floegate.eventlog.model.Privilege.FUNCTION_READ;
import static io.floegate.eventlog.model.Privilege.NAMESPACE_CREATE;
import static io.floegate.eventlog.model.Privilege.NAMESPACE_DROP;
import static io.floegate.eventlog.model.Privilege.NAMESPACE_READ_PROPERTIES;
import static io.floegate.eventlog.model.Privilege.NAMESPACE_WRITE_PROPERTIES;
import static io.floegate.eventlog.model.Privilege.TABLE_ADD_PARTITION_SPEC;
import static io.floegate.eventlog.model.Privilege.TABLE_ADD_SCHEMA;
import static io.floegate.eventlog.model.Privilege.TABLE_ADD_SNAPSHOT;
import static io.floegate.eventlog.model.Privilege.TABLE_ADD_SORT_ORDER;
import static io.floegate.eventlog.model.Privilege.TABLE_ASSIGN_UUID;
import static io.floegate.eventlog.model.Privilege.TABLE_CREATE;
import static io.floegate.eventlog.model.Privilege.TABLE_DELETE_FILES;
import static io.floegate.eventlog.model.Privilege.TABLE_DROP;
import static io.floegate.eventlog.model.Privilege.TABLE_FULL_METADATA;
import static io.floegate.eventlog.model.Privilege.TABLE_LIST;
import static io.floegate.eventlog.model.Privilege.TABLE_MANAGE_ENCRYPTION_KEYS;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_PROPERTIES;
import static io.floegate.eventlog.model.Privilege.TABLE_REMOVE_PARTITION_SPECS;
import static io.floegate.eventlog.model.Privilege.TABLE_REMOVE_PARTITION_STATISTICS;
import static io.floegate.eventlog.model.Privilege.TABLE_REMOVE_PROPERTIES;
import static io.floegate.eventlog.model.Privilege.TABLE_REMOVE_SCHEMAS;
import static io.floegate.eventlog.model.Privilege.TABLE_REMOVE_SNAPSHOTS;
import static io.floegate.eventlog.model.Privilege.TABLE_REMOVE_SNAPSHOT_REF;
import static io.floegate.eventlog.model.Privilege.TABLE_REMOVE_STATISTICS;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_CURRENT_SCHEMA;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_DEFAULT_PARTITION_SPEC;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_DEFAULT_SORT_ORDER;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_LOCATION;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_PARTITION_STATISTICS;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_PROPERTIES;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_SNAPSHOT_REF;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_STATISTICS;
import static io.floegate.eventlog.model.Privilege.TABLE_UPGRADE_FORMAT_VERSION;
import static io.floegate.eventlog.model.Privilege.TABLE_WRITE_FILES;
import static io.floegate.eventlog.model.Privilege.TABLE_WRITE_PROPERTIES;
import static io.floegate.eventlog.model.Privilege.VIEW_CREATE;
import static io.floegate.eventlog.model.Privilege.VIEW_DROP;
import static io.floegate.eventlog.model.Privilege.VIEW_LIST;
import static io.floegate.eventlog.model.Privilege.VIEW_READ_PROPERTIES;
import static io.floegate.eventlog.model.Privilege.VIEW_WRITE_PROPERTIES;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.operation.Route;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * One request to the catalog API, with what it needs. Together the probes cover every route and every kind of update.
 *
 * @param needs for each need, the privilege and the path that it is needed on
 */
record Probe(String name, Route route, String path, String body, List<Map.Entry<Privilege, ObjectPath>> needs) {
    /** The objects that the probes aim at. */
    record Stage(ObjectPath namespace, ObjectPath table, ObjectPath view, String uuid) {
        static Stage make(Client root) {
            ObjectPath namespace = Lake.namespace(root, "stage");
            ObjectPath table = Lake.table(root, namespace, "t");
            return new Stage(
                    namespace, table, Lake.create(root, namespace.child(Kind.VIEW, "v")), Lake.uuidOf(root, table));
        }

        /** Makes the generic table {@code g} seem to be in the namespace, until the tap is reset. */
        void showGenericTable(Rig rig) {
            ObjectPath generic = namespace.child(Kind.TABLE, "g");
            if (rig.state().bindings().at(generic).isEmpty()) {
                rig.emit(new AccessEvent.ObjectBound(Id.random(), generic, "GENERIC:seen-before"));
            }
            rig.tap().on("GET .*/tables/g\\?.*", request -> Answer.error(404, "NoSuchTableException", "No such table"));
            rig.tap().on("GET .*/generic-tables/g", request -> Answer.of(200, "{'table':{'name':'g','format':'csv'}}"));
        }
    }

    Answer send(Client catalog) {
        URI base = route.isGeneric()
                ? URI.create(catalog.base().toString().replace("/v1/", "/polaris/v1/"))
                : catalog.base();
        return new Client(base, catalog.headers(), catalog.http())
                .send(route.method().name(), path, body);
    }

    static List<Probe> all(Stage stage) {
        ObjectPath ns = stage.namespace();
        ObjectPath t = stage.table();
        ObjectPath v = stage.view();
        ObjectPath newTable = ns.child(Kind.TABLE, "n");
        ObjectPath newView = ns.child(Kind.VIEW, "n");
        String nsUrl = Lake.url(ns);
        String tUrl = Lake.url(t);
        String register = "{'name':'%s','metadata-location':'file:/m.json'%s}";
        var probes = new ArrayList<>(List.of(
                of(Route.LIST_NAMESPACES, "/namespaces?parent=" + ns.name(), null, ns),
                of(Route.NAMESPACE_EXISTS, nsUrl, null, ns),
                of(Route.LIST_TABLES, nsUrl + "/tables", null, ns),
                of(Route.LIST_VIEWS, nsUrl + "/views", null, ns),
                of(Route.LIST_FUNCTIONS, nsUrl + "/functions", null, ns),
                of(
                        Route.CREATE_NAMESPACE,
                        "/namespaces",
                        Lake.definition(ns.child(Kind.NAMESPACE, "n")),
                        ns,
                        NAMESPACE_CREATE),
                of(Route.LOAD_NAMESPACE, nsUrl, null, ns, NAMESPACE_READ_PROPERTIES),
                of(Route.DROP_NAMESPACE, nsUrl, null, ns, NAMESPACE_DROP),
                of(
                        Route.UPDATE_NAMESPACE,
                        nsUrl + "/properties",
                        "{'updates':{'a':'b'}}",
                        ns,
                        NAMESPACE_WRITE_PROPERTIES),
                of(Route.CREATE_TABLE, nsUrl + "/tables", Lake.definition(newTable), ns, TABLE_CREATE),
                of(
                                Route.CREATE_TABLE,
                                nsUrl + "/tables",
                                "{'name':'n','stage-create':true,'schema':" + Lake.SCHEMA + "}",
                                ns,
                                TABLE_CREATE)
                        .as("staged"),
                of(
                                Route.UPDATE_TABLE,
                                Lake.url(newTable),
                                "{'requirements':[{'type':'assert-create'}],'updates':[" + Lake.SET_PROPERTY + "]}",
                                ns,
                                TABLE_CREATE)
                        .as("assert-create"),
                of(Route.REGISTER_TABLE, nsUrl + "/register", register.formatted("n", ""), ns, TABLE_CREATE),
                of(
                                Route.REGISTER_TABLE,
                                nsUrl + "/register",
                                register.formatted("t", ",'overwrite':true"),
                                t,
                                TABLE_FULL_METADATA)
                        .as("overwrite"),
                of(Route.LOAD_TABLE, tUrl, null, t, TABLE_READ_PROPERTIES),
                of(Route.TABLE_EXISTS, tUrl, null, t, TABLE_LIST),
                of(Route.UPDATE_TABLE, tUrl, Lake.commit(), t, TABLE_WRITE_PROPERTIES)
                        .as("empty"),
                of(Route.DROP_TABLE, tUrl, null, t, TABLE_DROP),
                of(Route.DROP_TABLE, tUrl + "?purgeRequested=True", null, t, TABLE_DROP, TABLE_DELETE_FILES)
                        .and(Lake.CATALOG, TABLE_DELETE_FILES)
                        .as("purge"),
                of(Route.UNREGISTER_TABLE, tUrl + "/unregister", null, t, TABLE_DROP, TABLE_READ_PROPERTIES),
                of(Route.RENAME_TABLE, "/tables/rename", Lake.rename(t, newTable), t, TABLE_DROP)
                        .and(ns, TABLE_LIST, TABLE_CREATE),
                of(
                        Route.COMMIT_TRANSACTION,
                        "/transactions/commit",
                        "{'table-changes':[{'identifier':%s,'requirements':[],'updates':[%s]}]}"
                                .formatted(Lake.identifier(t), Lake.SET_PROPERTY),
                        t,
                        TABLE_SET_PROPERTIES),
                of(Route.REPORT_METRICS, tUrl + "/metrics", "{'report-type':'scan-report'}", t, TABLE_READ_DATA)
                        .as("scan"),
                of(Route.REPORT_METRICS, tUrl + "/metrics", "{'report-type':'commit-report'}", t, TABLE_WRITE_FILES)
                        .as("commit"),
                of(Route.PLAN_SCAN, tUrl + "/plan", "{}", t, TABLE_READ_DATA),
                of(Route.FETCH_PLAN, tUrl + "/plan/p", null, t, TABLE_READ_DATA),
                of(Route.CANCEL_PLAN, tUrl + "/plan/p", null, t, TABLE_READ_DATA),
                of(Route.FETCH_TASKS, tUrl + "/tasks", "{'plan-task':'p'}", t, TABLE_READ_DATA),
                of(Route.LOAD_CREDENTIALS, tUrl + "/credentials", null, t, TABLE_READ_DATA),
                of(
                        Route.SIGN_REQUEST,
                        tUrl + "/sign",
                        "{'region':'r','uri':'http://127.0.0.1/b/k','method':'GET','headers':{}}",
                        t,
                        TABLE_READ_DATA),
                of(Route.CREATE_VIEW, nsUrl + "/views", Lake.definition(newView), ns, VIEW_CREATE),
                of(Route.REGISTER_VIEW, nsUrl + "/register-view", register.formatted("n", ""), ns, VIEW_CREATE),
                of(Route.LOAD_VIEW, Lake.url(v), null, v, VIEW_READ_PROPERTIES),
                of(Route.VIEW_EXISTS, Lake.url(v), null, v, VIEW_LIST),
                of(Route.REPLACE_VIEW, Lake.url(v), Lake.commit(Lake.SET_PROPERTY), v, VIEW_WRITE_PROPERTIES),
                of(Route.DROP_VIEW, Lake.url(v), null, v, VIEW_DROP),
                of(Route.RENAME_VIEW, "/views/rename", Lake.rename(v, newView), v, VIEW_DROP)
                        .and(ns, VIEW_LIST, VIEW_CREATE),
                of(Route.LIST_GENERIC_TABLES, nsUrl + "/generic-tables", null, ns)
                        .as("generic"),
                of(
                                Route.CREATE_GENERIC_TABLE,
                                nsUrl + "/generic-tables",
                                "{'name':'n','format':'csv'}",
                                ns,
                                TABLE_CREATE)
                        .as("generic"),
                of(
                                Route.LOAD_GENERIC_TABLE,
                                nsUrl + "/generic-tables/g",
                                null,
                                ns.child(Kind.TABLE, "g"),
                                TABLE_READ_PROPERTIES)
                        .as("generic"),
                of(Route.DROP_GENERIC_TABLE, nsUrl + "/generic-tables/g", null, ns.child(Kind.TABLE, "g"), TABLE_DROP)
                        .as("generic"),
                of(Route.LOAD_FUNCTION, nsUrl + "/functions/f", null, ns.child(Kind.FUNCTION, "f"), FUNCTION_READ)));
        updates(stage.uuid())
                .forEach((update, privilege) ->
                        probes.add(of(Route.UPDATE_TABLE, tUrl, Lake.commit(update), t, privilege)
                                .as(privilege + " " + update.substring(11, 20))));
        return probes;
    }

    private static Map<String, Privilege> updates(String uuid) {
        var updates = new LinkedHashMap<String, Privilege>();
        BiConsumer<String, Privilege> add = (fields, privilege) -> updates.put("{'action':" + fields + "}", privilege);
        add.accept("'assign-uuid','uuid':'" + uuid + "'", TABLE_ASSIGN_UUID);
        add.accept("'upgrade-format-version','format-version':3", TABLE_UPGRADE_FORMAT_VERSION);
        add.accept("'add-schema','schema':" + Lake.SCHEMA, TABLE_ADD_SCHEMA);
        add.accept("'set-current-schema','schema-id':0", TABLE_SET_CURRENT_SCHEMA);
        add.accept("'remove-schemas','schema-ids':[1]", TABLE_REMOVE_SCHEMAS);
        add.accept("'add-spec','spec':{'spec-id':1,'fields':[]}", TABLE_ADD_PARTITION_SPEC);
        add.accept("'set-default-spec','spec-id':0", TABLE_SET_DEFAULT_PARTITION_SPEC);
        add.accept("'remove-partition-specs','spec-ids':[1]", TABLE_REMOVE_PARTITION_SPECS);
        add.accept("'add-sort-order','sort-order':{'order-id':0,'fields':[]}", TABLE_ADD_SORT_ORDER);
        add.accept("'set-default-sort-order','sort-order-id':0", TABLE_SET_DEFAULT_SORT_ORDER);
        updates.put(Lake.addSnapshot(1), TABLE_ADD_SNAPSHOT);
        updates.put(Lake.setRef("main", 1), TABLE_SET_SNAPSHOT_REF);
        add.accept("'remove-snapshots','snapshot-ids':[1]", TABLE_REMOVE_SNAPSHOTS);
        add.accept("'remove-snapshot-ref','ref-name':'b'", TABLE_REMOVE_SNAPSHOT_REF);
        add.accept("'set-location','location':'file:/elsewhere'", TABLE_SET_LOCATION);
        updates.put(Lake.SET_PROPERTY, TABLE_SET_PROPERTIES);
        add.accept("'remove-properties','removals':['a']", TABLE_REMOVE_PROPERTIES);
        add.accept(
                "'set-statistics','statistics':{'snapshot-id':1,'statistics-path':'file:/s','file-size-in-bytes':1,'file-footer-size-in-bytes':1,'blob-metadata':[]}",
                TABLE_SET_STATISTICS);
        add.accept("'remove-statistics','snapshot-id':1", TABLE_REMOVE_STATISTICS);
        add.accept(
                "'set-partition-statistics','partition-statistics':{'snapshot-id':1,'statistics-path':'file:/s','file-size-in-bytes':1}",
                TABLE_SET_PARTITION_STATISTICS);
        add.accept("'remove-partition-statistics','snapshot-id':1", TABLE_REMOVE_PARTITION_STATISTICS);
        add.accept(
                "'add-encryption-key','encryption-key':{'key-id':'k','encrypted-key-metadata':'AA=='}",
                TABLE_MANAGE_ENCRYPTION_KEYS);
        add.accept("'remove-encryption-key','key-id':'k'", TABLE_MANAGE_ENCRYPTION_KEYS);
        return updates;
    }

    private static Probe of(Route route, String path, String body, ObjectPath on, Privilege... privileges) {
        return new Probe(route.id(), route, path, body, List.of()).and(on, privileges);
    }

    private Probe and(ObjectPath on, Privilege... privileges) {
        return new Probe(
                name,
                route,
                path,
                body,
                Stream.concat(needs.stream(), Stream.of(privileges).map(privilege -> Map.entry(privilege, on)))
                        .toList());
    }

    private Probe as(String variant) {
        return new Probe(name + " (" + variant + ")", route, path, body, needs);
    }
}
