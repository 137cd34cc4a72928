/**
 * Declares the routes of Floegate's own API, with the records of their requests and replies, in one file for each subject.
 * The server's handlers and the command line share them, and openapi.yaml and the console's types are generated from them.
 * It holds no logic.
 */
@NullMarked
package io.floegate.gateway.api;

import org.jspecify.annotations.NullMarked;
