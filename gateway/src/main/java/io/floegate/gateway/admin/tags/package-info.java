/** Tags, restrictions, clearances and lineage edges, as people set them. */
@NullMarked
package io.floegate.gateway.admin.tags;

import org.jspecify.annotations.NullMarked;
