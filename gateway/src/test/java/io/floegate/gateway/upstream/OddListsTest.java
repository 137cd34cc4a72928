package io.floegate.gateway.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists that are no lists, or that never end, for a client and for the node's own sync. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class OddListsTest {
    private final Rig rig = Rig.start(settings -> {});
    private final Client root = rig.root().catalog();
    private final Client admin = rig.root().http().under("/api/floegate/v1");
    private ObjectPath odd;
    private ObjectPath bystander;
    private String list;

    @BeforeEach
    void makeTablesThatTheGatewayHasNotSeen() {
        rig.tap().reset();
        awaitEndOfSync();
        odd = Lake.namespace(rig.direct(), "odd");
        bystander = Lake.table(rig.direct(), Lake.namespace(rig.direct(), "other"), "t");
        list = "GET /v1" + Lake.url(odd) + "/tables(\\?.*)?";
    }

    @AfterAll
    void stop() {
        rig.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "200|{}",
                "200|<html>Back soon</html>",
                "200|[]",
                "200|{'namespaces':[]}",
                "200|{'identifiers':{}}",
                "200|{'identifiers':[",
                "200|{'identifiers':[],'identifiers':[]}",
                "200|{'identifiers':[],'next-page-token':{}}",
                "404|<html>Not Found</html>",
                "404|{}"
            })
    void whatIsNoListIsABadGatewayAndLeavesTheSyncUnfinished(int status, String body) {
        rig.tap().on(list, request -> Answer.of(status, body));

        assertThat(root.get(Lake.url(odd) + "/tables").expect(502).message()).contains("not an Iceberg");
        JsonNode run = sync();

        assertThat(run.get("state").asText()).isEqualTo("failed");
        assertThat(run.get("problems").toString()).contains(odd.name(), "not an Iceberg");
        assertThat(isKnown(bystander)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'identifiers':[]}", "{'identifiers':null,'next-page-token':null,'more':{'a':[]}}"})
    void anEmptyListIsOne(String body) {
        rig.tap().on(list, request -> Answer.of(200, body));

        assertThat(root.get(Lake.url(odd) + "/tables").expect(200).text())
                .isEqualTo("{\"next-page-token\":null,\"identifiers\":[]}");
        assertThat(sync().get("state").asText()).isEqualTo("done");
    }

    @ParameterizedTest
    @CsvSource({"NoSuchNamespaceException,done", "NotFoundException,failed"})
    void onlyIcebergsErrorSaysThatANamespaceIsGone(String type, String state) {
        rig.tap().on(list, request -> Answer.error(404, type, "Not here"));

        assertThat(sync().get("state").asText()).isEqualTo(state);
    }

    @Test
    void entriesWithoutANameAreLeftOutAndTheOthersAreKept() {
        ObjectPath table = Lake.table(rig.direct(), odd, "t");
        rig.tap()
                .on(
                        list,
                        request -> Answer.of(
                                200,
                                "{'identifiers':[null,7,[],{'name':''},{'name':{}},{'name':'%s'},%s]}"
                                        .formatted("x".repeat(70_000), Lake.identifier(table))));

        JsonNode run = sync();

        assertThat(run.get("state").asText()).isEqualTo("done");
        assertThat(run.get("problems").toString()).contains("6 of its listed tables have no name");
        assertThat(isKnown(table)).isTrue();
        assertThat(root.get(Lake.url(odd) + "/tables").json().findValuesAsText("name"))
                .containsExactly("t");
    }

    @ParameterizedTest
    @CsvSource({"true,done", "false,failed"})
    void aTableThatCannotBeLoadedDoesNotStopTheOthers(boolean answered, String state) {
        for (int i = 0; i < 9; i++) {
            Lake.table(rig.direct(), odd, "broken" + i);
        }
        ObjectPath last = Lake.table(rig.direct(), odd, "sound");
        rig.tap()
                .on(
                        "GET .*" + odd.name() + (answered ? "/tables/broken.*" : "/tables/broken0.*"),
                        request -> answered ? Answer.of(200, "{'metadata':") : null);

        JsonNode run = sync();

        assertThat(run.get("state").asText()).isEqualTo(state);
        assertThat(run.get("unreadable").asInt()).isEqualTo(answered ? 9 : 1);
        assertThat(isKnown(last) && isKnown(bystander)).isTrue();
    }

    @Test
    void anErrorPageThatBeginsAfterTheListsIsNoFaultOfTheTables() {
        var away = new AtomicBoolean();
        rig.tap().on(".*", request -> {
            away.compareAndSet(false, request.target().contains("/tables/"));
            return away.get()
                    ? Answer.of(503, "<html>Back soon</html>")
                    : rig.tap().pass(request);
        });

        assertThat(sync().get("state").asText()).isEqualTo("failed");
    }

    @Test
    void pagesThatNeverEndAreGivenUpAndNoneOfTheirNamesIsRecorded() {
        ObjectPath table = Lake.table(rig.direct(), odd, "t");
        var pages = new AtomicInteger();
        rig.tap()
                .on(
                        list,
                        request -> Answer.of(
                                200,
                                "{'identifiers':[%s],'next-page-token':'%d'}"
                                        .formatted(Lake.identifier(table), pages.incrementAndGet())));

        JsonNode run = sync();

        assertThat(run.get("problems").toString()).contains("its pages go on without a new name");
        assertThat(pages).hasValue(1001);
        assertThat(isKnown(table)).isFalse();
        assertThat(isKnown(bystander)).isTrue();
        assertThat(root.get(Lake.url(odd) + "/tables").expect(400).message()).contains("too long");
    }

    @Test
    void aTokenThatLeadsToItselfIsABadGateway() {
        rig.tap().on(list, request -> Answer.of(200, "{'identifiers':[],'next-page-token':'again'}"));

        assertThat(root.get(Lake.url(odd) + "/tables").expect(502).message()).contains("the same token");
        assertThat(sync().get("state").asText()).isEqualTo("failed");
    }

    @Test
    void aCatalogThatIgnoresTheParentIsNotWalkedWithoutEnd() {
        rig.tap().on("GET /v1/namespaces\\?parent=.*", request -> rig.direct().get("/namespaces"));
        rig.tap().on("GET /v1/namespaces", request -> Answer.of(200, "{'namespaces':[['%s']]}".formatted(odd.name())));
        Lake.table(rig.direct(), odd, "t");

        assertThat(sync().get("state").asText()).isEqualTo("done");
        assertThat(isKnown(odd.child(Kind.TABLE, "t"))).isTrue();
    }

    private boolean isKnown(ObjectPath table) {
        return rig.state().bindings().at(table).isPresent();
    }

    private JsonNode sync() {
        admin.post("/syncs", "{'catalog':'prod'}").expect(202);
        return awaitEndOfSync();
    }

    private JsonNode awaitEndOfSync() {
        return await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> admin.get("/syncs?catalog=prod").expect(200).json(),
                        run -> !run.get("state").asText().equals("running"));
    }
}
