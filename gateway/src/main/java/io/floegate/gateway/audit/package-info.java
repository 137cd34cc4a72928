/**
 * Answers questions about the past by reading the log. A caller sees an entry only if the policy gives them
 * AUDIT_READ on its object now.
 */
@NullMarked
package io.floegate.gateway.audit;

import org.jspecify.annotations.NullMarked;
