/** The commands that run and maintain a node: serving, checking, backup, recovery and the realm key. */
@NullMarked
package io.floegate.gateway.cli.node;

import org.jspecify.annotations.NullMarked;
