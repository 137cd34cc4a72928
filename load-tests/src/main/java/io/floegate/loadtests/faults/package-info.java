/**
 * Three gateways on three brokers, clients that keep calling, a nemesis that breaks things, and a checker that holds what
 * the clients saw against the log and the upstream's own record. It needs Linux, for its loopback addresses and signals.
 */
@NullMarked
package io.floegate.loadtests.faults;

import org.jspecify.annotations.NullMarked;
