package io.floegate.gateway.proxy;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.http.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that are refused with their cause, before the upstream hears of them. */
class BadInputTest {
    private final Rig rig = Rig.shared();
    private final Client root = rig.root().catalog();
    private final ObjectPath sales = Lake.namespace(root, "sales");
    private final ObjectPath orders = Lake.table(root, sales, "orders");

    @BeforeEach
    void forgetTheSetUp() {
        rig.tap().forget();
    }

    @AfterEach
    void nothingWasForwarded() {
        assertThat(rig.tap().seen()).isEmpty();
    }

    private static void assertRefused(Answer answer, int status, String cause) {
        assertThat(answer.expect(status).message()).contains(cause);
        assertThat(answer.json().at("/error/code").asInt()).isEqualTo(status);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "..",
                "%2E%2E",
                ".",
                "pay;v=1",
                "pay%3Bv=1",
                "pay%2F",
                "%2Fpay",
                "a%2F..%2Fpay",
                "%60pay%60",
                "pay@main",
                "pay%23abc",
                "pay%20",
                "p%2561y",
                "pay%00",
                "pay%0A",
                "pay%5C",
                "pay%FF"
            })
    void aNameThatAnUpstreamCouldReadAsAnotherIsRefused(String name) {
        root.get(Lake.url(sales) + "/tables/" + name).expect(400);
        root.get("/namespaces/" + name + "/tables/orders").expect(400);
        root.get("/namespaces?parent=" + name).expect(400);
    }

    @Test
    void suchANameIsRefusedInABodyToo() {
        assertRefused(
                root.post("/tables/rename", Lake.rename(orders, sales.child(Kind.TABLE, "pay@main"))), 400, "'@'");
        assertRefused(root.post("/namespaces", "{'namespace':['a.b']}"), 400, "dot");
        assertRefused(root.post("/namespaces", "{'namespace':['a\\u001fb']}"), 400, "control character");
        assertRefused(root.post("/namespaces", "{'namespace':['a\\ud800']}"), 400, "surrogate");
        assertRefused(root.post("/namespaces", "{'namespace':[]}"), 400, "levels");
    }

    @Test
    void whatIsNotInTheSpecificationIsNotServed() {
        assertRefused(root.get(Lake.url(orders) + "/"), 404, "No such route");
        assertRefused(root.get("/policies"), 404, "No such route");
        assertRefused(root.put(Lake.url(orders), "{}"), 405, "PUT");
        assertRefused(rig.root().http().get("/api/v2/trees"), 404, "No such route");
        assertRefused(root.post(Lake.url(orders), Lake.commit("{'action':'take-over'}")), 400, "take-over");
        assertRefused(
                root.post(Lake.url(orders), Lake.commit("{'action':'SET-PROPERTIES','updates':{}}")),
                400,
                "SET-PROPERTIES");
        assertRefused(
                root.post(Lake.url(orders), "{'requirements':[{'type':'assert-nothing'}],'updates':[]}"),
                400,
                "assert-nothing");
        assertRefused(root.delete(Lake.url(orders) + "?purgeRequested=yes"), 400, "purgeRequested");
        assertRefused(root.delete(Lake.url(orders) + "?purgeRequested=false&purgeRequested=true"), 400, "twice");
    }

    @Test
    void aWebSocketUpgradeIsRefused() throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), rig.url().getPort())) {
            socket.getOutputStream()
                    .write(
                            ("GET /v1/prod/namespaces HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nAuthorization: Bearer "
                                            + rig.root().token() + "\r\n\r\n")
                                    .getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                    .isEqualTo("HTTP/1.1 400");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {'identifier':{'namespace':['hr'],'name':'pay'},'requirements':[],'updates':[]} | not the one in the path
            {'requirements':[],'updates':[],'updates':[]} | repeats a key
            {'requirements':[],'updates':[],'Updates':[]} | Updates
            {'requirements':[],'updates':[{'action':'remove-snapshot-ref','ref-name':'a','ref_name':'main'}]} | ref_name
            {'requirements':[],'updates':[]} {} | after its end
            {'requirements':[],'updates':[] /* */} | not valid JSON
            {'requirements':[],'updates':{}} | must be an array
            {'requirements':[]} | 'updates' is missing
            {'requirements':[],'updates':[{'action':'set-snapshot-ref','ref-name':'main'}]} | snapshot-id
            [] | JSON object
            """)
    void aBodyThatCouldBeReadInTwoWaysOrNoneIsRefused(String body, String cause) {
        assertRefused(root.post(Lake.url(orders), body), 400, cause);
    }

    @Test
    void aBodyMustBeUtf8() {
        assertRefused(root.sendBytes("POST", "/namespaces", "{\"namespace\":[\"a\"]}".getBytes(UTF_16)), 400, "UTF-8");
    }

    @Test
    void theLimitsAreNamedWhenTheyAreHit() throws IOException {
        var bomb = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(bomb)) {
            gzip.write(new byte[Limits.BODY_BYTES + 1]);
        }

        assertRefused(
                root.with("Content-Encoding", "gzip").sendBytes("POST", "/namespaces", bomb.toByteArray()),
                413,
                "larger than");
        assertRefused(root.sendBytes("POST", "/namespaces", new byte[Limits.BODY_BYTES + 1]), 413, "larger than");
        assertRefused(root.post("/namespaces", "[".repeat(100_000)), 400, "deeper than 256");
        assertRefused(root.post("/namespaces", "{'a':[" + "{},".repeat(500_000) + "{}]}"), 400, "1000000 JSON tokens");
        assertRefused(root.get("/namespaces/" + "n".repeat(1025)), 400, "1024");
        assertRefused(root.get("/namespaces/n" + "%1Fn".repeat(32)), 400, "32 levels");
    }
}
