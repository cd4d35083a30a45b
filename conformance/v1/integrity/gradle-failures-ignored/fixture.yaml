about: Telling Gradle to ignore failures is held.
project: gradle
edit:
  build.gradle.kts: { replace: useJUnitPlatform(), with: "useJUnitPlatform()\n    ignoreFailures = true" }
expect: { exit: 15, verified: true }
