/**
 * The realm key and what is made with it. A seal shows that a holder of the key wrote a record for this realm and
 * topic; a digest links records, and can be checked without the key.
 */
@NullMarked
package io.floegate.eventlog.seal;

import org.jspecify.annotations.NullMarked;
