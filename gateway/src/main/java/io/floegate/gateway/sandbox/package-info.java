/**
 * A small Iceberg REST catalog on SQLite and local files, for the demo and for tests. It has no login and writes
 * wherever a client says, so it listens on loopback only. It knows nothing of the gateway.
 */
@NullMarked
package io.floegate.gateway.sandbox;

import org.jspecify.annotations.NullMarked;
