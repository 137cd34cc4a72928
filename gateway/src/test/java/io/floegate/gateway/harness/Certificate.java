package io.floegate.gateway.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A self-signed certificate for 127.0.0.1, with its key. */
public record Certificate(Path store, KeyStore keys) {
    public static final String PASSWORD = "changeit";
    private static final String ALIAS = "test";

    public static Certificate in(Path directory) throws IOException, InterruptedException, GeneralSecurityException {
        Path store = directory.resolve("keys.p12");
        Path keytool = Path.of(System.getProperty("java.home"), "bin", "keytool");
        var command = new ArrayList<>(List.of(keytool.toString(), "-genkeypair", "-keystore", store.toString()));
        command.addAll(List.of("-alias %s -storepass %s -keyalg RSA -dname CN=test -ext san=ip:127.0.0.1"
                .formatted(ALIAS, PASSWORD)
                .split(" ", -1)));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        return new Certificate(store, KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray()));
    }

    public Path writeCertificate(Path file) throws IOException, GeneralSecurityException {
        return pem(file, "CERTIFICATE", keys.getCertificate(ALIAS).getEncoded());
    }

    public Path writeKey(Path file) throws IOException, GeneralSecurityException {
        return pem(
                file, "PRIVATE KEY", keys.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded());
    }

    private static Path pem(Path file, String label, byte[] der) throws IOException {
        return Files.writeString(
                file,
                "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                        .formatted(label, Base64.getMimeEncoder().encodeToString(der), label));
    }
}
