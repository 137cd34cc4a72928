package floegate.environments_test

import data.floegate.environments

prod := {"catalog": {"environment": "prod"}}

write := {"privilege": "TABLE_WRITE_FILES"}

read := {"privilege": "TABLE_READ_DATA"}

test_another_environment_neither_writes_nor_reads_nor_sees if {
	every need in [write, read, {}] {
		environments.objection(prod, need) == "other-environment" with input.subject.environments as ["prod", "dev"]
	}
}

test_reading_across_opens_reading_alone if {
	open := {"catalog": {"environment": "prod", "read_across": true}}
	not environments.objection(open, read) with input.subject.environments as ["dev"]
	environments.objection(open, write) == "other-environment" with input.subject.environments as ["dev"]
}

test_managing_access_is_not_bound_to_an_environment if {
	not environments.objection(prod, {"privilege": "CATALOG_MANAGE_ACCESS"}) with input.subject.environments as ["dev"]
}

test_only_a_strict_catalog_refuses_a_writer_without_an_environment if {
	not environments.objection(prod, write)
	strict := {"catalog": {"environment": "prod", "strict": true}}
	not environments.objection(strict, read)
	environments.objection(strict, write) == "no-environment"
}
