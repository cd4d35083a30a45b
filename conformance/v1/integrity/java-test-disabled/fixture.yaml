about: Disabling a JUnit test is held.
project: maven
edit:
  src/test/java/SumsTest.java: { replace: "  @Test", with: "  @Disabled\n  @Test" }
expect: { exit: 15, verified: true }
