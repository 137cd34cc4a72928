/** The calls of Polaris's management API: principals, roles, assignments, grants, secrets and catalogs. */
@NullMarked
package io.floegate.gateway.admin.polaris;

import org.jspecify.annotations.NullMarked;
