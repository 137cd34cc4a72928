/** Questions about the past: who could do what, through which grants, and what nobody has used. */
@NullMarked
package io.floegate.gateway.audit.history;

import org.jspecify.annotations.NullMarked;
