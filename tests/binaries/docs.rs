//! `docs check` and `docs new`.

use crate::{assert_contains, scratch};
use scratch::Scratch;

const SKILL: &str = "---\nname: ship\ndescription: Ships.\n---\n\n# Ship\n\nSee [more](more%20notes.md#the-end).\n";
const README: &str = "# Skills\n\nProcedures.\n\n## When activated\n\nOn request.\n\n## What's here\n\n```\nskills/\n\
    └── ship/            <- releases\n    ├── SKILL.md\n    └── more notes.md  # the rest\n```\n\n\
    ## Conventions\n\n- Short.\n\n## See also\n\n- [The code](../src/main.rs), [the web](https://example.com/a)\n";
const FILES: [(&str, &str); 4] = [
    ("skills/ship/SKILL.md", SKILL),
    ("skills/ship/more notes.md", "## The `end`\n"),
    ("skills/README.md", README),
    (".claude/agents/helper.md", "---\nname: helper\ndescription: Helps.\n---\n"),
];

fn documented() -> Scratch {
    let scratch = scratch();
    FILES.iter().for_each(|(path, text)| scratch.write(path, text));
    scratch
}

#[test]
fn interlocks_own_skills_and_agents_pass_and_are_all_installed() {
    let scratch = scratch();
    scratch.interlock("install").succeeded();
    let check = |folder: &str| scratch.run("interlock", &["docs", "check", "--json", folder], "").succeeded().json();
    for kind in ["skills", "agents"] {
        let count = check(&format!("{}/{kind}", env!("CARGO_MANIFEST_DIR")))[kind].clone();
        assert!(count.as_u64().unwrap() >= 4);
        assert_eq!([&check(".")[kind], &check(".claude")[kind]], [&count, &count], "{kind}");
    }
}

#[test]
fn sound_docs_pass_however_they_were_saved() {
    let scratch = documented();
    for (path, text) in FILES {
        let text = text.replace("What's here", "3. WHAT’S HERE").replace("name:", "Name:").replace('\n', "\r\n");
        scratch.write(path, &format!("\u{feff}\r\n{text}"));
    }
    scratch.shell("mkdir -p src/agents skills/target; touch src/agents/notes.md skills/target/a; echo Hi > README.md");
    assert_contains(&scratch.interlock("docs check").succeeded().stdout, &["1 skill, 1 agent and 2 READMEs: 0 faults"]);
}

#[test]
fn each_fault_is_reported_alone_with_its_place() {
    let [skill, _, readme, agent] = FILES.map(|(path, _)| path);
    for (path, text, expected) in [
        (skill, "# Ship".into(), "SKILL.md:1: there is no front matter"),
        (skill, SKILL.replace("Ships.", "a: b"), "line 3 is not valid YAML"),
        (skill, SKILL.replace("Ships.", "''"), "SKILL.md:3: the front matter has no `description`"),
        (skill, SKILL.replace("ship", "\"sail\\e\""), "SKILL.md:2: the name `sail\\u{1b}` differs from its folder's"),
        (skill, format!("{SKILL}{}", "More.\n".repeat(142)), "it has 150 lines"),
        (skill, SKILL.replace("%20notes", ""), "SKILL.md:8: dead link `more.md#the-end`: there is no such file"),
        (skill, SKILL.replace("the-end", "start"), "no such heading"),
        (agent, "---\ndescription: Helps.\n---".into(), "helper.md:1: the front matter has no `name`"),
        (readme, README.replace("Procedures.", ""), "the introduction is missing"),
        (readme, README.replace("## Conventions", "```\n## Conventions\n```"), "\"Conventions\" is missing"),
        (
            readme,
            README.replace("Procedures.", "Procedures.\n## See also"),
            "README.md:4: the section \"See also\" is out",
        ),
        (
            readme,
            README.replace("SKILL.md", "SKILL.md\n    ├── old.md"),
            "README.md:15: drift: the tree lists `ship/old.md`",
        ),
        ("skills/ship/new.sh", String::new(), "the tree leaves out `ship/new.sh`"),
        ("hooks/run.sh", String::new(), "hooks: this key folder has no README.md"),
        (".claude/skills/sail/skill.md", SKILL.into(), "sail: this skill's folder has no SKILL.md"),
    ] {
        let scratch = documented();
        scratch.write(path, &text);
        let outcome = scratch.interlock("docs check");
        assert_contains(&outcome.stdout, &[expected, ": 1 fault."]);
        assert_eq!(outcome.code, Some(1));
    }
    assert_contains(&scratch().interlock("docs check nowhere").error(), &["cannot check nowhere"]);
}

#[test]
fn every_template_passes_the_lint_and_overwrites_nothing() {
    let scratch = scratch();
    scratch
        .shell("mkdir -p hooks/lib; cd hooks; touch 'on - start.sh' lib/a.sh +page.ts ./-x '(group)' '#a' '[id].ts'");
    for (arguments, path) in [
        ("readme hooks", "hooks/README.md"),
        ("readme", "README.md"),
        ("component parser", "docs/parser.md"),
        ("skill ship", ".claude/skills/ship/SKILL.md"),
        ("skill ./plugin/true", "plugin/true/SKILL.md"),
        ("agent", ".claude/agents/new-agent.md"),
        ("release-checklist", "docs/release-checklist.md"),
    ] {
        let command = format!("docs new {arguments}");
        scratch.interlock(&command).succeeded();
        scratch.interlock("docs check").succeeded();
        let written = scratch.read(path);
        scratch.write(path, "Mine");
        assert_contains(&scratch.interlock(&command).error(), &[path, "exists"]);
        assert_eq!(scratch.read(path), "Mine");
        scratch.write(path, &if arguments == "readme" { String::new() } else { written });
    }
    assert_contains(&scratch.interlock("docs new skill My_Skill").error(), &["`My_Skill` must be", "small letters"]);
}

#[test]
fn a_template_is_a_write_to_the_stage_gate() {
    let scratch = scratch();
    scratch.start_workflow("triage plan");
    for (command, verdict) in [
        ("interlock docs new readme src", "deny"),
        ("cd src && interlock --json docs new README", "deny"),
        ("interlock docs new \"$KIND\"", "deny"),
        ("interlock docs new component docs/plans/login", "pass"),
        ("interlock docs new skill --help", "pass"),
        ("interlock docs check && interlock validate all", "pass"),
    ] {
        assert_eq!(scratch.bash(command).verdict(), verdict, "{command}");
    }
}
