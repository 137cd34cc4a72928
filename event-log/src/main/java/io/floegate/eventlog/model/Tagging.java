package io.floegate.eventlog.model;

import org.jspecify.annotations.Nullable;

/**
 * A tag that was set by hand.
 *
 * @param column the field id in a table or view, or the name in an outside dataset
 * @param columnName as it was when the tag was set
 */
public record Tagging(
        TagName tag,
        Asset on,
        @Nullable String column,
        @Nullable String columnName) {}
