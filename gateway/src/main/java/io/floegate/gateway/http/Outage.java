package io.floegate.gateway.http;

import org.jspecify.annotations.Nullable;

/** Something that the gateway depends on has failed. It is never a denial, and never an allow. */
public final class Outage extends Problem {
    private Outage(int status, String type, String message, @Nullable Throwable cause) {
        super(status, type, message, cause);
    }

    /** Nothing happened, so the client may send the request again. */
    public static Outage unavailable(String message, @Nullable Throwable cause) {
        return new Outage(503, "ServiceUnavailableException", message, cause);
    }

    /** The caller is over a limit, and nothing was done. After a 503 Iceberg's Java client takes a commit's fate for unknown; not after this. */
    public static Outage tooMany(String message) {
        return new Outage(429, "TooManyRequestsException", message, null);
    }

    /** The request went out and no usable answer came back. A change may have been applied. */
    public static Outage noAnswer(String message, @Nullable Throwable cause) {
        return new Outage(502, "BadGatewayException", message, cause);
    }

    /** As {@link #noAnswer}, when the cause is a time-out. */
    public static Outage timedOut(String message, @Nullable Throwable cause) {
        return new Outage(504, "GatewayTimeoutException", message, cause);
    }

    public boolean safeToRepeat() {
        return status() == 503 || status() == 429;
    }

    /** The same failure, of a step that came before the request itself went out. */
    public Outage beforeSending() {
        return safeToRepeat() ? this : unavailable(message(), this);
    }
}
