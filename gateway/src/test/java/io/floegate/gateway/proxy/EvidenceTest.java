package io.floegate.gateway.proxy;

import static io.floegate.eventlog.model.Privilege.NAMESPACE_DROP;
import static io.floegate.eventlog.model.Privilege.NAMESPACE_FULL_METADATA;
import static io.floegate.eventlog.model.Privilege.TABLE_LIST;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static io.floegate.eventlog.model.Privilege.VIEW_LIST;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.harness.User;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Only Iceberg's own answer about an object changes what the gateway believes of it. */
class EvidenceTest {
    private static final String PAGE = "<html><body>Back soon</body></html>";

    private final Rig rig = Rig.shared();
    private final Client root = rig.root().catalog();
    private final ObjectPath hr = Lake.namespace(root, "hr");
    private final ObjectPath pay = Lake.table(root, hr, "pay");
    private final User reader = rig.user("reader");

    @BeforeEach
    void grant() {
        rig.allow(reader, TABLE_READ_DATA, pay);
    }

    @AfterEach
    void endFaults() {
        rig.tap().reset();
    }

    static Stream<Answer> pages() {
        return Stream.of(
                Answer.of(404, PAGE),
                Answer.of(404, ""),
                Answer.of(404, "{'error':{'message':'no route'}}"),
                Answer.of(200, PAGE),
                Answer.of(200, "{}"),
                Answer.of(200, ""),
                Answer.of(409, PAGE),
                Answer.of(302, ""));
    }

    static Stream<Answer> answersAboutSomethingElse() {
        return Stream.concat(
                pages(),
                Stream.of(
                        Answer.error(404, "MissingOrInvalidRealm", "Missing or invalid realm"),
                        Answer.error(404, "NoSuchWarehouseException", "No such warehouse")));
    }

    @ParameterizedTest
    @MethodSource("answersAboutSomethingElse")
    void noReadSaysThatAnObjectIsMissingAndNothingChanges(Answer page) {
        long revision = rig.state().revision();
        rig.tap().on(".*", request -> page);

        assertThat(List.of(
                        root.get(Lake.url(pay)),
                        root.head(Lake.url(pay)),
                        root.get(Lake.url(hr)),
                        root.head(Lake.url(hr)),
                        root.get(Lake.url(hr) + "/tables"),
                        root.delete(Lake.url(pay)),
                        reader.catalog().post(Lake.url(pay) + "/plan", "{}")))
                .extracting(Answer::status)
                .isSubsetOf(502, 503);
        assertThat(rig.state().revision()).isEqualTo(revision);
    }

    @ParameterizedTest
    @MethodSource("pages")
    void aWriteThatIsAnsweredWithAPageIsUnknownAndEndsNothing(Answer page) {
        ObjectPath empty = Lake.namespace(root, "empty");
        Grant onEmpty = rig.allow(reader, TABLE_READ_DATA, empty);
        ObjectPath other = hr.child(Kind.TABLE, "other");
        root.get(Lake.url(pay)).expect(200);
        rig.tap().on("(POST|DELETE) .*", request -> page);

        List<Answer> answers = List.of(
                root.delete(Lake.url(pay)),
                root.post("/tables/rename", Lake.rename(pay, other)),
                root.post(Lake.url(pay), Lake.commit(Lake.SET_PROPERTY)),
                root.post("/transactions/commit", transaction()),
                root.post(Lake.collection(other), Lake.definition(other)),
                root.post("/namespaces", Lake.definition(empty)),
                root.post(Lake.url(empty) + "/properties", "{'updates':{'a':'b'}}"),
                root.delete(Lake.url(empty)));

        assertThat(answers).allSatisfy(answer -> {
            assertThat(answer.expect(502).header("Retry-After")).isNull();
            assertThat(rig.outcomeOf(answer).outcome()).isEqualTo(Outcome.UNKNOWN);
        });
        rig.tap().reset();
        reader.catalog().get(Lake.url(pay)).expect(200);
        assertThat(rig.state().grants().get(onEmpty.id())).isPresent();
    }

    @Test
    void anEmpty200CountsWhereTheUpstreamThenShowsTheChange() {
        rig.tap().on("(POST|DELETE) .*", request -> {
            rig.tap().pass(request).expect(204);
            return Answer.of(200, "");
        });
        ObjectPath moved = hr.child(Kind.TABLE, "moved");

        assertThat(List.of(
                        root.post("/transactions/commit", transaction()),
                        root.post("/tables/rename", Lake.rename(pay, moved)),
                        root.delete(Lake.url(moved)),
                        root.delete(Lake.url(hr))))
                .allSatisfy(answer ->
                        assertThat(rig.outcomeOf(answer.expect(204)).outcome()).isEqualTo(Outcome.COMMITTED));
    }

    @Test
    void aCommitThatIsAnsweredWithAnotherTableIsUnknown() {
        Answer other = rig.direct().get(Lake.url(Lake.table(root, hr, "other")));
        rig.tap().on("POST .*/pay", request -> other);

        root.post(Lake.url(pay), Lake.commit(Lake.SET_PROPERTY)).expect(502);
    }

    @Test
    void aPlanWithNothingInItIsNoEmptyScan() {
        rig.tap().on("POST .*/plan", request -> Answer.of(200, "{}"));

        reader.catalog().post(Lake.url(pay) + "/plan", "{}").expect(502);
    }

    @Test
    void aNamespacesDeniesAndCutOffStayWithItsName() {
        root.delete(Lake.url(pay)).expect(204);
        Grant allow = rig.allow(reader, TABLE_LIST, hr);
        Grant deny = rig.deny(reader, TABLE_READ_DATA, hr);
        User owner = rig.user("owner");
        rig.allow(owner, NAMESPACE_FULL_METADATA, Lake.CATALOG);
        rig.allow(owner, NAMESPACE_DROP, hr);
        rig.emit(new AccessEvent.InheritanceSet(rig.securable(hr), false));

        owner.catalog().delete(Lake.url(hr)).expect(204);
        assertThat(rig.state().grants().get(allow.id())).isEmpty();
        Lake.create(owner.catalog(), hr);

        assertThat(rig.state().grants().on(rig.securable(hr))).containsExactly(deny);
        assertThat(rig.state().grants().cutOff(rig.securable(hr))).isTrue();
    }

    @Test
    void aLateLookAfterANamespacesDropEndsNothingOfTheNextOne() {
        root.delete(Lake.url(pay)).expect(204);
        Grant old = rig.allow(reader, TABLE_LIST, hr);
        var since = new CopyOnWriteArrayList<Grant>();
        rig.tap().on("GET .*/" + hr.name(), request -> {
            Answer gone = rig.tap().pass(request);
            Lake.create(rig.direct(), hr);
            since.addAll(List.of(rig.deny(reader, TABLE_READ_DATA, hr), rig.allow(reader, VIEW_LIST, hr)));
            return gone;
        });

        root.delete(Lake.url(hr)).expect(204);

        assertThat(rig.state().grants().on(rig.securable(hr)))
                .hasSize(2)
                .containsAll(since)
                .doesNotContain(old);
    }

    @Test
    void aRegisterThatGotNoAnswerIsNotTakenForTheTableThatVanished() {
        String file = root.get(Lake.url(pay)).json().get("metadata-location").asText();
        rig.direct().delete(Lake.url(pay)).expect(204);
        root.head(Lake.url(pay)).expect(404);
        rig.tap().on("POST .*/register", request -> {
            rig.tap().pass(request).expect(200);
            return null;
        });

        root.post(Lake.url(hr) + "/register", "{'name':'copy','metadata-location':'%s'}".formatted(file))
                .expect(502);

        root.get(Lake.url(hr) + "/tables/copy").expect(200);
        reader.catalog().get(Lake.url(hr) + "/tables/copy").expect(404);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?purgeRequested=false", "?purgeRequested=False"})
    void aDropWithoutAPurgeSaysSo(String query) {
        root.delete(Lake.url(pay) + query).expect(204);

        assertThat(rig.tap().seen("DELETE .*"))
                .extracting(Tap.Seen::target)
                .singleElement()
                .asString()
                .endsWith("?purgeRequested=false");
    }

    private String transaction() {
        return "{'table-changes':[{'identifier':%s,'requirements':[],'updates':[%s]}]}"
                .formatted(Lake.identifier(pay), Lake.SET_PROPERTY);
    }
}
