package io.floegate.gateway.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.config.ConfigFile;
import io.floegate.gateway.config.GatewayConfig;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.harness.User;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A Nessie catalog stays on one branch. The tap plays a Nessie whose branches all hold the sandbox's tables. */
class NessieBranchTest {
    private static final String HASH = "0123456789abcdef";
    private static final String LINK = "http://MARKER/catalog/v1/trees/main%40" + HASH + "/snapshot/t?format=iceberg";

    private static Rig rig;
    private static Client root;

    @BeforeAll
    static void start() {
        rig = Rig.start(NessieBranchTest::connect);
        root = rig.root().catalog();
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @BeforeEach
    void resetNessie() {
        play(rig.tap(), "main");
    }

    private static void connect(Rig.Settings settings) {
        settings.catalog()
                .putAll(Map.of("flavor", "nessie", "uri", settings.tap().uri() + "/iceberg"));
        play(settings.tap(), "main");
    }

    private static void play(Tap tap, String defaultBranch) {
        tap.reset();
        tap.on(".*", request -> {
            String target = request.target().replaceFirst("/iceberg/v1/[^/]+", "/v1");
            Answer answer = tap.pass(new Tap.Seen(request.method(), target, request.headers(), request.body()));
            return request.line().matches("POST .*/(tables|views)/t")
                    ? answer.edit(reply -> reply.put("metadata-location", LINK))
                    : answer;
        });
        tap.on(
                "GET /iceberg/v1/config",
                request -> Answer.of(200, "{'defaults':{'prefix':'" + defaultBranch + "%7Cwh'}}"));
    }

    @Test
    void theFirstDefaultBranchIsKeptUntilAnotherIsSetAndAcceptedWhichEndsTheTableGrants() {
        try (Rig own = Rig.start(NessieBranchTest::connect)) {
            ObjectPath table =
                    Lake.table(own.root().catalog(), Lake.namespace(own.root().catalog(), "sales"), "t");
            User bob = own.user("bob");
            own.allow(bob, Privilege.TABLE_READ_DATA, table);
            play(own.tap(), "other");
            URI later = own.addNode().url();
            URI moved = own.addNode(catalog -> catalog.put("branch", "team/a")).url();
            BiFunction<URI, User, Answer> load =
                    (node, user) -> Client.to(node).bearing(user.token()).get("/v1/prod" + Lake.url(table));

            load.apply(later, bob).expect(200);
            assertThat(load.apply(moved, bob).expect(503).message()).contains("branch", "catalog accept");
            assertThat(own.tap().seen())
                    .isNotEmpty()
                    .allMatch(seen -> seen.target().startsWith("/iceberg/v1/main%7Cwh/"));

            var cli = new Cli(Map.of(
                    "FLOEGATE_URL",
                    moved.toString(),
                    "FLOEGATE_CLIENT_ID",
                    "root",
                    "FLOEGATE_CLIENT_SECRET",
                    Rig.ROOT_SECRET));
            assertThat(cli.run("catalog accept prod").json().get("branch").asText())
                    .isEqualTo("team/a");
            own.tap().forget();
            load.apply(moved, own.root()).expect(200);
            load.apply(later, bob).expect(404);
            assertThat(own.tap().seen())
                    .isNotEmpty()
                    .allMatch(seen -> seen.target().startsWith("/iceberg/v1/team%1Fa%7Cwh/"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"t@dev", "t#" + HASH, "`t@dev`", "`t`", "t;x=1"})
    void noNameInAPathOrBodyLeavesTheBranch(String name) {
        ObjectPath table = Lake.table(root, Lake.namespace(root, "sales"), "t");
        ObjectPath other = table.parent().child(Kind.TABLE, name);
        ObjectPath view = table.parent().child(Kind.VIEW, name);
        String change = "{'identifier':%s,'requirements':[],'updates':[]}".formatted(Lake.identifier(other));
        rig.tap().forget();

        assertThat(List.of(
                        root.get(Lake.url(other)),
                        root.delete(Lake.url(view)),
                        root.post(Lake.collection(other), Lake.definition(other)),
                        root.post(Lake.collection(view), Lake.definition(view)),
                        root.post(Lake.url(table), change),
                        root.post("/transactions/commit", "{'table-changes':[%s]}".formatted(change)),
                        root.post("/tables/rename", Lake.rename(table, other)),
                        root.post("/tables/rename", Lake.rename(other, table)),
                        root.post(
                                Lake.url(table.parent()) + "/register",
                                "{'name':'%s','metadata-location':'file:/a.json'}".formatted(name))))
                .allSatisfy(answer -> assertThat(answer.expect(400).message()).contains(name));
        assertThat(rig.tap().seen()).isEmpty();
    }

    @Test
    void aTableOfAnotherBranchCannotBeRegisteredByItsLink() {
        ObjectPath sales = Lake.namespace(root, "sales");

        Answer answer =
                root.post(Lake.url(sales) + "/register", "{'name':'t','metadata-location':'%s'}".formatted(LINK));

        assertThat(answer.expect(400).message()).contains("not an HTTP address");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TABLE", "VIEW"})
    void aCommitsLinkIsReplacedByTheFileAtThatVeryCommit(Kind kind) {
        ObjectPath object = Lake.create(root, Lake.namespace(root, "sales").child(kind, "t"));

        Answer committed =
                root.post(Lake.url(object), Lake.commit(Lake.SET_PROPERTY)).expect(200);

        assertThat(rig.tap().seen("GET /iceberg/v1/main%40" + HASH + "%7Cwh/.*"))
                .hasSize(1);
        assertThat(committed.json().get("metadata-location").asText())
                .isEqualTo(root.get(Lake.url(object))
                        .json()
                        .get("metadata-location")
                        .asText())
                .isEqualTo(rig.outcomeOf(committed).landing(0).newMetadataLocation());
    }

    @Test
    void aCommitWhoseFileCannotBeFoundStillSucceedsAndRecordsNone() {
        ObjectPath table = Lake.table(root, Lake.namespace(root, "sales"), "t");
        rig.tap().on("GET .*" + HASH + ".*", request -> Answer.of(500, ""));

        Answer committed =
                root.post(Lake.url(table), Lake.commit(Lake.SET_PROPERTY)).expect(200);

        assertThat(committed.json().get("metadata-location").asText()).matches("urn:floegate:unnamed:\\w+");
        assertThat(rig.outcomeOf(committed).outcome()).isEqualTo(Outcome.COMMITTED);
        assertThat(rig.outcomeOf(committed).landing(0).newMetadataLocation()).isNull();
    }

    @Test
    void aBranchThatIsGoneIsAnOutageThatSaysSo() {
        root.get("/namespaces").expect(200);
        rig.tap().on("GET .*/namespaces", request -> Answer.error(400, "NoSuchReferenceException", "not found"));

        assertThat(root.get("/namespaces").expect(503).message()).contains("pinned to a branch");
    }

    @ParameterizedTest
    @ValueSource(strings = {"main@" + HASH, "main|wh", "main~1", "-", "a..b", "a/"})
    void aBranchIsAPlainName(String branch) {
        assertThatThrownBy(() -> read(Map.of("a", nessie("dev", branch))))
                .hasMessageContaining("a.branch must be a branch's name");
    }

    @Test
    void onlyNessieHasBranches() {
        assertThatThrownBy(() -> read(Map.of("a", Map.of("uri", rig.tap().uri().toString(), "branch", "main"))))
                .hasMessageContaining("only for the flavor nessie");
    }

    @Test
    void twoEnvironmentsOnOneNessieNeedABranchEachBesideTheirWarehouses() {
        assertThatThrownBy(() -> read(Map.of("a", nessie("dev", "main"), "b", nessie("prod", "main"))))
                .hasMessageContaining("give each its own branch");
        assertThat(read(Map.of("a", nessie("dev", "dev"), "b", nessie("prod", "main")))
                        .catalogs())
                .hasSize(2);
    }

    private static Map<String, String> nessie(String environment, String branch) {
        return Map.of(
                "flavor",
                "nessie",
                "uri",
                rig.tap().uri().toString(),
                "environment",
                environment,
                "warehouse",
                environment,
                "branch",
                branch);
    }

    private static GatewayConfig read(Map<String, Object> catalogs) {
        return ConfigFile.of(Map.of("allow-mixed-environments", "true", "catalogs", catalogs), Map.of());
    }
}
