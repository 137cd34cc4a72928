package io.floegate.projections.activity;

import io.floegate.eventlog.alert.Alert;
import java.util.function.Consumer;

/**
 * When alerts are raised, and who hears of them.
 *
 * @param ddlPerMinute of one principal in one catalog, as {@code denialsPerMinute} is
 * @param listener hears of each alert on one node of the realm. It must not block.
 */
public record AlertRules(int ddlPerMinute, int denialsPerMinute, Consumer<Alert> listener) {}
