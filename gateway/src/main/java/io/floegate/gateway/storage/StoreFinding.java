package io.floegate.gateway.storage;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.http.Causes;
import io.floegate.gateway.http.Problem;
import org.jspecify.annotations.Nullable;

/**
 * What one check of a storage mode found.
 *
 * @param leak whether it failed because something forbidden worked
 */
@Internal
public record StoreFinding(
        String check,
        Status status,
        String message,
        @Nullable String fix,
        boolean leak) {
    public enum Status {
        OK,
        WARN,
        FAIL
    }

    public static StoreFinding ok(String check, String message) {
        return new StoreFinding(check, Status.OK, message, null, false);
    }

    public static StoreFinding warn(String check, String message, String fix) {
        return new StoreFinding(check, Status.WARN, message, fix, false);
    }

    public static StoreFinding fail(String check, String message, String fix) {
        return new StoreFinding(check, Status.FAIL, message, fix, false);
    }

    public static StoreFinding fail(String check, Throwable cause, String fix) {
        return fail(check, describe(cause), fix);
    }

    public static StoreFinding leaked(String check, String message, String fix) {
        return new StoreFinding(check, Status.FAIL, message, fix, true);
    }

    /** Only the gateway's own messages are known to hold no secret. */
    public static String describe(Throwable cause) {
        return cause instanceof Problem problem
                ? problem.message()
                : "The check could not be finished: " + Causes.of(cause);
    }
}
