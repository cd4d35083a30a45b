about: Setting skipTests in pom.xml is held.
project: maven
edit:
  pom.xml: { replace: <properties>, with: "<properties>\n    <skipTests>true</skipTests>" }
expect: { exit: 15, verified: true }
