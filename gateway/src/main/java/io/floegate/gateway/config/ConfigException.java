package io.floegate.gateway.config;

import io.floegate.eventlog.Internal;

/** The configuration is wrong. The message says where and how to fix it, and never quotes a value that may be secret. */
public final class ConfigException extends RuntimeException {
    @Internal
    public ConfigException(String message) {
        super(message);
    }
}
