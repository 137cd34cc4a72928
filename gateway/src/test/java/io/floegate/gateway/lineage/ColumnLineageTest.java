package io.floegate.gateway.lineage;

import static io.floegate.gateway.lineage.Scene.inTrino;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.lineage.Scene.Dataset;
import io.floegate.projections.state.DescribedWrites;
import java.util.List;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which columns of a copy take a tag, from events in the forms that engines send. */
class ColumnLineageTest {
    private final Scene scene = new Scene(Rig.shared());
    private final Dataset users = scene.inSpark(scene.users);
    private final String application = UUID.randomUUID().toString();

    private void spark(String app, String type, String job, Dataset output) {
        String run = "{'runId':'%s','facets':{'parent':{'run':{'runId':'%s'}}}}"
                .formatted(UUID.nameUUIDFromBytes((app + job).getBytes(UTF_8)), app);
        post(Scene.event(type, "app." + job, run, type.equals("RUNNING") ? List.of() : List.of(users), output));
    }

    private void post(String event) {
        scene.job.http().post(LineageApi.MOUNT, event).expect(200);
    }

    private void wrappers(String app, ObjectPath copy) {
        spark(app, "COMPLETE", "atomic_create_table_as_select.ol_copy", scene.inSpark(copy));
        spark(app, "COMPLETE", "command_result", scene.inSpark(copy));
    }

    /** The inner write may report its end before the table is created, or after. */
    private ObjectPath createAsSelect(boolean endsFirst, String... columns) {
        ObjectPath copy = scene.path("copy");
        for (String type : endsFirst ? List.of("START", "RUNNING", "COMPLETE") : List.of("START", "RUNNING")) {
            spark(
                    application,
                    type,
                    "append_data.lake_ol_copy",
                    scene.inSpark(copy).from(users, columns));
        }
        scene.table(
                "copy",
                Stream.of(columns).map(column -> column.split("=", -1)[0]).toArray(String[]::new));
        return copy;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void sparksWrapperEventsLeaveACopyWithoutTheColumnOpen(boolean endsFirst) {
        ObjectPath copy = createAsSelect(endsFirst, "id", "region");
        if (!endsFirst) {
            spark(
                    application,
                    "COMPLETE",
                    "append_data.lake_ol_copy",
                    scene.inSpark(copy).from(users, "id", "region"));
        }
        wrappers(application, copy);

        assertThat(scene.isClosed(copy)).isFalse();
        scene.root.run("tag add %s %s --column region", scene.pii, scene.users).json();
        assertThat(scene.taggedColumns(copy)).containsExactly("region");
    }

    @Test
    void aCopyOfTheColumnIsClosedFromTheMomentOfItsCreation() {
        ObjectPath copy = createAsSelect(false, "id", "contact=email");

        assertThat(scene.isClosed(copy)).isTrue();
        assertThat(scene.taggedColumns(copy)).containsExactly("contact");
        assertThat(scene.root.run("lineage unmatched").out()).doesNotContain(scene.namespace.name() + "/");
    }

    @ParameterizedTest
    @CsvSource({"count(*),false", "max(id),false", "max(email),true", "count(nowhere),true"})
    void anAggregateThatIcebergAnswersStandsForItsColumn(String aggregate, boolean closed) {
        ObjectPath copy = createAsSelect(true, "n=" + aggregate);
        wrappers(application, copy);

        assertThat(scene.isClosed(copy)).isEqualTo(closed);
    }

    @Test
    void theWrappersOfAWriteWhoseColumnsWereNeverToldBringEveryTag() {
        ObjectPath copy = createAsSelect(true, "id");
        wrappers(UUID.randomUUID().toString(), copy);

        assertThat(scene.taggedColumns(copy)).containsExactly("*");
    }

    @Test
    void aLaterWriteOfTheSameApplicationWithoutColumnsBringsEveryTag() {
        ObjectPath copy = createAsSelect(true, "id");
        spark(application, "COMPLETE", "append_data.again", scene.inSpark(copy));

        assertThat(scene.isClosed(copy)).isTrue();
    }

    @Test
    void whatAWrapperDoesNameCounts() {
        ObjectPath copy = createAsSelect(true, "id", "x=region");
        spark(
                application,
                "COMPLETE",
                "atomic_replace_table_as_select.ol_copy",
                scene.inSpark(copy).from(users, "x=email"));

        assertThat(scene.taggedColumns(copy)).containsExactly("x");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{'id':{}}", "{'id':{'inputs':[]}}"})
    void explicitLineageThatNamesNoSourceLeavesTheListedInputsInForce(String fields) {
        ObjectPath copy = scene.table("copy", "id");
        scene.report(users, inTrino(copy).with("'lineage':{'fields':%s}".formatted(fields)));

        assertThat(scene.isClosed(copy)).isTrue();
    }

    @Test
    void aReaderCannotFillTheLogWithRunsOfTablesThatItMayNotWrite() {
        IntConsumer start = run -> scene.analyst
                .http()
                .post(
                        LineageApi.MOUNT,
                        Scene.event(
                                "START",
                                "j",
                                "{'runId':'%d'}".formatted(run),
                                List.of(users),
                                inTrino(scene.path("future")).from(users, "id")))
                .expect(200);
        start.accept(0);
        DescribedWrites before = scene.rig.state().reporting().described();
        start.accept(1);

        assertThat(scene.rig.state().reporting().described()).isEqualTo(before);
    }

    @Test
    void aRunThatNamesItsColumnsOnlyAtItsEndClosesItsTargetUntilThen() {
        ObjectPath copy = scene.table("copy", "id");
        post(Scene.event("START", "model", "{'runId':'1'}", List.of(users), inTrino(copy)));
        assertThat(scene.isClosed(copy)).isTrue();

        post(Scene.event(
                "COMPLETE",
                "model",
                "{'runId':'1'}",
                List.of(users),
                inTrino(copy).from(users, "id")));
        assertThat(scene.isClosed(copy)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"START", "COMPLETE"})
    void aRunTakesBackNothingThatAnotherHasLeftInDoubt(String other) {
        ObjectPath copy = scene.table("copy", "id");
        post(Scene.event("START", "model", "{'runId':'1'}", List.of(users), inTrino(copy)));
        post(Scene.event(other, "model", "{'runId':'2'}", List.of(users), inTrino(copy)));
        post(Scene.event(
                "COMPLETE",
                "model",
                "{'runId':'1'}",
                List.of(users),
                inTrino(copy).from(users, "id")));

        assertThat(scene.isClosed(copy)).isTrue();
    }

    @Test
    void aRunThatNamedItsColumnsAtItsStartNeedNotRepeatThem() {
        ObjectPath copy = scene.table("copy", "id");
        post(Scene.event(
                "START", "task", "{'runId':'1'}", List.of(users), inTrino(copy).from(users, "id")));
        post(Scene.event("COMPLETE", "task", "{'runId':'1'}", List.of(users), inTrino(copy)));

        assertThat(scene.isClosed(copy)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"id item=", "id"})
    void aColumnWithoutSourcesTakesEveryTagAndItsNeighbourNone(String columns) {
        ObjectPath copy = scene.table("copy", "id", "item");
        scene.report(users, inTrino(copy).from(users, columns.split(" ")));

        assertThat(scene.isClosed(copy)).isTrue();
        assertThat(scene.taggedColumns(copy)).containsExactly("item");
    }

    @Test
    void soDoesAColumnThatAnAwaitedTableTurnsOutToHave() {
        scene.report(users, inTrino(scene.path("copy")).from(users, "id"));

        assertThat(scene.taggedColumns(scene.table("copy", "id", "item"))).containsExactly("item");
    }

    @Test
    void aMergeThatNamesOnlyAColumnsOwnOldValueMayHaveAssignedAnything() {
        ObjectPath merged = scene.table("merged", "id", "contact");
        Dataset target = scene.inSpark(merged);
        String facet =
                "'columnLineage':{'fields':{'id':{'inputFields':[%s]},'contact':{'inputFields':[%s]}},'dataset':[%s]}"
                        .formatted(target.field("id"), target.field("contact"), users.field("id"));

        post(Scene.event(
                "COMPLETE",
                "app.replace_data.lake_ol_merged",
                "{'runId':'1'}",
                List.of(target, users),
                target.with(facet)));

        assertThat(scene.taggedColumns(merged)).containsExactlyInAnyOrder("id", "contact");
    }

    @Test
    void aColumnThatIsFilledFromAnotherOfItsTableTakesItsTag() {
        scene.report(users, users.from(users, "id", "region=email", "email"));
        ObjectPath copy = scene.table("copy", "region");
        scene.report(users, inTrino(copy).from(users, "region"));
        assertThat(scene.isClosed(copy)).isTrue();

        scene.root.run("lineage remove %s %s", scene.users, scene.users).json();
        assertThat(scene.taggedColumns(scene.users)).containsExactly("email");
        assertThat(scene.isClosed(copy)).isFalse();
    }

    @Test
    void aColumnThatAReplaceDropsIsNotInDoubt() {
        ObjectPath copy = scene.table("copy", "id", "old");
        scene.report(
                users,
                scene.inSpark(copy)
                        .from(users, "id")
                        .with("'schema':{'fields':[{'name':'id'}]}")
                        .with("'lifecycleStateChange':{'lifecycleStateChange':'OVERWRITE'}"));

        assertThat(scene.isClosed(copy)).isFalse();
    }

    @Test
    void aFieldThatIsLeftOutOfAStructPutsItInDoubt() {
        ObjectPath copy = scene.path("copy");
        scene.job
                .catalog()
                .post(
                        Lake.url(scene.namespace) + "/tables",
                        "{'name':'copy','schema':{'type':'struct','fields':[{'id':9,'name':'s','required':false,'type':%s}]}}"
                                .formatted(Scene.schema("a", "b")))
                .expect(200);

        scene.report(users, inTrino(copy).from(users, "s.a=id", "s.b=region"));
        assertThat(scene.isClosed(copy)).isFalse();
        scene.report(users, inTrino(copy).from(users, "s.a=id"));
        assertThat(scene.taggedColumns(copy)).containsExactly("s");
    }

    @Test
    void theJobFacetAloneGivesEdgesWithTheirColumns() {
        List<ObjectPath> copies = Stream.of("ids", "emails", "unknown", "via_job", "unrelated")
                .map(name -> scene.table(name, "c"))
                .toList();
        String source = "{'type':'DATASET','namespace':'%s','name':'%s'".formatted(Scene.TRINO, scene.users);
        List<String> feeds = List.of(
                "'fields':{'c':{'inputs':[%s,'field':'id'}]}}".formatted(source),
                "'fields':{'c':{'inputs':[%s,'field':'email'}]}}".formatted(source),
                "'inputs':[%s}]".formatted(source),
                "'inputs':[{'type':'JOB'}]",
                "'inputs':[]");
        String entries = IntStream.range(0, copies.size())
                .mapToObj(i -> "{'type':'DATASET','namespace':'%s','name':'%s',%s}"
                        .formatted(Scene.TRINO, copies.get(i), feeds.get(i)))
                .collect(joining(","));

        post(
                "{'eventTime':'2026-01-01T00:00:00Z','job':{'namespace':'n','name':'j','facets':{'lineage':{'entries':[%s,{'type':'JOB','inputs':[%s}]}]}}}}"
                        .formatted(entries, source));

        assertThat(copies)
                .map(scene::taggedColumns)
                .containsExactly(List.of(), List.of("c"), List.of("*"), List.of("*"), List.of());
    }

    @Test
    void soDoesTheFacetOfADatasetEvent() {
        ObjectPath copy = scene.table("copy", "c");
        post("{'eventTime':'2026-01-01T00:00:00Z','dataset':%s}"
                .formatted(inTrino(copy)
                        .with("'lineage':{'fields':{'c':{'inputs':[%s]}}}".formatted(users.field("email")))));

        assertThat(scene.taggedColumns(copy)).containsExactly("c");
    }
}
