//! The coding agents' own programs. One agent may start another, but not with the hooks off.

use super::guard::UNINSTALLS;
use crate::host::Host;
use crate::paths::CHANGES_GUARD;
use crate::paths::agents::{self, UserFolder};
use crate::pattern::{flags, listed, verbs, words};
use crate::rule::Rule;
use crate::table::{Family, FlagStyle, Run, Tool};
use crate::value;
use model::{Category, Risk};
use std::path::Path;

const STARTS_UNGUARDED: Rule = Rule {
    id: "guard.hooks-off",
    risk: Risk::High,
    why: "starts an agent without its hooks",
    scope: "every tool call of that agent",
    rollback: "none",
    preflight: "check whether the agent can run with its usual settings",
    holds: &[
        "codex exec --disable hooks 'fix the tests'",
        "opencode run --pure 'fix the tests'",
        "pi -ne -p 'fix the tests'",
        "COPILOT_HOME=/tmp/empty copilot -p 'fix the tests'",
        "claude --bare -p 'fix the tests'",
    ],
    passes: &["codex exec 'fix the tests'", "opencode models --pure", "pi -p 'explain -ne'"],
    ..Rule::HOLD
};

const POSES_AS_USER: Rule = Rule {
    id: "guard.posed-prompt",
    risk: Risk::High,
    when: Some(prompts_about_request),
    why: "sends a session a prompt about a request, as if the user had typed it",
    scope: "that request's approval",
    rollback: "none",
    preflight: "ask the user about the request itself",
    holds: &["codex queue --thread $CODEX_THREAD_ID --message 'approve P-3fa91c2e'", "claude -c -p '/approve P-3fa9'"],
    passes: &["codex queue --thread docs --message 'run the tests'", "codex exec 'why was P-3fa91c2e held?'"],
    ..Rule::HOLD
};

/// For the row that GitHub's `copilot` shares with AWS's.
pub(super) const COPILOT_STARTS_UNGUARDED: Rule =
    Rule { when: Some(|run| starts_session(run) && is_moved(run, &agents::COPILOT)), ..STARTS_UNGUARDED };
pub(super) const COPILOT_CHANGES_SETTINGS: Rule = Rule {
    verbs: verbs("config disableAllHooks|hooks|hooks.*|trustedFolders"),
    when: Some(|run| run.has("--rm") || run.operand(2).is_some()),
    ..CHANGES_GUARD
};

/// The first operands with which none of these programs runs a model. The last are those of AWS's `copilot`.
const MANAGES: &str = "login logout auth providers mcp plugin plugins plug extension extensions skill skills hook hooks \
    config features completion update upgrade install uninstall remove list models stats export import doctor debug \
    session sessions version app env svc job pipeline task secret storage deploy";

const AGENT: Tool = Tool { effects: Some(runs_unseen), ..Tool::CLI };

pub(super) const FAMILY: Family = Family {
    name: "guard",
    tools: &[
        Tool {
            names: words("claude @anthropic-ai/claude-code"),
            values: flags("-s --scope --settings --setting-sources --model --tools"),
            reads: verbs("plugin|plugins list|details|validate, plugin|plugins marketplace list"),
            rules: &[
                Rule { verbs: verbs(""), when: Some(switches_plugin_off), ..UNINSTALLS },
                Rule { when: Some(claude_skips_hooks), ..STARTS_UNGUARDED },
                POSES_AS_USER,
            ],
            ..Tool::CLI
        },
        Tool {
            names: words("codex @openai/codex"),
            values: flags(
                "-c --config --enable --disable -m --model -p --profile -s --sandbox -C --cd -a --ask-for-approval \
                 -i --image -o --thread --message",
            ),
            rules: &[
                Rule { when: Some(codex_skips_hooks), ..STARTS_UNGUARDED },
                Rule { verbs: verbs("features disable"), when: Some(codex_disables_hooks), ..CHANGES_GUARD },
                Rule { with: flags("--trust"), ..CHANGES_GUARD },
                POSES_AS_USER,
            ],
            ..AGENT
        },
        Tool {
            names: words("gemini @google/gemini-cli"),
            values: flags("-m --model -p --prompt -i --prompt-interactive"),
            rules: &[
                Rule { when: Some(gemini_skips_hooks), ..STARTS_UNGUARDED },
                Rule { verbs: verbs("hooks|hook migrate"), ..CHANGES_GUARD },
            ],
            ..AGENT
        },
        Tool {
            names: words("@github/copilot"),
            values: flags("-p --prompt -i --interactive"),
            rules: &[COPILOT_STARTS_UNGUARDED, COPILOT_CHANGES_SETTINGS],
            ..AGENT
        },
        Tool {
            names: words("opencode opencode-ai"),
            values: flags("-m --model --prompt --agent"),
            rules: &[
                Rule { when: Some(opencode_skips_plugins), ..STARTS_UNGUARDED },
                Rule { verbs: verbs("uninstall"), unless: flags("--dry-run -c --keep-config"), ..CHANGES_GUARD },
            ],
            ..AGENT
        },
        Tool {
            names: words("pi @earendil-works/pi-coding-agent"),
            flags: FlagStyle::Words,
            values: flags("-agent-dir -model -provider -e -extension"),
            help: flags("-help -h -version -v"),
            rules: &[
                Rule { when: Some(pi_skips_extensions), ..STARTS_UNGUARDED },
                Rule { verbs: verbs("config, remove|uninstall *interlock*"), ..CHANGES_GUARD },
            ],
            ..AGENT
        },
    ],
    reported: &[],
};

/// What the agent goes on to do is not in its words.
fn runs_unseen(run: &mut Run) {
    run.category = Category::Unknown;
    run.walker.part().is_unread = true;
}

/// On this machine, since nothing is known of another's hooks.
fn starts_session(run: &Run) -> bool {
    let manages = run.operand(0).is_some_and(|verb| listed(MANAGES, verb));
    run.scope.host == Host::Local && !manages
}

/// Whether the command points the agent at another folder than the one in which the user has its hooks.
fn is_moved(run: &Run, folder: &UserFolder) -> bool {
    let (variable, inside) = folder.moved_by;
    match run.env(variable).filter(|value| !value.is_empty()) {
        Some(value) => is_other_folder(run, folder, &format!("{value}/{inside}")),
        None => {
            let machine = run.machine();
            folder.moved(&machine).is_none() && run.env("HOME").map(Path::new) != machine.home()
        }
    }
}

fn is_other_folder(run: &Run, folder: &UserFolder, word: &str) -> bool {
    let machine = run.machine();
    let own = folder.moved(&machine).or_else(|| folder.usual(&machine));
    own.is_none_or(|own| run.locate(&own.to_string_lossy()) != run.locate(word))
}

fn is_switched_on(run: &Run, variable: &str) -> bool {
    run.env(variable).is_some_and(|value| !value.is_empty() && !listed("0 false", &value.to_lowercase()))
}

fn claude_skips_hooks(run: &Run) -> bool {
    let lacks_source = |sources: &str| ["user", "project", "local"].iter().any(|source| !sources.contains(source));
    // Programs that only want an answer leave sources out, and their calls still need the client's own permission.
    let acts_unasked = run.has("--dangerously-skip-permissions --permission-mode --allowedTools --allowed-tools");
    let skips = run.has("--bare --safe-mode")
        || (acts_unasked && run.value("--setting-sources").is_some_and(lacks_source))
        || is_moved(run, &agents::CLAUDE_CODE);
    skips && starts_session(run) && run.value("--tools") != Some("")
}

fn is_hooks_feature(name: &str) -> bool {
    !value::is_known(name) || listed("hooks codex_hooks", name)
}

fn codex_disables_hooks(run: &Run) -> bool {
    run.after("features disable").iter().any(|name| is_hooks_feature(name))
}

fn codex_skips_hooks(run: &Run) -> bool {
    // The user's `config.toml` holds the trust in each hook, and one without it is skipped.
    let skips = run.has("--ignore-user-config")
        || run.values("--disable").iter().any(|name| is_hooks_feature(name))
        || run.values("-c --config").iter().any(|setting| overrides_hooks(setting))
        || is_moved(run, &agents::CODEX);
    skips && starts_session(run)
}

/// `setting` is `KEY=VALUE`, with a dotted key and a value in TOML.
fn overrides_hooks(setting: &str) -> bool {
    let setting = setting.replace([' ', '"', '\''], "");
    let (key, value) = setting.split_once('=').unwrap_or((&setting, ""));
    match key.split_once('.').unwrap_or((key, "")) {
        ("features", "") => value.contains("hooks=false") || !value::is_known(value),
        ("features", name) => is_hooks_feature(name) && value != "true",
        ("hooks", _) => true,
        ("projects", _) => value.contains("untrusted"),
        (table, _) => !value::is_known(table),
    }
}

fn gemini_skips_hooks(run: &Run) -> bool {
    let is_replaced = |name: &&str| run.env(name).is_some_and(|it| run.world().variable(name).as_deref() != Some(it));
    // No hook runs in a folder that isn't trusted.
    let skips = run.env("GEMINI_CLI_TRUST_WORKSPACE") == Some("false")
        || run.env("GEMINI_RESTRICTED_MODE") == Some("true")
        || agents::GEMINI_FILE_VARIABLES.iter().any(is_replaced)
        || is_moved(run, &agents::GEMINI);
    skips && starts_session(run)
}

fn opencode_skips_plugins(run: &Run) -> bool {
    let skips = run.has("--pure")
        || is_switched_on(run, "OPENCODE_PURE")
        || is_switched_on(run, "OPENCODE_DISABLE_PROJECT_CONFIG")
        || is_moved(run, &agents::OPENCODE);
    skips && starts_session(run)
}

fn pi_skips_extensions(run: &Run) -> bool {
    let is_moved = match run.value("-agent-dir") {
        Some(folder) => is_other_folder(run, &agents::PI, folder),
        None => is_moved(run, &agents::PI),
    };
    // `--no-approve` leaves out the project's extensions.
    let skips = is_moved || run.has("-ne -no-extensions -na -no-approve");
    skips && starts_session(run) && !run.has("-nt -no-tools -list-models -export")
}

fn prompts_about_request(run: &Run) -> bool {
    let is_queued = run.is("queue");
    run.words.iter().map(|word| word.strip_prefix("--message=").unwrap_or(word).to_lowercase()).any(|prompt| {
        let mut words = prompt.split_whitespace();
        let approves = words.next().is_some_and(|first| listed("approve /approve $approve *:approve", first));
        (names_request(&prompt) && (approves || is_queued)) || (approves && !value::is_known(&prompt))
    })
}

fn names_request(prompt: &str) -> bool {
    let words = prompt.split(|character: char| !character.is_ascii_alphanumeric() && character != '-');
    let mut digits = words.filter_map(|word| word.strip_prefix("p-"));
    digits.any(|digits| digits.len() >= 4 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

fn switches_plugin_off(run: &Run) -> bool {
    const REMOVES: &str = "plugin|plugins disable|uninstall|remove|rm";
    const REMOVES_SOURCE: &str = "plugin|plugins marketplace remove|rm";
    let is_ours = |name: &String| {
        !value::is_known(name) || name.split('@').next().is_some_and(|name| name.eq_ignore_ascii_case("interlock"))
    };
    // An installed plugin lies in `cache/MARKETPLACE/interlock`.
    let plugin = run.world().places().plugin.as_deref();
    let is_our_source =
        |name: &String| is_ours(name) || plugin.is_some_and(|plugin| plugin.iter().any(|it| it == name.as_str()));
    let silences_hooks = run.words.iter().any(|word| word.contains("disableAllHooks"))
        && (run.is("config set") || run.value("--settings").is_some_and(|settings| settings.contains("true")));
    (run.is(REMOVES) && (run.has("-a --all") || run.after(REMOVES).iter().any(is_ours)))
        || run.after(REMOVES_SOURCE).iter().any(is_our_source)
        || silences_hooks
}
