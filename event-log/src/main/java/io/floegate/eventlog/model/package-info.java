/**
 * The vocabulary of access control: who, on what, with which privilege, and what was decided. These records are stored
 * inside events, so their components are part of the stored format.
 */
@NullMarked
package io.floegate.eventlog.model;

import org.jspecify.annotations.NullMarked;
