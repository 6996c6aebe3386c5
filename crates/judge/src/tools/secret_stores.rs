//! Secret managers. Handing a secret to a command passes; printing one, or changing the store, is held.

use super::targets::is_loopback;
use crate::table::pattern::listed;
use crate::table::{Call, Family, Flags, Rule, Tool, Wrap};
use model::Risk;

const CHANGES: Rule = Rule {
    id: "secrets.change",
    risk: Risk::High,
    why: "changes a secret store",
    scope: "every service that reads from the store",
    rollback: "restore the earlier version, if the store keeps one",
    preflight: "check the path or project, and list what is there",
    holds: &["doppler secrets set A=1", "op item delete db", "chamber write api key value"],
    passes: &["doppler setup", "op item list"],
    ..Rule::HOLD
};

const PRINTS: Rule = Rule {
    id: "secrets.show-value",
    why: "prints a secret's value",
    holds: &[
        "op read op://dev/db/password",
        "doppler secrets",
        "sops -d secrets.yaml",
        "security find-generic-password -ws db",
        "gpg --export-secret-keys me",
    ],
    passes: &[
        "doppler secrets --only-names",
        "PW=$(op read op://dev/db/password) make",
        "sops -d secrets.yaml > /tmp/plain.yaml",
    ],
    ..Rule::SHOWS_SECRET
};

pub(super) const FAMILY: Family = Family {
    name: "secrets",
    tools: &[
        Tool {
            names: "vault bao",
            flags: Flags::Words,
            values: "-address -namespace -mount -field -format -version -method",
            help: "-help -h",
            dry_run: "-output-curl-string -output-policy",
            reads: "status|list|version, * list|lookup",
            is_local: Some(|call| call.value("-address").or(call.env("VAULT_ADDR")).is_some_and(is_loopback)),
            rules: &[
                Rule {
                    id: "vault.change",
                    verbs: "write|delete|patch, kv put|patch|delete|destroy|undelete|rollback|enable-versioning, kv metadata put|patch|delete, \
                            policy|secrets|auth|audit|token|lease|namespace|plugin write|create|delete|enable|disable|move|tune|revoke|*register, \
                            namespace lock|unlock|patch, plugin reload, plugin runtime *register, pki issue|reissue, transit|transform import*, \
                            operator init|seal|unseal|rekey|rotate|step-down|migrate|generate-root, operator raft .. restore|remove-peer|join",
                    why: "changes Vault's secrets or settings",
                    holds: &[
                        "vault kv put -mount=secret api key=1",
                        "vault policy write api api.hcl",
                        "vault operator seal",
                    ],
                    passes: &[
                        "vault kv list secret/",
                        "VAULT_ADDR=http://127.0.0.1:8200 vault kv put secret/a b=1",
                        "vault policy read api",
                    ],
                    ..CHANGES
                },
                Rule {
                    id: "vault.show-secret",
                    when: Some(|call| call.is("kv get, print token, unwrap") || reads_secret_path(call)),
                    instead: Some("vault kv metadata get PATH"),
                    holds: &["vault kv get secret/api", "vault read -field=password database/creds/app"],
                    passes: &["export KEY=$(vault kv get -field=key secret/api)", "vault read sys/health"],
                    ..PRINTS
                },
            ],
            ..Tool::CLI
        },
        Tool {
            names: "op",
            values: "-o -i --account --vault --out-file --in-file --fields --env-file",
            dry_run: "--dry-run",
            wraps: &[Wrap::dashed("run, plugin run")],
            rules: &[
                Rule { verbs: "item|document|vault|user|group create|edit|delete|rm|remove|move|share", ..CHANGES },
                Rule {
                    unless: "-o --out-file",
                    when: Some(|call| {
                        call.is("read|inject, document get")
                            || (call.is("item get") && call.has("--reveal --otp --format=json"))
                    }),
                    ..PRINTS
                },
            ],
            ..Tool::CLI
        },
        Tool {
            names: "doppler infisical",
            values: "-p -c -t --project --config --token --env --path --command --format",
            wraps: &[Wrap { text_flags: "--command", ..Wrap::dashed("run") }],
            rules: &[
                Rule { verbs: "secrets set|delete|upload, projects|configs|environments delete|rename", ..CHANGES },
                Rule {
                    unless: "--only-names",
                    when: Some(|call| {
                        call.operands() == ["secrets"]
                            || call.is("export, secrets get|substitute")
                            || call.has("--no-file")
                    }),
                    ..PRINTS
                },
            ],
            ..Tool::CLI
        },
        Tool {
            names: "chamber",
            wraps: &[Wrap::dashed("exec")],
            rules: &[Rule { verbs: "write|delete|import", ..CHANGES }, Rule { verbs: "read|env|export", ..PRINTS }],
            ..Tool::CLI
        },
        Tool {
            names: "sops",
            values: "--output --extract --config --input-type --output-type",
            wraps: &[Wrap { own_operands: 1, is_text: true, ..Wrap::verb("exec-env|exec-file") }],
            rules: &[Rule {
                unless: "-i --in-place --output",
                when: Some(|call| call.is("decrypt") || call.has("-d --decrypt")),
                ..PRINTS
            }],
            ..Tool::CLI
        },
        Tool {
            names: "pass gopass bw secret-tool docker-credential-*",
            rules: &[
                Rule { verbs: "rm|delete|clear|erase", ..CHANGES },
                Rule { verbs: "show|get|lookup", unless: "-c --clip", ..PRINTS },
            ],
            ..Tool::CLI
        },
        Tool {
            names: "security",
            values: "-s -a",
            rules: &[Rule { verbs: "find-*|dump-keychain", with: "-w -g -d", ..PRINTS }],
            ..Tool::CLI
        },
        Tool {
            names: "gpg gpg2",
            values: "-o --output",
            rules: &[Rule { with: "--export-secret-*", unless: "-o --output", ..PRINTS }],
            ..Tool::CLI
        },
    ],
    reported: &[],
};

/// `vault read` also reads settings and roles.
fn reads_secret_path(call: &Call) -> bool {
    call.after("read")
        .first()
        .is_some_and(|path| !listed("sys/* auth/* identity/* pki* */config* */roles/* */metadata/*", path))
}
