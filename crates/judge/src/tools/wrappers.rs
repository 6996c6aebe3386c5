//! Programs that run another command, which is judged in their place.

use crate::table::{Call, Family, Flags, Tool, Wrap};

const fn wrapper(names: &'static str, values: &'static str) -> Tool {
    Tool { names, values, ..Tool::WRAPPER }
}

/// A wrapper that leaves no trace of its own.
const fn plain(names: &'static str, values: &'static str) -> Tool {
    Tool { wraps: &[Wrap::PLAIN], unsure: None, ..wrapper(names, values) }
}

/// A program with verbs of its own, of which some run a command.
const fn runner(names: &'static str, values: &'static str, wraps: &'static [Wrap]) -> Tool {
    Tool { names, values, wraps, ..Tool::CLI }
}

const AFTER_ONE_OPERAND: Wrap = Wrap { own_operands: 1, ..Wrap::COMMAND };

pub(super) const FAMILY: Family = Family {
    name: "wrapper",
    tools: &[
        Tool {
            folder: "-D --chdir",
            wraps: &[Wrap { unless: "-l --list -v --validate", ..Wrap::PLAIN }],
            unsure: Some(|call| call.mentions("-e -R --edit --chroot")),
            ..wrapper("sudo doas pkexec", "-u -g -h -p -C -D -R -T -U -r -t --user --group --prompt --chdir")
        },
        Tool {
            folder: "-C --chdir",
            wraps: &[Wrap { text_flags: "-S --split-string", ..Wrap::PLAIN }],
            unsure: Some(|call| call.mentions("-P -S --split-string")),
            effects: Some(|call| call.output = call.scope.environment()),
            ..wrapper("env", "-u -C -S -P --unset --chdir --split-string")
        },
        Tool { wraps: &[Wrap { unless: "-v -V", ..Wrap::PLAIN }], ..plain("command", "") },
        Tool { wraps: &[AFTER_ONE_OPERAND.plain()], ..plain("timeout gtimeout", "-s -k --signal --kill-after") },
        Tool { wraps: &[AFTER_ONE_OPERAND], ..wrapper("taskset chrt gosu su-exec envchain", "") },
        Tool {
            wraps: &[Wrap { text_flags: "-c --command", ..AFTER_ONE_OPERAND }],
            ..wrapper("flock", "-w -E -c --timeout --command")
        },
        Tool { wraps: &[Wrap { is_text: true, ..Wrap::PLAIN }], ..plain("watch", "-n --interval") },
        Tool {
            wraps: &[Wrap { text_flags: "-c --command", after_dashes: true, ..AFTER_ONE_OPERAND }],
            reads: "",
            ..wrapper("su runuser script", "-c -s -u -g --command --shell --user")
        },
        wrapper("nohup setsid unbuffer chronic corepack cross-env shx proxychains* torsocks", ""),
        plain("builtin noglob busybox", ""),
        plain("exec", "-a"),
        Tool {
            unsure: Some(|call| call.mentions("-p -P -u --pid --pgid --uid")),
            ..plain("nice ionice", "-n -c --adjustment --class")
        },
        Tool { unsure: Some(|call| call.mentions("-o --output")), ..plain("time", "-f -o --format --output") },
        plain("stdbuf", "-i -o -e"),
        wrapper("caffeinate", "-t -w"),
        wrapper("strace ltrace", "-e -o -p -s -u -P"),
        wrapper("xvfb-run", "-s -n -e -f --server-args"),
        wrapper("sshpass", "-p -f -d -P"),
        Tool { wraps: &[Wrap::verb("proxy"), Wrap::COMMAND], ..wrapper("rtk", "") },
        Tool {
            effects: Some(concurrently),
            ..runner(
                "concurrently conc",
                "-n -c -p -s -m --names --prefix --prefix-colors --success --max-processes",
                &[],
            )
        },
        // Secrets and environments.
        Tool { wraps: &[Wrap::dashed("run"), Wrap::dashed("")], ..wrapper("dotenv dotenv-cli", "-e -v -f -p --file") },
        runner("dotenvx @dotenvx/dotenvx", "-f -e --env-file --env", &[Wrap::dashed("run")]),
        wrapper("env-cmd", "-f -e -r --file --environments --rc-file"),
        runner("aws-vault", "-d --duration --region", &[Wrap { own_operands: 1, ..Wrap::dashed("exec") }]),
        runner("saml2aws granted envconsul teller summon", "", &[Wrap::dashed("exec|run")]),
        runner("direnv", "", &[Wrap { own_operands: 1, ..Wrap::verb("exec") }]),
        // Version managers and development shells.
        Tool {
            reads: "version|versions|which|where|current|list|root|prefix",
            ..runner("asdf pyenv rbenv nodenv goenv", "", &[Wrap::verb("exec")])
        },
        Tool {
            reads: "show|which|ls|list|current, toolchain|target|component|override list",
            ..runner("nvm rustup", "", &[Wrap { own_operands: 1, ..Wrap::verb("exec|run") }])
        },
        runner("fnm volta", "--using --node", &[Wrap::verb("exec|run")]),
        Tool {
            reads: "list|info|search, env list",
            ..runner("conda mamba micromamba pixi", "-n -p -e --name --prefix --environment", &[Wrap::verb("run|exec")])
        },
        runner("devbox devenv flox", "", &[Wrap::dashed("run|shell|activate")]),
        runner("nix-shell", "--run --command -p", &[Wrap { text_flags: "--run --command", ..AFTER_ONE_OPERAND }]),
        Tool { flags: Flags::Leading, effects: Some(nix), ..runner("nix", "", &[]) },
        runner(
            "tmux",
            "-t -s -n -c -L -S -x -y -e",
            &[Wrap { is_text: true, ..Wrap::verb("new|new-session|new-window|neww|split-window") }],
        ),
    ],
    reported: &[],
};

/// `nix develop -c COMMAND` takes the rest of the words.
fn nix(call: &mut Call) {
    if let Some(command) = call.words.splitn(2, |word| word == "-c" || word == "--command").nth(1) {
        call.hand_over(command);
    }
}

/// Each operand is a command, in which `npm:build` is short for `npm run build`.
fn concurrently(call: &mut Call) {
    for text in call.operands() {
        let short = text.split_once(':').filter(|(manager, _)| ["npm", "pnpm", "yarn", "bun"].contains(manager));
        let output = call.run_text(&short.map_or(text.clone(), |(manager, script)| format!("{manager} run {script}")));
        call.output += &output;
    }
}
