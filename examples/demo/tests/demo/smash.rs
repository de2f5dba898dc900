use std::path::Path;

use serde_json::Value;

use crate::support::{Folder, assert_fails, assets};

const BLOCK: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n\
    f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

fn smash(folder: &Folder, model: &Path, flags: &[&str]) -> Value {
    let output = folder.run(&[&["smash", model.to_str().unwrap()], flags].concat());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let summary = folder.summary();
    let number = |key: &str| summary[key].as_f64().unwrap_or_else(|| panic!("no {key} in {summary}"));
    assert_eq!(summary["pieces_before_hit"], 1, "{summary}");
    assert!((number("pieces_mass_kg") / number("mass_kg") - 1.0).abs() < 0.01, "{summary}");
    assert!(number("asleep_at_s") <= 20.0 && number("bake_ms") > 0.0, "{summary}");
    summary
}

#[test]
fn the_default_ball_breaks_stone_and_a_gentle_one_does_not() {
    let folder = Folder::new("smash-stone");
    let model = folder.write("rock.obj", BLOCK);
    assert_eq!(smash(&folder, &model, &["--ball-kg", "0.1", "--speed", "1"])["pieces"], 1);
    let summary = smash(&folder, &model, &["--size", "0.5"]);
    assert!(summary["kind"] == "stone" && summary["pieces"].as_u64().unwrap() >= 5, "{summary}");
    assert!((summary["mass_kg"].as_f64().unwrap() - 312.5).abs() < 1.0, "{summary}");
}

#[test]
fn the_default_ball_dents_metal() {
    let folder = Folder::new("smash-metal");
    let summary = smash(&folder, &folder.write("rock.obj", BLOCK), &["--kind", "metal"]);
    assert!(summary["pieces"] == 1 && summary["dent_m"].as_f64().unwrap() > 0.02, "{summary}");
}

#[test]
fn a_bad_model_gets_one_line_that_names_the_cause_and_nothing_is_written() {
    let folder = Folder::new("smash-faults");
    assert_fails(&folder.run(&["smash", "gone.glb"]), 1, "gone.glb");
    let faults = [
        ("broken.glb", "glTF, and then nothing of use", 1, "truncated"),
        ("range.obj", "v 0 0 0\nf 1 2 3\n", 1, "out of range"),
        ("empty.obj", "# no faces\n", 3, "empty"),
        ("nan.obj", &BLOCK.replacen("v 0", "v NaN", 1), 3, "NaN"),
    ];
    for (name, contents, status, cause) in faults {
        folder.write(name, contents);
        assert_fails(&folder.run(&["smash", name]), status, cause);
    }
    assert!(!folder.0.join("out").exists());
}

#[test]
fn real_models_break_keep_their_mass_and_come_to_rest() {
    let Some(assets) = assets() else { return };
    let models = [
        "kaykit_dungeon/box_small.gltf.glb",
        "kaykit_dungeon/pillar.gltf.glb",
        "polyhaven/wooden_table_02_1k.gltf",
        "kaykit_dungeon_obj/barrel_small.obj",
    ];
    for (number, model) in models.into_iter().enumerate() {
        let summary = smash(&Folder::new(&format!("smash-real-{number}")), &assets.join("props").join(model), &[]);
        assert!(summary["pieces"].as_u64().unwrap() >= 5, "{model}: {summary}");
    }
    let skinned = assets.join("props/quaternius_zombie/Zombie.glb");
    assert_fails(&Folder::new("smash-skinned").run(&["smash", skinned.to_str().unwrap()]), 3, "skinned");
}

#[test]
fn a_car_weighs_and_dents_like_a_car() {
    let Some(assets) = assets() else { return };
    let (folder, taxi) = (Folder::new("smash-taxi"), assets.join("props/quaternius_cars/Taxi.glb"));
    for (speed, depths) in [("15", 0.01..0.15), ("1", 0.0..0.001)] {
        let summary = smash(&folder, &taxi, &["--ball-kg", "10", "--speed", speed]);
        assert!((800.0..2500.0).contains(&summary["mass_kg"].as_f64().unwrap()), "{summary}");
        assert!(depths.contains(&summary["dent_m"].as_f64().unwrap()), "{summary}");
    }
}
