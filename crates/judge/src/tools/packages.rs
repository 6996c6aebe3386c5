//! Package managers and task runners: what they publish, and what they run.

use super::targets::{has_word, is_loopback, names_production, names_test};
use super::{guard, migrations};
use crate::table::pattern::{listed, name_words};
use crate::table::{Call, Family, Flags, Rule, Tool, Wrap};
use model::{Category, Risk};

pub(super) const PUBLISH: Rule = Rule {
    risk: Risk::High,
    scope: "the registry, and everyone who installs from it",
    rollback: "a published version can seldom be replaced; publish a newer one",
    preflight: "check the version, and do a dry run if the tool has one",
    ..Rule::HOLD
};

const NPM_PUBLISH: Rule = Rule {
    id: "npm.publish",
    verbs: "publish|unpublish|deprecate|undeprecate, npm|stage|recursive publish, \
            workspace * publish, workspace * npm publish, workspaces foreach .. publish",
    unless: "--dry-run",
    why: "changes a package on the npm registry",
    instead: Some("npm publish --dry-run"),
    holds: &["npm publish --access public", "pnpm -r publish", "yarn npm publish", "npm dist-tag add a@1 latest"],
    passes: &["npm pack", "npm install publish", "npm publish --registry http://localhost:4873"],
    ..PUBLISH
};

pub(super) const SHIPS: Rule = Rule {
    id: "script.deploy",
    why: "runs a script or target that ships something",
    scope: "whatever the script deploys or publishes",
    rollback: "depends on the script",
    preflight: "read what the script does",
    holds: &[
        "npm run deploy",
        "yarn release",
        "make -C infra deploy-prod",
        "just publish",
        "pnpm --filter web run deploy:staging",
    ],
    passes: &[
        "npm run build:release",
        "make -n deploy",
        "make release-notes",
        "npm run deploy:dry-run",
        "make BUILD=release",
    ],
    ..Rule::HOLD
};

const RESETS_DATABASE: Rule = Rule {
    id: "script.reset-database",
    risk: Risk::High,
    why: "runs a script or target that resets a database, or migrates a deployed one",
    scope: "the database that the script is set up for",
    rollback: "restore a backup",
    holds: &["npm run db:reset", "make db-drop", "pnpm migrate:prod"],
    passes: &["npm run db:migrate", "npm run test:db:reset", "make reset-cache"],
    ..SHIPS
};

/// These verbs accept `--dry-run` and ignore it.
const NPM_SETTINGS: Rule = Rule {
    verbs: "dist-tag|dist-tags|owner|author|tag add|set|rm|del|remove, access set|grant|revoke, stage approve",
    unless: "",
    ..NPM_PUBLISH
};
const NODE_SHIPS: Rule = Rule { when: Some(|call| node_script(call).is_some_and(|name| ships(&name))), ..SHIPS };
const NODE_RESETS: Rule =
    Rule { when: Some(|call| node_script(call).is_some_and(|name| resets_database(call, &name))), ..RESETS_DATABASE };

const NODE_RULES: &[Rule] = &[NPM_PUBLISH, NPM_SETTINGS, NODE_SHIPS, NODE_RESETS];
const TASK_RULES: &[Rule] = &[
    Rule { when: Some(|call| targets(call).iter().any(|name| ships(name))), ..SHIPS },
    Rule { when: Some(|call| targets(call).iter().any(|name| resets_database(call, name))), ..RESETS_DATABASE },
];

/// For `deno`'s row. Its flags may follow the verb, where that row takes them for a script's.
pub(super) const DENO_RULES: &[Rule] = &[
    Rule { verbs: "publish", when: Some(|call| !call.is(".. --dry-run|--help")), ..OTHER_PUBLISH },
    Rule { when: Some(|call| call.after("task").first().is_some_and(|name| ships(name))), ..SHIPS },
];

const PYPI_PUBLISH: Rule = Rule {
    id: "python.publish",
    verbs: "publish|upload",
    why: "publishes a Python package",
    instead: Some("twine check dist/*"),
    holds: &["uv publish", "poetry publish --build", "python -m twine upload dist/*"],
    passes: &["poetry publish --dry-run", "uv build"],
    ..PUBLISH
};

pub(super) const OTHER_PUBLISH: Rule = Rule {
    id: "package.publish",
    why: "changes a package on its registry",
    holds: &[
        "gem push a-1.0.gem",
        "mvn -B clean deploy",
        "./gradlew publish",
        "dotnet nuget push a.nupkg",
        "npx changeset publish",
    ],
    passes: &[
        "gem install rake",
        "mvn install",
        "./gradlew publishToMavenLocal",
        "dotnet publish",
        "goreleaser release --snapshot",
    ],
    ..PUBLISH
};

const PUBLISHER: Tool = Tool {
    dry_run: "--dry-run",
    is_local: Some(|call| {
        call.value("--registry --repository-url --publish-url --index --host").is_some_and(is_loopback)
    }),
    ..Tool::CLI
};

const NODE_MANAGER: Tool = Tool {
    values: "-F -C --filter --dir --cwd --registry --tag --access --package --reporter",
    leading_values: "-e --eval",
    folder: "-C --dir --cwd",
    reads: "view|info|ls|list|outdated|why",
    wraps: &[Wrap::verb("exec|dlx|x, workspace * exec")],
    rules: NODE_RULES,
    effects: Some(run_node_binary),
    ..PUBLISHER
};

const UV_VALUES: &str = "-p -w -C -P --python --with* --from --project --directory --package --group --extra --env-file \
    --index --publish-url --repository-url --spec -r --repository -e -f -i --no-extra --no-group *-package";

pub(super) const FAMILY: Family = Family {
    name: "package",
    tools: &[
        Tool {
            names: "npm",
            values: "-w -C -c -p --workspace --prefix --registry --tag --access --otp --package --call --loglevel",
            folder: "-C --prefix",
            // npm keeps `--dry-run` to itself, and runs a script all the same.
            dry_run: "",
            reads: "view|info|ls|list|outdated|why|explain|search|whoami",
            wraps: &[Wrap { text_flags: "-c --call", ..Wrap::verb("exec|x") }],
            rules: NODE_RULES,
            effects: Some(|call| {
                if call.has("--dry-run") && call.is("install|i|add|ci|update|uninstall|prune|dedupe|pack|audit") {
                    call.category = Category::Simulation;
                }
            }),
            ..PUBLISHER
        },
        Tool { names: "pnpm bun", ..NODE_MANAGER },
        // Yarn 1 has no dry run: given the flag, it publishes.
        Tool {
            names: "yarn",
            dry_run: "",
            rules: &[
                Rule { verbs: "publish, workspace * publish", unless: "", ..NPM_PUBLISH },
                Rule { verbs: "npm publish, workspace * npm publish, workspaces foreach .. publish", ..NPM_PUBLISH },
                NPM_SETTINGS,
                Rule { unless: "--dry-run", ..NODE_SHIPS },
                Rule { unless: "--dry-run", ..NODE_RESETS },
            ],
            ..NODE_MANAGER
        },
        Tool {
            names: "npx pnpx bunx",
            values: "-p -c -w --package --call --workspace --prefix",
            wraps: &[Wrap { text_flags: "-c --call", ..Wrap::COMMAND }],
            ..Tool::WRAPPER
        },
        Tool {
            names: "cargo",
            values: "-p -C -Z --package --manifest-path --registry --index --token --config --color --version",
            dry_run: "--dry-run -n",
            reads: "tree|metadata|search|info",
            rules: &[
                Rule {
                    id: "cargo.publish",
                    when: Some(|call| {
                        call.is("publish|yank, +* publish|yank, workspaces|ws publish")
                            || (call.is("owner") && call.has("-a -r --add --remove"))
                            || (call.is("release") && call.has("-x --execute"))
                    }),
                    why: "changes a crate on its registry",
                    rollback: "cargo yank; the version can't be used again",
                    instead: Some("cargo publish --dry-run"),
                    holds: &[
                        "cargo publish -p core",
                        "cargo +stable yank --version 1.0.0",
                        "cargo release patch --execute",
                    ],
                    passes: &["cargo build --release", "cargo test publish", "cargo release patch"],
                    ..PUBLISH
                },
                guard::REMOVES_BINARIES,
            ],
            effects: Some(|call| {
                if call.is("sqlx") {
                    call.hand_over(call.words_from(0));
                }
            }),
            ..PUBLISHER
        },
        Tool {
            names: "uv poetry pdm hatch rye pipenv pipx flit maturin twine",
            values: UV_VALUES,
            folder: "-C --directory",
            wraps: &[Wrap::verb("run, tool run")],
            rules: &[PYPI_PUBLISH],
            ..PUBLISHER
        },
        Tool { names: "uvx", values: UV_VALUES, ..Tool::WRAPPER },
        Tool { names: "bundle bundler", wraps: &[Wrap::verb("exec")], ..Tool::CLI },
        Tool {
            names: "gem",
            values: "-v -k --version --key --host",
            rules: &[Rule { verbs: "push|yank", ..OTHER_PUBLISH }],
            ..PUBLISHER
        },
        Tool {
            names: "mvn mvnw",
            lists_targets: true,
            flags: Flags::Words,
            values: "-pl -P -f -s -rf -l -projects -activate-profiles -resume-from",
            help: "-help -h",
            rules: &[
                Rule { when: Some(|call| call.operands().iter().any(|goal| publishes_jar(goal))), ..OTHER_PUBLISH },
                // Only the release plugin knows this property.
                Rule { verbs: ".. release:perform|release:prepare", unless: "-DdryRun", ..OTHER_PUBLISH },
            ],
            ..Tool::CLI
        },
        Tool {
            names: "gradle gradlew sbt",
            lists_targets: true,
            flags: Flags::Words,
            values: "-P -x -p -exclude-task -tests",
            help: "-help -h",
            dry_run: "-dry-run -m",
            rules: &[Rule {
                when: Some(|call| call.operands().iter().any(|task| publishes_jar(task))),
                ..OTHER_PUBLISH
            }],
            ..Tool::CLI
        },
        Tool {
            names: "dotnet nuget",
            rules: &[
                Rule { verbs: "push|delete, nuget push|delete", ..OTHER_PUBLISH },
                migrations::EF_RESETS,
                migrations::EF_MIGRATES,
            ],
            ..Tool::CLI
        },
        Tool {
            names: "changeset @changesets/cli lerna vsce @vscode/vsce ovsx jsr wasm-pack pod dart flutter cabal",
            rules: &[Rule { verbs: "publish|unpublish|upload, pub publish, trunk push|delete", ..OTHER_PUBLISH }],
            ..PUBLISHER
        },
        Tool {
            names: "mkdocs docusaurus hugo",
            dry_run: "--dryRun",
            rules: &[Rule { verbs: "gh-deploy|deploy", ..SHIPS }],
            ..Tool::CLI
        },
        Tool { names: "gh-pages", dry_run: "-n --no-push", rules: &[OTHER_PUBLISH], ..Tool::CLI },
        Tool {
            names: "semantic-release release-it np goreleaser",
            dry_run: "--dry-run -d --snapshot --preview --no-publish --skip=*publish* --noop",
            rules: &[Rule {
                when: Some(|call| call.operand(0).is_none() || call.is("release|publish|major|minor|patch")),
                ..OTHER_PUBLISH
            }],
            ..Tool::CLI
        },
        Tool {
            names: "make gmake",
            lists_targets: true,
            values: "-C -f -I -o -W --directory --file",
            folder: "-C --directory",
            dry_run: "-n -q --dry-run --just-print --recon --question",
            rules: TASK_RULES,
            ..Tool::CLI
        },
        Tool {
            names: "just nx invoke mage fastlane",
            values: "-f -d -s -E -F --justfile --working-directory --dotenv-path --filter --dir --show",
            dry_run: "-n --dry-run --dry --list --summary --show",
            rules: TASK_RULES,
            ..Tool::CLI
        },
        Tool {
            names: "turbo npm-run-all npm-run-all2 run-s run-p",
            lists_targets: true,
            values: "-F --filter --cwd --concurrency --cache-dir --max-parallel",
            dry_run: "--dry-run --dry --graph",
            rules: TASK_RULES,
            ..Tool::CLI
        },
        Tool {
            names: "task",
            lists_targets: true,
            values: "-d -t -o -C -I --dir --taskfile --output",
            dry_run: "-n -l -a --dry --list --list-all --summary --status",
            rules: TASK_RULES,
            ..Tool::CLI
        },
        Tool {
            names: "composer",
            values: "-d --working-dir",
            dry_run: "--dry-run --list",
            rules: TASK_RULES,
            ..Tool::CLI
        },
        Tool {
            names: "mise rtx",
            values: "-C -E --cd --env",
            dry_run: "-n --dry-run",
            wraps: &[Wrap::dashed("exec|x")],
            rules: TASK_RULES,
            ..Tool::CLI
        },
    ],
    reported: &[],
};

/// The verbs of pnpm, yarn and bun that are also the names of programs.
const OWN_VERBS: &str = "install rm patch env link unlink test init exec command task script time top host find diff which \
    publish ls list update create cache config node";

/// The words after `run` or `workspace NAME`, where a package manager expects a script or a program.
fn script_position(call: &Call) -> usize {
    let after = |verbs| call.is(verbs).then(|| call.operands().len() - call.after(verbs).len());
    after("workspace * run, workspace *, run|run-script").unwrap_or(0)
}

fn node_script(call: &Call) -> Option<String> {
    let position = script_position(call);
    let name = call.operand(position)?;
    // Without `run`, these are the manager's own verbs.
    let is_own =
        position == 0 && (call.program == "npm" || name == "publish" || (call.program == "pnpm" && name == "deploy"));
    (!is_own && !is_rehearsed(call)).then(|| name.to_owned())
}

/// Whether the script itself is told to do a dry run, by a flag or a variable. Nobody checks that it listens.
fn is_rehearsed(call: &Call) -> bool {
    let assigned = |name: &str| {
        let mut operands = call.args.operands.iter();
        operands.rfind(|it| it.text.split_once('=').is_some_and(|(own, _)| own == name))?.text.rsplit('=').next()
    };
    let is_on = |name: &str| assigned(name).or(call.env(name)).is_some_and(|value| listed("1 true yes", value));
    call.after_dashes().iter().any(|word| listed("--dry-run --dry-run=true --dryrun --dryRun --dry --help", word))
        || ["DRY_RUN", "DRYRUN", "dry_run"].into_iter().any(is_on)
}

/// `pnpm prisma migrate` runs the package's own `prisma`.
fn run_node_binary(call: &mut Call) {
    if let Some(code) = call.value("-e --eval").map(str::to_owned) {
        return crate::languages::script::read(call, &code);
    }
    let command = call.words_from(script_position(call));
    if command.first().is_some_and(|name| !listed(OWN_VERBS, name) && super::find(name).is_some()) {
        call.hand_over(command);
    }
}

fn targets(call: &Call) -> Vec<String> {
    if is_rehearsed(call) {
        return Vec::new();
    }
    let mut names: Vec<String> = call.operands().into_iter().filter(|name| !name.contains('=')).collect();
    // What follows `--` is for the tasks themselves.
    names.retain(|name| !call.after_dashes().contains(name) || call.operand(0) == Some(name));
    if super::find(call.program).is_some_and(|(_, tool)| tool.lists_targets) {
        return names;
    }
    // The others take one target, and then its arguments. nx also writes `project:target`.
    names.retain(|name| !listed("run run-script run-many affected ios android", name));
    names.truncate(1);
    names.extend(call.values("--target"));
    names
}

pub(super) fn ships(name: &str) -> bool {
    const HARMLESS: &str = "build check test tests lint dry dryrun plan diff preview local notes changelog status verify \
        validate prepare help logs list snapshot package draft render";
    let words = name_words(name);
    let is_verb = |word: &String| listed("deploy release publish undeploy", word);
    // A last `release` is as often a kind of build, as in `android:release`.
    let ends_in_verb = words.last().is_some_and(|word| is_verb(word) && word != "release");
    (words.first().is_some_and(is_verb) || ends_in_verb) && !has_word(name, HARMLESS)
}

fn resets_database(call: &Call, name: &str) -> bool {
    let resets = has_word(name, "db database migrate migration") && has_word(name, "reset drop wipe nuke rollback");
    let migrates_production =
        has_word(name, "migrate migration") && !has_word(name, "status") && names_production(call);
    migrates_production || (resets && !has_word(name, "local") && !names_test(call, &[name.to_owned()]))
}

fn publishes_jar(task: &str) -> bool {
    let name = task.rsplit(':').next().unwrap_or(task);
    (listed("deploy deploy-file publish* uploadArchives jib bintrayUpload closeAndRelease*", name)
        && !name.contains("Local"))
        || task == "jib:build"
}
