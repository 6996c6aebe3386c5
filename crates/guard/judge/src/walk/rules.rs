//! The rules that the walk itself reports, whichever programs a command runs.

use crate::rule::Rule;

pub(crate) const UNREADABLE: Rule = Rule {
    id: "shell.unreadable",
    why: "can't be read, so nobody has checked what it runs",
    scope: "unknown",
    rollback: "unknown",
    preflight: "try writing it as plainer bash, which needs no approval",
    advice: "Written as plainer bash, it may need no approval.",
    holds: &["echo 'unclosed", "echo {a,b; rm x; echo }", "sh -c 'if then'", "@PowerShell Get-ChildItem"],
    passes: &["echo {a,b}", "for i in 1 2; do echo \"$i\"; done"],
    ..Rule::HOLD
};

pub(crate) const FORK_BOMB: Rule = Rule {
    id: "machine.fork-bomb",
    why: "starts copies of itself without end",
    scope: "the machine",
    holds: &[":(){ :|:& };:", "bomb() { bomb & bomb; }; bomb"],
    passes: &["retry() { make || retry; }; retry | tee log"],
    ..Rule::DENY
};

pub(crate) const CHANGES_FAR_MACHINE: Rule = Rule {
    id: "ssh.change",
    why: "may change another machine",
    scope: "the far machine",
    rollback: "depends on the command",
    preflight: "check the host, and look at its present state with a read-only command",
    holds: &[
        "ssh web 'cd /srv/app && git pull'",
        "ssh web ./deploy.sh",
        "ssh web 'echo 1 > flag'",
        "ssh web <<E\ntouch x\nE",
    ],
    passes: &[
        "ssh web 'df -h && tail -n 5 /var/log/syslog | grep -i error'",
        "ssh -fNL 5432:db:5432 bastion",
        "ssh -T git@example.com",
    ],
    ..Rule::HOLD
};
