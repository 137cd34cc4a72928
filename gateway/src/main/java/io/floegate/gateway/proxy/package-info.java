/**
 * The Iceberg REST catalog API. {@link io.floegate.gateway.proxy.CatalogApi} is the request pipeline; the other
 * classes are its stages. Each event loop has its own instances.
 */
@NullMarked
package io.floegate.gateway.proxy;

import org.jspecify.annotations.NullMarked;
