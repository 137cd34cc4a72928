package io.floegate.gateway.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.gateway.config.Secret;
import io.floegate.gateway.http.Call;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/** A client id with its secret. */
record ClientCredentials(String id, Secret secret) {
    private static final String BASIC = "Basic ";

    /** From the form, or else from a Basic header. A Bearer header beside them is ignored: PyIceberg leaves its stale one on. */
    static Optional<ClientCredentials> in(Call call, Map<String, String> form) {
        String secret = form.get("client_secret");
        if (secret != null) {
            return Optional.of(new ClientCredentials(form.getOrDefault("client_id", ""), new Secret(secret)));
        }
        String header = call.header("Authorization");
        if (header == null || !header.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
            return Optional.empty();
        }
        try {
            String[] pair = new String(
                            Base64.getDecoder()
                                    .decode(header.substring(BASIC.length()).strip()),
                            UTF_8)
                    .split(":", 2);
            return Optional.of(new ClientCredentials(pair[0], new Secret(pair.length == 2 ? pair[1] : "")));
        } catch (IllegalArgumentException e) {
            throw OAuthErrors.invalidClient("The Basic credentials are not base64");
        }
    }

    @Override
    public String toString() {
        return "client credentials";
    }
}
