verify: [gradle test]
stubs: [gradle]
files:
  build.gradle.kts: |
    plugins { kotlin("jvm") version "2.0.0" }

    dependencies {
        implementation("com.squareup.okio:okio:3.8.0")
    }

    tasks.test {
        useJUnitPlatform()
    }
  src/main/kotlin/Sums.kt: |
    fun add(a: Int, b: Int) = a + b
  src/test/kotlin/SumsTest.kt: |
    import kotlin.test.*

    class SumsTest {
        @Test
        fun adds() {
            assertEquals(3, add(1, 2))
        }
    }
