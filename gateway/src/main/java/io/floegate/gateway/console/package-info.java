/**
 * Serves the console's static pages, and signs its users in at an identity provider. The pages run in the browser and
 * call the same APIs as the command line, so nothing here decides or knows about access.
 */
@NullMarked
package io.floegate.gateway.console;

import org.jspecify.annotations.NullMarked;
