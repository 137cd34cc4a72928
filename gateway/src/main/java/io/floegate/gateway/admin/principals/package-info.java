/** Links to the users of identity providers, live job tokens, and the suspension of jobs and principals. */
@NullMarked
package io.floegate.gateway.admin.principals;

import org.jspecify.annotations.NullMarked;
