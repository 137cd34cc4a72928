package io.floegate.gateway.config;

/** Text that must not reach a log, an event or an error. */
public record Secret(String reveal) {
    @Override
    public String toString() {
        return "[secret]";
    }
}
