package io.floegate.gateway.lineage;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A namespace with the table {@code users}, whose column {@code email} has a restricted tag; a job that is cleared and may
 * do anything there; and an analyst who may read there, but is not cleared.
 */
final class Scene {
    static final String TRINO = "trino://trino:8080";

    final Rig rig;
    final Cli root;
    final String pii = Rig.unique("PII").toUpperCase(Locale.ROOT);
    final ObjectPath namespace;
    final User job;
    final User analyst;
    final ObjectPath users;

    private long snapshots;

    Scene(Rig rig) {
        this.rig = rig;
        root = Cli.as(rig.root());
        namespace = Lake.namespace(rig.root().catalog(), "ol");
        job = worker("job");
        analyst = rig.user("analyst");
        rig.allow(analyst, Privilege.TABLE_READ_DATA, namespace);
        users = table("users", "id", "region", "email");
        root.run("tag add %s %s --column email", pii, users).json();
        root.run("tag restrict %s", pii).json();
    }

    User worker(String label) {
        User user = rig.user(label);
        rig.allow(user, Privilege.CATALOG_MANAGE_CONTENT, namespace);
        root.run("tag clear %s --to principal:%s", pii, user.name()).json();
        return user;
    }

    ObjectPath path(String name) {
        return namespace.child(Kind.TABLE, name);
    }

    ObjectPath table(String name, String... columns) {
        return table(job.catalog(), name, columns);
    }

    ObjectPath table(Client catalog, String name, String... columns) {
        catalog.post(Lake.url(namespace) + "/tables", "{'name':'%s','schema':%s}".formatted(name, schema(columns)))
                .expect(200);
        return path(name);
    }

    static String schema(String... columns) {
        return IntStream.range(0, columns.length)
                .mapToObj(i -> "{'id':%d,'name':'%s','required':false,'type':'string'}".formatted(i + 1, columns[i]))
                .collect(joining(",", "{'type':'struct','fields':[", "]}"));
    }

    void rename(ObjectPath from, ObjectPath to) {
        job.catalog().post("/tables/rename", Lake.rename(from, to)).expect(204);
    }

    void append(Client catalog, ObjectPath table) {
        catalog.post(Lake.url(table), Lake.commit(Lake.addSnapshot(++snapshots), Lake.setRef("main", snapshots)))
                .expect(200);
    }

    boolean isClosed(ObjectPath table) {
        int status = analyst.catalog().get(Lake.url(table)).status();
        assertThat(status).isIn(200, 403);
        return status == 403;
    }

    /** The columns that carry the tag, with "*" for the table as a whole. */
    List<String> taggedColumns(ObjectPath table) {
        return root.run("tag show %s", table)
                .json()
                .get("tags")
                .valueStream()
                .filter(tag -> tag.get("name").asText().equals(pii))
                .map(tag -> tag.get("column").asText("*"))
                .toList();
    }

    Dataset byLocation(ObjectPath table) {
        return Dataset.of(
                "file",
                URI.create(rig.direct()
                                .get(Lake.url(table))
                                .json()
                                .at("/metadata/location")
                                .asText())
                        .getPath());
    }

    static Dataset inTrino(ObjectPath table) {
        return Dataset.of(TRINO, table.toString());
    }

    /** As Spark names a table. For one that is not there yet, it makes the location up. */
    Dataset inSpark(ObjectPath table) {
        String name = namespace.name() + "." + table.name();
        Dataset located = rig.direct().get(Lake.url(table)).status() == 200
                ? byLocation(table)
                : Dataset.of("file", table.catalog() + "/" + name.replace('.', '/'));
        return located.with("'symlinks':{'identifiers':[{'namespace':'%s','name':'%s','type':'TABLE'}]}"
                        .formatted(rig.url(), name))
                .with("'catalog':{'framework':'iceberg','type':'rest','name':'spark_name','warehouseUri':'%s'}"
                        .formatted(table.catalog()));
    }

    JsonNode report(Dataset input, Dataset output) {
        return report(job.http(), input, output).expect(200).json();
    }

    static Answer report(Client reporter, Dataset input, Dataset output) {
        return reporter.post(
                LineageApi.MOUNT,
                event("COMPLETE", "copy", "{'runId':'%s'}".formatted(UUID.randomUUID()), List.of(input), output));
    }

    static String event(String type, String job, String run, List<Dataset> inputs, Dataset output) {
        return "{'eventTime':'2026-01-01T00:00:00Z','eventType':'%s','run':%s,'job':{'namespace':'n','name':'%s'},'inputs':%s,'outputs':[%s]}"
                .formatted(type, run, job, inputs, output);
    }

    List<JsonNode> alerts(String kind) {
        return root.run("alerts")
                .json()
                .get("alerts")
                .valueStream()
                .filter(alert -> alert.get("kind").asText().equals(kind))
                .toList();
    }

    /** Its text is its JSON in an event. */
    record Dataset(String namespace, String name, List<String> facets) {
        static Dataset of(String namespace, String name) {
            return new Dataset(namespace, name, List.of());
        }

        Dataset with(String facet) {
            return new Dataset(
                    namespace,
                    name,
                    Stream.concat(facets.stream(), Stream.of(facet)).toList());
        }

        /** @param columns each as {@code TO=FROM}, as one name for both, or as {@code TO=} for no source */
        Dataset from(Dataset source, String... columns) {
            return with(Stream.of(columns)
                    .map(column -> column.split("=", -1))
                    .map(names -> "'%s':{'inputFields':[%s]}"
                            .formatted(
                                    names[0],
                                    names[names.length - 1].isEmpty() ? "" : source.field(names[names.length - 1])))
                    .collect(joining(",", "'columnLineage':{'fields':{", "}}")));
        }

        String field(String column) {
            return "{'namespace':'%s','name':'%s','field':'%s'}".formatted(namespace, name, column);
        }

        @Override
        public String toString() {
            return "{'namespace':'%s','name':'%s','facets':{%s}}".formatted(namespace, name, String.join(",", facets));
        }
    }
}
