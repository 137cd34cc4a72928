rules:
  idiomatic:
    directory-package-mismatch:
      level: error
      exclude-test-suffix: true
      ignore:
        # Each is a policy of its own, in the one package that users' rules have.
        files: ["**/examples/**"]
  imports:
    unresolved-reference:
      level: error
      # The build makes this document out of the vocabulary.
      except-paths: [data.privileges, data.privileges.*]
  performance:
    with-outside-test-context:
      level: error
      ignore:
        # Only tests use these helpers.
        files: ["**/cases/cases.rego", "**/examples/**/*_test.rego"]
  style:
    pointless-reassignment:
      level: error
      ignore:
        # The comment there says why the entrypoint is only another name.
        files: ["**/floegate/decision.rego"]
