//! The other big clouds, judged by their verb grammar.

use super::aws::CLOUD;
use super::grammar::Grammar;
use super::remote_shells::is_remote;
use super::storage::{download, transfers_out};
use crate::languages::sql;
use crate::marks;
use crate::table::pattern::listed;
use crate::table::{Call, Family, Rule, Tool};
use crate::walk::Host;
use model::{Cloud, Witness};

const GCLOUD: Grammar = Grammar {
    local: "auth|config|components|init|info|topic|help|survey|feedback, .. emulators, .. ssh|connect|proxy|config-ssh|start-iap-tunnel, \
            .. versions access, storage du|hash|sign-url, kms encrypt|decrypt, .. scan, artifacts files download",
    reading: "log logs status export-* search-all-* pull predict",
    ..Grammar::CLOUD
};
const GCLOUD_COPIES: &str = "storage cp|rsync|mv, * storage cp|rsync|mv, compute scp";

const AZURE: Grammar = Grammar {
    local: "login|logout|configure|config|bicep|extension|version|upgrade|find|cloud|rest|ssh|boards, account set|clear, \
            * login|install-cli|configure|ssh, repos pr create|checkout, group|deployment .. export, .. generate-sas|tunnel",
    reading: "logs status test-* get-* is-* usage url exec",
    changing: "deallocate swap sync invoke up run queue build regenerate* renew config-zip",
    ..Grammar::CLOUD
};

const DIGITAL_OCEAN: Grammar = Grammar {
    local: "auth|version|completion, .. kubeconfig, registry login|logout|docker-config|kubernetes-manifest, compute ssh, \
            apps dev|propose, .. options, serverless install|connect|init, databases|db connection",
    reading: "logs status ratelimit backups snapshots actions kernels neighbors events summary csv pdf",
    ..Grammar::CLOUD
};

const OTHER_CLOUD: Grammar = Grammar {
    local: "context|config|configure|setup|session|login|init|completion, server ssh",
    reading: "logs status metrics",
    ..Grammar::CLOUD
};

pub(super) const FAMILY: Family = Family {
    name: "cloud",
    tools: &[
        Tool {
            names: "gcloud",
            witness: Some(google_project),
            values: "-x --project --account --configuration --format --filter --region --zone --location --verbosity --limit \
                     --impersonate-service-account --billing-project --command --cache-control --content-type --exclude --storage-class",
            help: "--help -h",
            dry_run: "--dry-run --validate-only --preview",
            rules: &[
                Rule {
                    id: "gcloud.change",
                    when: Some(|call| {
                        if call.is(GCLOUD_COPIES) { transfers_out(call, GCLOUD_COPIES) } else { GCLOUD.changes(call) }
                    }),
                    why: "changes resources in a Google Cloud project",
                    holds: &[
                        "gcloud --quiet beta run deploy search",
                        "gcloud newservice widgets frobnicate w1",
                        "gcloud logging logs delete app",
                        "gcloud storage cp a gs://b",
                    ],
                    passes: &[
                        "gcloud run services describe delete",
                        "gcloud config set project dev",
                        "gcloud storage cp gs://b/a .",
                        "gcloud run services logs read api",
                    ],
                    ..CLOUD
                },
                Rule {
                    id: "gcloud.show-secret",
                    verbs: ".. secrets versions access, auth .. print-*, .. api-keys get-key-string",
                    unless: "--out-file",
                    why: "prints a secret or an access token",
                    holds: &["gcloud secrets versions access latest --secret db", "gcloud auth print-access-token"],
                    passes: &[
                        "curl -H \"Authorization: Bearer $(gcloud auth print-identity-token)\" https://example.com",
                    ],
                    ..Rule::SHOWS_SECRET
                },
            ],
            effects: Some(gcloud),
            ..Tool::CLI
        },
        Tool {
            names: "bq",
            witness: Some(google_project),
            values: "-n --project_id --dataset_id --location --format --max_rows --parameter --destination_table",
            dry_run: "--dry_run",
            reads: "ls|show|head|version",
            rules: &[Rule {
                id: "bq.change",
                when: Some(|call| {
                    let statement = call.after("query").join(" ") + call.input;
                    call.is("rm|mk|load|update|cp|insert|truncate|cancel|extract|partition|set-*|add-*|remove-*")
                        || (call.is("query") && (call.has("--destination_table") || sql::loses_data(&statement)))
                }),
                why: "changes BigQuery data",
                rollback: "restore the table from time travel, within its window",
                instead: Some("bq query --dry_run 'DELETE FROM t WHERE true'"),
                holds: &["bq rm -r -f shop", "bq query --nouse_legacy_sql 'DELETE FROM shop.orders WHERE true'"],
                passes: &["bq query --use_legacy_sql=false 'SELECT 1'", "bq show shop.orders"],
                ..CLOUD
            }],
            ..Tool::CLI
        },
        Tool {
            names: "az",
            witness: Some(azure_subscription),
            values: "-g -n -o -l -f -p -s -m -u -c -d -t -r -i -a -k --resource-group --name --output --query --subscription --method",
            help: "--help -h",
            dry_run: "--what-if --dry-run --dryrun --validate --validate-only",
            rules: &[
                Rule {
                    id: "az.change",
                    when: Some(|call| {
                        AZURE.changes(call) || (call.is("rest") && call.has("-m=put|patch|delete|post|PUT|PATCH|DELETE|POST --method=put|patch|delete|post|PUT|PATCH|DELETE|POST"))
                    }),
                    why: "changes resources in an Azure subscription",
                    instead: Some("az deployment group what-if -g GROUP -f FILE"),
                    holds: &[
                        "az group delete -n dev --yes",
                        "az webapp restart --name list",
                        "az storage blob upload-batch -s dist -d web",
                        "az rest -m delete -u /x",
                    ],
                    passes: &[
                        "az vm list -o table",
                        "az account set -s dev",
                        "az acr login -n shop",
                        "az webapp log tail -n api",
                    ],
                    ..CLOUD
                },
                Rule {
                    id: "az.show-secret",
                    verbs: "keyvault secret show, account get-access-token, acr credential show, \
                            storage|cosmosdb|cognitiveservices|servicebus|eventhubs|functionapp .. keys list, \
                            .. list-keys|show-connection-string|list-connection-strings|list-publishing-*",
                    when: Some(|call| {
                        call.value("--query").is_none_or(|query| !listed("id name attributes* tags* expiresOn", query))
                    }),
                    why: "prints a secret or a key",
                    holds: &[
                        "az keyvault secret show --vault-name v -n db --query value",
                        "az storage account keys list -n shop",
                    ],
                    passes: &["az keyvault secret list --vault-name v"],
                    ..Rule::SHOWS_SECRET
                },
            ],
            effects: Some(|call| AZURE.note_reading(call)),
            ..Tool::CLI
        },
        Tool {
            names: "doctl",
            values: "-t -o -c --access-token --output --config --context --format --ssh-command",
            help: "--help -h",
            rules: &[
                Rule {
                    id: "doctl.change",
                    when: Some(|call| DIGITAL_OCEAN.changes(call)),
                    why: "changes resources in a DigitalOcean account",
                    holds: &["doctl compute droplet-action power-off 7", "doctl k8s cluster rm dev"],
                    passes: &["doctl apps logs 7 --type run", "doctl kubernetes cluster kubeconfig save dev"],
                    ..CLOUD
                },
                Rule {
                    id: "doctl.show-secret",
                    verbs: "auth token, databases|db connection, .. kubeconfig show, registry docker-config",
                    why: "prints a credential",
                    holds: &["doctl databases connection 7"],
                    passes: &["doctl databases list"],
                    ..Rule::SHOWS_SECRET
                },
            ],
            effects: Some(|call| {
                DIGITAL_OCEAN.note_reading(call);
                run_over_ssh(call, "--ssh-command");
            }),
            ..Tool::CLI
        },
        Tool {
            names: "hcloud linode-cli oci scw vultr-cli openstack civo ibmcloud",
            values: "-o -p -c --output --profile --context --region",
            help: "--help -h",
            dry_run: "--dry-run",
            rules: &[Rule {
                id: "cloud.change",
                when: Some(|call| OTHER_CLOUD.changes(call)),
                why: "changes resources in a cloud account",
                holds: &["hcloud server delete web", "oci compute instance terminate --instance-id 7"],
                passes: &["hcloud server list", "hcloud context use dev"],
                ..CLOUD
            }],
            ..Tool::CLI
        },
    ],
    reported: &[],
};

fn gcloud(call: &mut Call) {
    GCLOUD.note_reading(call);
    if call.after(GCLOUD_COPIES).iter().any(|path| is_remote(path)) {
        download(call, GCLOUD_COPIES, call.has("--delete-unmatched-destination-objects"));
    }
    if call.is("compute ssh, * compute ssh") {
        run_over_ssh(call, "--command");
        if call.after_dashes().first().is_some_and(|word| !word.starts_with('-')) {
            call.run_text_on(Host::Ssh, &call.after_dashes().join(" "));
        }
    }
}

pub(super) fn run_over_ssh(call: &mut Call, flags: &str) {
    call.values(flags).iter().for_each(|text| call.run_text_on(Host::Ssh, text));
}

fn google_project(call: &Call) -> Option<Witness> {
    let named = call.value("--project --project_id").or(call.env("CLOUDSDK_CORE_PROJECT"));
    let is_hidden = named.is_none() && call.has("--configuration");
    (!is_hidden).then(|| Witness::CloudProfile { cloud: Cloud::Google, named: named.map(marks::shown) })
}

fn azure_subscription(call: &Call) -> Option<Witness> {
    Some(Witness::CloudProfile { cloud: Cloud::Azure, named: call.value("--subscription").map(marks::shown) })
}
