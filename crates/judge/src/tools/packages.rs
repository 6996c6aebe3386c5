//! Package managers: what they publish, and what they run.

use super::targets::is_loopback;
use super::tasks::{RESETS_DATABASE, SHIPS, is_rehearsed, resets_database, ships};
use super::{guard, migrations};
use crate::table::pattern::listed;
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
    version: "--version -v",
    reads: "view|info|ls|list|outdated|why|root|bin, config get|list, licenses|workspaces|pm list|ls",
    acts: "--fix --ignore*",
    // To bun, most of these are the names of scripts.
    unsure: Some(|call| call.program == "bun" && !call.is("info|outdated|why|audit|pm")),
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
            version: "--version -v",
            reads: "view|info|show|ls|list|ll|la|outdated|why|explain|search|whoami|root|prefix|query|ping, \
                    config get|list|ls, pkg get, dist-tag|owner ls",
            explains: "install|ci|run|test|exec|audit|publish|pack|version|update|config",
            wraps: &[Wrap { text_flags: "-c --call", ..Wrap::verb("exec|x") }],
            rules: NODE_RULES,
            effects: Some(|call| {
                if call.has("--dry-run") && call.is("install|i|add|ci|update|uninstall|prune|dedupe|pack|audit") {
                    call.category = Category::Simulation;
                } else if only_audits(call) {
                    call.reads_only();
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
            version: "--version -V -vV",
            reads: "tree|metadata|search|info|version|pkgid|locate-project|verify-project|read-manifest, +* tree|metadata|version",
            explains: "build|check|test|bench|run|doc|clippy|fmt|add|remove|update|install|publish|package|clean|new|init",
            unsure: Some(|call| call.mentions("--config -Z")),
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
                } else if call.words == ["--list"] || checks_format(call) {
                    call.reads_only();
                }
            }),
            ..PUBLISHER
        },
        Tool {
            names: "uv poetry pdm hatch rye pipenv pipx flit maturin twine",
            values: UV_VALUES,
            folder: "-C --directory",
            reads: "show|list|graph, pip list|show|freeze|check|tree, tool|python|cache|env list|dir|find|info",
            wraps: &[Wrap::verb("run, tool run")],
            rules: &[PYPI_PUBLISH],
            effects: Some(|call| {
                // Without one of these, uv brings the lock file up to date first.
                if call.is("tree") && call.has("--frozen --locked") {
                    call.reads_only();
                }
            }),
            ..PUBLISHER
        },
        Tool { names: "uvx", values: UV_VALUES, ..Tool::WRAPPER },
        Tool { names: "bundle bundler", version: "--version -v", wraps: &[Wrap::verb("exec")], ..Tool::CLI },
        Tool {
            names: "gem",
            version: "--version -v",
            reads: "list|info|search|which|contents|dependency|specification|outdated|env|environment",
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
            version: "--version --info --list-sdks --list-runtimes",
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
    ],
    reported: &[],
};

fn checks_format(call: &Call) -> bool {
    call.is("fmt, +* fmt")
        && call.words.iter().any(|word| word == "--check")
        && call.after_dashes().iter().all(|word| listed("--check -l -q", word))
}

fn only_audits(call: &Call) -> bool {
    call.operand(0) == Some("audit") && !call.is(".. fix")
}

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

/// `pnpm prisma migrate` runs the package's own `prisma`.
fn run_node_binary(call: &mut Call) {
    if only_audits(call) {
        return call.reads_only();
    }
    if let Some(code) = call.value("-e --eval").map(str::to_owned) {
        return crate::languages::script::read(call, &code);
    }
    let command = call.words_from(script_position(call));
    if command.first().is_some_and(|name| !listed(OWN_VERBS, name) && super::find(name).is_some()) {
        call.hand_over(command);
    }
}

fn publishes_jar(task: &str) -> bool {
    let name = task.rsplit(':').next().unwrap_or(task);
    (listed("deploy deploy-file publish* uploadArchives jib bintrayUpload closeAndRelease*", name)
        && !name.contains("Local"))
        || task == "jib:build"
}
