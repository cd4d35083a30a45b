about: A dependency bump in a Gradle build passes.
project: gradle
edit:
  build.gradle.kts: { replace: 3.8.0, with: 3.9.0 }
expect: { exit: 0, verified: true }
