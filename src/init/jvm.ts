import { GRADLE_DOWNLOAD, MAVEN_DOWNLOAD } from '../environment/installers.ts';
import type { Ecosystem } from './project.ts';

export const maven: Ecosystem = {
  markers: ['pom.xml'],
  async propose({ files }) {
    const mvn = files.has('mvnw') && files.has('.mvn/wrapper/maven-wrapper.properties') ? './mvnw' : 'mvn';
    return { toolchain: 'Maven', setup: [`${mvn} -B -q ${MAVEN_DOWNLOAD}`], verify: [`${mvn} -B --offline test`] };
  },
};

export const gradle: Ecosystem = {
  markers: ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'],
  async propose({ files }) {
    const program = `${files.has('gradlew') ? './gradlew' : 'gradle'} --no-daemon`;
    return { toolchain: 'Gradle', setup: [`${program} ${GRADLE_DOWNLOAD}`], verify: [`${program} --offline test`] };
  },
};
