package io.floegate.gateway.http;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A request that ends with an error which the caller is meant to read. Any other exception is a bug. */
public abstract sealed class Problem extends RuntimeException permits Refusal, Outage {
    private final int status;
    private final String type;

    Problem(int status, String type, String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
        this.status = status;
        this.type = type;
    }

    public int status() {
        return status;
    }

    /** The name of the exception that Iceberg's clients map it to. */
    public String type() {
        return type;
    }

    public String message() {
        return requireNonNull(getMessage());
    }
}
