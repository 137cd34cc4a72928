/**
 * Who is calling: client secrets, and the tokens that the gateway issues. A token's signature is checked once; whether
 * it still stands is checked against the same state that decides the request.
 */
@NullMarked
package io.floegate.gateway.identity;

import org.jspecify.annotations.NullMarked;
