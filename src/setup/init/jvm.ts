import type { Ecosystem } from './project.ts';

export const maven: Ecosystem = {
  markers: ['pom.xml'],
  async propose({ files }) {
    const mvn = files.has('mvnw') && files.has('.mvn/wrapper/maven-wrapper.properties') ? './mvnw' : 'mvn';
    // Maven fetches a test framework's adapter only once it has a test class to run.
    const noTests = "-Dtest='*#none' -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false";
    return { toolchain: 'Maven', setup: [`${mvn} -B -q test ${noTests}`], verify: [`${mvn} -B --offline test`] };
  },
};

export const gradle: Ecosystem = {
  markers: ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'],
  async propose({ files }) {
    const program = `${files.has('gradlew') ? './gradlew' : 'gradle'} --no-daemon`;
    // No task of Gradle's own downloads what the tests need at run time.
    const script =
      'allprojects { tasks.register("download") { def all = project.configurations; doLast { all.findAll { it.canBeResolved }.each { it.incoming.artifactView { lenient = true }.files.files } } } }';
    return {
      toolchain: 'Gradle',
      setup: [`script=$(mktemp -d)/init.gradle && echo '${script}' > "$script" && ${program} -I "$script" download`],
      verify: [`${program} --offline test`],
    };
  },
};
