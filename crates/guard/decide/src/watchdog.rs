//! Bounds the time that the shell parser may take, since some texts take it minutes.

use model::{Problem, Result};
use std::sync::mpsc;
use std::time::Duration;

/// The parser recurses once for each `&&` of a list. The memory is only reserved.
const STACK: usize = 64 << 20;

/// None if `work` takes longer than `limit`. It then goes on until the process ends.
///
/// A thread costs a tenth of the whole hook, so it is spent only on text that [could be slow](shell::could_be_slow).
pub fn within<T: Send + 'static>(limit: Duration, work: impl FnOnce() -> T + Send + 'static) -> Result<Option<T>> {
    let (sender, receiver) = mpsc::channel();
    let worker = std::thread::Builder::new().stack_size(STACK).spawn(move || drop(sender.send(work())));
    worker.map_err(|error| Problem::new(format!("cannot start a thread: {error}")))?;
    match receiver.recv_timeout(limit) {
        Ok(result) => Ok(Some(result)),
        Err(mpsc::RecvTimeoutError::Timeout) => Ok(None),
        Err(mpsc::RecvTimeoutError::Disconnected) => Err(Problem::new("a thread gave no answer")),
    }
}
