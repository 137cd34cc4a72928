/** The commands for grants, access requests and access files. */
@NullMarked
package io.floegate.gateway.cli.access;

import org.jspecify.annotations.NullMarked;
