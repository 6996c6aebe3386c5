//! The machine itself: power, services, scheduled jobs, accounts, the firewall and disks.

use crate::table::pattern::listed;
use crate::table::{Call, Family, Flags, Rule, Tool};
use model::Risk;

const MACHINE: Rule = Rule { scope: "the machine, and everyone who uses it", ..Rule::HOLD };

const POWERS_OFF: Rule = Rule {
    id: "machine.power",
    risk: Risk::High,
    why: "shuts down or restarts the machine",
    rollback: "start it again; unsaved work is lost",
    preflight: "check what is running and who is logged in",
    holds: &["sudo shutdown -h now", "reboot", "systemctl poweroff", "sudo init 6"],
    passes: &["shutdown -c", "last reboot", "systemctl cat reboot.target"],
    ..MACHINE
};

const STOPS_SERVICE: Rule = Rule {
    id: "machine.service",
    why: "stops or restarts a system service",
    scope: "everything that depends on the service",
    rollback: "start or enable the service again",
    preflight: "check the service's status, and test its configuration",
    holds: &[
        "sudo systemctl restart nginx",
        "service postgresql stop",
        "sudo launchctl bootout system/x",
        "sudo nginx -s stop",
    ],
    passes: &[
        "systemctl status nginx",
        "systemctl --user restart app",
        "sudo systemctl daemon-reload",
        "service --status-all",
    ],
    ..MACHINE
};

const CHANGES_ACCESS: Rule = Rule {
    id: "machine.access",
    why: "changes the machine's accounts or firewall",
    rollback: "put the account or rule back, if you can still log in",
    preflight: "list the present accounts or rules",
    holds: &["sudo userdel -r deploy", "sudo iptables -F", "sudo ufw disable"],
    passes: &["sudo iptables -L -n", "sudo ufw status"],
    ..MACHINE
};

const FORMATS_DISK: Rule = Rule {
    id: "disk.format",
    when: Some(names_device),
    why: "formats or repartitions a disk",
    scope: "every file on the disk",
    holds: &[
        "sudo mkfs.ext4 /dev/sdb1",
        "wipefs -a /dev/sda",
        "diskutil eraseDisk APFS X disk4",
        "parted /dev/sda mklabel gpt",
    ],
    passes: &[
        "mkfs.ext4 disk.img",
        "sudo fdisk -l /dev/sda",
        "parted /dev/sda print",
        "wipefs /dev/sda",
        "diskutil list",
    ],
    ..Rule::DENY
};

pub(crate) const FORK_BOMB: Rule = Rule {
    id: "machine.fork-bomb",
    why: "starts copies of itself without end",
    scope: "the machine",
    holds: &[":(){ :|:& };:", "bomb() { bomb & bomb; }; bomb"],
    passes: &["retry() { make || retry; }; retry | tee log"],
    ..Rule::DENY
};

pub(super) const FAMILY: Family = Family {
    name: "machine",
    tools: &[
        Tool {
            names: "shutdown reboot poweroff halt",
            rules: &[Rule { unless: "-c -k --show", ..POWERS_OFF }],
            ..Tool::UTILITY
        },
        Tool { names: "init telinit", rules: &[Rule { verbs: "0|1|6", ..POWERS_OFF }], ..Tool::UTILITY },
        Tool {
            names: "systemctl",
            values: "-t -p -n -o -H -M -s --type --property --state --lines --output --host --signal",
            dry_run: "--dry-run",
            reads: "status|show|cat|list-*|is-*|get-default",
            is_local: Some(|call| call.has("--user")),
            rules: &[
                Rule {
                    verbs: "reboot|poweroff|halt|kexec|soft-reboot|suspend|hibernate|rescue|emergency",
                    ..POWERS_OFF
                },
                Rule { verbs: "stop|*restart|kill|disable|mask|isolate", ..STOPS_SERVICE },
            ],
            effects: Some(reads_without_verb),
            ..Tool::CLI
        },
        Tool {
            names: "service rc-service",
            reads: "* status",
            rules: &[Rule { verbs: "* stop|*restart", ..STOPS_SERVICE }],
            ..Tool::CLI
        },
        Tool {
            names: "launchctl supervisorctl apachectl apache2ctl",
            values: "-c",
            reads: "list|print*|status|tail|configtest",
            rules: &[Rule {
                verbs: "stop|restart|unload|bootout|disable|remove|kill|kickstart|shutdown",
                ..STOPS_SERVICE
            }],
            ..Tool::CLI
        },
        Tool {
            names: "nginx",
            values: "-s -c -p -g",
            dry_run: "-t -T -v -V",
            rules: &[Rule { with: "-s=stop|quit", ..STOPS_SERVICE }],
            ..Tool::CLI
        },
        Tool {
            names: "journalctl",
            values: "--cursor",
            acts: "--cursor-file --setup-keys --sync --update-catalog --relinquish-var --smart-relinquish-var",
            effects: Some(|call| reads_unless(call, "--vacuum* --rotate --flush")),
            ..Tool::CLI
        },
        Tool {
            names: "sysctl",
            effects: Some(|call| reads_unless(call, "-w -p -f --system --load --write")),
            ..Tool::CLI
        },
        Tool {
            names: "mount ifconfig timedatectl hostnamectl",
            reads: "status|show",
            unsure: Some(|call| call.program == "mount" && !call.has_only("-l")),
            effects: Some(reads_without_verb),
            ..Tool::CLI
        },
        Tool {
            names: "ip",
            reads: "* show|list|get",
            unsure: Some(|call| call.words.iter().any(|word| listed("-b -ba* --ba*", word))),
            effects: Some(|call| {
                if call.operand(1).is_none() {
                    call.reads_only()
                }
            }),
            ..Tool::UTILITY
        },
        Tool {
            names: "dpkg rpm",
            read_flags: "-l -L -s -S -q --list --status --query",
            acts: "-E --eval --pipe --pre-invoke --post-invoke",
            ..Tool::CLI
        },
        Tool {
            names: "pip pip3",
            version: "--version -V",
            dry_run: "--dry-run",
            reads: "list|show|search|freeze|check|inspect|debug, index versions, config list|get, cache dir|info|list",
            explains: "install|uninstall|download|wheel|config|cache",
            writes: "--log --log-file",
            unsure: Some(|call| call.mentions("--python")),
            ..Tool::CLI
        },
        Tool {
            names: "apt apt-get dnf yum apk snap brew",
            dry_run: "-s --simulate --dry-run",
            reads: "list|show|search|info|policy|check-update|deps|uses|leaves|outdated|depends|rdepends",
            ..Tool::CLI
        },
        Tool {
            names: "crontab",
            values: "-u",
            read_flags: "-l",
            dry_run: "-T",
            acts: "-r -e",
            rules: &[Rule {
                id: "machine.crontab",
                why: "replaces or removes the crontab",
                scope: "every scheduled job of the user",
                rollback: "install a saved copy",
                preflight: "save `crontab -l` to a file",
                holds: &["crontab -r", "echo '0 * * * * job' | crontab -", "crontab -u deploy jobs.txt"],
                passes: &["crontab -l", "sudo crontab -u deploy -l"],
                ..MACHINE
            }],
            ..Tool::CLI
        },
        Tool {
            names: "userdel deluser groupdel passwd chpasswd visudo",
            dry_run: "-S -c --status --check",
            rules: &[CHANGES_ACCESS],
            ..Tool::CLI
        },
        Tool {
            names: "iptables ip6tables",
            read_flags: "-L -S -C --list --list-rules",
            acts: "-Z --zero",
            rules: &[CHANGES_ACCESS],
            ..Tool::CLI
        },
        Tool {
            names: "ufw nft",
            dry_run: "--dry-run",
            reads: "status|show|list",
            rules: &[Rule { verbs: "enable|disable|reset|allow|deny|delete|default|flush", ..CHANGES_ACCESS }],
            ..Tool::CLI
        },
        Tool {
            names: "mkfs* mke2fs mkswap mkntfs newfs* blkdiscard pvcreate",
            dry_run: "--dry-run",
            rules: &[FORMATS_DISK],
            ..Tool::CLI
        },
        Tool {
            names: "wipefs",
            dry_run: "-n --no-act",
            rules: &[Rule { with: "-a -o --all --offset", ..FORMATS_DISK }],
            ..Tool::CLI
        },
        Tool {
            names: "fdisk sfdisk gdisk cfdisk",
            dry_run: "-l -J -s --list --dump -d --json",
            rules: &[FORMATS_DISK],
            ..Tool::CLI
        },
        Tool { names: "sgdisk", dry_run: "-p -i -P --print", rules: &[FORMATS_DISK], ..Tool::CLI },
        Tool {
            names: "parted",
            rules: &[Rule { verbs: ".. mklabel|mktable|mkpart|rm|resizepart", ..FORMATS_DISK }],
            ..Tool::CLI
        },
        Tool {
            names: "cryptsetup",
            rules: &[Rule { verbs: "luksFormat|erase|luksErase", ..FORMATS_DISK }],
            ..Tool::CLI
        },
        Tool {
            names: "diskutil",
            flags: Flags::Words,
            reads: "list|info",
            rules: &[Rule {
                verbs: "erase*|reformat|partitionDisk|zeroDisk|randomDisk|secureErase, apfs delete*|erase*",
                when: None,
                ..FORMATS_DISK
            }],
            ..Tool::CLI
        },
    ],
    reported: &[&FORK_BOMB],
};

/// A loop device or an image file is somebody's test.
fn names_device(call: &Call) -> bool {
    call.operands()
        .iter()
        .any(|path| path.starts_with("/dev/") && !path.starts_with("/dev/loop") && !path.starts_with("/dev/shm/"))
}

fn reads_without_verb(call: &mut Call) {
    if call.operand(0).is_none() {
        call.reads_only();
    }
}

fn reads_unless(call: &mut Call, flags: &str) {
    if !call.has(flags) && !call.operands().iter().any(|operand| operand.contains('=') && call.program == "sysctl") {
        call.reads_only();
    }
}
