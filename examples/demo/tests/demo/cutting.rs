//! `cut` and `guess`.

#[allow(dead_code, reason = "shared with the tests of kke-fracture")]
#[path = "../../../../kke-fracture/tests/fracture/invariants.rs"]
mod invariants;

use std::sync::Arc;

use kke::fracture::{BakeError, BakeOptions, Breakable, Chunk, Hit, Kind, bake, recut, split_props};
use kke_demo::model::Model;

use crate::support::{Folder, assert_fails, assets};

const OPEN_BOX: &str = "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nv 0 1 0\nv 1 1 0\nv 1 1 1\nv 0 1 1\n\
                        f 5 8 7 6\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\n";

#[test]
fn guess_prints_a_line_for_each_name() {
    let output = Folder::new("guess").run(&["guess", "woodenCrate", "Road_Sign", "Crater"]);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "woodenCrate\twood\nRoad_Sign\tmetal\nCrater\tnone\n");
}

#[test]
fn cut_writes_every_piece_with_its_crack_faces() {
    let folder = Folder::new("cut");
    folder.write("jar.obj", OPEN_BOX);
    assert!(folder.run(&["cut", "jar.obj"]).status.success());
    let summary: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.0.join("out/summary.json")).unwrap()).unwrap();
    let pieces = Model::load(&folder.0.join("out/pieces.glb")).unwrap();
    let names = std::collections::BTreeSet::from_iter(pieces.parts.iter().map(|part| &part.name));
    assert!(summary["kind"] == "glass" && summary["pieces"] == names.len() && names.len() > 20);
    assert!(names.iter().all(|name| name.starts_with("piece_")));
    assert!(
        pieces.surfaces.iter().any(|surface| surface.name == "interior") && folder.0.join("out/frames.png").exists()
    );
}

#[test]
fn cut_says_why_a_model_is_refused() {
    let folder = Folder::new("cut-refused");
    folder.write("two.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 5 0 0\nv 6 0 0\nv 5 1 0\nf 1 2 3\nf 4 5 6\n");
    assert_fails(&folder.run(&["cut", "two.obj"]), 3, "2 separate things");
}

fn assert_slices_soundly(prop: &Breakable, file: &str) {
    let parts = kke_demo::commands::slice(&Arc::new(prop.clone()), 20, 1).expect(file);
    let chunks = || parts.iter().flat_map(|part| part.chunks());
    assert!(parts.len() > 20 && chunks().all(|chunk| invariants::is_closed(chunk.mesh())), "{file}");
    let material = |chunk: &Arc<Chunk>| f64::from(chunk.volume());
    let share = chunks().map(material).sum::<f64>() / prop.chunks().iter().map(material).sum::<f64>();
    assert!((share - 1.0).abs() < 0.01, "{file} keeps {share} of its volume");
    // Sheet metal is drawn solid until it is cut.
    if prop.kind() != Kind::Metal {
        let drawn = |chunk: &Arc<Chunk>| invariants::volume(chunk.mesh());
        let share = chunks().map(drawn).sum::<f64>() / prop.chunks().iter().map(drawn).sum::<f64>();
        assert!((share - 1.0).abs() < 0.01, "{file} shows {share} of its volume");
    }
}

#[test]
fn every_real_prop_bakes_into_sound_pieces() {
    let Some(assets) = assets() else { return };
    for line in std::fs::read_to_string(assets.join("props.tsv")).unwrap().lines().skip(1) {
        let columns: Vec<&str> = line.split('\t').collect();
        let (file, kind, note) = (columns[0], columns[5].parse().unwrap_or(Kind::Wood), columns[14]);
        let model = Model::load(&assets.join(file)).unwrap();
        let (mesh, options) = (model.tri_mesh().unwrap(), BakeOptions::new(kind).with_name(&model.name));
        let props = match bake(&mesh, &options) {
            Err(BakeError::Skinned) if note == "skinned" => continue,
            Err(BakeError::SeveralThings { .. }) if ["several", "scatter"].contains(&note) => {
                split_props(&mesh).iter().map(|thing| bake(thing, &options)).collect()
            }
            whole => vec![whole, bake(&mesh, &options.with_scale([1.0 / mesh.bounds().size().max_element(); 3]))],
        };
        assert_ne!(note, "skinned");
        for prop in props.iter().map(|prop| prop.as_ref().expect(file)) {
            invariants::check(prop).expect(file);
            assert_slices_soundly(prop, file);
            let chunk = &prop.chunks()[0];
            if let Some(pieces) = recut(chunk, &Hit::new(chunk.bounds().max, [0.0, -1.0, 0.0]), &[]) {
                invariants::check_pieces(&pieces.chunks, &pieces.bonds, chunk.mass_properties().mass).expect(file);
            }
        }
        if model.name == "Taxi" {
            assert!((800.0..2500.0).contains(&props[0].as_ref().unwrap().mass_properties().mass));
        }
    }
}
