package io.floegate.gateway.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.floegate.eventlog.Internal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Job tokens, suspensions, and the users who can log in as a principal. */
@Internal
public final class PrincipalEndpoints {

    public static final Endpoint<Endpoint.None, TokenList> LIST_TOKENS = Endpoint.get(
            "/tokens",
            "listTokens",
            Endpoint.None.class,
            TokenList.class,
            "The job tokens that have not expired, and the stops in force");
    public static final Endpoint<Suspension, SuspensionReport> STOP = Endpoint.post(
            "/stops",
            "stop",
            Suspension.class,
            200,
            SuspensionReport.class,
            "End the tokens of a job or a principal, on every node");
    public static final Endpoint<Resumption, CoveredTokens> RESUME =
            Endpoint.post("/resumptions", "resume", Resumption.class, 200, CoveredTokens.class, "Undo a stop");
    public static final Endpoint<UserLink, LinkedUsers> LINK = Endpoint.post(
            "/links",
            "linkUser",
            UserLink.class,
            200,
            LinkedUsers.class,
            "Let a user of an identity provider log in as a principal");
    public static final Endpoint<UserLink, LinkedUsers> UNLINK =
            Endpoint.post("/unlinks", "unlinkUser", UserLink.class, 200, LinkedUsers.class, "Undo a link");
    public static final Endpoint<Endpoint.None, CallerView> WHO_AM_I = Endpoint.get(
            "/whoami", "whoAmI", Endpoint.None.class, CallerView.class, "Who the gateway takes the caller for");

    public static final Endpoint<Endpoint.None, SignOut> SIGN_OUT = Endpoint.post(
            "/sign-outs",
            "signOut",
            Endpoint.None.class,
            200,
            SignOut.class,
            "End the caller's token on every node, with those that were exchanged for it. Job tokens that it has minted go on");

    public static final Endpoint<Endpoint.None, ProviderList> LIST_PROVIDERS = Endpoint.get(
            "/providers",
            "listProviders",
            Endpoint.None.class,
            ProviderList.class,
            "The identity providers at which the command line can sign in");

    private PrincipalEndpoints() {}

    public record Suspension(
            @Nullable String job,
            @Nullable String principal,
            @Nullable String reason) {}

    public record Resumption(@Nullable String job, @Nullable String principal) {}

    public record UserLink(String principal, String provider, String subject) {}

    @Doc("All for an auditor of the service, and for others their own")
    public record TokenList(List<JobTokenView> tokens, List<SuspensionView> stops) {}

    public record SuspensionView(
            @Nullable String job,
            @Nullable String principal,
            @Nullable String reason,

            @Doc("Whether only an administrator can undo it")
            boolean byAdministrator,

            @Doc("Whether the principal is disabled") boolean disables) {}

    /** It names a token, and does not hold it. */
    public record JobTokenView(
            String id,
            String job,
            String principal,
            @Nullable String actor,
            String scope,
            Instant expiresAt,
            @Doc(schema = "enum: [live, stopped]") String status) {}

    @Doc("What it covers, and the job tokens under it")
    public record CoveredTokens(
            @Nullable String job, @Nullable String principal, List<JobTokenView> tokens) {}

    @Doc("What it covers, and the job tokens and vended credentials under it")
    public record SuspensionReport(
            @JsonUnwrapped CoveredTokens covered,
            @JsonUnwrapped UnexpiredKeys credentials) {}

    public record UnexpiredKeys(
            @Doc("The storage keys that have not ended; those that end last come first") @Omitted @Nullable
            List<VendedKey> keys,

            @Doc("How many were left out") @Omitted @Nullable
            Long moreKeys,

            @Doc("In place of keys if they could not be listed") @Omitted @Nullable
            String keysError) {}

    public record VendedKey(String table, @Nullable String keyId, Instant expiresAt, List<String> privileges) {}

    @Doc("A principal, and the users who can log in as it")
    public record LinkedUsers(String principal, List<ProviderUser> identities) {}

    public record ProviderUser(String issuer, String subject) {}

    @Doc("The caller's principal, and what its token says")
    public record CallerView(
            @JsonUnwrapped LinkedUsers users,
            @Nullable String actor,
            @Nullable String job,
            Instant expiresAt,
            List<String> groups) {}

    @Doc("The token has ended on every node")
    public record SignOut(String principal) {}

    @Doc("It takes no login")
    public record ProviderList(List<ProviderView> providers) {}

    public record ProviderView(
            String name,
            String issuer,
            String audience,
            String clientId,
            String scope,

            @Doc("For a provider that demands one even of a public client") @Omitted @Nullable
            String clientSecret) {
        @Override
        public String toString() {
            return name;
        }
    }
}
