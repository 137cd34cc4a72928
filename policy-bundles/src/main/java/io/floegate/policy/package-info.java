/**
 * The compiled Rego rules and the engine that evaluates them in-process. It speaks JSON in and out, and knows nothing
 * of where the facts come from; docs/policy.md describes both documents.
 */
@NullMarked
package io.floegate.policy;

import org.jspecify.annotations.NullMarked;
