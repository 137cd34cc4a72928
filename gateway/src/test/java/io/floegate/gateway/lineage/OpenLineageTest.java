package io.floegate.gateway.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.enforce.LineageRights;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineageClient;
import io.openlineage.client.OpenLineageClientUtils;
import io.openlineage.client.transports.ApiKeyTokenProvider;
import io.openlineage.client.transports.HttpConfig;
import io.openlineage.client.transports.HttpTransport;
import java.net.URI;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** OpenLineage's own client makes and sends the events. A Flink job fills users from a topic, and a Spark job fills mart from users. */
class OpenLineageTest {
    private static final OpenLineage OL = new OpenLineage(URI.create("https://example.com/producer"));
    private static final String BROKER = "kafka://broker:9092";

    private final Rig rig = Rig.shared();
    private final Cli root = Cli.as(rig.root());
    private final String pii = Rig.unique("PII").toUpperCase(Locale.ROOT);
    private final String topic = Rig.unique("users");
    private final ObjectPath crm = Lake.namespace(rig.root().catalog(), "crm");
    private final ObjectPath users = table(rig.root().catalog(), "users");
    private final ObjectPath mart = table(rig.root().catalog(), "mart");
    private final User job = rig.user("job");
    private final User analyst = rig.user("analyst");

    @BeforeEach
    void grant() {
        rig.allow(analyst, Privilege.TABLE_READ_DATA, crm);
        rig.allow(job, Privilege.TABLE_WRITE_DATA, crm);
        root.run("tag restrict %s", pii).json();
    }

    private ObjectPath table(Client catalog, String name) {
        catalog.post(Lake.url(crm) + "/tables", """
                {'name':'%s','schema':{'type':'struct','fields':[{'id':1,'name':'id','required':false,'type':'long'},
                 {'id':2,'name':'email','required':false,'type':'string'}]}}""".formatted(name)).expect(200);
        return crm.child(Kind.TABLE, name);
    }

    /** Both integrations name an Iceberg table by its location. */
    private String pathOf(ObjectPath table) {
        return URI.create(rig.direct()
                        .get(Lake.url(table))
                        .json()
                        .at("/metadata/location")
                        .asText())
                .getPath();
    }

    private OpenLineage.RunEvent flink() {
        return event(
                OL.newInputDatasetBuilder().namespace(BROKER).name(topic).build(),
                OL.newOutputDatasetBuilder()
                        .namespace("file")
                        .name(pathOf(users))
                        .build());
    }

    /** Spark adds the table's name, without its catalog, under the catalog's URI. */
    private OpenLineage.RunEvent spark(ObjectPath target, String sourcePath, String targetPath, String column) {
        var source = OL.newInputFieldBuilder()
                .namespace("file")
                .name(sourcePath)
                .field(column)
                .build();
        var made = OL.newColumnLineageDatasetFacetFieldsAdditionalBuilder()
                .inputFields(List.of(source))
                .build();
        var columns = OL.newColumnLineageDatasetFacetBuilder()
                .fields(OL.newColumnLineageDatasetFacetFieldsBuilder()
                        .put("id", made)
                        .put("email", made)
                        .build())
                .build();
        return event(
                OL.newInputDatasetBuilder()
                        .namespace("file")
                        .name(sourcePath)
                        .facets(symlink(users).build())
                        .build(),
                OL.newOutputDatasetBuilder()
                        .namespace("file")
                        .name(targetPath)
                        .facets(symlink(target).columnLineage(columns).build())
                        .build());
    }

    private OpenLineage.RunEvent spark(String column) {
        return spark(mart, pathOf(users), pathOf(mart), column);
    }

    private OpenLineage.DatasetFacetsBuilder symlink(ObjectPath table) {
        return OL.newDatasetFacetsBuilder()
                .symlinks(OL.newSymlinksDatasetFacet(List.of(OL.newSymlinksDatasetFacetIdentifiers(
                        rig.url().toString(), crm.name() + "." + table.name(), "TABLE"))));
    }

    private static OpenLineage.RunEvent event(OpenLineage.InputDataset input, OpenLineage.OutputDataset output) {
        return OL.newRunEventBuilder()
                .eventType(OpenLineage.RunEvent.EventType.COMPLETE)
                .eventTime(ZonedDateTime.now(ZoneOffset.UTC))
                .run(OL.newRunBuilder().runId(UUID.randomUUID()).build())
                .job(OL.newJobBuilder().namespace("default").name("copy").build())
                .inputs(List.of(input))
                .outputs(List.of(output))
                .build();
    }

    private void emit(User sender, OpenLineage.RunEvent event) throws Exception {
        var key = new ApiKeyTokenProvider();
        key.setApiKey(sender.token());
        var config = new HttpConfig();
        config.setUrl(rig.url());
        config.setAuth(key);
        var client = new OpenLineageClient(new HttpTransport(config));
        try {
            client.emit(event);
        } finally {
            client.close();
        }
    }

    private Answer post(User sender, String body) {
        return sender.http().sendBytes("POST", LineageApi.MOUNT, body.getBytes(UTF_8));
    }

    private void tagTopic(String verb) {
        root.run("tag %s %s.EMAIL %s/%s --column email", verb, pii, BROKER, topic)
                .json();
    }

    private List<Integer> loads(ObjectPath... tables) {
        return Stream.of(tables)
                .map(table -> analyst.catalog().get(Lake.url(table)).status())
                .toList();
    }

    @Test
    void reportedEdgesCarryATopicsTagIntoBothTables() throws Exception {
        emit(job, flink());
        emit(job, spark("email"));
        assertThat(loads(users, mart)).containsExactly(200, 200);

        tagTopic("add");
        assertThat(loads(users, mart)).containsExactly(403, 403);
        tagTopic("remove");
        assertThat(loads(users, mart)).containsExactly(200, 200);
    }

    @Test
    void onlyTheColumnsThatAreCopiedBringTheirTags() throws Exception {
        root.run("tag add %s %s --column email", pii, users).json();
        emit(job, spark("id"));
        assertThat(loads(users, mart)).containsExactly(403, 200);
        emit(job, spark("email"));
        assertThat(loads(users, mart)).containsExactly(403, 403);
    }

    @Test
    void aColumnThatCannotBeFoundStandsForAll() throws Exception {
        root.run("tag add %s %s --column email", pii, users).json();
        emit(job, spark("renamed_since"));
        assertThat(loads(mart)).containsExactly(403);
    }

    @Test
    void aTableThatTheGatewayHasNeverSeenIsFoundByItsSymlink() throws Exception {
        root.run("tag add %s %s", pii, users).json();
        ObjectPath unseen = table(rig.direct(), "unseen");
        emit(job, spark(unseen, "/another/mount/users", "/another/mount/unseen", "email"));
        assertThat(loads(unseen)).containsExactly(403);
    }

    @Test
    void aRepeatedEventRecordsNothingAndLiftsNoBlock() throws Exception {
        root.run("tag add %s %s", pii, users).json();
        emit(job, spark("email"));
        root.run("lineage change %s %s --block %s", users, mart, pii).json();
        long revision = rig.state().revision();

        emit(job, spark("email"));
        assertThat(rig.state().revision()).isEqualTo(revision);
        emit(job, spark("id"));
        assertThat(loads(mart)).containsExactly(200);
    }

    @Test
    void reportingTakesTheRightToWriteTheTarget() {
        tagTopic("add");
        String event = OpenLineageClientUtils.toJson(flink());

        assertThat(post(analyst, event).expect(403).message()).contains("TABLE_ADD_SNAPSHOT");
        assertThat(post(rig.user("stranger"), event).expect(200).json().get("ignored"))
                .hasSize(1);
        rig.anonymous()
                .sendBytes("POST", LineageApi.MOUNT, event.getBytes(UTF_8))
                .expect(401);
        assertThat(loads(users)).containsExactly(200);
    }

    @Test
    void aMalformedOrOversizedEventIsRefusedWithItsCauseAndRecordsNothing() {
        String event = OpenLineageClientUtils.toJson(flink());
        long revision = rig.state().revision();

        Map.of(
                        event.substring(0, event.length() - 1),
                        "JSON",
                        event.replace("\"eventTime\"", "\"time\""),
                        "eventTime",
                        event.replace("\"" + topic + "\"", "7"),
                        "name",
                        event.replace("\"inputs\":[", "\"inputs\":[null,"),
                        "inputs",
                        event + " ".repeat(LineageApi.BODY_BYTES),
                        "large")
                .forEach((body, cause) ->
                        assertThat(post(job, body).expect(400).message()).contains(cause));
        assertThat(rig.state().revision()).isEqualTo(revision);
    }

    private Answer report(String inputs, String output) {
        return job.http()
                .post(
                        LineageApi.MOUNT,
                        "{'eventTime':'2026-01-01T00:00:00Z','job':{'namespace':'n','name':'j'},'inputs':[%s],'outputs':[%s]}"
                                .formatted(inputs, output))
                .expect(200);
    }

    private static String dataset(String namespace, String name) {
        return "{'namespace':'%s','name':'%s'}".formatted(namespace, name);
    }

    private static String field(String dataset, String name) {
        return dataset.replace("}", ",'field':'%s'}".formatted(name));
    }

    /** The table mart, whose columns are made of the first fields, and whose rows are picked by the others. */
    private String martOf(String fields, String filters) {
        return dataset("file", pathOf(mart))
                .replace(
                        "}",
                        ",'facets':{'columnLineage':{'fields':{'id':{'inputFields':[%s]},'email':{'inputFields':[%s]}},'dataset':[%s]}}}"
                                .formatted(fields, fields, filters));
    }

    @Test
    void aKafkaRecordsValueHoldsAllOfItsFields() {
        tagTopic("add");
        report(dataset(BROKER, topic), martOf(field(dataset(BROKER, topic), "value"), ""));
        assertThat(loads(mart)).containsExactly(403);
    }

    @Test
    void anInputOfWhichTheColumnLineageSaysNothingBringsAllItsTags() {
        root.run("tag add %s %s --column email", pii, users).json();
        String input = dataset("file", pathOf(users));
        String other = field(dataset(BROKER, topic), "id");
        report(input, martOf(other, field(input, "id")));
        assertThat(loads(mart)).containsExactly(200);
        report(input, martOf(other, ""));
        assertThat(loads(mart)).containsExactly(403);
    }

    @Test
    void flinkSqlNamesATableWithoutANamespaceAndSeveralTopicsAtOnce() {
        tagTopic("add");
        report(dataset(BROKER, "clicks;" + topic), dataset("", users.toString()));
        assertThat(loads(users)).containsExactly(403);
    }

    @Test
    void aPartitionBringsTheTagsOfItsDirectoryAndASiblingDoesNot() {
        root.run("tag add %s s3://raw/%s", pii, topic).json();
        report(dataset("s3://raw", topic + "-old/day=1"), dataset("file", pathOf(users)));
        report(dataset("s3://raw", topic + "/day=1"), dataset("file", pathOf(mart)));
        assertThat(loads(users, mart)).containsExactly(200, 403);
    }

    @Test
    void anEventThatComesAfterItsInputWasDroppedStillBringsItsTags() {
        String input = dataset("file", pathOf(users));
        root.run("tag add %s %s", pii, users).json();
        rig.root().catalog().delete(Lake.url(users)).expect(204);
        report(input, dataset("file", pathOf(mart)));
        assertThat(loads(mart)).containsExactly(403);
    }

    @Test
    void aPasswordInANamespaceIsNotKept() {
        report(
                dataset("postgres://ann:MARKER;x@db:5432", "crm.users") + "," + dataset("db.example:5432", "crm"),
                dataset("file", pathOf(mart)));
        assertThat(root.run("lineage show %s", mart).json().findValuesAsText("source"))
                .containsExactlyInAnyOrder("postgres://db:5432/crm.users", "dataset://db.example:5432/crm");
    }

    @Test
    void everNewColumnsComeToCountAsAllAndThenRecordNothing() {
        String input = dataset(BROKER, topic);
        IntFunction<Integer> round = number -> report(
                        input,
                        martOf(
                                IntStream.range(0, Edge.MAX_LINKS / 2)
                                        .mapToObj(i -> field(input, "c%d_%d".formatted(number, i)))
                                        .collect(Collectors.joining(",")),
                                ""))
                .json()
                .get("edges")
                .asInt();
        assertThat(IntStream.range(0, 3).mapToObj(round)).containsExactly(1, 1, 0);
        tagTopic("add");
        assertThat(loads(mart)).containsExactly(403);
    }

    @Test
    void everNewSourcesAreIgnoredInTheEndUnlessTheyCarryATag() {
        String output = dataset("file", pathOf(mart));
        report(
                IntStream.range(0, LineageRights.MAX_SOURCES)
                        .mapToObj(i -> dataset("s3://raw", topic + "/" + i))
                        .collect(Collectors.joining(",")),
                output);
        assertThat(report(dataset(BROKER, topic), output)
                        .json()
                        .at("/ignored/0")
                        .asText())
                .isEqualTo(topic);
        assertThat(Cli.as(job).run("lineage add %s/%s %s", BROKER, topic, mart).err())
                .contains("1000 sources");
        tagTopic("add");
        report(dataset(BROKER, topic), output);
        assertThat(loads(mart)).containsExactly(403);
    }
}
