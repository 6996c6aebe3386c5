//! No text makes the SQL reader panic, or hides a statement that stands before it.

#![no_main]

use model::fake::FakeWorld;
use model::{Intent, Verdict};

fn verdict(sql: String) -> Verdict {
    let intent = Intent::Mcp { arguments: vec![("sql".into(), sql)] };
    judge::judge("mcp__db__run", &intent, FakeWorld::PROJECT.as_ref(), &Default::default(), &FakeWorld::default())
        .verdict()
}

libfuzzer_sys::fuzz_target!(|sql: &str| {
    verdict(sql.into());
    assert_eq!(verdict(format!("DROP TABLE users; {sql}")), Verdict::Hold);
});
