package io.floegate.gateway.config;

/** Which product an upstream is, and so how it reads names. */
public enum Flavor {
    GENERIC,
    POLARIS,
    NESSIE,
    GRAVITINO
}
