/**
 * The configuration of one node, as records that are valid once they exist, and the loader that reads them from YAML.
 * Upstream connections live only here, never in the log.
 */
@NullMarked
package io.floegate.gateway.config;

import org.jspecify.annotations.NullMarked;
