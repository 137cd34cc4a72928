package io.floegate.gateway.login;

import io.floegate.gateway.http.Errors;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;

/** The errors of RFC 6749, as refusals whose type is the error code. */
final class OAuthErrors {
    private OAuthErrors() {}

    static Refusal invalidClient(String description) {
        return new Refusal(401, "invalid_client", description);
    }

    static Refusal invalidRequest(String description) {
        return new Refusal(400, "invalid_request", description);
    }

    static Refusal invalidGrant(String description) {
        return new Refusal(400, "invalid_grant", description);
    }

    static Refusal invalidScope(String description) {
        return new Refusal(400, "invalid_scope", description);
    }

    static Reply reply(Throwable failure) {
        if (!(failure instanceof Refusal refusal)) {
            return Errors.reply(failure);
        }
        String code = !refusal.type().endsWith("Exception")
                ? refusal.type()
                : switch (refusal.status()) {
                    case 401 -> "invalid_client";
                    case 403 -> "unauthorized_client";
                    default -> "invalid_request";
                };
        Reply reply = Reply.json(
                refusal.status() == 401 ? 401 : 400,
                Json.object().put("error", code).put("error_description", refusal.message()));
        return refusal.decision().map(reply::decidedBy).orElse(reply);
    }
}
