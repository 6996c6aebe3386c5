//! What the hooks learn from real repositories.

use crate::{PUSH, assert_contains, scratch};

#[test]
fn a_push_is_judged_by_where_it_would_really_go() {
    for (setup, command, verdict) in [
        ("true", "git push", "hold"),
        ("git switch -qc topic", "git push", "pass"),
        ("git switch -q --detach", "git push origin HEAD", "hold"),
        (
            "git switch -qc topic; git config push.default upstream; git config branch.topic.merge refs/heads/main",
            "git push",
            "hold",
        ),
        ("git switch -qc topic; git config remote.origin.push HEAD:main", "git push", "hold"),
        ("git switch -qc topic; git config push.default matching", "git push", "hold"),
        ("git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/stable", "git push origin stable", "hold"),
        ("git tag nightly; git pack-refs --all", "git push origin nightly", "hold"),
        ("git worktree add -q ../fix", "git -C ../fix push", "pass"),
        ("git branch src", "git checkout src", "pass"),
        ("true", "git checkout src", "hold"),
    ] {
        let scratch = scratch();
        scratch.shell(setup);
        assert_eq!(scratch.bash(command).verdict(), verdict, "{setup}; {command}");
    }
}

#[test]
fn a_push_heeds_a_setting_wherever_git_finds_it() {
    for (setup, variable, verdict) in [
        ("true", None, "pass"),
        ("cp ~/matching ~/.gitconfig", None, "hold"),
        ("cp ~/matching ~/.gitconfig; git config push.default current", None, "pass"),
        ("cp ~/matching ~/.config/git/config", None, "hold"),
        ("cp ~/matching ~/.config/git/config; printf '[push]\\ndefault=current' > ~/.gitconfig", None, "pass"),
        ("mkdir -p ~/other/git; cp ~/matching ~/other/git/config", Some(("XDG_CONFIG_HOME", "other")), "hold"),
        ("git config --global include.path ~/matching", None, "hold"),
        ("git config includeIf.onbranch:topic.path ~/matching", None, "hold"),
        ("git config extensions.worktreeConfig true; git config --worktree push.default matching", None, "hold"),
        ("cp ~/matching .git/config.worktree", None, "pass"),
        ("true", Some(("GIT_CONFIG_GLOBAL", "matching")), "hold"),
    ] {
        let scratch = scratch();
        let scratch = variable.map_or(scratch.clone(), |(name, path)| scratch.with(name, scratch.home.join(path)));
        scratch.write("../matching", "[push]\n\tdefault = matching\n");
        scratch.shell(&format!("git switch -qc topic; mkdir -p ~/.config/git; {setup}"));
        assert_eq!(scratch.shell("git config push.default || true").trim() == "matching", verdict == "hold", "{setup}");
        assert_eq!(scratch.bash("git push").verdict(), verdict, "{setup}");
    }
}

#[test]
fn symlinks_lead_where_they_point() {
    let scratch = scratch();
    scratch.shell("mkdir ../photos ../dotfiles; ln -s ../photos link; touch ../dotfiles/rc; ln -s dotfiles/rc ../.bashrc; ln -s .env plain");
    for (command, verdict) in [
        ("rm -rf link", "pass"),
        ("rm -rf link/", "hold"),
        ("rm -rf link/..", "deny"),
        ("echo x >> ~/.bashrc", "hold"),
        ("cat plain", "hold"),
    ] {
        assert_eq!(scratch.bash(command).verdict(), verdict, "{command}");
    }
}

#[test]
fn home_excuses_nothing_as_a_project() {
    let home = scratch().in_folder("..");
    home.shell("git init -q");
    assert_eq!([home.bash("rm -rf photos").verdict(), home.bash("rm -rf *").verdict()], ["hold", "deny"]);
}

#[test]
fn requests_belong_to_the_repository_across_its_worktrees() {
    let scratch = scratch();
    scratch.shell("git worktree add -q ../fix; git init -q ../other");
    let id = scratch.in_folder("../fix").bash(PUSH).request();
    assert_contains(&scratch.interlock("approvals list").stdout, &[&id]);
    assert_contains(&scratch.in_folder("../other").interlock("approvals list").stdout, &["No open requests"]);
}
