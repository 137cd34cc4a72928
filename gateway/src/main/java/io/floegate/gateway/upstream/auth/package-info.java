/** The logins under which requests go to an upstream. */
@NullMarked
package io.floegate.gateway.upstream.auth;

import org.jspecify.annotations.NullMarked;
