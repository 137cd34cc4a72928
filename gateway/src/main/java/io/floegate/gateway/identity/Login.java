package io.floegate.gateway.identity;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Id;
import io.floegate.gateway.config.GatewayConfig;
import java.time.Duration;

/**
 * What a token shares with those that were exchanged for it, so that signing out ends them all.
 *
 * @param tokenLifetime the longest that any node gives to one of them, and so how long a sign-out must be remembered
 */
@Internal
public record Login(Id id, Duration tokenLifetime) {
    /** For a token that states no lifetime: any node may have renewed it, under any setting. */
    public static Login of(Id id) {
        return new Login(id, GatewayConfig.Tokens.LONGEST_LIFETIME);
    }
}
