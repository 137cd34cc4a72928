/**
 * Wiring, start and stop. Everything is built with constructors, here: what the node shares in {@code Node}, and what
 * each event loop owns in {@code Listener}.
 */
@NullMarked
package io.floegate.gateway.server;

import org.jspecify.annotations.NullMarked;
