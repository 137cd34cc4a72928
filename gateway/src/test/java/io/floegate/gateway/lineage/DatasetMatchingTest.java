package io.floegate.gateway.lineage;

import static io.floegate.gateway.lineage.Scene.inTrino;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Manual;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.lineage.Scene.Dataset;
import io.floegate.projections.state.UnmatchedDatasets;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which tables the names in an event mean. The catalog {@code prod} has the aliases that the manual gives it. */
class DatasetMatchingTest {
    private static Rig rig;

    private final Scene scene = new Scene(rig);

    @BeforeAll
    static void start() throws IOException {
        Matcher aliases = Pattern.compile("aliases: \\[(.*)]")
                .matcher(Files.readString(Manual.PROJECT.resolve("docs/engines.md")));
        assertThat(aliases.find()).isTrue();
        rig = Rig.start(settings -> {
            settings.catalogs().put("dev", Map.of("uri", settings.tap().uri().toString(), "warehouse", "dev"));
            settings.catalog().put("aliases", List.of(aliases.group(1)));
        });
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    private Dataset named(String namespace, String catalog, String table) {
        return Dataset.of(namespace, "%s.%s.%s".formatted(catalog, scene.namespace.name(), table));
    }

    private List<JsonNode> unmatched() {
        return scene.root
                .run("lineage unmatched")
                .json()
                .get("datasets")
                .valueStream()
                .filter(entry -> entry.get("reporter").asText().equals(scene.job.name()))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "trino://trino:8080,prod",
        "duckdb:///work.duckdb,prod",
        "duckdb:///work.duckdb,LAKE",
        "'',prod",
        "lake,lake"
    })
    void aCatalogIsKnownByItsNameOrAliasUnderAnyNamespace(String namespace, String catalog) {
        ObjectPath copy = scene.table("copy", "id");
        scene.report(named(namespace, catalog, "users"), named(namespace, catalog, "copy"));

        assertThat(scene.isClosed(copy)).isTrue();
        assertThat(unmatched()).isEmpty();
    }

    /** Trino's catalog is named by its file, and Flink's by the statement that creates it. Neither reports a location. */
    @ParameterizedTest
    @CsvSource({"trino://trino:8080,etc/catalog/(\\w+).properties", "'',CREATE CATALOG (\\w+)"})
    void theManualsNamesForTheCatalogMatch(String namespace, String whereNamed) throws IOException {
        Matcher catalog =
                Pattern.compile(whereNamed).matcher(Files.readString(Manual.PROJECT.resolve("docs/engines.md")));
        assertThat(catalog.find()).isTrue();

        aCatalogIsKnownByItsNameOrAliasUnderAnyNamespace(namespace, catalog.group(1));
    }

    @Test
    void aTopicIsNoTableWhateverItsName() {
        ObjectPath copy = scene.table("copy", "id");
        scene.report(named("kafka://broker:9092", "prod", "users"), inTrino(copy));

        assertThat(scene.isClosed(copy)).isFalse();
    }

    @Test
    void trinosLowerCaseNamesMatchTablesOfAnySpelling() {
        ObjectPath customers = scene.table("Customers", "Email");
        scene.root.run("tag add %s %s --column Email", scene.pii, customers).json();
        ObjectPath loaded = scene.table("Loaded", "c");
        ObjectPath unseen = scene.table(rig.direct(), "Unseen", "c");
        Dataset source = named(Scene.TRINO, "prod", "customers");

        scene.report(source, named(Scene.TRINO, "prod", "loaded").from(source, "c=email"));
        scene.report(source, named(Scene.TRINO, "prod", "unseen").from(source, "c=email"));

        assertThat(List.of(loaded, unseen)).allMatch(scene::isClosed);
    }

    @Test
    void sparksCatalogFacetKeepsATableOfDevApartFromItsNamesakeInProd() {
        ObjectPath inProd = scene.table("orders", "id");
        var inDev = new ObjectPath(Kind.TABLE, List.of("dev", scene.namespace.name(), "orders"));
        rig.allow(scene.job, Privilege.TAG_MANAGE, Lake.CATALOG);
        scene.root
                .run("grant writer --on dev --to principal:%s", scene.job.name())
                .json();

        scene.report(
                scene.inSpark(scene.users),
                new Dataset("file", "dev/made/up", scene.inSpark(inDev).facets()));

        assertThat(scene.isClosed(inProd)).isFalse();
        assertThat(scene.taggedColumns(inDev)).containsExactly("*");
    }

    private ObjectPath unseenAt(String name, String directory) {
        String beside = scene.byLocation(scene.users).name().replaceFirst("[^/]*$", "");
        rig.direct()
                .post(
                        Lake.url(scene.namespace) + "/tables",
                        "{'name':'%s','location':'file://%s%s','schema':%s}"
                                .formatted(name, beside, directory, Scene.schema("id")))
                .expect(200);
        return scene.path(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"copy", "copy-0a1b2c3d4e5f60718293a4b5c6d7e8f9", "elsewhere/entirely"})
    void aTargetThatIsNamedByItsLocationIsClosedAtItsFirstLoad(String directory) {
        ObjectPath copy = unseenAt("copy", directory);
        scene.report(scene.byLocation(scene.users), scene.byLocation(copy));

        assertThat(scene.isClosed(copy)).isTrue();
        assertThat(unmatched()).isEmpty();
    }

    @Test
    void aSourceThatIsNamedByItsLocationBringsTheTagsOfItsNamespace() {
        String hr = Rig.unique("HR").toUpperCase(Locale.ROOT);
        scene.root.run("tag add %s %s", hr, scene.namespace).json();
        ObjectPath elsewhere = Lake.namespace(rig.root().catalog(), "mart");
        rig.allow(scene.job, Privilege.TABLE_WRITE_DATA, elsewhere);
        ObjectPath first = Lake.table(rig.root().catalog(), elsewhere, "first");
        ObjectPath second = Lake.table(rig.root().catalog(), elsewhere, "second");
        ObjectPath odd = unseenAt("odd", "elsewhere/entirely");

        scene.report(scene.byLocation(unseenAt("usual", "usual")), inTrino(first));
        scene.report(scene.byLocation(odd), inTrino(second));
        scene.job.catalog().get(Lake.url(odd)).expect(200);

        assertThat(List.of(first, second))
                .allSatisfy(copy ->
                        assertThat(scene.root.run("tag show %s", copy).out()).contains(hr));
    }

    @Test
    void anEventThatComesAfterItsTableWasRenamedStillReachesIt() {
        scene.rename(scene.table("tmp", "id"), scene.path("mart"));
        scene.report(inTrino(scene.users), inTrino(scene.path("tmp")));

        assertThat(scene.isClosed(scene.path("mart"))).isTrue();
        assertThat(scene.isClosed(scene.table("tmp", "id")))
                .as("the event may as well have come early")
                .isTrue();
    }

    @Test
    void aRunThatStartedAfterTheRenameIsAboutTheNamesNextTable() {
        scene.rename(scene.table("tmp", "id"), scene.path("mart"));
        Stream.of("START", "COMPLETE")
                .forEach(type -> scene.job
                        .http()
                        .post(
                                LineageApi.MOUNT,
                                Scene.event(
                                        type,
                                        "j",
                                        "{'runId':'1'}",
                                        List.of(inTrino(scene.users)),
                                        inTrino(scene.path("tmp"))))
                        .expect(200));

        assertThat(scene.isClosed(scene.path("mart"))).isFalse();
        assertThat(scene.isClosed(scene.table("tmp", "id"))).isTrue();
    }

    @Test
    void aNameMayHoldItsCatalogThoughTheFacetNamesItToo() {
        ObjectPath copy = scene.table("copy", "id");
        scene.report(inTrino(scene.users).with("'catalog':{'name':'lake','warehouseUri':'prod'}"), inTrino(copy));

        assertThat(scene.isClosed(copy)).isTrue();
    }

    @Test
    void nobodyClosesAFutureTableThatTheyMayNotWrite() {
        Scene.report(scene.analyst.http(), inTrino(scene.users), inTrino(scene.path("future")))
                .expect(200);

        assertThat(scene.isClosed(scene.table("future", "id"))).isFalse();
    }

    @Test
    void whatMatchesNothingIsKeptWithAnAlertUntilItIsMapped() {
        ObjectPath copy = scene.table("copy", "id", "contact");
        Dataset source = named(Scene.TRINO, "unknown", "users");
        Dataset target = named(Scene.TRINO, "unknown", "copy");
        scene.report(source, target.from(source, "id", "contact=email"));
        long revision = rig.state().revision();
        scene.report(source, target.from(source, "id", "contact=email"));
        assertThat(rig.state().revision()).isEqualTo(revision);

        assertThat(unmatched())
                .map(entry -> entry.get("dataset").asText())
                .containsExactlyInAnyOrder(Scene.TRINO + "/" + source.name(), Scene.TRINO + "/" + target.name());
        rig.clock().skip(Duration.ofSeconds(10));
        await().untilAsserted(() -> assertThat(scene.alerts("unmatched-dataset"))
                .anyMatch(alert -> alert.get("message").asText().contains(target.name())));
        assertThat(Cli.as(scene.job).run("lineage unmatched").status()).isOne();
        assertThat(Cli.as(scene.job)
                        .run("lineage map %s/%s %s", Scene.TRINO, target.name(), copy)
                        .status())
                .isOne();

        scene.root.run("lineage map %s/%s %s", Scene.TRINO, target.name(), copy).json();
        scene.root
                .run("lineage map %s/%s %s", Scene.TRINO, source.name(), scene.users)
                .json();
        assertThat(scene.taggedColumns(copy)).containsExactly("contact");
        assertThat(unmatched()).isEmpty();

        ObjectPath next = scene.table("next", "id");
        scene.report(source, inTrino(next));
        assertThat(scene.isClosed(next)).isTrue();
    }

    @Test
    void whatLiesInAnIgnoredDirectoryIsNotListedAgain() {
        Dataset export = Dataset.of("s3://exports", scene.namespace.name() + "/daily");
        scene.report(inTrino(scene.users), export);
        assertThat(unmatched())
                .singleElement()
                .satisfies(entry -> assertThat(entry.at("/tags/0").asText()).isEqualTo(scene.pii));

        scene.root.run("lineage ignore s3://exports/%s", scene.namespace.name()).json();
        scene.report(inTrino(scene.users), export);

        assertThat(unmatched()).isEmpty();
        assertThat(scene.root.run("lineage ignore s3://exports/misspelt").err()).contains("No job has reported");
    }

    @Test
    void oneReporterFillsOnlyItsOwnShareOfTheListAndAStrangerNone() {
        String outputs = IntStream.range(0, 300)
                .mapToObj(i -> Dataset.of("s3://exports", "%s-%d".formatted(scene.namespace.name(), i))
                        .toString())
                .collect(joining(","));
        String event =
                "{'eventTime':'2026-01-01T00:00:00Z','job':{'namespace':'n','name':'j'},'inputs':[%s],'outputs':[%s]}"
                        .formatted(inTrino(scene.users), outputs);
        User stranger = rig.user("stranger");
        long revision = rig.state().revision();

        stranger.http().post(LineageApi.MOUNT, event).expect(200);
        assertThat(rig.state().revision()).isEqualTo(revision);

        scene.job.http().post(LineageApi.MOUNT, event).expect(200);
        assertThat(unmatched()).hasSize(UnmatchedDatasets.MOST_OF_ONE_REPORTER - UnmatchedDatasets.KEPT_FOR_TABLES);
        scene.report(inTrino(scene.users), inTrino(scene.path("awaited")));
        assertThat(scene.isClosed(scene.table("awaited", "id"))).isTrue();
        await().untilAsserted(() -> assertThat(scene.alerts("lineage-list-full"))
                .map(alert -> alert.get("principal").asText())
                .containsExactly(scene.job.name()));
    }
}
