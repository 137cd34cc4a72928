/** Sends requests to one upstream and reads its replies, within its circuit breaker and the node's memory. */
@NullMarked
package io.floegate.gateway.upstream.transport;

import org.jspecify.annotations.NullMarked;
