/**
 * Compares the definitions of two tables, and works out the commit that makes one like the other. It asks nobody
 * anything: Iceberg's own rules of evolution run on metadata in memory.
 */
@NullMarked
package io.floegate.gateway.promotion;

import org.jspecify.annotations.NullMarked;
