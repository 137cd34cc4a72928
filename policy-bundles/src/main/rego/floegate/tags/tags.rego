# METADATA
# description: Closes what carries a restricted tag to a caller who is not cleared for it. A clearance grants nothing.
package floegate.tags

# The end of the caller's clearance for each restricted tag that stands in the need's way. Undefined if one is over.
open_until(target, need) := [] if {
	not target.restricted
} else := [] if {
	not reveals_content(data.privileges[need.privilege])
} else := ends if {
	ends := [end | some end in target.restricted; end > input.now]
	count(ends) == count(target.restricted)
}

# The first restricted tag for which the caller is not cleared.
closing(target) := min([tag |
	some tag, end in target.restricted
	end <= input.now
])

# Whatever a deny of loading would refuse: the metadata, the files, and commits, whose reply is the metadata.
reveals_content(privilege) if {
	privilege.refused_by.TABLE_READ_PROPERTIES
} else if {
	privilege.refused_by.VIEW_READ_PROPERTIES
} else if {
	privilege.refused_by.FUNCTION_READ
}
