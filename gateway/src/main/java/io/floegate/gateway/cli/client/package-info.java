/** What commands share: the terminal, the saved login, and the client of the gateway's APIs. */
@NullMarked
package io.floegate.gateway.cli.client;

import org.jspecify.annotations.NullMarked;
