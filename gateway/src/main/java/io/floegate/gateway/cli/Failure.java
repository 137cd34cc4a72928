package io.floegate.gateway.cli;

/** Ends a command with a message for the user, and no stack trace. */
final class Failure extends RuntimeException {
    private final int httpStatus;

    Failure(String message) {
        this(0, message);
    }

    Failure(int httpStatus, String message) {
        super(message, null, false, false);
        this.httpStatus = httpStatus;
    }

    /** 0 if the gateway did not answer. */
    int httpStatus() {
        return httpStatus;
    }
}
