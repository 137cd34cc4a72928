package floegate.needs_test

import data.floegate.cases

manage := "CATALOG_MANAGE_ACCESS"

managing_through(end, held) := cases.answer({"privilege": manage, "through": end}, held, {})

everything := [cases.allow("CATALOG_MANAGE_CONTENT"), cases.allow(manage)]

given(privilege, facts) := cases.answer({"privilege": privilege}, everything, facts)

test_a_grant_must_last_through_the_time_asked_for if {
	held := [cases.allow_with(manage, {"expires_at": 2000})]
	managing_through(2000, held) == "allowed"
	managing_through(2001, held) == "ends-too-soon"
}

test_no_deny_may_start_before_the_time_asked_for if {
	held := [cases.allow(manage), cases.deny_with(manage, {"not_before": 2000})]
	managing_through(2000, held) == "allowed"
	managing_through(2001, held) == "denied"
}

test_a_conditional_need_applies_while_the_object_is_guarded if {
	need := {"privilege": manage, "if_guarded": true}
	cases.answer(need, [], {}) == "allowed"
	cases.answer(need, [], {"guarded_until": 1000}) == "allowed"
	cases.answer(need, [], {"guarded_until": 1001}) == "no-grant"
	cases.answer(need, everything, {"guarded_until": 1001}) == "allowed"
}

test_a_read_only_catalog_refuses_changes_to_content_only if {
	facts := {"catalog": {"read_only": true}}
	given("TABLE_WRITE_FILES", facts) == "read-only"
	given("TABLE_READ_DATA", facts) == "allowed"
	given(manage, facts) == "allowed"
}

test_a_narrowed_token_needs_both_a_grant_and_a_limit if {
	facts := {"limits": [{"privilege": "TABLE_READ_DATA"}]}
	given("TABLE_READ_PROPERTIES", facts) == "allowed"
	given("TABLE_ADD_SNAPSHOT", facts) == "narrowed"
	given("TABLE_LIST", {"limits": []}) == "narrowed"
	cases.answer({"privilege": "TABLE_LIST"}, [], facts) == "no-grant"
}
