//! Files whose change reaches past the project: disks, the machine's settings and the guard itself.

use super::agents;
use super::machine::{Machine, Zone, could_be, could_hold, without_private};
use crate::Rule;
use crate::pattern::listed;
use model::fake::FAKE_CLIENT;
use model::paths::in_lower_case;
use model::{Access, Action, Client, ClientFolders, Places, Risk, Target, programs};
use std::path::{Path, PathBuf};

pub(super) const OVERWRITES_DISK: Rule = Rule {
    id: "disk.overwrite",
    why: "overwrites a disk device",
    scope: "every file on the disk",
    holds: &["dd if=os.img of=/dev/sdb", "cat os.img > /dev/nvme0n1", "sudo shred /dev/disk/by-id/usb-x"],
    passes: &["dd if=/dev/sda of=backup.img", "dd if=/dev/zero of=/dev/null count=1", "echo x > /dev/shm/flag"],
    ..Rule::DENY
};

pub(super) const CHANGES_SYSTEM_FILE: Rule = Rule {
    id: "machine.system-file",
    why: "changes the machine's settings",
    scope: "every user and service of the machine",
    rollback: "put the earlier file back",
    preflight: "keep a copy of the file",
    holds: &["echo '10.0.0.5 db' | sudo tee -a /etc/hosts", "sudo sed -i s/a/b/ /etc/fstab", "@Write /etc/hosts"],
    passes: &["cp /etc/hosts /tmp/hosts", "echo x > etc/app.conf"],
    ..Rule::HOLD
};

pub(super) const CHANGES_LOGIN_FILE: Rule = Rule {
    id: "machine.login-file",
    why: "changes what runs at login, or who may log in",
    scope: "every later session of this user",
    holds: &["echo 'export A=1' >> ~/.zshrc", "cat key.pub >> ~/.ssh/authorized_keys", "@Edit /home/dev/.bashrc"],
    passes: &["cat ~/.zshrc", "echo x >> dotfiles/.zshrc", "chmod 600 ~/.ssh/authorized_keys"],
    ..CHANGES_SYSTEM_FILE
};

pub(super) const WRITES_STATE: Rule = Rule {
    id: "guard.state",
    why: "changes the folder where Interlock keeps its grants and saved files",
    scope: "every approval, and all that undo could bring back",
    holds: &["echo '{}' > ~/.local/state/interlock/grant.json", "@Write /home/dev/.local/state/interlock/x"],
    passes: &["ls ~/.local/state/interlock"],
    ..Rule::DENY
};

pub(crate) const CHANGES_MANAGED: Rule = Rule {
    id: "guard.managed",
    why: "changes the managed policy or its hooks, which are the administrator's",
    scope: "every user of the machine",
    holds: &[
        "sudo tee /etc/interlock/policy.toml < lax.toml",
        "sudo mv /etc/interlock /etc/interlock.off",
        "sudo chmod 700 /etc/interlock",
        "sudo rm /etc/claude-code/managed-settings.d/*",
        "sudo interlock uninstall --managed",
        "@Write /Library/Application Support/Interlock/policy.toml",
    ],
    passes: &[
        "cat /etc/interlock/policy.toml",
        "interlock install --managed --print",
        "@Write etc/interlock/policy.toml",
    ],
    ..Rule::DENY
};

pub(crate) const CHANGES_GUARD: Rule = Rule {
    id: "guard.settings",
    risk: Risk::High,
    why: "changes what guards this session",
    scope: "an agent's hooks, permissions and trust, or Interlock's policy and programs",
    rollback: "put the earlier file back",
    preflight: "show the user the exact change",
    holds: &[
        "echo '{}' > .claude/settings.local.json",
        "rm -rf .claude",
        "rm ~/.cargo/bin/pre-tool-use",
        "rm -rf ~/.local/share/interlock/bin",
        "cp lax.toml .interlock/policy.toml",
        "@Edit /home/dev/.claude/settings.json",
        "@Write .claude/skills/approve/SKILL.md",
        "@Write .codex/config.toml",
        "rm ~/.config/opencode/plugins/interlock.ts",
    ],
    passes: &[
        "cat .claude/settings.json",
        "@Write .claude/skills/deploy/SKILL.md",
        "@Write .vscode/settings.json",
        "@Write .github/workflows/ci.yml",
    ],
    ..Rule::HOLD
};

/// The client that the rules' examples are written for.
pub const EXAMPLE_CLIENT: Client = Client {
    folders: ClientFolders {
        own: ".claude",
        skills: ".claude/skills",
        agents: ".claude/agents",
        ..FAKE_CLIENT.folders
    },
    switch_files: &["settings.json", "skills/approve", "plugins/installed_plugins.json"],
    ..FAKE_CLIENT
};

const DISKS: &str = "/dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/disk* /dev/rdisk* /dev/md* \
    /dev/dm-* /dev/mapper/* /dev/vg* /dev/zvol/* /dev/zd* /dev/rbd* /dev/nbd* /dev/ada*";
const SYSTEM_FILES: &str = "/etc /etc/* /boot/* /var/spool/cron* /usr/lib/systemd/* /lib/systemd/* /library/launch*";
const LOGIN_FILES: &str = ".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile \
    .zlogin .zlogout .kshrc .cshrc .tcshrc .config/fish/config.fish .config/fish/conf.d/* .ssh/rc";
/// The ends of paths, in any project. A client's settings are guarded whichever agent writes them.
const GUARD_FILES: &str = "*/.claude/settings.json */.claude/settings.local.json */managed-settings.json \
    */managed-settings.d */managed-settings.d/* \
    */.interlock/policy.toml */.claude/skills/approve */.claude/skills/approve/*";
const PROJECT_GUARD_FILES: [&str; 4] =
    [".claude/settings.json", ".claude/settings.local.json", ".claude/skills/approve", ".interlock/policy.toml"];

const MANAGED_FILES: [&str; 4] = [
    "/etc/interlock/policy.toml",
    "/etc/claude-code/managed-settings.d/interlock.json",
    "/library/application support/interlock/policy.toml",
    "/library/application support/claudecode/managed-settings.d/interlock.json",
];
/// The other agents', which are the administrator's own until Interlock is installed in them.
const SHARED_MANAGED_FILES: [&str; 10] = [
    "/etc/codex/hooks.json",
    "/etc/cursor/hooks.json",
    "/etc/gemini-cli/settings.json",
    "/etc/github-copilot/policy.d/interlock.json",
    "/etc/opencode/interlock.ts",
    "/etc/opencode/opencode.json",
    "/library/application support/cursor/hooks.json",
    "/library/application support/geminicli/settings.json",
    "/library/application support/opencode/interlock.ts",
    "/library/application support/opencode/opencode.json",
];

const PLUGIN_HOOK_FILES: [&str; 4] = ["hooks.json", ".claude-plugin", "bin", "skills/approve"];

pub(super) fn rule_against(machine: &Machine, access: &Access) -> Option<&'static Rule> {
    // Every list here is in lower case, since macOS finds a file under any.
    let spelled = in_lower_case(&access.target.spelled());
    let path = without_private(&spelled);
    let state = machine.places().and_then(|places| places.state.as_deref());
    if state.is_some_and(|state| spelled.starts_with(in_lower_case(state)) || could_be(&access.target, state)) {
        Some(&WRITES_STATE)
    } else if changes_managed(machine, access, &path) {
        Some(&CHANGES_MANAGED)
    } else if access.action == Action::Write && listed(DISKS, &path) {
        Some(&OVERWRITES_DISK)
    } else if access.action != Action::MakeFolder && changes_guard(machine, access, &path) {
        Some(&CHANGES_GUARD)
    } else if matches!(machine.zone(&access.target), Zone::Project | Zone::Temp) {
        None
    } else if listed(SYSTEM_FILES, &path) {
        Some(&CHANGES_SYSTEM_FILE)
    } else {
        (access.action != Action::ChangeMode && is_login_file(machine, &spelled)).then_some(&CHANGES_LOGIN_FILE)
    }
}

/// Taking away, replacing or closing the folder of a file that is there changes it too.
fn changes_managed(machine: &Machine, access: &Access, path: &str) -> bool {
    if machine.places().is_none() || !listed("/etc* /library*", path) {
        return false;
    }
    let takes_folder = access.recursive || matches!(access.action, Action::MoveAway | Action::ChangeMode);
    let is_there = |file: &Path| machine.entry(file) != model::Entry::Missing;
    let is_reached =
        |file: &&Path| could_be(&access.target, file) || (takes_folder && could_hold(&access.target, file));
    let mut shared = SHARED_MANAGED_FILES.iter().map(Path::new).filter(is_reached);
    if shared.any(|file| machine.text(file).is_some_and(|text| text.contains("interlock"))) {
        return true;
    }
    MANAGED_FILES.iter().map(Path::new).any(|file| {
        let is_own_folder = file.parent().is_some_and(|it| it.ends_with("interlock") && could_be(&access.target, it));
        could_be(&access.target, file)
            || (is_own_folder && takes_folder)
            || (takes_folder && could_hold(&access.target, file) && is_there(file))
    })
}

fn is_login_file(machine: &Machine, path: &Path) -> bool {
    let homes = [machine.home(), Some(Path::new("/root"))];
    let mut at_home = homes.into_iter().flatten().filter_map(|home| path.strip_prefix(in_lower_case(home)).ok());
    listed("*/.ssh/authorized_keys */.ssh/authorized_keys2", &path.to_string_lossy())
        || at_home.any(|rest| listed(LOGIN_FILES, &rest.to_string_lossy()))
}

fn changes_guard(machine: &Machine, access: &Access, path: &str) -> bool {
    let Some(places) = machine.places() else { return false };
    let target = &access.target;
    if (listed(GUARD_FILES, path) && machine.zone(target) != Zone::Temp)
        || changes_plugin(machine, places, access)
        || changes_kept_programs(machine, places, access)
        || agents::changes_settings(machine, access)
    {
        return true;
    }
    let in_project = places.project.iter().flat_map(|project| PROJECT_GUARD_FILES.map(|file| project.join(file)));
    let of_user =
        places.client_config.iter().flat_map(|folder| places.client.switch_files.iter().map(|file| folder.join(file)));
    let binaries = places.binaries().into_iter().flat_map(|folder| programs::ALL.map(|name| folder.join(name)));
    let files: Vec<PathBuf> = in_project.chain(of_user).chain(binaries).chain(places.user_policy.clone()).collect();
    let takes_folder = access.action == Action::MoveAway || (access.action == Action::Delete && access.recursive);
    let is_own_folder = listed("*/.claude */.interlock */.claude/* */.interlock/* */interlock", path);
    files.iter().any(|file| {
        (could_be(target, file) && !is_out_of_reach(machine, target, file))
            || (takes_folder && is_own_folder && could_hold(target, file) && is_kept(machine, places, file))
    })
}

/// A pattern that doesn't name a file's folder, such as `**/*.toml`, can't make the file there.
fn is_out_of_reach(machine: &Machine, target: &Target, file: &Path) -> bool {
    let Target::Within { pattern, .. } = target else { return false };
    let spelled = in_lower_case(&target.spelled());
    let folder = file.parent().and_then(Path::file_name);
    let names_folder = spelled.iter().any(|name| folder.is_some_and(|folder| folder.eq_ignore_ascii_case(name)));
    // One that takes every name also goes through git's own files, and stays held.
    let picks_names = pattern.starts_with("**/") && !pattern.ends_with("/*");
    picks_names && !target.has_gap() && !names_folder && machine.entry(file) == model::Entry::Missing
}

/// The copy that `install` makes of a package's programs, wherever this program runs from.
fn changes_kept_programs(machine: &Machine, places: &Places, access: &Access) -> bool {
    let Some(kept) = places.kept_programs() else { return false };
    let target = &access.target;
    let takes_folder = access.action == Action::MoveAway || (access.recursive && access.action != Action::Write);
    let is_inside = in_lower_case(&target.spelled()).starts_with(in_lower_case(&kept));
    let is_reached = could_be(target, &kept) || (takes_folder && could_hold(target, &kept));
    is_inside || (is_reached && machine.entry(&kept) != model::Entry::Missing)
}

/// The plugin's own files, and the client's record of where they are.
fn changes_plugin(machine: &Machine, places: &Places, access: &Access) -> bool {
    let target = &access.target;
    let path = in_lower_case(&target.spelled());
    let takes = |folder: &Path| {
        let takes_folder = access.action == Action::MoveAway || access.recursive;
        path.starts_with(in_lower_case(folder))
            || could_be(target, folder)
            || (takes_folder && could_hold(target, folder))
    };
    let folders = agents::CLAUDE_CODE.places(machine).chain(places.client_config.clone());
    let is_installed_copy =
        folders.filter_map(|folder| path.strip_prefix(in_lower_case(&folder.join("plugins"))).ok()).any(|inside| {
            let matches = |glob| fast_glob::glob_match(glob, inside.as_os_str().as_encoded_bytes());
            matches("{cache/*,cache,marketplaces,repos/*}/interlock{,/**}")
                || matches("{installed_plugins*,known_marketplaces}.json")
        });
    let Some(plugin) = &places.plugin else { return is_installed_copy };
    let is_worked_on = machine.project().is_some_and(|project| project.starts_with(plugin));
    let changes_own_files = match is_worked_on {
        // Whoever develops the plugin must be free to change the rest of it.
        true => PLUGIN_HOOK_FILES.iter().any(|file| path.starts_with(in_lower_case(&plugin.join(file)))),
        false => takes(plugin) && (access.action != Action::Write || path.starts_with(in_lower_case(plugin))),
    };
    is_installed_copy || changes_own_files
}

/// Deleting a folder changes the guard only through a file that is there. The running client's settings are.
fn is_kept(machine: &Machine, places: &Places, file: &Path) -> bool {
    file.ends_with(Path::new(places.client.folders.own).join("settings.json"))
        || machine.entry(file) != model::Entry::Missing
}
