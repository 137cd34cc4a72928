/** The commands that build, publish and roll back a policy. */
@NullMarked
package io.floegate.gateway.cli.policy;

import org.jspecify.annotations.NullMarked;
