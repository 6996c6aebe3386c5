use rustix::pty::{self, OpenptFlags};
use std::fs::File;
use std::io::{Read, Write};

/// A pseudo-terminal, for the commands that only a person may run, and for colours.
pub struct Terminal {
    keyboard: File,
    input: File,
}

impl Terminal {
    pub fn open() -> Self {
        let keyboard = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&keyboard).and_then(|()| pty::unlockpt(&keyboard)).unwrap();
        let name = pty::ptsname(&keyboard, Vec::new()).unwrap();
        let input =
            rustix::fs::open(name, rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY, rustix::fs::Mode::empty());
        Self { keyboard: keyboard.into(), input: input.unwrap().into() }
    }

    pub fn type_line(&self, line: &str) {
        writeln!(&self.keyboard, "{line}").unwrap();
    }

    /// What was shown, once every program on it has ended.
    pub fn screen(self) -> String {
        drop(self.input);
        let mut bytes = Vec::new();
        // Linux reports the end as an error.
        let _ = (&self.keyboard).read_to_end(&mut bytes);
        String::from_utf8(bytes).unwrap().replace("\r\n", "\n")
    }

    /// For a program's stdin or stdout.
    pub fn input(&self) -> File {
        self.input.try_clone().unwrap()
    }
}
