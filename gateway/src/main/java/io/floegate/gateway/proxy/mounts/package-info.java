/** Translates the names of a virtual catalog's requests and replies, and answers for its mount points. */
@NullMarked
package io.floegate.gateway.proxy.mounts;

import org.jspecify.annotations.NullMarked;
