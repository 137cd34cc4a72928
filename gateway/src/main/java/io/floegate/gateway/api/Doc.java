package io.floegate.gateway.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** What openapi.yaml says about a record or a member. It checks nothing. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.FIELD})
@interface Doc {
    String value() default "";

    /** Further keywords of the member's schema, in YAML, such as {@code enum: [allow, deny]}. */
    String schema() default "";
}
