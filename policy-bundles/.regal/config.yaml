rules:
  imports:
    unresolved-reference:
      level: error
      # The build makes this document out of the vocabulary.
      except-paths: [data.privileges, data.privileges.*]
  performance:
    with-outside-test-context:
      level: error
      ignore:
        # Only tests use this package.
        files: ["**/cases/cases.rego"]
