/** Compares the log with the upstreams: resolves unknown outcomes, and finds changes that were made outside the gateway. */
@NullMarked
package io.floegate.gateway.audit.reconcile;

import org.jspecify.annotations.NullMarked;
