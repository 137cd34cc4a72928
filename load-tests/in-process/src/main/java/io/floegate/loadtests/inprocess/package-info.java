/** Benchmarks that use the product's own classes, to make large realms quickly and to time single calls. */
@NullMarked
package io.floegate.loadtests.inprocess;

import org.jspecify.annotations.NullMarked;
