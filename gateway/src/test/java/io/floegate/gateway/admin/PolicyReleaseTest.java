package io.floegate.gateway.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.policy.PolicyBundle;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Publishes with the real opa, on one of two nodes. */
@Tag("programs")
class PolicyReleaseTest {
    private static final String EXAMPLES = "../policy-bundles/examples/";
    private static final String RULES = "package floegate.rules\n";

    private static Rig rig;
    private static List<URI> nodes;

    @TempDir
    Path dir;

    private Cli root;
    private User bob;
    private ObjectPath sales;
    private ObjectPath orders;

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> {});
        nodes = List.of(rig.url(), rig.addNode().url());
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @BeforeEach
    void makeATable() {
        User user = rig.root();
        root = Cli.as(user);
        sales = Lake.namespace(user.catalog(), "sales");
        orders = Lake.table(user.catalog(), sales, "orders");
        bob = rig.user("bob");
        rig.allow(bob, Privilege.TABLE_WRITE_DATA, sales);
    }

    @AfterEach
    void goBack() {
        root.run("policy rollback built-in").json();
    }

    @Test
    void theFreezeHoldsOnBothNodesUntilItIsRolledBack() {
        JsonNode published =
                root.run("policy publish %schange-freeze", EXAMPLES).json();
        String digest = published.get("digest").asText();
        String change = Lake.commit(Lake.SET_PROPERTY);
        advanceTo(DayOfWeek.TUESDAY);
        at(nodes.get(1), bob).post(Lake.url(orders), change).expect(200);

        advanceTo(DayOfWeek.SATURDAY);
        for (URI node : nodes) {
            Answer refused = at(node, bob).post(Lake.url(orders), change).expect(403);
            assertThat(refused.message()).contains("may not updateTable: prod is frozen from Friday");
            at(node, bob).get(Lake.url(orders)).expect(200);
        }
        assertThat(rig.activity().toString()).contains("cause=rule: prod is frozen");
        at(nodes.get(1), rig.user("eve")).post(Lake.url(orders), change).expect(404);
        root.run("grant writer --on %s --to principal:%s", orders, bob.name()).json();
        root.run("revoke writer --on %s --from principal:%s", orders, bob.name())
                .json();

        root.run("policy rollback %s", published.get("previous").asText()).json();
        nodes.forEach(node -> at(node, bob).post(Lake.url(orders), change).expect(200));
        root.run("policy rollback %s", digest.substring(7, 19)).json();
        nodes.forEach(node -> at(node, bob).post(Lake.url(orders), change).expect(403));

        List<String> history = root.run("policy list")
                .json()
                .get("policies")
                .valueStream()
                .map(row -> String.join(
                        " ",
                        row.get("how").asText(),
                        row.get("by").asText(),
                        row.get("builtIn").asText(),
                        row.get("builtInRules").asText(),
                        row.get("inForce").asText()))
                .toList();
        assertThat(history)
                .endsWith(
                        "publish root false current false",
                        "rollback root true current false",
                        "rollback root false current true");
    }

    @Test
    void onlyTheReleaseJobMovesMain() {
        JsonNode made = root.run("principal create release").json();
        root.run("grant writer --on %s --to principal:release", orders).json();
        root.run("policy publish %srelease-job/release.rego", EXAMPLES).json();
        at(nodes.get(1), bob)
                .post(Lake.url(orders), Lake.commit(Lake.addSnapshot(1), Lake.setRef("audit", 1)))
                .expect(200);
        String move = Lake.commit(Lake.setRef("main", 1));

        for (URI node : nodes) {
            assertThat(at(node, bob).post(Lake.url(orders), move).expect(403).message())
                    .contains("only the release job moves main of " + orders);
        }
        var release = new Cli(Map.of(
                "FLOEGATE_URL", rig.url().toString(),
                "FLOEGATE_CLIENT_ID", made.findValue("clientId").asText(),
                "FLOEGATE_CLIENT_SECRET", made.findValue("clientSecret").asText()));
        String token = release.run("token --on %s --as writer --job release-7", orders)
                .json()
                .get("access_token")
                .asText();
        Client.to(nodes.get(1))
                .bearing(token)
                .post("/v1/prod" + Lake.url(orders), move)
                .expect(200);
    }

    @Test
    void aRuleAboutNamesFiltersEachEntryOfAListAndWordsItsMessage() throws IOException {
        Lake.table(rig.root().catalog(), sales, "a_secret");
        Lake.table(rig.root().catalog(), sales, "z_secret");
        rig.allow(bob, Privilege.TABLE_LIST, sales);
        publish(RULES + """
                deny contains sprintf("%s is 雪 at depth %d 😀", [target.path[2], count(target.path)]) if {
                    some target in input.targets
                    endswith(target.path[2], "_secret")
                }""").json();

        assertThat(bob.catalog().get(Lake.collection(orders)).expect(200).json().findValuesAsText("name"))
                .containsExactly("orders");
        assertThat(bob.catalog()
                        .get(Lake.collection(orders) + "/a_secret")
                        .expect(403)
                        .message())
                .contains("a_secret is 雪 at depth 3 😀");
    }

    @Test
    void anEvaluationThatRunsAwayIsCutOffAndTheNodeGoesOn() throws IOException {
        Lake.table(rig.root().catalog(), sales, "slow");
        Lake.table(rig.root().catalog(), sales, "big");
        publish(RULES + """
                deny contains "slow" if {
                    input.targets[0].path[2] == "slow"
                    many := numbers.range(1, 5000)
                    some a in many
                    some b in many
                    some c in many
                    b == c
                    a == input.now
                }
                deny contains "big" if {
                    input.targets[0].path[2] == "big"
                    wide := concat("", ["0123456789" | some _ in numbers.range(1, 2000)])
                    count(concat("", [wide | some _ in numbers.range(1, 20000)])) == 1
                }""").json();

        Map.of("slow", "too long", "big", "too much memory").forEach((table, why) -> {
            assertThat(bob.catalog()
                            .get(Lake.collection(orders) + "/" + table)
                            .expect(503)
                            .message())
                    .contains(why);
            bob.catalog().get(Lake.url(orders)).expect(200);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            floegate.rules | deny contains "x" if time.now_ns() < 0                      | time.now_ns, which is not deterministic
            floegate.rules | deny contains "x" if rand.intn("a", 2) == 3                 | rand.intn, which is not deterministic
            floegate.rules | deny contains "x" if crypto.md5(input.subject.name) == ""   | crypto.md5, which the gateway does not provide
            floegate.rules | deny contains "x" if input.operation.writes                 | lock out every administrator
            floegate.rules | deny contains "x" if [input.weekday, input.hour] == [3, 4]  | lock out every administrator
            floegate.rules | deny contains "x" if input.now > 4000000000000              | lock out every administrator
            floegate.rules | deny := false                                               | does not compile
            floegate.rules | deny[x] if x := input.nothing                               | does not compile
            floegate.rules | denny contains "x" if false                                 | adds no rule
            floegate.rule  | deny contains "x" if false                                  | nothing reads them
            floegate.needs | guarded(_) := true                                          | belongs to the built-in rules
            floegate       | decision := {"allow": true}                                 | does not have the expected form
            """)
    void aPolicyThatIsUnfitIsRefusedAndChangesNothing(String name, String rule, String why) throws IOException {
        Cli.Result result = publish("package " + name + "\n" + rule);

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains(why);
        assertThat(rig.state().realm().policy().digest())
                .isEqualTo(PolicyBundle.builtIn().digest());
    }

    @Test
    void aFailingTestStopsThePublication() throws IOException {
        Files.writeString(dir.resolve("own_test.rego"), "package own_test\ntest_wrong if 1 == 2");

        assertThat(publish(RULES + "deny contains \"x\" if false").err()).contains("tests do not pass", "test_wrong");
    }

    @Test
    void aCopyOfTheBuiltInRulesReplacesThem() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("../policy-bundles/src/main/rego"))) {
            for (Path file : files.filter(path ->
                            Files.isRegularFile(path) && !path.getParent().endsWith("vocabulary"))
                    .toList()) {
                Files.copy(file, dir.resolve(file.getFileName()));
            }
        }
        JsonNode published = root.run("policy publish %s", dir).json();

        assertThat(published.get("builtInRules").asText()).isEqualTo("replaced");
        at(nodes.get(1), bob).get(Lake.url(orders)).expect(200);
    }

    private Cli.Result publish(String rego) throws IOException {
        Files.writeString(dir.resolve("own.rego"), rego);
        return root.run("policy publish %s", dir);
    }

    private static Client at(URI node, User user) {
        return Client.to(node).bearing(rig.logIn(user.name(), user.secret())).under("/v1/prod");
    }

    private static void advanceTo(DayOfWeek day) {
        Instant now = rig.clock().instant();
        rig.clock()
                .skip(Duration.between(
                        now,
                        now.atOffset(ZoneOffset.UTC)
                                .with(TemporalAdjusters.next(day))
                                .withHour(12)
                                .toInstant()));
    }
}
