//! Kubernetes clients, and the tools that deploy to a cluster.

use crate::marks;
use crate::table::pattern::listed;
use crate::table::{Call, Family, Rule, Tool, Wrap};
use model::{Risk, Witness};

const CHANGE: Rule = Rule {
    scope: "the cluster of the current kube context",
    preflight: "check `kubectl config current-context`, and that no rollout is under way",
    ..Rule::HOLD
};
const REMOVAL: Rule = Rule { risk: Risk::High, ..CHANGE };

const CLIENT: Tool = Tool { is_local: Some(is_local_cluster), witness: Some(kube_context), ..Tool::CLI };

pub(super) const FAMILY: Family = Family {
    name: "k8s",
    tools: &[
        KUBECTL,
        HELM,
        Tool { names: "kubectx", effects: Some(|call| note_context(call, 0)), ..Tool::CLI },
        Tool {
            names: "helmfile",
            unsure: Tool::ALWAYS,
            values: "-e -f -l -n --environment --file --selector --namespace --kube-context --state-values-set --state-values-file",
            reads: "list|status|version",
            simulates: "diff|template",
            rules: &[Rule {
                id: "helmfile.change",
                verbs: "apply|sync|destroy|delete",
                why: "changes the releases on a cluster",
                rollback: "helm rollback, for each release",
                instead: Some("helmfile diff"),
                holds: &["helmfile -e prod apply", "helmfile destroy"],
                passes: &["helmfile -e prod template"],
                ..CHANGE
            }],
            ..CLIENT
        },
        Tool {
            names: "flux",
            values: "-n --namespace --context --kubeconfig --timeout",
            dry_run: "--export --dry-run",
            reads: "get|check|logs|events|tree|trace|stats|export|version",
            simulates: "diff|build",
            rules: &[Rule {
                id: "flux.change",
                verbs: "bootstrap|install|uninstall|create|delete|suspend|resume|reconcile|push|tag|migrate",
                why: "changes what Flux deploys",
                rollback: "revert it in git and reconcile",
                holds: &["flux -n web suspend helmrelease api", "flux reconcile kustomization apps"],
                passes: &["flux get all -A", "flux create source git app --url=https://example.com --export"],
                ..CHANGE
            }],
            ..CLIENT
        },
        Tool {
            names: "argocd",
            values: "-o -p -l --server --auth-token --config --kube-context --port-forward-namespace --grpc-web-root-path",
            dry_run: "--dry-run",
            reads: "* get|list|history|logs|manifests|resources|wait, version",
            simulates: "app diff",
            rules: &[Rule {
                id: "argocd.change",
                verbs: "app|appset|proj|repo|repocreds|cluster|account|cert|gpg \
                        create*|delete*|add*|rm|remove*|set*|unset|sync|rollback|patch*|edit|terminate-op|update*|rotate*|allow*|deny*, \
                        app actions run, proj role|windows create*|delete*|add*|remove*|update, admin import",
                why: "changes what Argo CD deploys",
                scope: "the Argo CD server and its clusters",
                rollback: "argocd app rollback",
                instead: Some("argocd app diff APP"),
                holds: &["argocd app sync api --prune", "argocd --server x cluster rm prod"],
                passes: &["argocd app sync api --dry-run", "argocd app get sync", "argocd login example.com"],
                ..CHANGE
            }],
            ..CLIENT
        },
        Tool {
            names: "eksctl",
            values: "-f -r -p -n --region --profile --cluster --name --config-file",
            dry_run: "--dry-run",
            reads: "get|version|info",
            rules: &[Rule {
                id: "eksctl.change",
                verbs: "create|delete|scale|upgrade|update|drain|set|unset|enable|associate|disassociate|register|deregister, \
                        utils update-*|associate-*|migrate-*",
                why: "changes an EKS cluster",
                scope: "the AWS account of the current profile",
                rollback: "create it again from its config file",
                holds: &["eksctl delete cluster --name dev", "eksctl scale nodegroup --nodes 0"],
                passes: &["eksctl get clusters", "eksctl utils write-kubeconfig --cluster dev"],
                ..REMOVAL
            }],
            witness: Some(super::aws::profile),
            ..Tool::CLI
        },
        Tool {
            names: "skaffold kapp kops istioctl velero argo",
            values: "-n -f -p -a --namespace --context --kube-context --kubecontext",
            dry_run: "--dry-run --diff-run",
            rules: &[Rule {
                id: "k8s.deploy",
                verbs: "run|deploy|apply|delete|install|uninstall|upgrade|rolling-update|submit|terminate, \
                        backup|restore|schedule create|delete",
                why: "changes what runs on a cluster",
                rollback: "deploy the earlier version",
                holds: &["skaffold run -p prod", "istioctl uninstall --purge", "velero restore create --from-backup b"],
                passes: &["skaffold render", "istioctl analyze", "velero backup get"],
                ..CHANGE
            }],
            ..CLIENT
        },
    ],
    reported: &[],
};

/// With these, `apply` deletes too.
const DELETING_FLAGS: &str = "--prune --force";

/// A kubeconfig can name a program to get its credentials from.
fn runs_or_saves(call: &Call) -> bool {
    call.has("--kubeconfig --output-directory --profile") || (call.is("kustomize") && !call.args.flags.is_empty())
}

const KUBECTL: Tool = Tool {
    names: "kubectl oc kubecolor",
    values: "-n -s -o -l -c -k -v --namespace --context --cluster --user --kubeconfig --server --token --as --as-group \
             --request-timeout --output --selector --field-selector --container --filename --kustomize --timeout --type",
    verb_values: &[("apply create delete replace patch diff get scale label annotate wait", "-f -p --patch")],
    dry_run: "--dry-run --local",
    reads: "get|describe|logs|top|explain|events|version|cluster-info|api-*|wait|kustomize|whoami|status, \
            rollout status|history, config view|get-*|current-context, auth can-i|whoami",
    simulates: "diff, apply view-last-applied",
    wraps: &[Wrap { after_dashes: true, ..Wrap::container("exec|rsh").plain() }],
    unsure: Some(runs_or_saves),
    rules: &[
        Rule {
            id: "kubectl.delete",
            when: Some(|call| {
                call.is("delete|drain, adm drain|prune") || (call.is("apply") && call.has(DELETING_FLAGS))
            }),
            why: "removes resources from a cluster",
            rollback: "apply the manifests again; the data of deleted volumes is lost",
            instead: Some("kubectl delete KIND NAME --dry-run=server"),
            holds: &[
                "kubectl -n web delete pod api-0",
                "kubectl delete -f app.yaml --dry-run=none",
                "oc delete project shop",
                "kubectl apply -f . --prune --all",
            ],
            passes: &[
                "kubectl --context kind-dev delete ns demo",
                "kubectl auth can-i delete pods",
                "kubectl delete --help",
            ],
            ..REMOVAL
        },
        Rule {
            id: "kubectl.apply",
            verbs: "apply",
            when: Some(|call| !call.has(DELETING_FLAGS)),
            is_repeatable: true,
            why: "applies manifests to a cluster",
            rollback: "`kubectl rollout undo`, or apply the earlier manifest",
            instead: Some("kubectl diff -f FILE"),
            holds: &["kubectl apply -f app.yaml", "kustomize build prod | kubectl apply -f -"],
            passes: &["kubectl apply -f app.yaml --dry-run=client", "kubectl --context minikube apply -f app.yaml"],
            ..CHANGE
        },
        Rule {
            id: "kubectl.change",
            verbs: "replace|patch|edit|scale|autoscale|expose|run|set|label|annotate|taint|cordon|uncordon|debug, \
                    new-app|new-project|new-build|start-build|cancel-build|import-image|tag|idle, \
                    rollout restart|undo|pause|resume|latest, certificate approve|deny, auth reconcile, \
                    adm cordon|uncordon|taint|upgrade, .. policy add-*|remove-*, cp * *:*, argo rollouts promote|abort|undo|restart|set",
            why: "changes resources on a cluster",
            rollback: "`kubectl rollout undo`, or apply the earlier manifest",
            instead: Some("kubectl diff -f FILE"),
            holds: &["kubectl rollout restart deploy/api", "kubectl cp app.conf web/api-0:/etc/"],
            passes: &[
                "kubectl apply -f app.yaml --dry-run=client",
                "kubectl config set-context --current -n web",
                "kubectl cp api-0:/tmp/heap .",
                "kubectl config use-context minikube && kubectl apply -f app.yaml",
            ],
            ..CHANGE
        },
        Rule {
            id: "kubectl.create",
            verbs: "create",
            when: Some(|call| !call.is("create token")),
            why: "creates resources on a cluster",
            rollback: "kubectl delete",
            holds: &["kubectl create namespace demo"],
            passes: &["kubectl create configmap app --from-file=conf --dry-run=client -o yaml"],
            ..CHANGE
        },
        Rule {
            id: "kubectl.show-secret",
            when: Some(prints_secret),
            why: "prints a cluster's secret",
            instead: Some("kubectl describe secret NAME"),
            holds: &[
                "kubectl get secret db -o yaml",
                "kubectl get secret/db -o jsonpath='{.data.pw}' | base64 -d",
                "kubectl config view --raw",
            ],
            passes: &[
                "kubectl get secrets",
                "pw=$(kubectl get secret db -o json)",
                "kubectl get secret db -o json | jq '.data | keys'",
            ],
            ..Rule::SHOWS_SECRET
        },
    ],
    effects: Some(|call| {
        if call.is("config use-context") {
            note_context(call, 2);
        }
    }),
    ..CLIENT
};

const HELM: Tool = Tool {
    names: "helm",
    unsure: Some(|call| call.has("--kubeconfig")),
    values: "-n -f -o --namespace --kube-context --kubeconfig --values --set* --version --timeout --output",
    dry_run: "--dry-run",
    reads: "list|ls|status|get|history|show|search|lint|version|env",
    simulates: "template|diff",
    rules: &[
        Rule {
            id: "helm.uninstall",
            verbs: "uninstall|delete|del|un",
            why: "removes a release from a cluster",
            rollback: "helm install with the same chart and values",
            holds: &["helm -n web uninstall api"],
            passes: &["helm uninstall api --dry-run", "helm plugin uninstall diff"],
            ..REMOVAL
        },
        Rule {
            id: "helm.change",
            verbs: "install|upgrade|rollback, secrets install|upgrade",
            why: "changes a release on a cluster",
            rollback: "helm rollback",
            instead: Some("helm upgrade NAME CHART --dry-run=server"),
            holds: &["helm upgrade --install api ./chart --version 1.2.0", "helm rollback api 3"],
            passes: &["helm install api ./chart --kube-context minikube", "helm repo update"],
            ..CHANGE
        },
        Rule {
            id: "helm.push",
            verbs: "push|cm-push",
            why: "publishes a chart",
            holds: &["helm push api-1.0.0.tgz oci://registry.example.com/charts"],
            passes: &["helm package ./chart"],
            ..super::packages::PUBLISH
        },
    ],
    ..CLIENT
};

fn note_context(call: &mut Call, operand: usize) {
    call.walker.history.kube_context = call.operand(operand).map(Into::into);
}

fn named_context<'a>(call: &'a Call) -> Option<&'a str> {
    let switched_to = call.walker.history.kube_context.as_deref();
    call.value("--context --kube-context --kubecontext").or(call.env("HELM_KUBECONTEXT")).or(switched_to)
}

fn is_local_cluster(call: &Call) -> bool {
    let is_local_context = |name| {
        listed("kind kind-* k3d-* minikube* docker-desktop docker-for-desktop rancher-desktop orbstack colima", name)
    };
    named_context(call).is_some_and(is_local_context) && !call.is("push")
}

/// None if the command hides which cluster it means.
fn kube_context(call: &Call) -> Option<Witness> {
    let config = match call.value("--kubeconfig").or(call.env("KUBECONFIG")) {
        Some(files) => Some(call.path(files.split(':').next()?)?),
        None => None,
    };
    let named = call.value("-s --server --cluster --kube-apiserver").or(named_context(call));
    named.is_none_or(marks::is_known).then(|| Witness::KubeContext { named: named.map(Into::into), config })
}

fn prints_secret(call: &Call) -> bool {
    let format = call.value("-o --output --template").unwrap_or("name");
    let shows_values = listed("yaml json", format) || format.contains(".data");
    let names_secret = call
        .after("get")
        .first()
        .is_some_and(|kinds| kinds.split(',').any(|kind| listed("secret secrets secret/* secrets/*", kind)));
    (names_secret && shows_values)
        || (call.is("config view") && call.has("--raw --flatten"))
        || call.is("create token, view-secret, extract secret/*")
        || (call.is("whoami") && call.has("-t --show-token"))
}
