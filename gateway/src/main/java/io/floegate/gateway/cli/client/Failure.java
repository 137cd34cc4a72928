package io.floegate.gateway.cli.client;

import io.floegate.eventlog.Internal;

/** Ends a command with a message for the user, and no stack trace. */
@Internal
public final class Failure extends RuntimeException {
    private final int httpStatus;

    public Failure(String message) {
        this(0, message);
    }

    public Failure(int httpStatus, String message) {
        super(message, null, false, false);
        this.httpStatus = httpStatus;
    }

    /** 0 if the gateway did not answer. */
    public int httpStatus() {
        return httpStatus;
    }
}
