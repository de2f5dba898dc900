//! The kind that a name suggests.

use kke_fracture::{Kind, guess_kind};

#[track_caller]
fn assert_all(kind: Option<Kind>, names: &str) {
    names.split_whitespace().for_each(|name| assert_eq!(guess_kind(name), kind, "{name}"));
}

#[test]
fn names_are_read_word_by_word() {
    assert_all(
        Some(Kind::Wood),
        "SM_Prop_Crate_01 woodenCrate BARREL2 winebarrel Benches shelves props/glass/chair.glb",
    );
    assert_all(Some(Kind::Glass), "wine_glass Water_Bottle Window_Large1 glassTable");
    assert_all(Some(Kind::Metal), "Road_Sign Floor_Lamp Lamp_Street trafficlight oil_drum TVRemoteAntenna metal-crate");
    assert_all(Some(Kind::Stone), "Statue_Horse wall_window pillar_decorated stone_bench");
    assert_all(Some(Kind::Ceramic), "Vase2 plate_food flower_pot");
}

#[test]
fn the_head_noun_decides() {
    assert_all(Some(Kind::Wood), "table_with_plates wall_shelf crate_bottles car_door_wood");
    assert_all(None, "stone_floor log_cabin floor_rocks cardboard_box Character_Statue banner_shield");
}

#[test]
fn a_word_inside_another_means_nothing() {
    assert_all(None, "Crater Carpet Planet Tablet Glasses vegetable portable Mesh_001 __ 木箱 ÄÖÜäöüß");
    assert_eq!(guess_kind(""), None);
}

#[test]
fn names_from_real_packs_are_guessed() {
    let Some(assets) = std::env::var_os("KKE_ASSETS") else {
        return eprintln!("skipped: KKE_ASSETS does not name a folder of models");
    };
    let table = std::fs::read_to_string(std::path::Path::new(&assets).join("names.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    let wrong: Vec<_> = rows.iter().filter(|row| guess_kind(row[0]).map_or("none", Kind::id) != row[1]).collect();
    assert!(20 * wrong.len() <= rows.len(), "{wrong:?}");
}
