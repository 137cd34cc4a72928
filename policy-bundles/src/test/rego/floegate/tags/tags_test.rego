package floegate.tags_test

import data.floegate.cases
import data.floegate.grants

everything := [cases.allow("CATALOG_MANAGE_CONTENT"), cases.allow("CATALOG_MANAGE_ACCESS")]

cleared_until(email, phone) := {"restricted": {"PII.EMAIL": email, "PII.PHONE": phone}}

ask(privilege, facts) := cases.answer({"privilege": privilege}, everything, facts)

test_a_restriction_closes_the_metadata_the_files_and_commits if {
	every privilege in ["TABLE_READ_PROPERTIES", "TABLE_READ_DATA", "TABLE_WRITE_FILES", "TABLE_ADD_SNAPSHOT"] {
		ask(privilege, cleared_until(0, 0)) == "restricted: PII.EMAIL"
	}
}

test_a_restriction_leaves_listing_and_managing_alone if {
	every privilege in ["TABLE_LIST", "TABLE_DROP", "TAG_MANAGE", "AUDIT_READ"] {
		ask(privilege, cleared_until(0, 0)) == "allowed"
	}
}

test_each_restricted_tag_needs_a_live_clearance if {
	ask("TABLE_READ_DATA", cleared_until(grants.forever, 1001)) == "allowed"
	ask("TABLE_READ_DATA", cleared_until(grants.forever, 0)) == "restricted: PII.PHONE"
	ask("TABLE_READ_DATA", cleared_until(1000, grants.forever)) == "restricted: PII.EMAIL"
}

test_a_clearance_grants_nothing_and_a_stranger_hears_of_no_tag if {
	every end in [0, grants.forever] {
		cases.answer({"privilege": "TABLE_READ_DATA"}, [], cleared_until(end, end)) == "no-grant"
	}
}

test_an_allow_ends_with_the_first_clearance_that_it_needs if {
	cases.decide([cases.table({"privilege": "TABLE_READ_DATA"}, everything, cleared_until(3000, 2000))]).until == 2000
}
