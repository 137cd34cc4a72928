package io.floegate.gateway.harness;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.http.Percent;

/** Paths and request bodies for the test catalog, and the making of its objects. */
public final class Lake {
    public static final ObjectPath CATALOG = ObjectPath.ofCatalog(Rig.CATALOG);
    public static final String SCHEMA =
            "{'type':'struct','schema-id':0,'fields':[{'id':1,'name':'id','required':false,'type':'long'}]}";
    public static final String VIEW_VERSION =
            "{'version-id':1,'timestamp-ms':1,'schema-id':0,'summary':{},'default-namespace':[],"
                    + "'representations':[{'type':'sql','sql':'select 1','dialect':'spark'}]}";
    public static final String SET_PROPERTY = "{'action':'set-properties','updates':{'owner':'someone'}}";

    private Lake() {}

    /** Makes a top-level namespace with a fresh name. */
    public static ObjectPath namespace(Client catalog, String label) {
        return create(catalog, CATALOG.child(Kind.NAMESPACE, Rig.unique(label)));
    }

    public static ObjectPath table(Client catalog, ObjectPath namespace, String name) {
        return create(catalog, namespace.child(Kind.TABLE, name));
    }

    public static ObjectPath create(Client catalog, ObjectPath path) {
        catalog.post(collection(path), definition(path)).expect(200);
        return path;
    }

    /** The body that creates the object. */
    public static String definition(ObjectPath path) {
        return switch (path.kind()) {
            case NAMESPACE -> "{'namespace':%s}".formatted(levels(path));
            case TABLE -> "{'name':'%s','schema':%s}".formatted(path.name(), SCHEMA);
            default ->
                "{'name':'%s','schema':%s,'view-version':%s,'properties':{}}"
                        .formatted(path.name(), SCHEMA, VIEW_VERSION);
        };
    }

    /** The object's URL, after the prefix. */
    public static String url(ObjectPath path) {
        return path.kind() == Kind.NAMESPACE
                ? "/namespaces/"
                        + path.namespace().stream().map(Percent::encode).collect(joining("%1F"))
                : collection(path) + "/" + Percent.encode(path.name());
    }

    /** The URL at which objects like this one are created. */
    public static String collection(ObjectPath path) {
        return path.kind() == Kind.NAMESPACE
                ? "/namespaces"
                : url(path.parent()) + "/" + path.kind().label() + "s";
    }

    public static String identifier(ObjectPath path) {
        return "{'namespace':%s,'name':'%s'}".formatted(levels(path), path.name());
    }

    public static String rename(ObjectPath from, ObjectPath to) {
        return "{'source':%s,'destination':%s}".formatted(identifier(from), identifier(to));
    }

    public static String commit(String... updates) {
        return "{'requirements':[],'updates':[%s]}".formatted(String.join(",", updates));
    }

    /** The commit that makes a staged table with the usual schema. */
    public static String commitOfStaged(JsonNode metadata) {
        return ("{'requirements':[{'type':'assert-create'}],'updates':[{'action':'assign-uuid','uuid':'%s'},"
                        + "{'action':'add-schema','schema':%s},{'action':'set-current-schema','schema-id':-1},"
                        + "{'action':'add-spec','spec':{'spec-id':0,'fields':[]}},{'action':'set-default-spec','spec-id':-1},"
                        + "{'action':'add-sort-order','sort-order':{'order-id':0,'fields':[]}},{'action':'set-default-sort-order','sort-order-id':-1},"
                        + "{'action':'set-location','location':'%s'}]}")
                .formatted(
                        metadata.get("table-uuid").asText(),
                        SCHEMA,
                        metadata.get("location").asText());
    }

    public static String setRef(String ref, long snapshot) {
        return "{'action':'set-snapshot-ref','ref-name':'%s','type':'branch','snapshot-id':%d}"
                .formatted(ref, snapshot);
    }

    /** A snapshot whose number is also its sequence number. */
    public static String addSnapshot(long snapshot) {
        return "{'action':'add-snapshot','snapshot':{'snapshot-id':%d,'sequence-number':%d,'timestamp-ms':%d,'manifest-list':'file:/none.avro','summary':{'operation':'append'}}}"
                .formatted(snapshot, snapshot, System.currentTimeMillis());
    }

    public static String uuidOf(Client catalog, ObjectPath table) {
        return catalog.get(url(table))
                .expect(200)
                .json()
                .at("/metadata/table-uuid")
                .asText();
    }

    private static String levels(ObjectPath path) {
        return path.namespace().stream().map(level -> "'" + level + "'").collect(joining(",", "[", "]"));
    }
}
