package io.floegate.eventlog.chain;

/** The access topic holds something that this node cannot get past without risking a wrong state. */
public final class BrokenLogException extends RuntimeException {
    BrokenLogException(String message) {
        super(message);
    }
}
