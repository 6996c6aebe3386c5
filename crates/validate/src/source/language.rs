//! What a file's path says about it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    Python,
    /// With TypeScript.
    JavaScript,
    Go,
    Ruby,
    Php,
    /// Java, C#, C and their kin.
    Braces,
    Shell,
    /// Settings and manifests.
    Config,
}

const EXTENSIONS: [(Language, &str); 9] = [
    (Language::Rust, "rs"),
    (Language::Python, "py pyw"),
    (Language::JavaScript, "js jsx mjs cjs ts tsx mts cts vue svelte"),
    (Language::Go, "go"),
    (Language::Ruby, "rb rake"),
    (Language::Php, "php"),
    (Language::Braces, "java kt kts scala groovy cs swift dart c h cc cpp hpp"),
    (Language::Shell, "sh bash zsh mk dockerfile makefile"),
    (Language::Config, "yml yaml toml json ini cfg conf properties env tf tfvars xml html npmrc pypirc"),
];

impl Language {
    pub(super) fn of(path: &str, text: &str) -> Option<Self> {
        let name = path.rsplit('/').next()?.to_lowercase();
        let of_word =
            |word: &str| EXTENSIONS.iter().find(|(_, all)| all.split(' ').any(|it| it == word)).map(|(it, _)| *it);
        let by_start = || {
            let is_setting = name.starts_with(".env") || name.starts_with("dockerfile.");
            let script = text.lines().next().filter(|line| line.starts_with("#!")).map(|line| match line {
                _ if line.contains("python") => Self::Python,
                _ if line.contains("node") => Self::JavaScript,
                _ => Self::Shell,
            });
            script.or(is_setting.then_some(Self::Config))
        };
        of_word(name.rsplit('.').next()?).or_else(by_start)
    }

    /// Whether a value needs quotes to be text.
    pub(crate) fn is_program(self) -> bool {
        !matches!(self, Self::Shell | Self::Config)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Product,
    /// Tests, and the examples, benchmarks and docs that don't ship either.
    Test,
    /// Vendored or generated.
    Foreign,
}

const FOREIGN_FOLDERS: &str = "node_modules vendor third_party dist target .venv site-packages lcov-report htmlcov";
const FOREIGN_ENDS: &str = ".min.js .d.ts .pb.go _pb2.py -lock.json -lock.yaml";
const TEST_FOLDERS: &str = "test tests __tests__ __mocks__ spec e2e testdata fixtures examples benches benchmarks";

impl Role {
    pub(crate) fn of(path: &str) -> Self {
        let path = path.to_lowercase();
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let is_in = |folders: &str| folder.split('/').any(|part| folders.split(' ').any(|known| known == part));
        let is_test_name = name.starts_with("test_")
            || ["conftest.py", "tests.py", "tests.rs", "test.js"].contains(&name)
            || ["_test.", ".test.", ".spec.", "_spec."].iter().any(|mark| name.contains(mark));
        if is_in(FOREIGN_FOLDERS) || FOREIGN_ENDS.split(' ').any(|end| name.ends_with(end)) {
            Self::Foreign
        } else if is_test_name || is_in(TEST_FOLDERS) || path.starts_with("docs/") {
            Self::Test
        } else {
            Self::Product
        }
    }
}
