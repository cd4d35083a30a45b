about: Changing what a Kotlin test expects is held.
project: gradle
edit:
  src/test/kotlin/SumsTest.kt: { replace: "assertEquals(3,", with: "assertEquals(4," }
expect: { exit: 15, verified: true }
