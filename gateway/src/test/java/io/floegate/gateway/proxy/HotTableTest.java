package io.floegate.gateway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.http.ReplyRoom;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HotTableTest {
    private final Rig rig = Rig.shared();
    private final Client root = rig.root().catalog();
    private final ObjectPath table = Lake.table(root, Lake.namespace(root, "hot"), "orders");

    @Test
    void loadsShareCallsAndYetEachIsDecidedAndSeesEveryEarlierCommit() throws Exception {
        User reader = rig.user("reader");
        User stranger = rig.user("stranger");
        rig.allow(reader, Privilege.TABLE_READ_DATA, table);
        // The answer is old by the time it arrives.
        rig.tap().on("GET .*/orders", request -> {
            Answer answer = rig.tap().pass(request);
            LockSupport.parkNanos(Duration.ofMillis(30).toNanos());
            return answer;
        });
        var acknowledged = new AtomicInteger();
        Set<String> decisions = ConcurrentHashMap.newKeySet();
        Callable<Integer> loading = () -> {
            int loads = 0;
            for (int before = acknowledged.get(); before < 15; before = acknowledged.get(), loads++) {
                Answer answer = reader.catalog().get(Lake.url(table)).expect(200);
                assertThat(answer.json().at("/metadata/properties/n").asInt()).isGreaterThanOrEqualTo(before);
                decisions.add(answer.header(Reply.DECISION_HEADER));
            }
            return loads;
        };
        ExecutorService clients = Executors.newFixedThreadPool(48);
        var running = Stream.generate(() -> clients.submit(loading)).limit(48).toList();
        clients.shutdown();

        for (int n = 1; n <= 15; n++) {
            stranger.catalog().get(Lake.url(table)).expect(404);
            rig.direct()
                    .post(Lake.url(table), Lake.commit("{'action':'set-properties','updates':{'n':'%d'}}".formatted(n)))
                    .expect(200);
            acknowledged.set(n);
        }

        int loads = 0;
        for (var client : running) {
            loads += client.get();
        }
        assertThat(decisions).hasSize(loads);
        assertThat(rig.tap().seen("GET .*/orders")).hasSizeLessThan(loads);
    }

    @Test
    void aLargeReplyArrivesWholeWithoutTheUpstreamsSecrets() {
        String filler = "x".repeat(3 * ReplyRoom.FREE_BYTES);
        rig.tap().on("GET .*/orders", request -> {
            ObjectNode reply = (ObjectNode) rig.tap().pass(request).json();
            reply.withObject("/metadata/properties").put("filler", filler);
            reply.putObject("config").put("token", "MARKER");
            return new Answer(200, Map.of(), reply.toString());
        });

        Answer answer = root.get(Lake.url(table)).expect(200);

        assertThat(answer.json().at("/metadata/properties/filler").asText().equals(filler))
                .isTrue();
        assertThat(answer.text().contains("MARKER")).isFalse();
    }
}
