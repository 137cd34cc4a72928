package io.floegate.eventlog.event;

/**
 * What a repeat of a request is known by. Both are digests.
 *
 * @param key of the client's {@code Idempotency-Key}
 * @param request of the principal, the method, the target and the body
 */
public record Idempotency(String key, String request) {}
