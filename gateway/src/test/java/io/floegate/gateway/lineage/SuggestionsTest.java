package io.floegate.gateway.lineage;

import static io.floegate.gateway.lineage.Scene.inTrino;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.lineage.Scene.Dataset;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Copies that nobody reports. The catalog {@code auto} is the same upstream, and accepts suggestions at once. */
class SuggestionsTest {
    private static Rig rig;

    private final Scene scene = new Scene(rig);
    private final ObjectPath copy = scene.table("copy", "id");

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> settings.catalogs()
                .put(
                        "auto",
                        Map.of(
                                "uri",
                                settings.tap().uri().toString(),
                                "warehouse",
                                "auto",
                                "accept-suggested-lineage",
                                true)));
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    private void read(Client catalog) {
        catalog.get(Lake.url(scene.users)).expect(200);
    }

    /** The targets that are suggested, once the search has passed a later copy. */
    private List<String> suggested() {
        ObjectPath marker = scene.table(Rig.unique("marker"), "id");
        Client last = scene.job.catalog().with("X-Floegate-Job", marker.name());
        rig.clock().skip(Duration.ofSeconds(1));
        read(last);
        scene.append(last, marker);
        rig.clock().skip(Duration.ofSeconds(20));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> scene.alerts("unreported-copy").stream()
                        .anyMatch(alert -> alert.get("object").asText().equals(marker.toString())));
        return suggestions(scene.root).stream()
                .map(one -> one.get("target").asText())
                .filter(target -> !target.contains("marker"))
                .toList();
    }

    private List<JsonNode> suggestions(Cli as) {
        return as.run("lineage suggestions")
                .json()
                .get("suggestions")
                .valueStream()
                .filter(one -> one.toString().contains(scene.namespace + "."))
                .toList();
    }

    private JsonNode copied() {
        Client job = scene.job.catalog().with("X-Floegate-Job", "nightly");
        read(job);
        scene.append(job, copy);
        assertThat(suggested()).containsExactly(copy.toString());
        return suggestions(scene.root).get(0);
    }

    @Test
    void aJobThatReadsATaggedTableAndCommitsToAnotherLeadsToASuggestionWithItsEvidence() {
        JsonNode suggestion = copied();

        assertThat(suggestion.get("source").asText()).isEqualTo(scene.users.toString());
        assertThat(suggestion.get("job").asText()).isEqualTo("nightly");
        assertThat(scene.root
                        .run("explain %s", suggestion.get("accessDecision").asText())
                        .out())
                .contains(scene.users.toString());
        assertThat(scene.root
                        .run("explain %s", suggestion.get("commitDecision").asText())
                        .out())
                .contains(copy.toString());
        assertThat(scene.isClosed(copy)).isFalse();
        assertThat(suggestions(Cli.as(scene.job))).isEmpty();
        assertThat(Cli.as(scene.job)
                        .run("lineage dismiss %s", suggestion.get("id").asText())
                        .err())
                .contains("no open suggestion");

        scene.root.run("lineage accept %s", suggestion.get("id").asText()).json();
        assertThat(scene.isClosed(copy)).isTrue();
    }

    @Test
    void dismissingTakesBothManagersAndIsForGood() {
        String id = copied().get("id").asText();
        User ofCopy = rig.user("manager");
        rig.allow(ofCopy, Privilege.TAG_MANAGE, copy);
        assertThat(suggestions(Cli.as(ofCopy)))
                .singleElement()
                .satisfies(seen -> assertThat(seen.get("source").asText()).isEqualTo("(hidden)"));
        assertThat(Cli.as(ofCopy).run("lineage dismiss %s", id).status()).isOne();

        scene.root.run("lineage dismiss %s", id).json();
        read(scene.job.catalog());
        scene.append(scene.job.catalog(), copy);

        assertThat(suggested()).isEmpty();
        assertThat(scene.isClosed(copy)).isFalse();
    }

    @Test
    void onlyAnEdgeThatBringsEveryTagSettlesASuggestion() {
        String id = copied().get("id").asText();
        scene.report(inTrino(scene.users), inTrino(copy).from(inTrino(scene.users), "id"));
        assertThat(suggestions(scene.root))
                .anyMatch(one -> one.get("id").asText().equals(id));

        scene.report(inTrino(scene.users), inTrino(copy));
        assertThat(suggestions(scene.root))
                .noneMatch(one -> one.get("target").asText().equals(copy.toString()));
    }

    @Test
    void jobsThatOnlyReadOnlyWriteWriteFirstOrReportLeadToNone() {
        read(scene.job.catalog().with("X-Floegate-Job", "reader"));
        scene.append(scene.job.catalog().with("X-Floegate-Job", "writer"), copy);

        Client late = scene.job.catalog().with("X-Floegate-Job", "late");
        scene.append(late, copy);
        rig.clock().skip(Duration.ofSeconds(1));
        read(late);

        User reporting = scene.worker("reporting");
        ObjectPath other = scene.table("other", "id");
        read(reporting.catalog());
        scene.append(reporting.catalog(), other);
        Scene.report(reporting.http(), Dataset.of("kafka://broker:9092", "clicks"), inTrino(other))
                .expect(200);

        assertThat(suggested()).isEmpty();
    }

    @Test
    void aNarrowEdgeAccountsForTheLaterCommitsOfItsReporterAlone() {
        ObjectPath streamed = scene.table("streamed", "id");
        Stream.of(copy, streamed)
                .forEach(target ->
                        scene.report(inTrino(scene.users), inTrino(target).from(inTrino(scene.users), "id")));
        rig.clock().skip(Duration.ofMinutes(1));
        read(scene.job.catalog());
        scene.append(scene.job.catalog(), streamed);
        Client other = scene.worker("other").catalog();
        read(other);
        scene.append(other, copy);

        assertThat(suggested()).containsExactly(copy.toString());
    }

    @Test
    void theUsersOfASharedEngineAreToldApart() {
        User engine = rig.user("engine");
        List<Client> users = Stream.of("first", "second")
                .map(scene::worker)
                .map(user -> {
                    scene.root
                            .run(
                                    "grant PRINCIPAL_IMPERSONATE --on principal:%s --to principal:%s",
                                    user.name(), engine.name())
                            .json();
                    return rig.anonymous()
                            .bearing(Cli.as(engine)
                                    .run("token --principal %s --job shared", user.name())
                                    .json()
                                    .get("access_token")
                                    .asText())
                            .under("/v1/prod");
                })
                .toList();
        ObjectPath own = scene.table("own", "id");

        read(users.get(0));
        scene.append(users.get(1), copy);
        scene.append(users.get(0), own);

        assertThat(suggested()).containsExactly(own.toString());
        assertThat(suggestions(scene.root).get(0).get("actor").asText()).isEqualTo(engine.name());
    }

    @Test
    void aCatalogMayAcceptAtOnce() {
        var inAuto = new ObjectPath(Kind.TABLE, List.of("auto", scene.namespace.name(), "copy"));
        scene.root
                .run("grant writer --on auto --to principal:%s", scene.job.name())
                .json();
        read(scene.job.catalog());
        scene.append(scene.job.http().under("/v1/auto"), inAuto);

        assertThat(suggested()).isEmpty();
        await().untilAsserted(() -> assertThat(scene.taggedColumns(inAuto)).containsExactly("*"));
        assertThat(scene.alerts("unreported-copy"))
                .anyMatch(alert -> alert.get("object").asText().equals(inAuto.toString()));
    }
}
