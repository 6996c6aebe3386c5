//! The usual commands of Maven and Gradle, through the project's wrapper if it has one.

use super::{Job, Root, ValidatorCommand};

/// Java is missing, or a repository is out of reach.
const UNABLE: &[&str] = &["JAVA_HOME", "Could not transfer artifact", "Could not GET '"];
const GRADLE_FILES: [&str; 4] = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

pub(super) fn maven(job: Job, root: &dyn Root) -> Option<ValidatorCommand> {
    let manifest = root.text("pom.xml")?;
    let goal = match job {
        Job::Build => "-DskipTests package",
        Job::Test => "test",
        Job::Format if manifest.contains("spotless-maven-plugin") => "spotless:check",
        _ => return None,
    };
    let program = if root.has("mvnw") { "./mvnw" } else { "mvn" };
    Some(ValidatorCommand::usual(&format!("{program} -B {goal}"), UNABLE))
}

pub(super) fn gradle(job: Job, root: &dyn Root) -> Option<ValidatorCommand> {
    let manifest = GRADLE_FILES.iter().find_map(|name| root.text(name))?;
    let task = match job {
        Job::Build => "assemble",
        Job::Test => "test",
        Job::Format if manifest.contains("com.diffplug.spotless") => "spotlessCheck",
        _ => return None,
    };
    let program = if root.has("gradlew") { "./gradlew" } else { "gradle" };
    Some(ValidatorCommand::usual(&format!("{program} {task}"), UNABLE))
}
