/**
 * The two administrative APIs: Polaris's management API, and Floegate's own for what the CLI does. A handler parses
 * its request, then runs one function that asks the policy and emits events. Before any change is made, Delegation and
 * Lockout look at what it would hand out or take away.
 */
@NullMarked
package io.floegate.gateway.admin;

import org.jspecify.annotations.NullMarked;
