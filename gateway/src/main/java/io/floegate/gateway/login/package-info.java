/**
 * The OAuth2 token endpoint: client credentials and token exchange, in the forms that engines send. Its errors have
 * OAuth's body, not Iceberg's.
 */
@NullMarked
package io.floegate.gateway.login;

import org.jspecify.annotations.NullMarked;
