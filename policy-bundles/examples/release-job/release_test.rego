package floegate.rules_test

import data.floegate.rules

messages(subject, need) := found if {
	found := rules.deny with input as {
		"subject": subject,
		"targets": [{"path": ["prod", "sales", "orders"], "needs": [need]}],
	}
}

moving(ref) := {"privilege": "TABLE_SET_SNAPSHOT_REF", "ref": ref}

test_the_release_job_moves_main if count(messages({"name": "release", "job": "release-7"}, moving("main"))) == 0

test_nobody_else_does if {
	every subject in [{"name": "etl"}, {"name": "etl", "job": "release-7"}, {"name": "release"}] {
		messages(subject, moving("main")) == {"only the release job moves main of prod.sales.orders"}
	}
}

test_other_branches_are_free if count(messages({"name": "etl"}, moving("audit"))) == 0

test_removing_snapshots_counts if count(messages({"name": "etl"}, {"privilege": "TABLE_REMOVE_SNAPSHOTS"})) == 1
