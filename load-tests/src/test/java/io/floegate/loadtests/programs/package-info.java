/**
 * The real stores, catalogs and engines that tests put around the product. Each is a child process on loopback, with
 * its telemetry off; {@code .ci/programs} installs them.
 */
@NullMarked
package io.floegate.loadtests.programs;

import org.jspecify.annotations.NullMarked;
