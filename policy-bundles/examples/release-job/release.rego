# In the catalog prod, only the release job moves main.
package floegate.rules

deny contains sprintf("only the release job moves main of %s", [concat(".", target.path)]) if {
	not release_job

	some target in input.targets
	target.path[0] == "prod"

	some need in target.needs
	moves_main(need)
}

# Anybody can give a job any name, so the principal counts too.
release_job if {
	input.subject.name == "release"
	startswith(input.subject.job, "release-")
}

moves_main(need) if need.ref == "main"

# Removing snapshots, or registering over the table, can move any ref.
moves_main(need) if {
	not need.ref
	data.privileges[need.privilege].moves_any_ref
}
