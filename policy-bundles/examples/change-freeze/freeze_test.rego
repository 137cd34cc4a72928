package floegate.rules_test

import data.floegate.rules

refused_at(weekday, hour, changes) if {
	asked := object.union({"roles": [], "catalog": "prod", "privilege": "TABLE_SET_PROPERTIES"}, changes)
	count(rules.deny) > 0 with input as {
		"weekday": weekday,
		"hour": hour,
		"subject": {"roles": asked.roles},
		"targets": [{"path": [asked.catalog, "sales", "orders"], "needs": [{"privilege": asked.privilege}]}],
	}
}

test_the_freeze_lasts_from_friday_afternoon_to_monday_morning if {
	not refused_at(5, 15, {})
	refused_at(5, 16, {})
	refused_at(7, 12, {})
	refused_at(1, 5, {})
	not refused_at(1, 6, {})
}

test_files_cannot_be_written_either if refused_at(6, 0, {"privilege": "TABLE_WRITE_FILES"})

test_reading_and_managing_access_go_on if {
	not refused_at(6, 0, {"privilege": "TABLE_READ_DATA"})
	not refused_at(6, 0, {"privilege": "CATALOG_MANAGE_ACCESS"})
}

test_other_catalogs_and_those_on_call_are_free if {
	not refused_at(6, 0, {"catalog": "dev"})
	not refused_at(6, 0, {"roles": ["on_call"]})
}
