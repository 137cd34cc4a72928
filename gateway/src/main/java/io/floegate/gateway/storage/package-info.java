/**
 * Storage access that follows the grant: session keys confined to one table, requests signed one by one, and the
 * upstream's own keys passed on. The right to a table stands in for the right to its files, on every table that shares
 * them.
 */
@NullMarked
package io.floegate.gateway.storage;

import org.jspecify.annotations.NullMarked;
