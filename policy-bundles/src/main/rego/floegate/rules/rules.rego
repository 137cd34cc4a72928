# Where users add rules that refuse what the grants allow. See docs/policy.md.
package floegate.rules

# Never holds. It makes `deny` a set, so that a rule of another shape fails to compile instead of being ignored.
deny contains "never" if input.version == 0
