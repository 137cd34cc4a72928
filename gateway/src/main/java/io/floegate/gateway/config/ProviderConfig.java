package io.floegate.gateway.config;

import io.floegate.gateway.config.yaml.Section;
import io.floegate.gateway.config.yaml.Values;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An OpenID Connect provider whose tokens are accepted.
 *
 * @param name stands before the names of its users, as in {@code corp:alice}
 * @param groupPrefix stands before the names of its groups, so that two providers cannot speak for one group
 * @param cliClientId of a public client with the device flow, for {@code floegate login}
 */
public record ProviderConfig(
        String name,
        URI issuer,
        String audience,
        String nameClaim,
        String groupsClaim,
        String groupPrefix,
        String environmentClaim,
        @Nullable String cliClientId,
        String cliScope,
        @Nullable Path caCertificates,
        @Nullable ConsoleClient console) {
    /** The client under which the console signs users in, by the authorization code flow. */
    public record ConsoleClient(String id, @Nullable Secret secret, String scope) {}

    static Map<String, ProviderConfig> readAll(Section providers) {
        Map<String, ProviderConfig> all =
                providers.each(name -> providers.section(name, provider -> read(providers, name, provider)));
        for (ProviderConfig one : all.values()) {
            for (ProviderConfig other : all.values()) {
                if (!one.name.equals(other.name)
                        && (one.issuer.equals(other.issuer) || one.groupPrefix.startsWith(other.groupPrefix))) {
                    throw providers.error(
                            one.name,
                            "needs another issuer than %s, and a group-prefix that does not begin with that provider's"
                                    .formatted(other.name));
                }
            }
        }
        return all;
    }

    /** Keys that come over plain HTTP could be anybody's. */
    public static boolean isProtected(URI uri) {
        return "https".equals(uri.getScheme())
                || ("http".equals(uri.getScheme())
                        && String.valueOf(uri.getHost()).matches("localhost|127(\\.\\d+){3}|\\[::1]"));
    }

    private static ProviderConfig read(Section providers, String name, Section provider) {
        if (!name.matches("[\\w-]+")) {
            throw providers.error(name, "may hold only letters, digits, - and _");
        }
        URI issuer = provider.required("issuer", Values::url);
        if (!isProtected(issuer)) {
            throw provider.error("issuer", "must be an https URL, unless it is on loopback");
        }
        Optional<Secret> consoleSecret = provider.optional("console-client-secret", Values::secret);
        String consoleScope = provider.optional("console-scope", Values::text).orElse("openid profile");
        Optional<ConsoleClient> console = provider.optional("console-client-id", Values::text)
                .map(id -> new ConsoleClient(id, consoleSecret.orElse(null), consoleScope));
        if (console.isEmpty() && consoleSecret.isPresent()) {
            throw provider.error("console-client-secret", "needs a console-client-id");
        }
        return new ProviderConfig(
                name,
                issuer,
                provider.required("audience", Values::text),
                provider.optional("name-claim", Values::text).orElse("preferred_username"),
                provider.optional("groups-claim", Values::text).orElse("groups"),
                provider.optional("group-prefix", Values::text).orElse(""),
                provider.optional("environment-claim", Values::text).orElse("environment"),
                provider.optional("cli-client-id", Values::text).orElse(null),
                provider.optional("cli-scope", Values::text).orElse("openid profile offline_access"),
                provider.optional("ca-certificates", Values::readableFile).orElse(null),
                console.orElse(null));
    }
}
