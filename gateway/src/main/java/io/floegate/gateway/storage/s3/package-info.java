/** The modes {@code sts} and {@code sign}, in which the gateway has credentials of its own for an S3 store, and their checks. */
@NullMarked
package io.floegate.gateway.storage.s3;

import org.jspecify.annotations.NullMarked;
