//! No command makes the judge panic, or gives a part a span that isn't in the command.

#![no_main]

use model::fake::FakeWorld;
use model::{Call, Intent};

libfuzzer_sys::fuzz_target!(|command: &str| {
    shell::canonical(command, shell::Dialect::Bash);
    shell::canonical(command, shell::Dialect::Zsh);
    let call = Call::new("Bash", Intent::Shell { command: command.into() }, FakeWorld::PROJECT.as_ref());
    let judgement = judge::judge(&call, &Default::default(), &FakeWorld::default(), &|_| Default::default());
    assert!(judgement.parts.iter().all(|part| command.get(part.span.clone()).is_some()));
});
