use crate::support::{Folder, assert_fails};

#[test]
fn misuse_is_status_2_and_one_line() {
    let folder = Folder::new("misuse");
    assert_fails(&folder.run(&["explode"]), 2, "explode");
    assert_fails(&folder.run(&["smash"]), 2, "<MODEL>");
    assert_fails(&folder.run(&["smash", "a.obj", "--kind", "cheese"]), 2, "ceramic");
    assert_fails(&folder.run(&["--size", "-1", "cut", "a.obj"]), 2, "--size");
    assert_fails(&folder.run(&["--seconds", "NaN"]), 2, "--seconds");
    assert_fails(&folder.run(&["--threads", "0"]), 2, "--threads");
}

#[test]
fn help_is_not_a_failure() {
    let output = Folder::new("help").run(&["--help"]);
    assert!(output.status.success());
    assert!(String::from_utf8_lossy(&output.stdout).contains("--ball-kg"));
}
