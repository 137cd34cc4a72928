/**
 * Talking to upstream catalogs: logging in, forwarding what a permit allows, and the gateway's own look-ups, which
 * keep names tied to the right objects. Each event loop has its own instances, so nothing here is locked.
 */
@NullMarked
package io.floegate.gateway.upstream;

import org.jspecify.annotations.NullMarked;
