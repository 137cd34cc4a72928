/** Calls about a catalog as a whole: its manifest, its sync, its leftover files, and searching it. */
@NullMarked
package io.floegate.gateway.admin.catalogs;

import org.jspecify.annotations.NullMarked;
