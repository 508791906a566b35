"""The crash test. docs/crash-test.md says what it does and how to read its report."""
