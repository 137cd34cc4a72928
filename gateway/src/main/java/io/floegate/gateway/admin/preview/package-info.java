/** What an administrative call would change, found by running it without recording its events. */
@NullMarked
package io.floegate.gateway.admin.preview;

import org.jspecify.annotations.NullMarked;
