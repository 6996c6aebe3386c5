//! The checkouts that a command makes before it works in them. The disk can't tell yet whose they are.

use judge::{Judgement, NewCheckout};
use model::{Access, Action, Target};
use std::path::{Path, PathBuf};

/// The innermost one that holds the path.
pub(crate) fn around<'a>(path: &Path, judgement: &'a Judgement) -> Option<&'a NewCheckout> {
    let made = judgement.parts.iter().filter_map(|part| part.new_checkout.as_ref());
    made.filter(|it| path.starts_with(&it.folder)).max_by_key(|it| it.folder.components().count())
}

/// A change inside a new worktree or clone, as the same change in the checkout that it is made from.
pub(crate) fn in_source(
    access: &Access,
    judgement: &Judgement,
    source_of: impl Fn(&NewCheckout) -> Option<PathBuf>,
) -> Option<Access> {
    let path = access.target.base()?;
    let made = around(path, judgement)?;
    let (source, inside) = (source_of(made)?, path.strip_prefix(&made.folder).ok()?);
    let moved = source.components().chain(inside.components()).collect();
    let target = match &access.target {
        Target::Within { pattern, .. } => Target::Within { folder: moved, pattern: pattern.clone() },
        // Making or removing the checkout itself changes no code.
        Target::Path(_) if path == made.folder && access.action != Action::Write => return None,
        Target::Path(_) | Target::Unknown(_) => Target::Path(moved),
    };
    Some(Access { target, ..*access })
}
