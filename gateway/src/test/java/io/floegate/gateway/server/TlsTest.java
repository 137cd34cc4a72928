package io.floegate.gateway.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.harness.Certificate;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.sandbox.Sandbox;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TLS towards clients and towards upstreams. */
class TlsTest {

    @TempDir
    Path dir;

    @Test
    void bothSidesAreEncryptedAndAnUpstreamThatIsNotTrustedIsNotTalkedTo() throws Exception {
        Certificate own = Certificate.in(dir);
        String certificate =
                own.writeCertificate(dir.resolve("certificate.pem")).toString();
        String key = own.writeKey(dir.resolve("key.pem")).toString();
        var tls = new HttpServerOptions()
                .setSsl(true)
                .setKeyCertOptions(
                        new PemKeyCertOptions().setCertPath(certificate).setKeyPath(key));
        try (var sandbox = Sandbox.start(dir.resolve("catalog"), 0);
                var upstream = new Tap(sandbox.uri(), tls);
                Rig rig = Rig.start(settings -> {
                    settings.node().put("tls", Map.of("certificate", certificate, "private-key", key));
                    settings.catalog().putAll(Map.of("uri", upstream.uri().toString(), "ca-certificates", certificate));
                    settings.catalogs()
                            .put("untrusted", Map.of("uri", upstream.uri().toString()));
                    settings.catalogs()
                            .put(
                                    "misnamed",
                                    Map.of(
                                            "uri",
                                            "https://localhost:"
                                                    + upstream.uri().getPort(),
                                            "ca-certificates",
                                            certificate));
                })) {
            var https = new Client(
                    rig.url(),
                    Map.of(),
                    HttpClient.newBuilder().sslContext(trusting(own.keys())).build());
            Client root = https.bearing(https.logIn("root", Rig.ROOT_SECRET)
                    .json()
                    .get("access_token")
                    .asText());

            assertThat(rig.url().getScheme()).isEqualTo("https");
            root.get("/v1/prod/namespaces").expect(200);
            assertThat(root.get("/v1/untrusted/namespaces").expect(503).message())
                    .contains("its TLS certificate is not trusted");
            root.get("/v1/misnamed/namespaces").expect(503);
            assertThat(upstream.seen()).hasSize(1);
        }
    }

    private static SSLContext trusting(KeyStore keys) throws GeneralSecurityException {
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(keys);
        var context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
