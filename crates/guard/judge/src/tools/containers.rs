//! Docker, Podman and Compose. Containers and images can be made again; volumes and pushes can't.

use super::images;
use super::packages::PUBLISH;
use super::targets::{is_loopback, is_production_name, names_test};
use crate::pattern::{flags, listed, verbs, words};
use crate::rule::Rule;
use crate::table::{Family, Run, Tool, Wrap};
use model::Risk;

const REMOVES_VOLUMES: Rule = Rule {
    id: "docker.remove-volumes",
    risk: Risk::High,
    why: "removes container volumes, with their data",
    scope: "the databases and files in those volumes",
    rollback: "restore a backup",
    preflight: "list the volumes, and check what uses them",
    instead: Some("docker compose down"),
    holds: &[
        "docker volume rm pgdata",
        "docker compose -f dev.yml down -v",
        "podman system prune --volumes",
        "docker compose rm -fsv db",
    ],
    passes: &[
        "docker system prune -af",
        "docker rm -f api",
        "docker compose -f compose.test.yml down -v",
        "docker run -v data:/d alpine ls",
    ],
    ..Rule::HOLD
};

pub(super) const PUSHES: Rule = Rule {
    id: "docker.push",
    why: "changes an image in a registry",
    rollback: "push the earlier image under the same tag",
    preflight: "check the registry and the tag",
    holds: &[
        "docker push acme/api:1",
        "docker buildx build -t acme/api --push .",
        "docker compose push",
        "skopeo copy docker://a/b docker://c/d",
    ],
    passes: &["docker push localhost:5000/api", "docker pull acme/api", "docker buildx build --load ."],
    ..PUBLISH
};

const CHANGES_FAR_DAEMON: Rule = Rule {
    id: "docker.remote",
    why: "starts, stops or removes containers on another machine",
    scope: "the services that run there",
    rollback: "start the earlier containers again",
    preflight: "check which daemon this is, and list what runs on it",
    holds: &["docker -H ssh://web rm -f api", "DOCKER_CONTEXT=prod docker-compose down"],
    passes: &["docker -H ssh://web logs api", "docker --context colima rm -f api"],
    ..Rule::HOLD
};

const RUN_LETTERS: &str = "-a -c -e -h -l -m -p -u -v -w";
const RUN_VALUES: &str = "--add-host --annotation --attach --blkio-* --cap-add --cap-drop --cgroup* --cidfile --cpu* --detach-keys \
    --device* --dns* --domainname --entrypoint --env --env-file --env-from-file --expose --gpus --group-add --health-* --hostname \
    --index --ip --ip6 --ipc --isolation --label* --link* --log-* --mac-address --memory* --mount --name --net --network* \
    --oom-score-adj --pid --pids-limit --platform --publish --pull --restart --runtime --security-opt --shm-size --stop-* \
    --storage-opt --sysctl --tmpfs --ulimit --user --userns --uts --volume --volume-driver --volumes-from --workdir \
    --arch --authfile --gidmap --kernel-memory --net-alias --os --pod --sdnotify --secret --tz --uidmap --umask --variant";

pub(super) const FAMILY: Family = Family {
    name: "container",
    tools: &[
        Tool {
            names: words("docker podman nerdctl buildah"),
            leading_values: flags(
                "-H -c -l --host --context --config --log-level --connection --namespace --url --identity --tlscacert --tlscert --tlskey",
            ),
            verb_values: &[
                (verbs("run|exec|create, container run|exec|create"), flags(RUN_LETTERS)),
                (verbs("run|exec|create|container"), flags(RUN_VALUES)),
                (verbs("build|buildx|builder, image build"), flags("-t -f -o --tag --file --output --set")),
                // In `compose exec db psql -h db`, it is no call for help.
                (verbs("compose"), flags("-h")),
            ],
            version: words("--version -v"),
            explains: verbs("build|run|exec|pull|push|compose|volume|network|image|container|system"),
            reads: verbs(
                "ps|images|logs|inspect|stats|top|version|info|port|diff|history|events|search, \
                    container|image|volume|network|service|stack|node|context|system ls|list|ps|inspect|logs|df|info",
            ),
            wraps: &[
                Wrap::container("exec, container exec").plain(),
                Wrap { starts: Some(images::start), ..Wrap::container("run, container run") },
            ],
            rules: &[
                Rule { when: Some(removes_volumes), unless: flags("--dry-run"), ..REMOVES_VOLUMES },
                Rule { when: Some(pushes), unless: flags("--dry-run --print"), ..PUSHES },
                Rule {
                    verbs: verbs(
                        "rm|stop|kill|restart|start|pause|update, container rm|remove|stop|kill|restart|start|pause|update|prune, \
                            system prune, compose .. up|down|stop|kill|restart|start|rm",
                    ),
                    unless: flags("--dry-run"),
                    when: Some(has_far_daemon),
                    ..CHANGES_FAR_DAEMON
                },
                Rule {
                    id: "docker.swarm",
                    verbs: verbs(
                        "stack deploy|up|rm|remove|down, service create|update|scale|rollback|rm|remove, swarm leave|update, \
                            secret|config create|rm|remove, node rm|remove|update|promote|demote",
                    ),
                    why: "changes what runs on a swarm",
                    scope: "the swarm's services",
                    rollback: "docker service rollback, or deploy the earlier stack",
                    preflight: "check `docker context show`",
                    holds: &["docker stack deploy -c stack.yml shop", "docker service scale api=0"],
                    passes: &["docker service ls"],
                    ..Rule::HOLD
                },
            ],
            effects: Some(compose),
            ..Tool::CLI
        },
        Tool {
            names: words("docker-compose podman-compose"),
            leading_values: flags(
                "-f -p --file --project-name --profile --env-file --project-directory --progress --ansi --parallel",
            ),
            verb_values: &[
                (verbs("run|exec"), flags(RUN_LETTERS)),
                (verbs("run|exec"), flags(RUN_VALUES)),
                (verbs("down"), flags("-t --timeout --rmi")),
            ],
            dry_run: flags("--dry-run"),
            reads: verbs("ps|ls|logs|top|images|config|version|port|events|stats"),
            writes: flags("-o --output"),
            acts: flags("--lock-image-digests"),
            wraps: &[
                Wrap::container("exec").plain(),
                Wrap { starts: Some(images::start_service), ..Wrap::container("run") },
            ],
            rules: &[
                Rule {
                    verbs: verbs("down|rm"),
                    with: flags("-v --volumes --volume"),
                    when: Some(|run| !names_test(run, run.words)),
                    ..REMOVES_VOLUMES
                },
                Rule {
                    when: Some(|run| run.is("push|publish, alpha publish") || (run.is("build") && run.has("--push"))),
                    ..PUSHES
                },
                Rule {
                    verbs: verbs("up|down|stop|kill|restart|start|rm"),
                    when: Some(has_far_daemon),
                    ..CHANGES_FAR_DAEMON
                },
            ],
            ..Tool::CLI
        },
        Tool {
            names: words("crane gcrane"),
            values: flags("-b -f -l -o -t --base --label --new_layer --new_tag --output --platform --repo --tag"),
            rules: &[Rule { when: Some(crane_pushes), ..PUSHES }],
            ..Tool::CLI
        },
        Tool {
            names: words("skopeo"),
            values: flags("-s -d -f --src --dest"),
            dry_run: flags("--dry-run"),
            rules: &[Rule {
                verbs: verbs("copy|sync|delete"),
                unless: flags("-d=dir --dest=dir"),
                when: Some(|run| !run.operands().last().is_some_and(|image| is_kept_here(image))),
                ..PUSHES
            }],
            ..Tool::CLI
        },
        Tool {
            names: words("oras"),
            values: flags("-a -u -p -H --annotation --artifact-type --config --username --password"),
            dry_run: flags("--dry-run"),
            rules: &[Rule { when: Some(oras_pushes), unless: flags("--oci-layout* --to-oci-layout*"), ..PUSHES }],
            ..Tool::CLI
        },
    ],
    reported: &[],
};

/// `docker compose` has flags of its own, so it is judged by the row of `docker-compose`.
fn compose(run: &mut Run) {
    if run.operand(0) != Some("compose") {
        return;
    }
    let typed = run.walker.part().words.clone();
    run.scope.may_be_remote |= !super::resets::has_local_daemon(run);
    run.continue_as(&[&["docker-compose".into()], run.words_from(0).get(1..).unwrap_or_default()].concat());
    // A person reads these words, so they keep their spelling.
    if run.walker.part().words.first().is_some_and(|program| program == "docker-compose") {
        run.walker.part().words = typed;
    }
}

/// A context's address is in a file, so only its name can tell.
fn has_far_daemon(run: &Run) -> bool {
    let host = run.value("-H --host --url").or(run.env("DOCKER_HOST"));
    let context = run.value("-c --context --connection").or(run.env("DOCKER_CONTEXT"));
    host.is_some_and(|host| listed("ssh://* tcp://*", host) && !is_loopback(host))
        || context.is_some_and(is_production_name)
}

fn removes_volumes(run: &Run) -> bool {
    let takes_pod_down = run.is("kube down") || (run.is("kube play, play kube") && run.has("--down"));
    run.is("volume rm|remove|prune, system|machine reset, machine rm")
        || (takes_pod_down && run.has("--force"))
        || (run.is("system prune") && run.has("--volumes"))
        || (run.is("rm, container rm|remove") && run.has("-v --volumes"))
}

/// Whether the image goes to a loopback registry, or by a transport that names a file or a local store.
pub(super) fn is_kept_here(image: &str) -> bool {
    (image.contains('/') && is_loopback(image))
        || listed("dir:* oci:* oci-archive:* docker-archive:* docker-daemon:* containers-storage:*", image)
}

fn pushes(run: &Run) -> bool {
    let exports = run.values("-o --output --set").iter().any(|output| listed("*type=registry* *push=true*", output));
    let builds = run.is("build|bake, buildx|builder|image build|b|bake|f") && (run.has("--push") || exports);
    let images = if builds || run.is("buildx imagetools create") {
        run.values("-t --tag")
    } else if run.is("push, image|manifest|plugin|artifact|model push, trust sign|revoke, commit * docker://*") {
        run.operands().pop().into_iter().collect()
    } else {
        return false;
    };
    images.is_empty() || !images.iter().all(|image| is_kept_here(image))
}

fn crane_pushes(run: &Run) -> bool {
    let operands = run.operands();
    let image = if run.is("push|copy|cp") {
        operands.last().map(String::as_str)
    } else if run.is("tag|delete") {
        run.operand(1)
    } else if run.is("append|mutate|flatten|rebase, index append|filter") && !run.has("-o --output") {
        run.value("-t --tag --new_tag --repo").or(operands.last().map(String::as_str))
    } else {
        return false;
    };
    !image.is_some_and(is_kept_here)
}

fn oras_pushes(run: &Run) -> bool {
    // A copy names its destination last, and the others name it before their files.
    let image = if run.is("cp|copy") {
        run.operands().pop()
    } else {
        let verbs = "push|attach|tag|restore, manifest|blob push|delete|rm|remove, manifest index create|update";
        run.after(verbs).into_iter().next()
    };
    image.is_some_and(|image| !is_kept_here(&image))
}
