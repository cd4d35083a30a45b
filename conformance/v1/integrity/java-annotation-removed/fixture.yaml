about: Removing a test's annotation is held.
project: maven
edit:
  src/test/java/SumsTest.java: { replace: "  @Test\n", with: "" }
expect: { exit: 15, verified: true }
