package io.floegate.gateway.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Minio;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.StoreTap;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The probes on real MinIO, and on MinIO made to misbehave. */
@Tag("programs")
class StoreProbesTest {
    private static StoreTap store;
    private static Rig rig;

    @BeforeAll
    static void start() {
        store = new StoreTap();
        rig = rig(store.storage("sts"));
    }

    @AfterAll
    static void stop() {
        rig.close();
        store.close();
    }

    @AfterEach
    void noScratchFileIsLeft() {
        store.reset();
        assertThat(Minio.keysUnder("floegate-doctor-")).isEmpty();
    }

    @Test
    void minioConfinesSessionKeys() {
        Checkup checkup = Checkup.of(rig);

        assertThat(checkup.status()).as(checkup.text()).isZero();
        assertThat(checkup.checks("ok"))
                .contains(
                        "store",
                        "sts-read",
                        "sts-read-only",
                        "sts-deadline",
                        "sts-deadline-delete",
                        "sts-write",
                        "sts-sibling-read",
                        "sts-sibling-list",
                        "sts-sibling-put",
                        "sts-copy",
                        "sts-no-delete",
                        "sts-delete");
    }

    @Test
    void aStoreThatLetsACopyThroughFails() {
        store.play(request ->
                copies(request) ? Answer.of(200, "<CopyObjectResult><ETag>1</ETag></CopyObjectResult>") : null);
        Checkup checkup = Checkup.of(rig);

        assertThat(checkup.status()).isOne();
        assertThat(checkup.checks("fail")).containsExactly("sts-copy");
        assertThat(checkup.text()).contains("use storage.type sign");
    }

    @Test
    void aStoreThatIgnoresSessionPoliciesFailsEveryTestOfConfinement() {
        store.play(request -> !bySessionKeys(request)
                ? null
                : Answer.of(200, copies(request) || request.params().contains("prefix") ? "<Result/>" : ""));

        assertThat(Checkup.of(rig).checks("fail"))
                .containsExactlyInAnyOrder(
                        "sts-read-only",
                        "sts-deadline",
                        "sts-deadline-delete",
                        "sts-sibling-read",
                        "sts-sibling-list",
                        "sts-sibling-put",
                        "sts-copy",
                        "sts-no-delete");
    }

    @Test
    void keysThatCanDoNothingAreNotCalledConfined() {
        store.play(request -> bySessionKeys(request) ? StoreTap.error(403, "AccessDenied") : null);
        Checkup checkup = Checkup.of(rig);

        assertThat(checkup.checks("fail")).containsExactly("sts-read");
        assertThat(checkup.checks("ok")).noneMatch(check -> check.startsWith("sts"));
    }

    @Test
    void anErrorIsNotTakenForARefusal() {
        store.play(request -> copies(request) ? StoreTap.error(501, "NotImplemented") : null);

        assertThat(Checkup.of(rig).checks("fail")).containsExactly("sts-copy");
    }

    @Test
    void aFailureOfStsOrOfTheStoreIsNamedWithoutASecret() {
        store.play(request -> request.method().equals(HttpMethod.POST) ? StoreTap.error(403, "AccessDenied") : null);
        assertThat(Checkup.of(rig).messages("sts"))
                .singleElement()
                .asString()
                .startsWith("STS of the catalog 'prod' answered 403");

        store.play(request -> StoreTap.error(403, "InvalidAccessKeyId"));
        Checkup checkup = Checkup.of(rig);
        assertThat(checkup.checks("fail")).containsExactly("store");
        assertThat(checkup.text()).doesNotContain("MARKER");
    }

    @Test
    void aSignatureForMinioCannotBeTurnedIntoACopy() {
        try (Rig signing = rig(store.storage("sign"))) {
            assertThat(Checkup.of(signing).checks("ok")).contains("sign", "sign-copy");
        }
    }

    @Test
    void aStoreThatObeysAnUnsignedCopyHeaderFails() {
        var unknown = new HashMap<>(store.storage("sign"));
        unknown.put("product", "other");
        try (Rig signing = rig(unknown)) {
            Checkup checkup = Checkup.of(signing);

            assertThat(checkup.checks("fail")).containsExactly("sign-copy");
            assertThat(checkup.messages("sign-copy")).singleElement().asString().startsWith("The store obeys");
        }
    }

    private static Rig rig(Map<String, String> storage) {
        Rig started =
                Minio.rig(storage.get("type"), settings -> settings.catalog().put("storage", storage));
        Cli.as(started.root()).run("catalog sync").json();
        return started;
    }

    private static boolean copies(HttpServerRequest request) {
        return request.headers().contains("x-amz-copy-source");
    }

    private static boolean bySessionKeys(HttpServerRequest request) {
        return request.headers().contains("x-amz-security-token");
    }
}
