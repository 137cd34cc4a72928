/** The commands for the audit log, questions about the past, replay and verification. */
@NullMarked
package io.floegate.gateway.cli.audit;

import org.jspecify.annotations.NullMarked;
