//! Docker, Podman and Compose. Containers and images can be made again; volumes and pushes can't.

use super::images;
use super::packages::PUBLISH;
use super::targets::{is_loopback, names_test};
use crate::table::pattern::listed;
use crate::table::{Call, Family, Rule, Tool, Wrap};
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

const PUSHES: Rule = Rule {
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

const RUN_LETTERS: &str = "-a -c -e -h -l -m -p -u -v -w";
const RUN_VALUES: &str = "--add-host --annotation --attach --blkio-* --cap-add --cap-drop --cgroup* --cidfile --cpu* --detach-keys \
    --device* --dns* --domainname --entrypoint --env --env-file --env-from-file --expose --gpus --group-add --health-* --hostname \
    --index --ip --ip6 --ipc --isolation --label* --link* --log-* --mac-address --memory* --mount --name --net --network* \
    --oom-score-adj --pid --pids-limit --platform --publish --pull --restart --runtime --security-opt --shm-size --stop-* \
    --storage-opt --sysctl --tmpfs --ulimit --user --userns --uts --volume --volume-driver --volumes-from --workdir";

pub(super) const FAMILY: Family = Family {
    name: "container",
    tools: &[
        Tool {
            names: "docker podman nerdctl buildah",
            leading_values: "-H -c -l --host --context --config --log-level --connection --namespace --url --identity --tlscacert --tlscert --tlskey",
            verb_values: &[
                ("run exec create container/run|exec|create", RUN_LETTERS),
                ("run exec create container", RUN_VALUES),
                ("build buildx", "-t -f -o --tag --file --output"),
                // In `compose exec db psql -h db`, it is no call for help.
                ("compose", "-h"),
            ],
            version: "--version -v",
            explains: "build|run|exec|pull|push|compose|volume|network|image|container|system",
            dry_run: "--dry-run --print",
            reads: "ps|images|logs|inspect|stats|top|version|info|port|diff|history|events|search, \
                    container|image|volume|network|service|stack|node|context|system ls|list|ps|inspect|logs|df|info",
            wraps: &[
                Wrap::container("exec, container exec").plain(),
                Wrap { starts: Some(images::start), ..Wrap::container("run, container run") },
            ],
            rules: &[
                Rule { when: Some(removes_volumes), ..REMOVES_VOLUMES },
                Rule { when: Some(pushes), ..PUSHES },
                Rule {
                    id: "docker.swarm",
                    verbs: "stack deploy|up|rm|remove|down, service create|update|scale|rollback|rm|remove, swarm leave, secret|node rm",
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
            names: "docker-compose podman-compose",
            leading_values: "-f -p --file --project-name --profile --env-file --project-directory --progress --ansi --parallel",
            verb_values: &[("run exec", RUN_LETTERS), ("run exec", RUN_VALUES), ("down", "-t --timeout --rmi")],
            dry_run: "--dry-run",
            reads: "ps|ls|logs|top|images|config|version|port|events|stats",
            writes: "-o --output",
            acts: "--lock-image-digests",
            wraps: &[
                Wrap::container("exec").plain(),
                Wrap { starts: Some(images::start_service), ..Wrap::container("run") },
            ],
            rules: &[
                Rule {
                    verbs: "down|rm",
                    with: "-v --volumes",
                    when: Some(|call| !names_test(call, call.words)),
                    ..REMOVES_VOLUMES
                },
                Rule {
                    when: Some(|call| call.is("push|publish") || (call.is("build") && call.has("--push"))),
                    ..PUSHES
                },
            ],
            ..Tool::CLI
        },
        Tool {
            names: "crane skopeo oras",
            rules: &[Rule {
                verbs: "push|copy|cp|sync|tag|delete|attach",
                when: Some(|call| {
                    call.operands().last().is_some_and(|image| {
                        !is_loopback(image) && !listed("dir:* oci:* *-archive:* docker-daemon:*", image)
                    })
                }),
                ..PUSHES
            }],
            ..Tool::CLI
        },
    ],
    reported: &[],
};

/// `docker compose` has flags of its own, so it is judged by the row of `docker-compose`.
fn compose(call: &mut Call) {
    if call.operand(0) == Some("compose") {
        call.continue_as(&[&["docker-compose".to_owned()], call.words_from(0).get(1..).unwrap_or_default()].concat());
    }
}

fn removes_volumes(call: &Call) -> bool {
    call.is("volume rm|remove|prune, system|machine reset")
        || (call.is("kube down") && call.has("--force"))
        || (call.is("system prune") && call.has("--volumes"))
        || (call.is("rm, container rm") && call.has("-v --volumes"))
}

fn pushes(call: &Call) -> bool {
    let exports = call
        .values("-o --output")
        .iter()
        .any(|output| output.contains("type=registry") || output.contains("push=true"));
    let builds = call.is("build|bake, buildx|image build|b|bake") && (call.has("--push") || exports);
    let images = if builds { call.values("-t --tag") } else { call.operands().pop().into_iter().collect() };
    let stays_here = !images.is_empty() && images.iter().all(|image| image.contains('/') && is_loopback(image));
    (builds || call.is("push, image|manifest|plugin push, buildx imagetools create")) && !stays_here
}
