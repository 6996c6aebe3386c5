//! Files and inline code in languages other than the shell's.

use crate::scripts::check_scenes;
use crate::{judge_in, objections};
use interlock_judge::Policy;
use model::fake::FakeWorld;

#[test]
fn python_and_javascript_are_judged_by_the_calls_that_are_reached() {
    check_scenes(include_str!("../cases/languages.txt"));
}

#[test]
fn ruby_perl_and_php_are_judged_by_the_calls_that_are_reached() {
    check_scenes(
        &[include_str!("../cases/ruby.txt"), include_str!("../cases/perl.txt"), include_str!("../cases/php.txt")]
            .join("\n"),
    );
}

#[test]
fn sql_is_judged_in_a_driver_and_in_a_file() {
    check_scenes(include_str!("../cases/sql.txt"));
}

#[test]
fn the_deleting_commands_of_windows_meet_the_path_rules() {
    check_scenes(include_str!("../cases/windows.txt"));
}

#[test]
fn the_chain_names_the_line_and_the_call_however_the_file_was_saved() {
    let wrapper = "import os\ndef run(text):\n    os.system(text)\n\nrun('git push --force')\n";
    for (command, file, text, end) in [
        ("python3 x.py", "x.py", "import shutil\n\nshutil.rmtree('/srv/a')\n", "x.py:3: shutil.rmtree /srv/a"),
        ("python3 x.py", "x.py", wrapper, "x.py:5: git push --force"),
        ("node x.js", "x.js", "// a\ndb\n  .query(`DELETE\n FROM t`)\n", "x.js:3: DELETE FROM t"),
        ("node x.js", "x.js", "\nrequire('./lib').wipe()\n", "x.js:2 → lib.js:2: fs.rmSync .env"),
        ("ruby x.rb", "x.rb", "puts <<A\nb\nA\nFileUtils.rm_rf '/srv/a'\n", "x.rb:4: FileUtils.rm_rf /srv/a"),
        ("perl x.pl", "x.pl", "\n=pod\n\n=cut\n`git push --force`;\n", "x.pl:5: git push --force"),
        ("php x.php", "x.php", "<?php\n$db->exec('DELETE FROM t');\n", "x.php:2: DELETE FROM t"),
        ("psql -f x.sql", "x.sql", "-- b\rDROP TABLE t;\r", "x.sql:1: DROP TABLE t"),
        ("psql -f x.sql", "x.sql", "SELECT 1;\n-- b\nDROP TABLE t;\n", "x.sql:3: DROP TABLE t"),
        ("cmd /c x.bat", "x.bat", "@echo off\nrd /s /q D:\\a\n", "x.bat:2: rd /mnt/d/a"),
        ("pwsh x.ps1", "x.ps1", "# a\nRemove-Item `\n -r D:\\a\n", "x.ps1:2: Remove-Item /mnt/d/a"),
    ] {
        for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let library = "exports.wipe = () =>\n  require('fs').rmSync('.env')\n";
            let world = FakeWorld::default().file(file, &text).file("lib.js", library);
            let judgement = judge_in(&world, &Policy::default(), command);
            let mut chains: Vec<String> = judgement.objections().filter_map(|(part, _)| part.chain(command)).collect();
            chains.dedup();
            assert_eq!(chains, [format!("{command} → {end}")]);
        }
    }
}

#[test]
fn code_that_nests_or_multiplies_without_end_hides_no_later_call() {
    let calls: String = (0..30).map(|n| format!("def f{n}(): f{0}(); f{0}(); f{0}()\n", n + 1)).collect();
    for start in [
        calls + "f0()",
        "x = 'abcdefgh'\n".to_owned() + &"x = x + x\n".repeat(200),
        "x = [1, 2]\n".to_owned() + &"x = x + x\n".repeat(200),
        format!("x = {}1{}", "(".repeat(5000), ")".repeat(5000)),
        format!("x = a{}", ".b".repeat(5000)),
        format!("x = {}1", "not ".repeat(5000)),
    ] {
        let world = FakeWorld::default().file("x.py", &format!("{start}\nimport os\nos.system('dropdb shop')\n"));
        assert_eq!(objections(&judge_in(&world, &Policy::default(), "python3 x.py")), ["database.drop"]);
    }
}
