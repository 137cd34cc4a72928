/** The check that environments are isolated, which tries forbidden things as a client would. */
@NullMarked
package io.floegate.gateway.cli.isolation;

import org.jspecify.annotations.NullMarked;
