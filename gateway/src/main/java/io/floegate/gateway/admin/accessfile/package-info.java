/** Exports the state as an access file, and applies one as a single change. */
@NullMarked
package io.floegate.gateway.admin.accessfile;

import org.jspecify.annotations.NullMarked;
