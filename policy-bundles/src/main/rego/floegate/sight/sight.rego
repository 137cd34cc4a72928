# METADATA
# description: Whether the caller may know that an object exists. What is hidden looks missing.
package floegate.sight

import data.floegate.grants

# The grants that show the target, and until when at least. Undefined if it is hidden.
of(target) := {"grants": [], "until": grants.forever} if {
	target.kind == "service"
} else := {"grants": [grant.id | some grant in showing], "until": min(ends)} if {
	not narrowed(target)
	showing := [grant | some grant in target.grants; shows(target, grant)]
	below := [window | some window in target.below; grants.live(window)]

	# With nothing in either list there is no maximum, and so no result.
	last := max([grants.end(window) | some window in array.concat(showing, below)])
	ends := array.concat([last], coming_denies(target))
}

shows(target, grant) if {
	grant.effect == "allow"
	grants.live(grant)
	some right in data.privileges[grant.privilege].shows[target.kind]
	not grants.cut_off(target, grant, right)
	not denied(target, right)
}

denied(target, right) if {
	some grant in target.grants
	grants.refuses(grant, right)
	not grants.pending(grant)
	not grant.refs
}

coming_denies(target) := [grant.not_before |
	some grant in target.grants
	grant.effect != "allow"
	grants.pending(grant)
]

narrowed(target) if {
	count(target.limits) == 0
	not target.limits_below
}
