//! No script makes the readers of script files panic or stall, or hides a command that follows it in the call.

#![no_main]

use model::fake::FakeWorld;
use model::{Call, Intent, Verdict};

const READERS: [(&str, &str); 10] = [
    ("x.sh", "bash x.sh ship --force"),
    ("x.py", "python3 x.py ship --force"),
    ("x.ts", "tsx x.ts ship --force"),
    ("x.rb", "ruby x.rb ship --force"),
    ("x.pl", "perl x.pl ship --force"),
    ("x.php", "php x.php ship --force"),
    ("x.sql", "psql -f x.sql"),
    ("x.js", "mongosh shop x.js"),
    ("x.bat", "cmd /c x.bat ship"),
    ("x.ps1", "pwsh x.ps1 ship -Force"),
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    for (file, command) in READERS {
        let intent = Intent::Shell { command: format!("{command}; dropdb shop") };
        let call = Call::new("Bash", intent, FakeWorld::PROJECT.as_ref());
        let world = FakeWorld::default().file(file, text);
        let judgement = judge::judge(&call, &Default::default(), &world, &|_| Default::default());
        assert!(judgement.verdict() >= Verdict::Hold);
    }
});
