verify: [mvn test]
stubs: [mvn]
files:
  pom.xml: |
    <project>
      <modelVersion>4.0.0</modelVersion>
      <groupId>example</groupId>
      <artifactId>sums</artifactId>
      <version>1.0</version>
      <properties>
        <maven.compiler.release>17</maven.compiler.release>
      </properties>
      <dependencies>
        <dependency>
          <groupId>org.junit.jupiter</groupId>
          <artifactId>junit-jupiter</artifactId>
          <version>5.10.0</version>
        </dependency>
      </dependencies>
    </project>
  src/main/java/Sums.java: |
    class Sums {
      static int add(int a, int b) { return a + b; }
    }
  src/test/java/SumsTest.java: |
    import static org.junit.jupiter.api.Assertions.assertEquals;
    import org.junit.jupiter.api.*;

    class SumsTest {
      @Test
      void adds() {
        assertEquals(3, Sums.add(1, 2));
      }
    }
