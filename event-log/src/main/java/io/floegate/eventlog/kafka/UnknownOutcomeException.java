package io.floegate.eventlog.kafka;

/** A change was sent and its fate is not known. It may still take effect, but not after any later change has. */
public final class UnknownOutcomeException extends RuntimeException {
    public UnknownOutcomeException(String message, Throwable cause) {
        super(message, cause);
    }
}
