package io.floegate.policy;

/** A bundle cannot be used, or an evaluation gave no decision. This is an outage: never an allow, nor a denial. */
public final class PolicyException extends RuntimeException {
    PolicyException(String message) {
        super(message);
    }

    PolicyException(String message, Throwable cause) {
        super(message + ": " + cause.getMessage(), cause);
    }
}
