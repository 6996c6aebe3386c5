use crate::support::Recorder;
use crate::{check, steps, variable};
use model::fake::FakeWorld;

const MANIFEST: &str = r#"{
  "name": "app",
  "version": "1.2.0",
  "config": { "port": 80 },
  "scripts": {
    "preship": "check",
    "ship": "push \"it\"",
    "postship": "tell",
    "test": "jest",
    "lint:js": "eslint",
    "lint:css": "stylelint",
    "postinstall": "patch",
    "postversion": "git push",
    "prepublishOnly": "tsc"
  }
}"#;
const SINGLE: &[(&str, &str)] = &[("package.json", MANIFEST), ("src/a.ts", ""), ("bad/package.json", "{")];

const WORKSPACE: &[(&str, &str)] = &[
    ("package.json", r#"{"name": "root", "workspaces": ["*/**", "!old/*"], "scripts": {"build": "turbo build"}}"#),
    ("pnpm-workspace.yaml", "packages: ['apps/*', libs/*]"),
    ("turbo.json", r#"{"tasks": {"build": {"dependsOn": ["^build"]}, "a": {"dependsOn": ["a", "web#build"]}}}"#),
    ("lerna.json", "{}"),
    ("apps/web/package.json", r#"{"name": "web", "dependencies": {"@x/ui": "*"}, "scripts": {"build": "web"}}"#),
    ("libs/ui/package.json", r#"{"name": "@x/ui", "scripts": {"build": "ui", "a": "a"}}"#),
    ("libs/ui/node_modules/dep/package.json", r#"{"name": "dep", "scripts": {"build": "dep", "postinstall": "dep"}}"#),
    ("old/one/package.json", r#"{"name": "one", "scripts": {"build": "old"}}"#),
];

#[test]
fn each_manager_runs_hooks_and_passes_arguments_in_its_own_way() {
    check(
        SINGLE,
        r#"npm run ship a --force -- 'b c' --d => check; push "it" a 'b c' --d; tell
        npm run ship --dry-run => check; push "it"; tell
        npm run --ignore-scripts ship => push "it"
        npm run --ignore-scripts false ship => check; push "it"; tell
        npm t -- ? => jest '?'
        pnpm ship --force => check; push "it" --force; tell
        yarn run ship -- --force => check; push "it" --force; tell
        bun ship => check; push "it"; tell
        node --run ship -- a => push "it" a
        pnpm run /^lint:/ => eslint; stylelint
        run-s 'lint:*' lint:js 'test -- {1}' -- a => eslint; stylelint; jest a
        concurrently -n a,b 'npm:lint:*(!css)' 'rm x' => npm run lint:js; rm x"#,
    );
    check(&[("package.json", MANIFEST), (".yarnrc.yml", "")], r#"yarn ship -- a => push "it" -- a"#);
    check(&[("package.json", MANIFEST), (".npmrc", "ignore-scripts = true")], "npm ci => none");
}

#[test]
fn only_the_projects_own_lifecycle_scripts_run() {
    check(
        SINGLE,
        "npm ci => patch
        yarn => patch
        pnpm i --frozen-lockfile => patch
        bun install => patch
        npm install left-pad => none
        npm ci --ignore-scripts => none
        npm version patch => git push
        npm version => none
        npm publish => tsc
        npm pack left-pad => none",
    );
    check(WORKSPACE, "npm install => none");
}

#[test]
fn a_call_that_runs_no_script_is_left_to_the_caller() {
    check(
        SINGLE,
        "npm view ship => none
        npm ship => none
        npm run => none
        pnpm prisma migrate => none
        pnpm deploy out => none
        yarn prisma migrate => none
        bun test => none
        bun src/a.ts => none
        bun run src/a.ts => none
        node a.js --run ship => none
        deno run a.ts => none
        turbo run ship --dry=json => none",
    );
}

#[test]
fn a_script_that_cannot_be_found_or_read_is_unread() {
    check(
        SINGLE,
        "npm run deploy => unread deploy
        npm run deploy --if-present =>
        npm run ? --if-present => unread ?
        pnpm ? => unread ?
        npm --prefix src test => unread test
        npm --prefix ? test => unread test
        pnpm -C bad test => unread test
        yarn --cwd bad test => unread test
        bun run deploy => unread deploy
        run-s test 'deploy:*' => jest; unread deploy:*",
    );
    check(
        &[],
        "npm run deploy => unread deploy
        yarn deploy => unread deploy
        yarn workspace web run deploy => unread deploy
        yarn workspaces foreach -A run deploy => unread deploy
        pnpm release => unread release
        pnpm -r run deploy => unread deploy
        bun release => unread release
        turbo run build deploy => unread build; unread deploy
        lerna run deploy => unread deploy
        nx run web:deploy => unread deploy
        deno task deploy => unread deploy
        composer deploy => unread deploy
        bun a.ts => none
        npm ci => none",
    );
}

#[test]
fn workspaces_are_chosen_by_name_path_and_dependency() {
    check(
        WORKSPACE,
        "npm run build -ws => web; ui
        npm run build -w libs/ui -w web => ui; web
        npm run build -w nothing => unread build
        pnpm -r build => ui; web
        pnpm -F web... build => ui; web
        pnpm -F '...^ui' build => web
        pnpm -F '!./apps/*' build => ui
        pnpm -F '...[main]' a => a
        pnpm -F ? build => unread build
        pnpm -C apps/web -w build => turbo build
        yarn workspace @x/ui build => ui
        yarn workspaces run build => web; ui
        bun --filter '*' build => ui; web
        lerna run build --scope '@x/*' => ui
        turbo build -F web -- x => ui x; web x
        turbo a -F @x/ui -- x => ui; web; a x
        turbo run 'web#build' --only => web",
    );
}

#[test]
fn nx_deno_and_composer_have_files_of_their_own() {
    let project = r#"{"targets": {"seed": {"command": "seed {projectName} {args.to}", "dependsOn": ["make"]},
        "make": {"command": "make"}, "deploy": {"executor": "cloud:deploy"}}}"#;
    let composer = r#"{"scripts": {"a": ["@b x", "@php a @no_additional_args", "App\\Hook::run"], "b": "b",
        "post-update-cmd": "@b"}}"#;
    check(
        &[
            ("nx.json", "{}"),
            ("tools/db/project.json", project),
            ("deno.jsonc", "{\"tasks\": {\"a\": \"a // b\", // c\n \"b\": {\"dependencies\": [\"a\", \"b\",]}}}"),
            ("composer.json", composer),
        ],
        "nx seed db --to=live => make; seed db live
        nx run-many -t make deploy => make; unread deploy
        nx graph => none
        deno task b => a // b
        composer a y => b x y; php a; unread a
        composer update => b
        composer update --no-scripts => none",
    );
}

#[test]
fn a_step_tells_its_place_and_its_variables() {
    let steps = steps(SINGLE, "npm run ship --db-url=live --no-color");
    assert_eq!(Vec::from_iter(steps.iter().map(|step| step.line)), [6, 7, 8]);
    let hook = &steps[0];
    assert_eq!((hook.task.as_deref(), &hook.file), (Some("ship"), &FakeWorld::path("package.json")));
    for (name, value) in [
        ("npm_lifecycle_event", "preship"),
        ("npm_package_version", "1.2.0"),
        ("npm_package_config_port", "80"),
        ("npm_config_db_url", "live"),
        ("npm_config_color", ""),
    ] {
        assert_eq!(variable(hook, name), Some(value), "{name}");
    }
}

#[test]
fn bun_loads_the_env_files_that_are_there() {
    let files = [("package.json", MANIFEST), (".env", ""), (".env.local", ""), (".env.production", "")];
    assert_eq!(steps(&files, "bun run test")[0].env_files, [".env.local", ".env"].map(FakeWorld::path));
    assert_eq!(steps(&files, "bun --env-file=x run test")[0].env_files, [FakeWorld::path("x")]);
}

#[test]
fn a_plain_call_reads_one_file() {
    let saved_on_windows = format!("\u{feff}{}", MANIFEST.replace('\n', "\r\n"));
    let mut recorder = Recorder::with_files(&[("package.json", &saved_on_windows), (".npmrc", "")]);
    recorder.follow("npm test");
    assert_eq!((recorder.texts(), recorder.steps[0].line), (vec!["jest".into()], 9));
    assert_eq!(recorder.read, [FakeWorld::path("package.json")]);
}

#[test]
fn scripts_that_call_themselves_come_to_an_end() {
    let deep = format!(r#"{{"scripts": {{"a": "a"}}, "config": {}{}}}"#, "[".repeat(5000), "]".repeat(5000));
    check(
        &[("composer.json", r#"{"scripts": {"a": ["@a", "@a", "@a"]}}"#), ("package.json", &deep)],
        "composer a => unread a\nnpm run a => unread a",
    );
}

#[test]
fn wireit_runs_each_script_that_is_needed_once_and_then_the_command() {
    let manifest = r#"{
      "scripts": {"ship": "wireit", "all": "wireit", "lost": "wireit", "loop": "wireit", "lint": "eslint", "prelint": "a"},
      "wireit": {
        "ship": {"command": "push", "dependencies": ["build:js", {"script": "./ui:build"}, "lint"],
                 "env": {"A": "1", "B": {"external": true, "default": "2"}, "C": {"external": true}}},
        "build:js": {"command": "tsc", "dependencies": ["./ui:build"]},
        "all": {"dependencies": ["lint", "./gone:build"]},
        "loop": {"command": "once", "dependencies": ["loop"]},
        "lint": null
      }
    }"#;
    let other = r#"{"scripts": {"build": "../node_modules/.bin/wireit"}, "wireit": {"build": {"command": "vite"}}}"#;
    let files = [("package.json", manifest), ("ui/package.json", other)];
    check(
        &files,
        "npm run ship -- --force => vite; tsc; eslint; push --force
        pnpm -C ui build => vite
        yarn all => eslint; unread all
        npm run loop => once
        npm run lost => unread lost",
    );
    let steps = steps(&files, "npm run ship");
    assert_eq!(steps[0].folder, FakeWorld::path("ui"));
    assert_eq!(
        (steps[3].line, ["A", "B", "C"].map(|name| variable(&steps[3], name))),
        (4, [Some("1"), Some("2"), None])
    );
}
