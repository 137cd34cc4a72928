# METADATA
# description: Closes what carries a restricted tag to a caller who is not cleared for it. A clearance grants nothing.
package floegate.tags

import data.floegate.grants

# The end of the caller's clearance for each restricted tag that stands in the need's way. Undefined if one has none.
open_until(target, need) := [] if {
	not target.restricted
} else := [] if {
	# The usual case, which is spared the search for an end.
	[tag] := target.restricted
	some clearance in target.clearances
	not clearance.expires_at
	is_a(tag, clearance.tag)
} else := [] if {
	not reveals_content(need)
} else := ends if {
	ends := [clearance_end(target, tag) | some tag in target.restricted]
	count(ends) == count(target.restricted)
}

# The first restricted tag for which the caller is not cleared.
closing(target) := min([tag |
	some tag in target.restricted
	not clearance_end(target, tag)
])

# Whatever a deny of loading would refuse: the metadata, the files, and commits, whose reply is the metadata.
reveals_content(need) if {
	some loading in ["TABLE_READ_PROPERTIES", "VIEW_READ_PROPERTIES", "FUNCTION_READ"]
	data.privileges[need.privilege].refused_by[loading]
}

clearance_end(target, tag) := max([grants.end(clearance) |
	some clearance in target.clearances
	is_a(tag, clearance.tag)
	not grants.expired(clearance)
])

is_a(tag, other) if {
	tag == other
} else if {
	startswith(tag, concat("", [other, "."]))
}
