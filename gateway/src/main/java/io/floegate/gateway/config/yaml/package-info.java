/** Reads the configuration's YAML section by section, with errors that name the line. */
@NullMarked
package io.floegate.gateway.config.yaml;

import org.jspecify.annotations.NullMarked;
