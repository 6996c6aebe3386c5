use interlock_secrets::files::{self, Format};
use interlock_secrets::{Known, marker, names};

const RANDOM: &str = "q7Zp2Lx9Vt4Rk8Wm3Nc6Yb1Hd5Fg0Js2Ae7U";

fn of_file(text: &str) -> Known {
    let mut known = Known::default();
    known.add_file(".env", Format::Assignments, text);
    known
}

#[test]
fn a_password_in_one_of_the_users_files_is_masked_and_the_rest_is_left() {
    for (name, text, shown, masked) in [
        (
            ".aws/credentials",
            "[work]\r\nregion = eu-central-1\r\naws_secret_access_key = RANDOM\r\n",
            "eu-central-1 RANDOM",
            "eu-central-1 [masked:aws_secret_access_key]",
        ),
        (
            ".config/gh/hosts.yml",
            "github.com:\n    user: octocat-2024\n    oauth_token: made-up-4c1d\n    git_protocol: https\n",
            "octocat-2024 made-up-4c1d",
            "octocat-2024 [masked:oauth_token]",
        ),
        (
            ".docker/config.json",
            r#"{"auths": {"r.test": {"auth": "RANDOM"}}, "credsStore": "secretservice"}"#,
            "RANDOM secretservice",
            "[masked:auth] secretservice",
        ),
        (
            ".git-credentials",
            "https://dev-2024:p%40ss%2f4c1d@git.test\nhttps://RANDOM@other.test\n",
            "dev-2024 p@ss/4c1d p%40ss%2f4c1d RANDOM git.test",
            "dev-2024 [masked:.git-credentials] [masked:.git-credentials] [masked:.git-credentials] git.test",
        ),
        (
            ".netrc",
            r#"machine a.test login dev password "k7\"Qz 9x\\Lm2""#,
            r#"k7"Qz 9x\Lm2 and k7\"Qz 9x\\Lm2"#,
            "[masked:.netrc] and [masked:.netrc]",
        ),
        (
            ".netrc",
            "machine a.test login dev-2024 password made-up-4c1d\nmachine b.test\n\tpassword\t\"two w0rds\"\r\npassword",
            "dev-2024 made-up-4c1d two w0rds",
            "dev-2024 [masked:.netrc] [masked:.netrc]",
        ),
        (
            ".netrc",
            "# passwords below\npassword sunshine",
            "below, sunshine, password sunshine",
            "below, sunshine, password [masked:.netrc]",
        ),
        (
            ".npmrc",
            "//r.test/:_authToken=made-up-4c1d\nprefix=/opt/npm",
            "made-up-4c1d /opt/npm",
            "[masked:authToken] /opt/npm",
        ),
        (
            ".pgpass",
            "# host:port:database:username:password\ndb:5432:*:app:made\\:up-4c1d \r\n*:*:*:postgres:postgres",
            r"made:up-4c1d made\:up-4c1d postgres:postgres",
            "[masked:.pgpass] [masked:.pgpass] postgres:postgres",
        ),
        (
            ".netrc",
            "# see my password manager\r\nmachine a.test login me password #made-up-4c1d # set password 2024-05-01\r\n\
             #machine b.test login me password old-one-4c1d",
            "password manager 2024-05-01 #made-up-4c1d old-one-4c1d",
            "password manager 2024-05-01 [masked:.netrc] [masked:.netrc]",
        ),
        (
            ".netrc",
            "machine a.test login RANDOM password x-oauth-basic\ndefault login anonymous password ann@acme.test",
            "RANDOM password x-oauth-basic ann@acme.test",
            "[masked:.netrc] password x-oauth-basic ann@acme.test",
        ),
        (".git-credentials", "https://RANDOM:x-oauth-basic@git.test", "RANDOM", "[masked:.git-credentials]"),
        (
            ".pgpass",
            "*:*:shop_dev1:app:shop_dev1\n*:*:*:shop_user1:shop_user1\n\\:\\:1:5432:*:app:made-up-4c1d",
            "shop_dev1 shop_user1 made-up-4c1d",
            "shop_dev1 shop_user1 [masked:.pgpass]",
        ),
        (
            ".npmrc",
            "//a.test/:_authToken = 'made-up-4c1d'\r\n; //b.test/:_authToken=old-one-4c1d\r\n",
            "made-up-4c1d old-one-4c1d",
            "[masked:authToken] [masked:authToken]",
        ),
        (".aws/credentials", "credential_process = aws-vault exec dev1", "aws-vault exec dev1", "aws-vault exec dev1"),
        (
            ".pypirc",
            "[pypi]\nusername = __token__\npassword = made-up-4c1d",
            "__token__ made-up-4c1d",
            "__token__ [masked:password]",
        ),
    ] {
        let (_, format) = files::AT_HOME.into_iter().find(|(path, _)| *path == name).unwrap();
        let mut known = Known::default();
        known.add_file(name, format, &text.replace("RANDOM", RANDOM));
        assert_eq!(known.mask(&shown.replace("RANDOM", RANDOM)), masked, "{text}");
    }
}

#[test]
fn a_secret_in_a_dotenv_file_is_masked_by_its_variables_name() {
    for (line, shown, masked) in [
        ("API_KEY=made-up-4c1d", "sent made-up-4c1d.", "sent [masked:API_KEY]."),
        ("export dbPassword='pa$$ w0rd!'", "pa$$ w0rd!", "[masked:dbPassword]"),
        ("TOKEN_CI=made-up-4c1d", "made-up-4c1d", "[masked:TOKEN_CI]"),
        ("# OLD_KEY=made-up-4c1d", "made-up-4c1d", "[masked:OLD_KEY]"),
        ("PASS=correct-horse-battery", "correct-horse-battery", "[masked:PASS]"),
        ("PINATA=RANDOM", "RANDOM", "[masked:PINATA]"),
        ("AWS_SECRET=/RANDOM", "/RANDOM", "[masked:AWS_SECRET]"),
        (r#"PASS="a\"b-4c1d9e""#, r#"a"b-4c1d9e a\"b-4c1d9e"#, "[masked:PASS] [masked:PASS]"),
        ("DB=pg://app:p@ss/w0rd@db/app", "pg://app:p@ss/w0rd@db/app", "pg://app:[masked:DB]@db/app"),
        ("CACHE=redis://:made-up-4c1d@db", "AUTH made-up-4c1d", "AUTH [masked:CACHE]"),
        ("API=https://x.test/?a=1&api_key=made-up-4c1d", "made-up-4c1d", "[masked:API]"),
        ("HOOK_URL=https://x.test/hooks/RANDOM", "x.test/hooks/RANDOM", "x.test/hooks/[masked:HOOK_URL]"),
        ("SQL=Server=db;Password=made-up-4c1d;", "made-up-4c1d", "[masked:SQL]"),
        ("//r.test/:_authToken=made-up-4c1d", "made-up-4c1d", "[masked:authToken]"),
        ("KEY=\"---\nRANDOM\n---\"", "2: RANDOM", "2: [masked:KEY]"),
        ("A_KEY=made-up-4c1d\nB_KEY=made-up-4c1d-more", "made-up-4c1d-more", "[masked:B_KEY]"),
        ("A_KEY=made-up-4c1d\nB_KEY=4c1d-and-more", "made-up-4c1d-and-more!", "[masked:A_KEY]!"),
        // Too plain to mask everywhere.
        ("PASS=sunshine", "sunshine, PASS=sunshine", "sunshine, PASS=[masked:PASS]"),
        ("DB=pg://app:madeup@db", "madeup pg://app:madeup@db", "madeup pg://app:[masked:DB]@db"),
    ] {
        let known = of_file(&line.replace("RANDOM", RANDOM));
        let shown = shown.replace("RANDOM", RANDOM);
        assert_eq!(known.mask(&shown), masked, "{line}");
        assert!(known.could_be_in_json(&serde_json::to_string(&shown).unwrap()), "{line}");
    }
}

#[test]
fn settings_placeholders_and_default_passwords_are_no_secrets() {
    let text = "PORT=3000\nNODE_ENV=development\nAPI_URL=http://localhost:3000/users/@me\nTOKEN_TTL=86400000\n\
        DB_PASSWORD=postgres\nADMIN_PASSWORD=password\nDATABASE_URL=postgres://shop_dev:shop_dev@localhost/app\n\
        API_KEY=your-api-key-here\nSECRET=<fill in>\nTOKEN=${OTHER_TOKEN}\nKEY=xxxxxxxxxxxx\nPIN_KEY=1234\nEMPTY_KEY=\n\
        KEY_FILE=certs/a1.bin\nGOOGLE_APPLICATION_CREDENTIALS=config/sa-2024.json\nSORT_KEY=created_at_2\n\
        NEXT_PUBLIC_MAPS_KEY=RANDOM\nCLIENT_ID=RANDOM\nAUTH_DOMAIN=shop1.auth0.com\nUSE_AUTH=enabled\n";
    assert_eq!(Vec::from_iter(of_file(&text.replace("RANDOM", RANDOM)).all()), []);
}

#[test]
fn in_the_environment_only_a_name_or_a_format_makes_a_secret() {
    let mut known = Known::default();
    for name in ["SESSION", "PWD", "SSH_AUTH_SOCK", "GIT_AUTHOR_NAME", "MONKEY"] {
        known.add_variable(name, RANDOM);
    }
    known.add_variable("PGPASSWORD", "made-up-4c1d");
    known.add_variable("FORGE", &format!("ghp_{RANDOM}"));
    known.add_listing("PATH=/bin\n  FAR_TOKEN: made-up-9e7b\nSECRET_KEY = settings.get(1)\n");
    assert_eq!(Vec::from_iter(known.all().map(|(label, _)| label)), ["PGPASSWORD", "FORGE", "FAR_TOKEN"]);
}

#[test]
fn json_and_key_files_give_their_secrets() {
    let mut known = Known::default();
    known.add_file("secrets.json", Format::Json, r#"{"web":{"client_id":"shop-1234","client_secret":"made-up-4c1d"}}"#);
    known.add_file("master.key", Format::Key, "0f3a9c71b2d84e56a7c0\r\n");
    let masked = known.mask("shop-1234 made-up-4c1d 0f3a9c71b2d84e56a7c0");
    assert_eq!(masked, "shop-1234 [masked:client_secret] [masked:master.key]");
}

#[test]
fn a_providers_token_is_masked_wherever_it_starts_a_word() {
    let mask = |text: &str| Known::default().mask(&text.replace("RANDOM", RANDOM));
    assert_eq!(mask("a=ghp_RANDOM, sk-ant-RANDOM."), "a=[masked:github-token], [masked:api-key].");
    assert_eq!(mask("\\nnpm_RANDOM \x1b[31mhf_RANDOM"), "\\n[masked:npm-token] \x1b[31m[masked:huggingface-token]");
    assert_eq!(mask(&format!("AKIA{}", "Q7ZP2LX9VT4RK8WM")), "[masked:aws-key-id]");
    let made_up =
        format!("task-RANDOM ghp_short ghp_{} AKIAIOSFODNN7EXAMPLE npm_config_cache ASIARANDOM", "x".repeat(36));
    assert_eq!(mask(&made_up), made_up.replace("RANDOM", RANDOM));
}

#[test]
fn a_private_keys_lines_are_masked_and_a_certificates_are_not() {
    let block =
        |kind: &str, line: &str| format!("1:-----BEGIN {kind}-----\n2:{line}\n3:{line}\n4:-----END {kind}-----\n");
    let text = block("RSA PRIVATE KEY", RANDOM) + &block("CERTIFICATE", RANDOM);
    let masked = block("RSA PRIVATE KEY", "[masked:private-key]") + &block("CERTIFICATE", RANDOM);
    assert_eq!(Known::default().mask(&text), masked);
}

#[test]
fn files_are_known_by_their_names() {
    for name in [".env", ".ENV", ".env.local", "prod.env", ".envrc", ".dev.vars", ".npmrc", "secrets.toml"] {
        assert_eq!(Format::of(name), Some(Format::Assignments), "{name}");
    }
    for name in [".env.example", "sample.env", ".env.d.ts", ".environment", "env", "package.json", "pub.key"] {
        assert_eq!(Format::of(name), None, "{name}");
    }
    let paths = files::nested_dotenv_paths(r#""./a/.env:1:A=b\nb/c/.env.local:2:C=d""#);
    assert_eq!(Vec::from_iter(paths), ["./a/.env", "b/c/.env.local"]);
}

#[test]
fn each_line_of_a_file_is_told_to_be_secret_or_not() {
    let text = "# Mail\nHOST=a\n\nPASS=x\n#OLD_KEY=y\nKEY=\"a\nb\"\nTOKEN=\nstray\nDB=pg://a:made-up@b\nPORT=1";
    let secret = files::lines(text).into_iter().filter(|(_, is_secret)| *is_secret).map(|(line, _)| line);
    assert_eq!(Vec::from_iter(secret), ["PASS=x", "#OLD_KEY=y", "KEY=\"a", "b\"", "stray", "DB=pg://a:made-up@b"]);
    assert_eq!(files::lines("PORT=1\rPASS=x\r"), [("PORT=1\rPASS=x\r", true)]);
}

#[test]
fn a_names_last_word_says_what_it_holds() {
    for name in ["GITHUB_TOKEN", "apiKey", "PGPASSWORD", "SECRET_KEY_BASE", "API_KEY_2", "MYSQL_PWD"] {
        assert!(names::is_secret(name) && !names::is_setting(name), "{name}");
    }
    for name in ["TOKEN_TTL", "KEY_FILE", "VITE_PUBLIC_KEY", "DB_HOST", "API_URL", "SKIP_AUTH"] {
        assert!(!names::is_secret(name) && names::is_setting(name), "{name}");
    }
    for name in ["DATABASE_URL", "URL", "PWD", "STRIPE", "CACHE_KEY"] {
        assert!(!names::is_secret(name) && !names::is_setting(name), "{name}");
    }
}

#[test]
fn only_whole_markers_have_labels() {
    assert_eq!(Vec::from_iter(marker::labels_in("[masked:A_1] [masked:] [masked:b c] [masked:d")), ["A_1"]);
}
