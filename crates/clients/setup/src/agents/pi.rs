//! pi loads the files in its extension folders, less those that its settings exclude. A project's need trust.

use crate::agent::{Agent, Form, UserFolder, with_home};
use crate::config_file::{ConfigFile, entries};
use crate::obstacle::Obstacle;
use crate::registration::Registration;
use installer::InstallScope;
use model::Result;
use model::paths::fold;
use others::pi::{CLIENT, SHIM};
use std::path::Path;

pub(super) const AGENT: Agent = Agent {
    client: &CLIENT,
    programs: &["pi"],
    user_folder: UserFolder { at_home: ".pi/agent", variables: &[("PI_CODING_AGENT_DIR", "")] },
    files: &[(InstallScope::Project, ".pi/extensions/interlock.ts"), (InstallScope::User, "extensions/interlock.ts")],
    looks_upwards: false,
    form: Form::Shim(SHIM),
    obstacles,
    answer: ["/decision", "/reason"],
};

fn obstacles(place: &Registration) -> Result<Vec<Obstacle>> {
    let (user, folder) = (ConfigFile::read(place.user_file("settings.json"))?, place.session_folder());
    let is_trusted = is_trusted(place, &user)?;
    let project = ConfigFile::read(is_trusted.then(|| folder.join(".pi/settings.json")))?;
    let mut obstacles = Vec::new();
    if place.scope == InstallScope::Project && !is_trusted {
        obstacles.push(Obstacle::untrusted(CLIENT.name, folder, "skips the project's extensions"));
    }
    // A project decides about the user's extension only if it lists that too.
    let settings = if place.scope == InstallScope::Project || lists(&project, place) { &project } else { &user };
    if is_excluded(settings, place) {
        obstacles.push(Obstacle::switch("extensions", &settings.path));
    }
    let mut indexes = ["index.ts", "index.js"].iter().map(|name| place.file.with_file_name(name));
    if let Some(index) = indexes.find(|index| index.exists() && !lists(settings, place)) {
        let fault = format!("pi loads {} in place of the other files in its folder", index.display());
        obstacles.push(Obstacle::fatal(fault, "give it another name"));
    }
    Ok(obstacles)
}

/// The nearest folder with an answer decides.
fn is_trusted(place: &Registration, user: &ConfigFile) -> Result<bool> {
    let answers = ConfigFile::read(place.user_file("trust.json"))?;
    let answer_for =
        |folder: &Path| entries(Some(&answers.root)).find(|(path, _)| Path::new(path) == folder)?.1.as_bool();
    let answer = place.session_folder().ancestors().find_map(answer_for);
    Ok(answer.unwrap_or_else(|| user.get("defaultProjectTrust").is_some_and(|default| default == "always")))
}

/// Whether the settings name Interlock's extension, or its folder.
fn lists(settings: &ConfigFile, place: &Registration) -> bool {
    let resolved = |entry: &str| fold(&settings.path.with_file_name("").join(with_home(entry, place.machine)));
    settings.strings("extensions").map(resolved).any(|path| place.file == path || place.file.parent() == Some(&path))
}

/// `-PATH` beats `+PATH`, which beats `!GLOB`.
fn is_excluded(settings: &ConfigFile, place: &Registration) -> bool {
    let (file, folder) = (&place.file, settings.path.with_file_name(""));
    let marked = |mark: char| settings.strings("extensions").filter_map(move |entry| entry.strip_prefix(mark));
    let is_named = |mark: char| marked(mark).any(|path| fold(&folder.join(with_home(path, place.machine))) == *file);
    let spellings = [file, file.strip_prefix(&folder).unwrap_or(file), Path::new(file.file_name().unwrap_or_default())];
    let matches = |glob: &str| {
        let glob = with_home(glob, place.machine);
        spellings
            .iter()
            .any(|path| fast_glob::glob_match(glob.as_os_str().as_encoded_bytes(), path.as_os_str().as_encoded_bytes()))
    };
    is_named('-') || (marked('!').any(matches) && !is_named('+'))
}
