package io.floegate.gateway.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import org.apache.iceberg.rest.responses.LoadTableResponseParser;
import org.junit.jupiter.api.Test;

/** A load's {@code labels}. */
class LabelsTest {
    private final Scene scene = new Scene(Rig.shared());

    private Answer load(ObjectPath table) {
        return scene.job.catalog().get(Lake.url(table)).expect(200);
    }

    private static String labelsOf(Answer reply) {
        // What Iceberg's own parser has understood.
        String parsed = LoadTableResponseParser.toJson(LoadTableResponseParser.fromJson(reply.text()));
        return Answer.parse(parsed).path("labels").toString().replace('"', '\'');
    }

    private void upstreamSends(String labels) {
        scene.rig
                .tap()
                .on(
                        "GET .*/tables/.*",
                        request -> scene.rig
                                .tap()
                                .pass(request)
                                .edit(reply -> reply.set("labels", Answer.parse(labels.replace('\'', '"')))));
    }

    @Test
    void tagsComeAsLabelsOfTheTableAndOfItsFields() {
        scene.root.run("tag add GOLD %s", scene.namespace).json();

        assertThat(labelsOf(load(scene.users)))
                .isEqualTo(
                        "{'object-labels':{'floegate.tag.GOLD':'unrestricted'},'fields':[{'field-id':3,'labels':{'floegate.tag.%s':'restricted'}}]}"
                                .formatted(scene.pii));
    }

    @Test
    void theUpstreamsOwnArePassedOnUnlessTheyAreMalformedOrPassForATag() {
        ObjectPath plain = scene.table("plain", "id");
        assertThat(load(plain).json().has("labels")).isFalse();

        upstreamSends(
                "{'object-labels':{'owner':'sales','size':7,'floegate.tag.FAKE':'x'},'fields':[{'field-id':3,'labels':{'kind':'mail'}},{'labels':{'a':'b'}},7]}");

        assertThat(labelsOf(load(plain)))
                .isEqualTo("{'object-labels':{'owner':'sales'},'fields':[{'field-id':3,'labels':{'kind':'mail'}}]}");
        assertThat(labelsOf(load(scene.users)))
                .contains("{'floegate.tag.%s':'restricted','kind':'mail'}".formatted(scene.pii));
    }

    @Test
    void aClientsCachedCopyNeverHidesANewTag() {
        ObjectPath plain = scene.table("plain", "id");
        scene.rig
                .tap()
                .on(
                        "GET .*/tables/plain.*",
                        request -> request.headers().contains("If-None-Match")
                                ? Answer.of(304, "").with("ETag", "one")
                                : scene.rig.tap().pass(request).with("ETag", "one"));
        Client cached = scene.job.catalog().with("If-None-Match", load(plain).header("ETag"));
        cached.get(Lake.url(plain)).expect(304);

        scene.root.run("tag add GOLD %s", plain).json();

        Answer reply = cached.get(Lake.url(plain)).expect(200);
        assertThat(labelsOf(reply)).contains("GOLD");
        assertThat(reply.header("ETag")).isNull();
    }
}
