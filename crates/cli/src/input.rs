use model::Result;
use std::path::Path;
use system::files::cannot;

/// The text of a `--file`, where `-` is stdin. It may be a pipe, as with `<(…)`.
pub(crate) fn read(file: &Path) -> Result<String> {
    let text =
        if file == Path::new("-") { std::io::read_to_string(std::io::stdin()) } else { std::fs::read_to_string(file) };
    text.map_err(cannot("read", file))
}
