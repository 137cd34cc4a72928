/** The demo: an embedded set-up, and a guided run on it. */
@NullMarked
package io.floegate.gateway.cli.demo;

import org.jspecify.annotations.NullMarked;
