//! The time that the hooks add to a whole session of the real client, whose model is scripted and answers at once.

use crate::{Result, workspace};
use claude_code::PROJECT_SETTINGS;
use scratch::Scratch;
use serde_json::{Value, json};
use std::path::Path;

const CALLS: usize = 200;

pub fn run(binaries: &Path, client: &Path, rounds: u32) -> Result {
    let client = client.canonicalize()?;
    let (mut without, mut with) = (Vec::new(), Vec::new());
    for round in 0..rounds {
        // Each goes first equally often, so that neither profits from the other's warm caches.
        for is_guarded in [round % 2 == 0, round % 2 == 1] {
            let times = if is_guarded { &mut with } else { &mut without };
            times.push(play(binaries, &client, is_guarded)?);
        }
    }
    println!("| {CALLS} calls | Sessions | Median, ms | Fastest | Slowest |\n|---|--:|--:|--:|--:|");
    let added = -print_row("without Interlock", &mut without) + print_row("with `install --user`", &mut with);
    println!("\nInterlock adds {added:.0} ms, or {:.1} ms a call.", added / CALLS as f64);
    Ok(())
}

/// Returns the median.
fn print_row(name: &str, times: &mut [f64]) -> f64 {
    times.sort_by(f64::total_cmp);
    let last = times.len() - 1;
    let median = f64::midpoint(times[last / 2], times[last.div_ceil(2)]);
    println!("| {name} | {} | {median:.0} | {:.0} | {:.0} |", times.len(), times[0], times[last]);
    median
}

/// The milliseconds from the prompt to the result, by the client's own clock.
fn play(binaries: &Path, client: &Path, is_guarded: bool) -> Result<f64> {
    let scratch = Scratch::new(binaries);
    let steps: Vec<Value> = (0..CALLS).map(|number| call(number, &scratch)).collect();
    let mut scenario = json!({ "steps": steps, "permissions": "allow", "timeout": 900 });
    if is_guarded {
        scratch.interlock("install --user").succeeded();
        scenario["settings"] = scratch.read_json(scratch.home.join(PROJECT_SETTINGS));
    }
    let (driver, state) = (workspace().join("tests/client/drive_client.py"), scratch.root.join("client"));
    let words = [&driver, client, &scratch.project, Path::new("-"), Path::new("--state"), &state];
    let words = words.map(|word| word.to_str().unwrap_or_default());
    let report = scratch.run("python3", &words, scenario.to_string()).succeeded().json();

    // A session whose calls were refused, or whose hooks never ran, would look fast.
    let calls = report["calls"].as_array().ok_or("the driver reported no calls")?;
    if let Some(failed) = calls.iter().find(|call| call["is_error"] != false) {
        return Err(format!("a call failed: {failed}").into());
    }
    if calls.len() != CALLS || state.join("home/.local/state/interlock").exists() != is_guarded {
        return Err("the session didn't run as it was scripted".into());
    }
    Ok(report["results"][0]["duration_ms"].as_f64().ok_or("the client reported no duration")?)
}

/// Of each five calls, one writes a file, one edits it, one reads and two run commands.
fn call(number: usize, scratch: &Scratch) -> Value {
    let file = scratch.path(format!("src/part_{}.rs", number / 5));
    let (tool, input) = match number % 5 {
        0 => ("Write", json!({ "file_path": file, "content": "fn draft() {}\n" })),
        1 => ("Edit", json!({ "file_path": file, "old_string": "draft", "new_string": "done" })),
        2 => ("Read", json!({ "file_path": file })),
        3 => ("Bash", json!({ "command": "grep -rn 'fn done' src | head" })),
        _ => ("Bash", json!({ "command": "git status --short" })),
    };
    json!({ "tool": tool, "input": input })
}
