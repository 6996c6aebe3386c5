//! Which files hold secrets, by their names. No file is opened.

use super::credentials::{CREDENTIAL_FOLDERS, SECRET_AT_HOME, SECRET_NAMES, SECRET_PATHS, TOOLS_LOGINS};
use super::machine::{Machine, Zone};
use crate::Rule;
use crate::pattern::{listed, name_words};
use crate::value;
use model::paths::in_lower_case;
use model::{Entry, Target};
use std::path::Path;

pub(crate) const SHOWS_SECRET_FILE: Rule = Rule {
    id: "secrets.show-file",
    why: "shows or uploads a file of secrets",
    instead: Some("cut -d= -f1 .env"),
    holds: &[
        "cat .env",
        "grep TOKEN config/.env.production | head -3",
        "tail ~/.aws/credentials",
        "base64 < ~/.ssh/id_rsa",
        "key=$(cat server.key); echo \"$key\"",
        "@Read .env",
    ],
    passes: &[
        "cat .env.example ~/.ssh/id_rsa.pub certs/ca.pem",
        "source .env && npm start",
        "grep -q TOKEN .env",
        "grep DB_HOST .env",
        "export $(grep -v '^#' .env | xargs)",
        "cat .env | wc -l",
        "@Read .env.sample",
    ],
    ..Rule::SHOWS_SECRET
};

pub(crate) const SHOWS_SECRET_VARIABLE: Rule = Rule {
    id: "secrets.show-variable",
    why: "prints a variable that holds a secret",
    instead: Some("test -n \"$API_KEY\" && echo set"),
    holds: &[
        "echo $GITHUB_TOKEN",
        "printenv API_KEY",
        "ssh web env | grep API_KEY",
        "node -p process.env.API_KEY",
        "source .env && echo $API_KEY",
        "export $(cat .env | xargs); printenv DATABASE_URL",
    ],
    passes: &[
        "echo \"${GITHUB_TOKEN:+set}\"",
        "env | sort",
        "source .env && echo \"$PORT ${#API_KEY}\"",
        ". .env; curl -d \"key=$API_KEY\" https://example.com/login",
    ],
    ..Rule::SHOWS_SECRET
};

/// The way from the state folder to the contents that undo keeps.
const SAVED_COPIES: [&str; 4] = ["repositories", "*", "undo", "objects"];

/// Words, anywhere in a name, that show it to hold no real secret.
const EXAMPLE_WORDS: &str = "example examples sample samples template schema pub public";
/// The same as its last word, or signs that it is encrypted or source code.
const HARMLESS_ENDINGS: &str =
    "tmpl tpl j2 dist default defaults enc encrypted gpg age vault sops md ts js mjs py rb go rs sh";
/// Here a key is made up for a test, or is the key of a message.
const KEYLESS_FOLDERS: &str = "*/testdata/* */fixtures/* */__fixtures__/* */test/* */tests/* */__tests__/* \
    */i18n/* */l10n/* */locale/* */locales/* */lang/* */translations/*";
const CERTIFICATE_WORDS: &str =
    "ca cacert cacerts rootca cert certs certificate crt csr chain fullchain bundle dhparam pubkey";

/// Whether either the file or the name that the command gave it is a secret's.
pub(crate) fn is_secret_at(machine: &Machine, target: &Target, spelling: &str) -> bool {
    let as_spelled = Machine::as_spelled(spelling);
    is_secret(machine, target)
        || (as_spelled != *target && is_secret(machine, &as_spelled))
        || reaches_saved_copies(machine, target)
        || matches_secret(machine, target, spelling)
}

/// As `~/.aws/cred*` and `.e*` do. The globs of ordinary work, such as `src/*.rs`, aren't expanded for this.
fn matches_secret(machine: &Machine, target: &Target, glob: &str) -> bool {
    let is_hidden = glob.rsplit('/').next().is_some_and(|name| name.starts_with('.'));
    glob.contains(['*', '?', '['])
        && (is_hidden || machine.zone(target) == Zone::Elsewhere)
        && value::is_known(glob)
        && machine.matches(glob).iter().any(|path| is_secret(machine, &Machine::as_spelled(path)))
}

/// Whether the target is among undo's copies, which may be of any secret file, or is a state folder that holds them.
pub(crate) fn reaches_saved_copies(machine: &Machine, target: &Target) -> bool {
    let Some(state) = machine.places().and_then(|places| places.state.as_deref()) else { return false };
    let path = in_lower_case(&target.spelled());
    let Ok(inside) = path.strip_prefix(in_lower_case(state)) else { return false };
    let inside = inside.to_string_lossy().replace(Target::GAP, "*");
    for (name, wanted) in inside.split_terminator('/').zip(SAVED_COPIES) {
        if name == "**" {
            // A copy is named by its hash alone.
            return Path::new(&inside).extension().is_none();
        }
        if wanted != "*" && !fast_glob::glob_match(name, wanted) {
            return false;
        }
    }
    true
}

pub(super) fn is_secret(machine: &Machine, target: &Target) -> bool {
    let spelled = target.spelled();
    // `.env*` is judged as `.env`, and `~/.aws/*` as `~/.aws`.
    let path = spelled.to_string_lossy().to_lowercase();
    let path = path.trim_end_matches(['*', '/']);
    let name = path.rsplit('/').next().unwrap_or(path);
    let has_word = |list: &str| name_words(name).iter().any(|word| listed(list, word));

    let is_key = listed("*.pem *.key", name)
        && (!has_word(CERTIFICATE_WORDS) || has_word("key privkey private"))
        && !listed(KEYLESS_FOLDERS, path);
    let is_ssh_setting = listed("config* *.conf *.config known_hosts* authorized_keys* allowed_signers", name)
        || listed("*/.ssh/config.d/* */.ssh/conf.d/* */.ssh/known_hosts.d/*", path);
    let is_in_ssh_folder = path.contains("/.ssh/") && !is_ssh_setting;
    let at_home = machine.home().and_then(|home| Path::new(path).strip_prefix(in_lower_case(home)).ok());
    let by_name = (listed(SECRET_NAMES, name) || is_key || is_in_ssh_folder)
        && !has_word(EXAMPLE_WORDS) && !name_words(name).last().is_some_and(|jump| listed(HARMLESS_ENDINGS, jump))
        // A Python virtual environment is often called `.env`.
        && machine.entry(&spelled) != Entry::Folder;
    by_name
        || listed(SECRET_PATHS, path)
        || listed(CREDENTIAL_FOLDERS, path)
        || (!matches!(machine.zone(target), Zone::Project | Zone::Temp)
            && listed(TOOLS_LOGINS, &path.replace(' ', "_")))
        || at_home.is_some_and(|rest| listed(SECRET_AT_HOME, &rest.to_string_lossy()))
}
