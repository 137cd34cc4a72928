/** The commands for catalogs and their tables: syncs, search, tags, lineage, promotion and deleting files. */
@NullMarked
package io.floegate.gateway.cli.catalogs;

import org.jspecify.annotations.NullMarked;
