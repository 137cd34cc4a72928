# Nothing in the catalog prod changes over the weekend, except by those on call.
package floegate.rules

deny contains "prod is frozen from Friday 16:00 to Monday 06:00 UTC, except for the role on_call" if {
	frozen
	not "on_call" in input.subject.roles

	some target in input.targets
	target.path[0] == "prod"

	# Commits, DDL and writing files. Reading goes on, and so does managing access.
	some need in target.needs
	data.privileges[need.privilege].class == "change"
}

frozen if {
	input.weekday == 5
	input.hour >= 16
} else if {
	input.weekday in {6, 7}
} else if {
	input.weekday == 1
	input.hour < 6
}
