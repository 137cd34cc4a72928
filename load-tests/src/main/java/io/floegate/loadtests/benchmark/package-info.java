/**
 * Measures the gateway beside nginx, on the same upstream and in the same run. Ratios carry over to other machines
 * better than absolute figures do.
 */
@NullMarked
package io.floegate.loadtests.benchmark;

import org.jspecify.annotations.NullMarked;
