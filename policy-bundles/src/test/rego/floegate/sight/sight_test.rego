package floegate.sight_test

import data.floegate.cases

sees(kind, privilege) if cases.look(kind, [cases.allow(privilege)], {}) == "allowed"

kinds_shown_by(privilege) := {kind |
	some kind in ["catalog", "namespace", "table", "view", "function"]
	sees(kind, privilege)
}

test_a_right_shows_its_kind_and_the_containers_that_lead_to_it if {
	kinds_shown_by("TABLE_DROP") == {"catalog", "namespace", "table"}
	kinds_shown_by("VIEW_LIST") == {"catalog", "namespace", "view"}
	kinds_shown_by("FUNCTION_READ") == {"catalog", "namespace", "function"}
	kinds_shown_by("NAMESPACE_LIST") == {"catalog", "namespace"}
	kinds_shown_by("CATALOG_MANAGE_ACCESS") == {"catalog", "namespace", "table", "view", "function"}
}

test_managing_the_service_shows_catalogs_but_nothing_in_them if {
	kinds_shown_by("SERVICE_MANAGE_ACCESS") == {"catalog"}
}

test_the_service_is_never_hidden if cases.look("service", [], {"limits": []}) == "allowed"

test_a_live_grant_below_shows_a_container if {
	cases.look("namespace", [], {"below": [{"expires_at": 1000}, {}]}) == "allowed"
	cases.look("namespace", [], {"below": [{"expires_at": 1000}, {"not_before": 1001}]}) == "no-grant"
}

test_denying_the_listing_hides_a_table_from_all_but_a_manager if {
	held := [cases.allow("CATALOG_MANAGE_CONTENT"), cases.deny("TABLE_LIST")]
	cases.look("table", held, {}) == "no-grant"
	cases.look("view", held, {}) == "allowed"
	cases.look("table", array.concat(held, [cases.allow("CATALOG_MANAGE_ACCESS")]), {}) == "allowed"
}

test_a_table_whose_data_is_denied_is_still_seen if {
	cases.look("table", [cases.allow("TABLE_READ_DATA"), cases.deny("TABLE_READ_DATA")], {}) == "allowed"
}

test_a_deny_or_a_grant_that_is_not_in_force_shows_nothing if {
	cases.look("table", [cases.deny("TABLE_DROP")], {}) == "no-grant"
	cases.look("table", [cases.allow_with("TABLE_LIST", {"expires_at": 1})], {}) == "no-grant"
	cases.look("table", [cases.allow("CATALOG_MANAGE_CONTENT")], {"cut_off": 2}) == "no-grant"
}

test_a_narrowed_token_sees_only_along_its_paths if {
	held := [cases.allow("CATALOG_MANAGE_CONTENT")]
	cases.look("namespace", held, {"limits": []}) == "narrowed"
	cases.look("namespace", held, {"limits": [], "limits_below": true}) == "allowed"
	cases.look("table", held, {"limits": [{"privilege": "TABLE_LIST"}]}) == "allowed"
}
