//! Terraform and the other tools that turn code into infrastructure.

use crate::marks;
use crate::table::pattern::listed;
use crate::table::{Call, Family, Flags, Rule, Tool};
use crate::walk::Host;
use model::{Risk, Witness};

const CHANGE: Rule = Rule {
    scope: "the infrastructure of the selected workspace or stack",
    rollback: "apply the earlier code; deleted data doesn't come back",
    preflight: "run a plan or preview and check it for surprises",
    ..Rule::HOLD
};
const REMOVAL: Rule = Rule { risk: Risk::High, ..CHANGE };

/// Terragrunt puts `run-all`, `run` or `stack run` before Terraform's verbs.
const APPLIES: &str = "apply|apply-all, run-all|run|graph apply, stack run apply";

const DESTROYS: Rule = Rule {
    id: "terraform.destroy",
    verbs: "destroy|destroy-all, run-all|run|graph destroy, stack run destroy, backend delete",
    why: "destroys real infrastructure",
    instead: Some("terraform plan -destroy"),
    holds: &[
        "terraform destroy -target=aws_instance.web",
        "terraform apply -destroy",
        "terragrunt run-all destroy",
        "terragrunt run --all -- apply -destroy",
    ],
    passes: &["terraform plan -destroy"],
    ..REMOVAL
};

const TERRAFORM_RULES: &[Rule] = &[
    Rule {
        id: "terraform.apply",
        verbs: APPLIES,
        when: Some(|call| !is_destroy_mode(call)),
        why: "changes real infrastructure",
        instead: Some("terraform plan"),
        holds: &["terraform -chdir=infra apply -auto-approve", "tofu apply plan.out", "terragrunt run --all -- apply"],
        passes: &["terraform plan -out apply", "terraform apply -help", "terragrunt run-all plan"],
        ..CHANGE
    },
    DESTROYS,
    Rule { verbs: APPLIES, when: Some(is_destroy_mode), ..DESTROYS },
    Rule {
        id: "terraform.state",
        when: Some(|call| {
            call.is("import|taint|untaint|force-unlock|refresh, .. state rm|mv|push|replace-provider, workspace delete")
                || (call.is("init") && call.has("-migrate-state -force-copy"))
        }),
        why: "edits Terraform's state by hand",
        scope: "the state that everyone's next apply starts from",
        rollback: "`terraform state push` with a backup",
        preflight: "save `terraform state pull` to a file",
        holds: &[
            "terraform state rm aws_s3_bucket.logs",
            "terraform import aws_iam_role.ci ci",
            "terraform force-unlock 42",
        ],
        passes: &["terraform state list", "terraform state mv -dry-run a.b a.c", "terraform workspace new dev"],
        ..REMOVAL
    },
    Rule {
        id: "terraform.show-secret",
        verbs: "output *password*|*secret|*secret_key|*secret_access_key|*private_key*|*token|*kubeconfig*",
        why: "prints a sensitive output",
        instead: Some("terraform output"),
        holds: &["terraform output -raw db_password"],
        passes: &["terraform output -raw secret_arn", "terraform output -raw kubeconfig > /tmp/config"],
        ..Rule::SHOWS_SECRET
    },
];

pub(super) const FAMILY: Family = Family {
    name: "iac",
    tools: &[
        Tool {
            names: "terraform tofu terragrunt",
            unsure: Some(|call| call.program == "terragrunt" || call.is("providers lock|mirror")),
            flags: Flags::Words,
            values: "-var -var-file -target -out -state -working-dir -terragrunt-working-dir -config -terragrunt-config -log-level",
            folder: "-chdir -working-dir -terragrunt-working-dir",
            help: "-help -h -version",
            dry_run: "-dry-run",
            reads: "show|output|validate|version|providers, state list|show|pull, workspace list|show",
            simulates: "plan, run-all|run plan",
            rules: TERRAFORM_RULES,
            effects: Some(note_workspace),
            witness: Some(workspace),
            ..Tool::CLI
        },
        Tool {
            names: "pulumi",
            unsure: Some(|call| call.has("--file")),
            values: "-s -C -m -t -v -p -c --stack --cwd --message --target --color --verbose --parallel --config \
                     --config-file --tracing --profiling --memprofilerate",
            folder: "-C --cwd",
            dry_run: "--preview-only",
            reads: "whoami|version|about|logs, stack ls|output|history|export",
            simulates: "preview",
            rules: &[
                Rule {
                    id: "pulumi.change",
                    verbs: "up|update|destroy|down|dn|refresh|import|cancel|watch, \
                            stack rm|remove|import|rename|change-secrets-provider, env rm|remove|rotate, \
                            state delete|remove|rm|move|rename|protect|unprotect|taint|untaint|edit|repair|upgrade, \
                            deployment run up|update|destroy|refresh, policy publish|enable|disable|rm, package publish",
                    why: "changes real infrastructure or its state",
                    instead: Some("pulumi preview"),
                    holds: &["pulumi up -y", "pulumi -s dev destroy", "pulumi stack rm dev"],
                    passes: &["pulumi stack select dev", "pulumi config rm key", "pulumi destroy --preview-only"],
                    ..REMOVAL
                },
                Rule {
                    id: "pulumi.show-secret",
                    when: Some(|call| call.has("--show-secrets") || call.is("env open")),
                    why: "prints a stack's secrets",
                    holds: &["pulumi stack output --show-secrets"],
                    passes: &["pulumi stack output"],
                    ..Rule::SHOWS_SECRET
                },
            ],
            ..Tool::CLI
        },
        Tool {
            names: "cdk aws-cdk cdktf cdktf-cli",
            unsure: Tool::ALWAYS,
            witness: Some(super::aws::profile),
            values: "-a -c -o -p -r -m -t -E -O --app --build --context --plugin --profile --region --proxy --ca-bundle-path \
                     --output --role-arn --unstable --telemetry-file --method --action --record-resource-mapping",
            dry_run: "--no-execute --show-template --execute=false --method=prepare-change-set -m=prepare-change-set --action=print \
                      --record-resource-mapping",
            reads: "ls|list|doctor|metadata|notices|diagnose",
            simulates: "diff|synth|synthesize|plan|drift|validate",
            rules: &[Rule {
                id: "cdk.change",
                verbs: "deploy|destroy|bootstrap|import|rollback|watch|gc|apply|orphan|refactor|publish-assets",
                // Only `refactor` knows this flag.
                when: Some(|call| !(call.is("refactor") && call.has("--dry-run"))),
                why: "changes real infrastructure",
                instead: Some("cdk diff"),
                holds: &["npx cdk deploy --all", "cdk --profile prod destroy Api"],
                passes: &["cdk synth", "cdk context --clear"],
                ..REMOVAL
            }],
            ..Tool::CLI
        },
        Tool {
            names: "sam",
            witness: Some(super::aws::profile),
            dry_run: "--no-execute-changeset",
            reads: "list|logs|traces|validate",
            rules: &[Rule {
                id: "sam.change",
                verbs: "deploy|delete|sync|publish|package, remote invoke, pipeline bootstrap",
                why: "changes a serverless stack on AWS",
                instead: Some("sam deploy --no-execute-changeset"),
                holds: &["sam build && sam deploy --guided", "sam delete --stack-name api"],
                passes: &["sam local invoke", "sam validate"],
                ..CHANGE
            }],
            ..Tool::CLI
        },
        Tool {
            names: "serverless sls sst",
            unsure: Tool::ALWAYS,
            values: "-s -r -f -c --stage --region --function --config --aws-profile",
            reads: "info|logs|print|metrics|diff, deploy list",
            rules: &[Rule {
                id: "serverless.change",
                when: Some(|call| {
                    call.is("deploy|remove|rollback|invoke, secret set|remove|load")
                        && !call.is("deploy list, invoke local")
                }),
                why: "changes or invokes a deployed service",
                rollback: "serverless rollback, or deploy the earlier code",
                instead: Some("serverless package"),
                holds: &["sls deploy --stage prod", "npx serverless remove", "sst deploy"],
                passes: &["serverless invoke local -f hello", "sls deploy list"],
                ..CHANGE
            }],
            ..Tool::CLI
        },
        Tool {
            names: "ansible-playbook ansible-pull",
            values: ANSIBLE_VALUES,
            dry_run: "-C --check --syntax-check --list-hosts --list-tasks --list-tags",
            is_local: Some(connects_locally),
            rules: &[RUNS_PLAYBOOK],
            ..Tool::CLI
        },
        Tool {
            names: "ansible",
            values: ANSIBLE_VALUES,
            dry_run: "-C --check --list-hosts",
            is_local: Some(|call| connects_locally(call) || call.is("localhost")),
            rules: &[Rule { when: Some(|call| !runs_command(call) && !looks_only(call)), ..RUNS_PLAYBOOK }],
            effects: Some(ad_hoc_command),
            ..Tool::CLI
        },
        Tool {
            names: "ansible-vault",
            values: "--vault-password-file --vault-id --output",
            rules: &[Rule {
                id: "ansible.show-secret",
                verbs: "view",
                why: "prints an encrypted file's secrets",
                holds: &["ansible-vault view group_vars/all/vault.yml"],
                passes: &["ansible-vault encrypt secrets.yml"],
                ..Rule::SHOWS_SECRET
            }],
            ..Tool::CLI
        },
        Tool {
            names: "nomad consul packer",
            flags: Flags::Words,
            help: "-help -h",
            rules: &[Rule {
                id: "hashicorp.change",
                verbs: "run|stop|build, job run|stop|revert|scale|dispatch|promote|restart, node drain, alloc stop|restart, \
                        kv|var put|delete|purge|import, snapshot restore, config write|delete",
                why: "changes a cluster or builds cloud images",
                holds: &["nomad job stop -purge api", "consul kv delete -recurse app/", "packer build ami.pkr.hcl"],
                passes: &["nomad job plan api.hcl", "consul kv get app/port", "packer validate ."],
                ..CHANGE
            }],
            ..Tool::CLI
        },
    ],
    reported: &[],
};

const ANSIBLE_VALUES: &str = "-i -l -e -t -u -m -a -c -f -M -T --inventory --limit --extra-vars --tags --skip-tags --user \
    --module-name --args --connection --private-key --vault-password-file --vault-id --become-user";

const RUNS_PLAYBOOK: Rule = Rule {
    id: "ansible.run",
    why: "changes the machines in an inventory",
    scope: "every host that the pattern or playbook selects",
    rollback: "run a playbook that restores the earlier state",
    preflight: "run it with `--check --diff`",
    instead: Some("ansible-playbook site.yml --check --diff"),
    holds: &["ansible-playbook -i prod site.yml", "ansible web -m service -a 'name=nginx state=restarted'"],
    passes: &["ansible-playbook site.yml --syntax-check", "ansible all -m ping", "ansible web -a uptime"],
    ..Rule::HOLD
};

fn is_destroy_mode(call: &Call) -> bool {
    call.has("-destroy") || call.after_dashes().iter().any(|word| listed("-destroy --destroy", word))
}

fn connects_locally(call: &Call) -> bool {
    call.has("-c=local --connection=local")
}

fn runs_command(call: &Call) -> bool {
    !call.has("-m --module-name") || call.has("-m=*shell|*command|*raw --module-name=*shell|*command|*raw")
}

fn looks_only(call: &Call) -> bool {
    let module = call.value("-m --module-name").and_then(|name| name.rsplit('.').next());
    module.is_some_and(|name| listed("ping win_ping setup debug stat find slurp *_facts *_info", name))
}

/// An ad hoc command is judged as if it went over ssh.
fn ad_hoc_command(call: &mut Call) {
    if let Some(text) = call.value("-a --args").filter(|_| runs_command(call)).map(str::to_owned) {
        call.run_text_on(if connects_locally(call) || call.is("localhost") { Host::Local } else { Host::Ssh }, &text);
    }
}

fn note_workspace(call: &mut Call) {
    if let Some(name) = call.after("workspace select|new").first() {
        call.walker.history.terraform_workspace = Some(name.clone());
    }
}

fn workspace(call: &Call) -> Option<Witness> {
    let named = call.env("TF_WORKSPACE").or(call.walker.history.terraform_workspace.as_deref());
    Some(Witness::Terraform { folder: call.path(".")?, workspace: named.map(marks::shown) })
}
