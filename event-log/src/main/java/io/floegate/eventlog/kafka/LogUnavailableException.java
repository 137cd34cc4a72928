package io.floegate.eventlog.kafka;

/** The log cannot be read to its end or written to, so what was asked for must not happen. Trying again is safe. */
public final class LogUnavailableException extends RuntimeException {
    public LogUnavailableException(String message) {
        super(message);
    }

    public LogUnavailableException(String message, Throwable cause) {
        super(message, cause);
    }
}
