package floegate.rules_test

import data.floegate.cases

reading(grants) := [cases.table({"privilege": "TABLE_READ_DATA"}, grants, {})]

test_a_rule_refuses_what_the_grants_allow if {
	result := cases.decide(reading([cases.allow("TABLE_READ_DATA")])) with data.floegate.rules.deny as {"stopped"}
	result == {"allow": false, "grants": [], "hidden": [], "refusals": [{"target": 0, "cause": "rule: stopped"}]}
}

test_a_rule_says_nothing_about_what_is_hidden if {
	result := cases.decide(reading([])) with data.floegate.rules.deny as {"secret"}
	result == cases.decide(reading([]))
	result.hidden == [0]
}

test_a_message_of_another_type_refuses_too if {
	result := cases.decide(reading([cases.allow("TABLE_READ_DATA")])) with data.floegate.rules.deny as {false}
	result.allow == false
	count(result.refusals) == 1
}
