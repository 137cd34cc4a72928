package floegate.tags_test

import data.floegate.cases

everything := [cases.allow("CATALOG_MANAGE_CONTENT"), cases.allow("CATALOG_MANAGE_ACCESS")]

facts(clearances) := {"restricted": ["PII.EMAIL", "PII.PHONE"], "clearances": clearances}

ask(privilege, clearances) := cases.answer({"privilege": privilege}, everything, facts(clearances))

test_a_restriction_closes_the_metadata_the_files_and_commits if {
	every privilege in ["TABLE_READ_PROPERTIES", "TABLE_READ_DATA", "TABLE_WRITE_FILES", "TABLE_ADD_SNAPSHOT"] {
		ask(privilege, []) == "restricted: PII.EMAIL"
	}
}

test_a_restriction_leaves_listing_and_managing_alone if {
	every privilege in ["TABLE_LIST", "TABLE_DROP", "TAG_MANAGE", "AUDIT_READ"] {
		ask(privilege, []) == "allowed"
	}
}

test_each_restricted_tag_needs_a_live_clearance_for_it_or_above_it if {
	ask("TABLE_READ_DATA", [{"tag": "PII"}]) == "allowed"
	ask("TABLE_READ_DATA", [{"tag": "PII.EMAIL"}]) == "restricted: PII.PHONE"
	ask("TABLE_READ_DATA", [{"tag": "PI"}, {"tag": "PII.EMAIL.WORK"}]) == "restricted: PII.EMAIL"
	ask("TABLE_READ_DATA", [{"tag": "PII", "expires_at": 1000}]) == "restricted: PII.EMAIL"
}

test_a_clearance_grants_nothing_and_a_stranger_hears_of_no_tag if {
	every clearances in [[], [{"tag": "PII"}]] {
		cases.answer({"privilege": "TABLE_READ_DATA"}, [], facts(clearances)) == "no-grant"
	}
}

test_an_allow_ends_with_the_first_clearance_that_it_needs if {
	clearances := [{"tag": "PII", "expires_at": 2000}, {"tag": "PII.EMAIL", "expires_at": 3000}]
	cases.decide([cases.table({"privilege": "TABLE_READ_DATA"}, everything, facts(clearances))]).until == 2000
}

test_a_single_restricted_tag_is_judged_as_several_are if {
	every clearance, answer in {
		{"tag": "PII"}: "allowed",
		{"tag": "PII.EMAIL"}: "allowed",
		{"tag": "PI"}: "restricted: PII.EMAIL",
		{"tag": "PII.EMAIL.WORK"}: "restricted: PII.EMAIL",
		{"tag": "PII", "expires_at": 1000}: "restricted: PII.EMAIL",
	} {
		one := {"restricted": ["PII.EMAIL"], "clearances": [clearance]}
		cases.answer({"privilege": "TABLE_READ_DATA"}, everything, one) == answer
	}
}
