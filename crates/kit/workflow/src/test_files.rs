//! Which files are tests, in the usual layouts.

use model::paths::matches_glob;
use std::path::Path;

const FOLDERS: [&str; 5] = [
    "{test,tests,Test,Tests,spec,e2e,cypress,testdata,step_definitions}",
    "__{test,tests,mocks,snapshots,fixtures}__",
    "{unit,integration,e2e,functional,acceptance}{_,-,}{test,tests,Test,Tests}",
    // Gradle's source sets.
    "{{android,common,jvm,js,ios,native}Test,testFixtures}",
    // The projects of .NET.
    "*.{,Unit,Integration}{Test,Tests}",
];

const NAMES: [&str; 11] = [
    "*.{test,test-d,spec,e2e-spec,cy}.{js,jsx,mjs,cjs,ts,tsx,mts,cts}",
    "{test,tests,setupTests}.{js,mjs,cjs,ts,py,rs}",
    "test_*.{py,rb,c,cc,cpp}",
    "*_{test,tests,unittest}.*",
    "*_spec.{rb,lua}",
    "*{Test,Tests}.{java,kt,scala,groovy,cs,php,swift}",
    "*{IT.java,Spec.scala,Spec.groovy}",
    "*.{snap,feature,bats,tftest.hcl}",
    // The runners' own settings, which decide what is tested.
    "{conftest.py,pytest.ini,.rspec,phpunit.xml}",
    "{jest,vitest,playwright,cypress}.{config,setup}.*",
    ".mocharc.*",
];

/// For a path from the project's root.
pub(crate) fn is_test(path: &Path) -> bool {
    let is_among = |globs: &[&str], name: &Path| globs.iter().any(|glob| matches_glob(glob, name));
    let names: Vec<&Path> = path.iter().map(Path::new).collect();
    // What Maven and Gradle ship, whatever its packages and classes are called.
    let shipped = names.windows(3).position(|run| {
        matches!(run, [src, main, language] if (*src, *main) == ("src".as_ref(), "main".as_ref())
            && is_among(&["{java,kotlin,scala,groovy,resources}"], language))
    });
    let is_in_test_folder = names.iter().take(shipped.unwrap_or(names.len())).any(|name| is_among(&FOLDERS, name));
    is_in_test_folder || (shipped.is_none() && names.last().is_some_and(|name| is_among(&NAMES, name)))
}

/// Rust keeps its unit tests in the file that they test.
pub(crate) fn may_hold_tests(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

#[cfg(test)]
mod tests {
    #[test]
    fn tests_are_told_from_code_in_the_usual_layouts() {
        let tests = "src/a.test.ts src/a.spec.jsx src/__tests__/a.js src/__snapshots__/a.test.js.snap test/a.mjs test.js \
            e2e/login.ts cypress/support/a.js app/a.e2e-spec.ts vitest.config.mts src/setupTests.ts \
            tests/unit/a.py pkg/test_a.py pkg/a_test.py conftest.py app/tests.py integration_tests/a.py \
            pkg/a_test.go pkg/testdata/a.json tests/a.rs src/a/tests.rs crates/a/tests/common/mod.rs \
            api/src/test/java/a/Helper.java src/test/resources/a.xml app/src/androidTest/A.kt lib/ATest.java \
            spec/models/a_spec.rb spec/factories/a.rb test/test_helper.rb features/a.feature \
            features/step_definitions/a.rb Shop.Tests/A.cs base/a_unittest.cc src/main/a.test.ts tests";
        let code = "src/a.ts src/latest.js src/contest.py src/testing.py src/attestation/a.go src/lib.rs Cargo.toml \
            src/features/cart.ts package.json openapi.spec.yaml app/fixtures/a.json lib/inspect.rb src/test_mode.go \
            src/main/java/a/ABTest.java src/main/java/a/spec/Rule.java src/Latest.java src README.md";
        for (paths, is_test) in [(tests, true), (code, false)] {
            for path in paths.split_whitespace() {
                assert_eq!(super::is_test(path.as_ref()), is_test, "{path}");
            }
        }
    }
}
