package io.floegate.loadtests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Product;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.rest.ReferenceServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * One caller or upstream does its worst to a node with a 256 MiB heap and one event loop, which ends when its heap runs
 * out. Throughout each test a bystander loads a table, and every load must succeed.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SmallHeapIT {
    private static final Map<String, String> SMALL = Map.of("JAVA_OPTS", "-Xmx256m -XX:ActiveProcessorCount=1");
    private static final String TABLES = "/v1/lake/namespaces/ns/tables";
    private static final String ID = "{'id':1,'name':'id','required':false,'type':'long'}";

    private final AtomicBoolean testing = new AtomicBoolean();
    private Path dir;
    private ReferenceServer upstream;
    private EndlessCatalog endless;
    private Product product;
    private Api root;
    private Api bystander;
    private CompletableFuture<List<Integer>> loads;

    @BeforeAll
    void start() throws Exception {
        dir = Product.newDirectory("small-heap");
        upstream = new ReferenceServer(dir);
        endless = new EndlessCatalog();
        product = new Product(
                dir,
                "max-staleness: 10ms\ncatalogs: {lake: {uri: '%s'}, odd: {uri: '%s'}}"
                        .formatted(upstream.url(), endless.url()),
                SMALL);
        root = product.asRoot().api();
        root.call("POST", "/v1/lake/namespaces", json("{'namespace':['ns']}"));
        root.call("POST", TABLES, table("quiet", ID));
        bystander = user("bystander");
        product.cli("grant", "reader", "--on=lake.ns", "--to=principal:bystander");
    }

    @AfterAll
    void stop() {
        product.close();
        endless.close();
        upstream.close();
    }

    @BeforeEach
    void keepLoading() {
        testing.set(true);
        loads = inThread(() -> Stream.generate(this::load)
                .takeWhile(status -> testing.get())
                .distinct()
                .toList());
    }

    @AfterEach
    void theBystanderWasServed() {
        testing.set(false);
        assertThat(loads.join()).isSubsetOf(200);
        assertThat(load()).isEqualTo(200);
    }

    @Test
    void tablesWithAStructOfALongNameAndTenThousandFieldsLeaveLittleInTheLog() throws Exception {
        Api creator = user("creator");
        product.cli("grant", "ddl", "--on=lake.ns", "--to=principal:creator");
        String fields = joined(9999, i -> "{'id':%d,'name':'f%<d','required':false,'type':'long'}".formatted(i + 2));
        String struct = "{'id':1,'name':'%s','required':false,'type':{'type':'struct','fields':[%s]}}"
                .formatted("s".repeat(1000), fields);
        long before = bytesIn("access");

        for (int i = 0; i < 29; i++) {
            creator.call("POST", TABLES, table("wide" + i, struct));
            assertThat(creator.statusOf(TABLES + "/wide" + i)).isEqualTo(200);
        }

        assertThat(bytesIn("access") - before).isBetween(1L, 1L << 20);
    }

    @ParameterizedTest
    @CsvSource({
        "TOKENS,without a new name,400",
        "TABLES,more names than,400",
        "NAMESPACES,more names than,200",
        "BODY,is larger than,502"
    })
    void anUpstreamWhoseListsNeverEndFailsOnlyItsOwnSync(EndlessCatalog.Way way, String problem, int listStatus)
            throws IOException {
        awaitEndOfSync();
        long before = bytesIn("access");
        endless.goOn(way);
        try {
            root.call("POST", "/api/floegate/v1/syncs", json("{'catalog':'odd'}"));
            JsonNode run = awaitEndOfSync();

            assertThat(run.get("state").asText()).isEqualTo("failed");
            assertThat(run.get("problems").toString()).contains(problem);
            assertThat(bytesIn("access")).isEqualTo(before);
            assertThat(root.statusOf("/v1/odd/namespaces/ns/tables")).isEqualTo(listStatus);
        } finally {
            endless.goOn(null);
        }
    }

    @Test
    void refusedTransactionsLeaveLittleInTheLogAndAreAuditedAndReplayed() throws Exception {
        Api nobody = user("nobody");
        String changes = joined(
                500,
                i -> "{'identifier':{'namespace':['ns'],'name':'%s%d'},'requirements':[],'updates':[]}"
                        .formatted("t".repeat(600), i));
        long before = bytesIn("activity");

        for (int i = 0; i < 30; i++) {
            assertThat(nobody.attempt(
                                    "POST", "/v1/lake/transactions/commit", json("{'table-changes':[" + changes + "]}"))
                            .statusCode())
                    .isEqualTo(404);
        }

        assertThat(bytesIn("activity") - before).isBetween(1L, 300L << 10);
        String audited = "/api/floegate/v1/audit/log?principal=nobody&kind=commit&outcome=denied";
        await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> Set.copyOf(root.call("GET", audited, "").findValuesAsText("decision")),
                        ids -> ids.size() == 30);
        JsonNode replay = Api.parse(product.cli("audit", "replay", "--json"));
        assertThat(replay.get("decisions").asInt()).isGreaterThanOrEqualTo(30);
        assertThat(replay.get("different-decisions").asInt()).isZero();
    }

    @Test
    void badTokensAreThrottledAndTheBystanderAtTheSameAddressIsNot() {
        Api forger = product.api().withToken("forged");

        assertThat(Stream.generate(() -> forger.statusOf(TABLES))
                        .limit(10_000)
                        .filter(status -> status != 401)
                        .findFirst())
                .contains(429);
    }

    @Test
    void commitsOfAThousandRefsWaitForEachOtherAndNotTheBystanderForThem() throws Exception {
        Api brancher = user("brancher");
        root.call("POST", TABLES, table("branched", ID));
        product.cli(Stream.concat(
                        Stream.of(
                                "grant",
                                "TABLE_REMOVE_SNAPSHOT_REF",
                                "--on=lake.ns.branched",
                                "--to=principal:brancher"),
                        IntStream.range(0, 32).mapToObj("--ref=team%02d_*"::formatted))
                .toArray(String[]::new));

        List<HttpResponse<String>> answers = overtakenByTheBystander(commit -> brancher.attempt(
                "POST",
                TABLES + "/branched",
                json("{'requirements':[],'updates':[%s]}"
                        .formatted(joined(
                                1000,
                                i -> "{'action':'remove-snapshot-ref','ref-name':'team31_%d_%d'}"
                                        .formatted(commit, i))))));

        assertThat(answers)
                .allSatisfy(answer ->
                        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200));
    }

    @Test
    @Tag("programs")
    void aPublishedPolicyThatRunsAwayHoldsUpOnlyThoseForWhomItDoes() throws Exception {
        Api slow = user("slow");
        Api hungry = user("hungry");
        product.cli("grant", "reader", "--on=lake.ns", "--to=principal:slow");
        product.cli("grant", "reader", "--on=lake.ns", "--to=principal:hungry");
        Path rules = Files.writeString(dir.resolve("slow.rego"), """
                package floegate.rules

                deny contains "never" if {
                    input.subject.name == "slow"
                    all := numbers.range(1, 5000)
                    some a in all
                    some b in all
                    some c in all
                    a < b
                    b < c
                    c < a
                }

                deny contains "never" if {
                    input.subject.name == "hungry"
                    count(numbers.range(1, 100000000)) == 0
                }
                """);
        product.cli("policy", "publish", rules.toString());
        try {
            assertThat(overtakenByTheBystander(i -> slow.attempt(
                            "GET",
                            List.of(TABLES, TABLES + "/quiet", "/api/floegate/v1/whoami")
                                    .get(i % 3),
                            "")))
                    .allSatisfy(answer -> assertThat(answer.body()).contains("cut off for taking too long"));
            assertThat(hungry.attempt("GET", TABLES + "/quiet", "").body()).contains("cut off");
        } finally {
            product.cli("policy", "rollback", "built-in");
        }
    }

    /** Each write to {@code /dev/full} fails as on a full disk. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aStartThatCannotWriteNamesTheCause() throws IOException {
        Path other = Product.newDirectory("full-disk");
        Path broker = Files.createDirectories(other.resolve("data/kafka"));
        Files.createSymbolicLink(broker.resolve("space.probe"), Path.of("/dev/full"));

        assertThatThrownBy(() ->
                        new Product(other, "catalogs: {lake: {uri: '%s'}}".formatted(upstream.url()), SMALL).close())
                .hasMessageContainingAll("data/kafka", "No space left on device", "Make room");
    }

    /** Sends six at once. When the first is answered the others have arrived, and a load sent then must pass the last. */
    private List<HttpResponse<String>> overtakenByTheBystander(IntFunction<HttpResponse<String>> request) {
        List<CompletableFuture<HttpResponse<String>>> sent = IntStream.range(0, 6)
                .mapToObj(i -> inThread(() -> request.apply(i)))
                .toList();
        CompletableFuture.anyOf(sent.toArray(CompletableFuture[]::new)).join();

        assertThat(load()).isEqualTo(200);
        assertThat(sent).as("the load was answered only after all of them").anyMatch(answer -> !answer.isDone());
        return sent.stream().map(CompletableFuture::join).toList();
    }

    private int load() {
        return bystander.statusOf(TABLES + "/quiet");
    }

    private Api user(String name) {
        return product.api().loggedIn(product.asRoot().createPrincipalWithoutRoles(name));
    }

    private JsonNode awaitEndOfSync() {
        return await().atMost(Duration.ofMinutes(2))
                .until(
                        () -> root.call("GET", "/api/floegate/v1/syncs?catalog=odd", ""),
                        run -> !run.get("state").asText().equals("running"));
    }

    private long bytesIn(String topic) throws IOException {
        try (Stream<Path> files = Files.walk(dir.resolve("data/kafka"))) {
            return files.filter(file -> file.toString().matches(".*\\." + topic + "-\\d+/\\d+\\.log"))
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    private static <T> CompletableFuture<T> inThread(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }

    private static String table(String name, String fields) {
        return json("{'name':'%s','schema':{'type':'struct','fields':[%s]}}".formatted(name, fields));
    }

    private static String joined(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(joining(","));
    }

    private static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }
}
