/**
 * What a request asks for. A closed table maps each route of the Iceberg REST specification to a small rule, which
 * checks the request and turns it into an operation: the objects it touches, the privileges it needs, and what to send
 * upstream.
 */
@NullMarked
package io.floegate.gateway.operation;

import org.jspecify.annotations.NullMarked;
