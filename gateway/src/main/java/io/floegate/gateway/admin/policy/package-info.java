/** Publishes policy bundles and rolls them back. */
@NullMarked
package io.floegate.gateway.admin.policy;

import org.jspecify.annotations.NullMarked;
