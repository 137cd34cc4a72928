/**
 * HTTP as plain values: a call, a reply, a table of routes, and strict JSON. A refusal, an outage and a bug are three
 * types, and one class turns them into replies.
 */
@NullMarked
package io.floegate.gateway.http;

import org.jspecify.annotations.NullMarked;
