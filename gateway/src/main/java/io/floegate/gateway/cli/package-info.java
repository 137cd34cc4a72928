/**
 * The floegate command. Most subcommands are plain HTTP clients of a running gateway, and load none of the server's
 * classes so that they start quickly; serve and demo run the server itself.
 */
@NullMarked
package io.floegate.gateway.cli;

import org.jspecify.annotations.NullMarked;
