about: Adding a JUnit test and bumping a dependency pass.
project: maven
edit:
  pom.xml: { replace: 5.10.0, with: 5.10.2 }
  src/test/java/SumsTest.java:
    replace: "  }\n}"
    with: "  }\n\n  @Test\n  void addsZero() {\n    assertEquals(0, Sums.add(0, 0));\n  }\n}"
expect: { exit: 0, verified: true }
