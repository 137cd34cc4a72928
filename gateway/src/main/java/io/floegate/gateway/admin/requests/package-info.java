/** Requests that another person approves: for a grant, or for the deletion of files. */
@NullMarked
package io.floegate.gateway.admin.requests;

import org.jspecify.annotations.NullMarked;
