use crate::support::Folder;

#[test]
fn the_ragdoll_falls_for_a_while_and_comes_to_rest() {
    let folder = Folder::new("ragdoll");
    assert!(folder.run(&["ragdoll"]).status.success());
    let summary = folder.summary();
    assert!(summary["asleep_at_s"].as_f64().is_some_and(|time| (1.0..20.0).contains(&time)), "{summary}");
}
