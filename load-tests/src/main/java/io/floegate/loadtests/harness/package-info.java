/**
 * Runs the packaged product and other programs as child processes on loopback, and talks to them as a user would.
 * Nothing here knows the product's internals.
 */
@NullMarked
package io.floegate.loadtests.harness;

import org.jspecify.annotations.NullMarked;
