/** The commands for principals, roles, logins and job tokens. */
@NullMarked
package io.floegate.gateway.cli.principals;

import org.jspecify.annotations.NullMarked;
