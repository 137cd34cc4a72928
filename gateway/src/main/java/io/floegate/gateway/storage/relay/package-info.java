/** The modes {@code relay} and {@code none}, in which the gateway has no credentials for the store, and their checks. */
@NullMarked
package io.floegate.gateway.storage.relay;

import org.jspecify.annotations.NullMarked;
