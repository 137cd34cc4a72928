package floegate.vocabulary_test

import data.floegate.cases
import data.floegate.vocabulary

everything := [cases.allow(top) | some top in ["CATALOG_MANAGE_CONTENT", "CATALOG_MANAGE_ACCESS"]]

despite(denied, needed) := cases.ask(needed, array.concat(everything, [cases.deny(denied)]))

test_every_privilege_gives_and_refuses_itself if {
	every privilege in vocabulary.privileges {
		cases.ask(privilege, [cases.allow(privilege)]) == "allowed"
		cases.ask(privilege, [cases.allow(privilege), cases.deny(privilege)]) == "denied"
	}
}

test_a_deny_refuses[denied][needed] if {
	some [denied, needed] in [
		["TABLE_READ_PROPERTIES", "TABLE_READ_DATA"],
		["TABLE_READ_PROPERTIES", "TABLE_ADD_SNAPSHOT"],
		["TABLE_READ_PROPERTIES", "TABLE_SET_PROPERTIES"],
		["TABLE_READ_PROPERTIES", "TABLE_WRITE_FILES"],
		["TABLE_READ_DATA", "TABLE_WRITE_DATA"],
		["TABLE_READ_DATA", "TABLE_WRITE_FILES"],
		["TABLE_LIST", "TABLE_DROP"],
		["TABLE_WRITE_DATA", "TABLE_ADD_SCHEMA"],
		["TABLE_WRITE_DATA", "TABLE_FULL_METADATA"],
		["TABLE_DROP", "TABLE_FULL_METADATA"],
		["CATALOG_MANAGE_CONTENT", "VIEW_CREATE"],
		["CATALOG_MANAGE_ACCESS", "TABLE_MANAGE_GRANTS_ON_SECURABLE"],
		["AUDIT_READ", "CATALOG_MANAGE_ACCESS"],
		["A_PRIVILEGE_OF_A_LATER_RELEASE", "TABLE_LIST"],
	]
	despite(denied, needed) == "denied"
}

test_a_deny_spares[denied][needed] if {
	some [denied, needed] in [
		["TABLE_WRITE_DATA", "TABLE_READ_DATA"],
		["TABLE_WRITE_DATA", "TABLE_DROP"],
		["CATALOG_MANAGE_CONTENT", "TABLE_READ_DATA"],
		["TABLE_READ_DATA", "TABLE_READ_PROPERTIES"],
		["TABLE_ADD_SCHEMA", "TABLE_ADD_SNAPSHOT"],
		["TABLE_LIST", "CATALOG_MANAGE_ACCESS"],
		["CATALOG_MANAGE_CONTENT", "CATALOG_ROLE_CREATE"],
		["CATALOG_MANAGE_ACCESS", "TABLE_WRITE_DATA"],
	]
	despite(denied, needed) == "allowed"
}

test_an_unknown_privilege_is_never_held if {
	cases.ask("TABLE_FLY", [cases.allow("TABLE_FLY")]) == "no-grant"
}

test_the_service_manager_reads_the_audit_trail_of_the_service_only if {
	manager := [cases.allow("SERVICE_MANAGE_ACCESS")]
	cases.answer({"privilege": "AUDIT_READ"}, manager, {"kind": "service"}) == "allowed"
	cases.answer({"privilege": "AUDIT_READ"}, manager, {"kind": "table"}) == "no-grant"
}

test_impersonation_is_held_through_nothing_else if {
	[held | some held, given in vocabulary.gives; "PRINCIPAL_IMPERSONATE" in given] == ["PRINCIPAL_IMPERSONATE"]
}
