package io.floegate.gateway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the client and the log are told about a commit, for each thing that can happen to it. */
class CommitOutcomeTest {
    private static final String COMMIT = Lake.commit(Lake.SET_PROPERTY);

    private final Rig rig = Rig.shared();
    private final Client root = rig.root().catalog();
    private final ObjectPath orders = Lake.table(root, Lake.namespace(root, "sales"), "orders");

    @Test
    void theAttemptIsDurableBeforeTheUpstreamSeesItAndTheOutcomeNamesBothMetadataFiles() {
        String base = root.get(Lake.url(orders)).json().get("metadata-location").asText();
        var recordedFirst = new AtomicBoolean();
        rig.tap().on("POST .*/orders", request -> {
            recordedFirst.set(rig.activity().stream()
                    .anyMatch(event -> event instanceof ActivityEvent.Attempted attempt
                            && attempt.changes().stream()
                                    .anyMatch(change -> change.path().equals(orders)
                                            && change.updates().contains("set-properties"))));
            return rig.tap().pass(request);
        });

        Answer answer = root.post(Lake.url(orders), COMMIT).expect(200);

        assertThat(recordedFirst).isTrue();
        ActivityEvent.Concluded outcome = rig.outcomeOf(answer);
        assertThat(outcome.outcome()).isEqualTo(Outcome.COMMITTED);
        assertThat(outcome.landing(0).baseMetadataLocation()).isEqualTo(base);
        assertThat(outcome.landing(0).newMetadataLocation())
                .isEqualTo(answer.json().get("metadata-location").asText())
                .isNotEqualTo(base);
    }

    @ParameterizedTest
    @CsvSource({
        "409,409,CONFLICT",
        "400,400,REJECTED",
        "403,403,REJECTED",
        "429,429,REJECTED",
        "500,500,UNKNOWN",
        "503,503,UNKNOWN",
        "507,502,UNKNOWN",
        "307,502,UNKNOWN"
    })
    void anUpstreamsErrorIsPassedOnWithoutAnInvitationToRepeat(int upstream, int told, Outcome outcome) {
        rig.tap()
                .on(
                        "POST .*/orders",
                        request -> Answer.of(
                                        upstream,
                                        "{'error':{'message':'no','type':'SomeException','code':1,'stack':['at Secret.java']}}")
                                .with("Retry-After", "1"));

        Answer answer = root.post(Lake.url(orders), COMMIT).expect(told);

        assertThat(answer.json().at("/error/code").asInt()).isEqualTo(told);
        assertThat(answer.text()).doesNotContain("Secret.java");
        assertThat(answer.header("Retry-After")).isNull();
        assertThat(rig.outcomeOf(answer).outcome()).isEqualTo(outcome);
        assertThat(rig.tap().seen("POST .*/orders")).hasSize(1);
    }

    @Test
    void aCommitThatIsAppliedBeforeTheConnectionDropsIsUnknown() {
        rig.tap().on("POST .*/orders", request -> {
            rig.tap().pass(request).expect(200);
            return null;
        });

        Answer answer = root.post(Lake.url(orders), COMMIT).expect(502);

        assertThat(answer.header("Retry-After")).isNull();
        assertThat(rig.tap().seen("POST .*/orders")).hasSize(1);
        assertThat(rig.outcomeOf(answer).outcome()).isEqualTo(Outcome.UNKNOWN);
    }

    @Test
    void aSuccessThatCannotBeReadIsUnknown() {
        rig.tap().on("POST .*/orders", request -> Answer.of(200, "<html>"));

        assertThat(rig.outcomeOf(root.post(Lake.url(orders), COMMIT).expect(502))
                        .outcome())
                .isEqualTo(Outcome.UNKNOWN);
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 419})
    void theUpstreamsRefusalOfTheGatewaysLoginIsNotTheClients(int status) {
        rig.tap().on("POST .*/orders", request -> Answer.of(status, ""));

        Answer answer = root.post(Lake.url(orders), COMMIT).expect(503);

        assertThat(rig.outcomeOf(answer).outcome()).isEqualTo(Outcome.NOT_FORWARDED);
        assertThat(rig.tap().seen("POST .*/orders")).hasSize(1);
    }

    @Test
    void anUpstreamsForbiddenDoesNotNameItsPrincipal() {
        rig.tap()
                .on(
                        "POST .*/orders",
                        request -> Answer.error(
                                403,
                                "ForbiddenException",
                                "Principal gateway_admin with roles [all] is not authorized"));

        assertThat(root.post(Lake.url(orders), COMMIT).expect(403).text()).doesNotContain("gateway_admin");
    }
}
