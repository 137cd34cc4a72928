package io.floegate.gateway.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.sandbox.Sandbox;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** TLS towards clients and towards upstreams. */
class TlsTest {
    private static final char[] PASSWORD = "changeit".toCharArray();

    @TempDir
    Path dir;

    @Test
    void bothSidesAreEncryptedAndAnUpstreamThatIsNotTrustedIsNotTalkedTo() throws Exception {
        KeyStore keys = selfSigned();
        String certificate = pem("CERTIFICATE", keys.getCertificate("test").getEncoded());
        String key = pem("PRIVATE KEY", keys.getKey("test", PASSWORD).getEncoded());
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
                    HttpClient.newBuilder().sslContext(trusting(keys)).build());
            Client root = https.bearing(https.form(
                            "/v1/oauth/tokens",
                            "grant_type",
                            "client_credentials",
                            "client_id",
                            "root",
                            "client_secret",
                            Rig.ROOT_SECRET)
                    .json()
                    .get("access_token")
                    .asText());

            assertThat(rig.url().getScheme()).isEqualTo("https");
            root.get("/v1/prod/namespaces").expect(200);
            assertThat(root.get("/v1/untrusted/namespaces").expect(503).message())
                    .contains("SSLHandshakeException");
            root.get("/v1/misnamed/namespaces").expect(503);
            assertThat(upstream.seen()).hasSize(1);
        }
    }

    private KeyStore selfSigned() throws Exception {
        Path store = dir.resolve("keys.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-alias",
                        "test",
                        "-keyalg",
                        "RSA",
                        "-dname",
                        "CN=test",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        new String(PASSWORD))
                .start();
        assertThat(keytool.waitFor()).isZero();
        return KeyStore.getInstance(store.toFile(), PASSWORD);
    }

    private String pem(String label, byte[] der) throws IOException {
        return Files.writeString(
                        Files.createTempFile(dir, "tls", ".pem"),
                        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                                .formatted(label, Base64.getMimeEncoder().encodeToString(der), label))
                .toString();
    }

    private static SSLContext trusting(KeyStore keys) throws GeneralSecurityException {
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(keys);
        var context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
