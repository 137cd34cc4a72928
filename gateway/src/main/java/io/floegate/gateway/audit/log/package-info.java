/** The audit log: turns events into entries, and filters, pages and counts them. */
@NullMarked
package io.floegate.gateway.audit.log;

import org.jspecify.annotations.NullMarked;
