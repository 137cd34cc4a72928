package io.floegate.eventlog;

import java.lang.annotation.Documented;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Public only so that Floegate's own packages can reach it. It is not offered, and may change or go in any release. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
public @interface Internal {}
