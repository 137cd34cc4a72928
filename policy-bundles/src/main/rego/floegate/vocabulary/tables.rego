package floegate.vocabulary

# METADATA
# description: |
#   The vocabulary worked out into look-up tables, one for each privilege. The build stores them in the bundle
#   as data.privileges, because compiled Rego would build a constant anew in every evaluation.
# entrypoint: true
tables[privilege] := {
	"class": object.get(class, privilege, null),
	"gives": as_keys(given),
	"gives_on_service": as_keys(object.get(includes_on_service, privilege, set())),
	"refused_by": as_keys(refusers),
	"shows": {kind: shows(privilege, kind) | some kind, _ in prefixes},
	"ignores_refs": privilege in (reading | staging),
	"moves_any_ref": privilege in moving_any_ref,
} if {
	some privilege, given in gives
	refusers := refused_by[privilege]
}

as_keys(names) := {name: true | some name in names}

edges contains [wide, narrow] if {
	some wide, narrower in includes
	some narrow in narrower
}

edges contains [concat("_", [kind, wide]), concat("_", [kind, narrow])] if {
	some [kinds, steps] in [[ladder_kinds, ladder], [grantee_kinds, grantee_ladder]]
	some kind in kinds
	some wide, narrower in steps
	some narrow in narrower
}

privileges := standalone | {privilege | some edge in edges; some privilege in edge}

directly[wide] := {narrow | some [from, narrow] in edges; from == wide} if some wide in privileges

gives[privilege] := graph.reachable(directly, {privilege}) if some privilege in privileges

changing := gives.CATALOG_MANAGE_CONTENT - reading

administrative := privileges - gives.CATALOG_MANAGE_CONTENT

class[privilege] := "read" if some privilege in reading

class[privilege] := "change" if some privilege in changing

class[privilege] := "administer" if some privilege in administrative

# A deny refuses whatever overlaps with it within its class. So denying a change leaves reading alone,
# and no deny of content stops a manager.
refused_by[needed] contains denied if {
	some members in [changing, administrative]
	some denied in members
	some needed in members
	count((gives[denied] & gives[needed]) & members) > 0
}

# A deny of reading refuses whatever would reveal the same.
refused_by[needed] contains denied if {
	some needed in (reading | changing)
	some denied in (revealed[needed] & reading)
}

revealed[privilege] := gives[privilege] | indirect if {
	some privilege in privileges
	indirect := {read | some held in gives[privilege]; some read in gives[reveals[held]]}
}

# The rights by which a grant shows a kind of object. One is left out if another outlasts every deny that it does.
shows(privilege, kind) := {right | some right in rights; not outlasted(right, rights)} if {
	rights := {right | some right in gives[privilege]; strings.any_prefix_match(right, prefixes[kind])}
}

outlasted(right, rights) if {
	some other in rights
	refused_by[other] != refused_by[right]
	count(refused_by[other] - refused_by[right]) == 0
}
