//! What the encodings promise to a later release.

use super::*;
use crate::{LoadError, Plane, Vec3, record, schema};
use std::sync::Arc;

fn encoded(value: &impl Encode, catalog: &Catalog) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.encode(&mut Encoder::new(&mut bytes, catalog));
    bytes
}

fn read_as<T: Decode>(value: &impl Encode) -> Result<T, LoadError> {
    let none = Catalog::default();
    Decoder::run(&encoded(value, &none), &none, false).map_err(|error| *error)
}

#[derive(Debug, PartialEq)]
struct Before {
    retired: Vec<(u32, Option<String>)>,
    mesh: Arc<Vec<f32>>,
}

#[derive(Debug, PartialEq)]
struct After {
    added: Option<Arc<Vec<f32>>>,
    mesh: Arc<Vec<f32>>,
}

record!(Before { 1: retired, 2: mesh });
record!(After { 3: added = None, 2: mesh });

#[test]
fn a_new_field_takes_its_default_and_a_retired_one_is_skipped() {
    let before = Before { retired: vec![(1, None), (2, Some("two".into()))], mesh: Arc::new(vec![1.0]) };
    let after = read_as::<After>(&before).unwrap();
    assert_eq!(after, After { added: None, mesh: before.mesh });
    let refusal = read_as::<Before>(&after).unwrap_err();
    assert!(refusal.to_string().contains("a Before must have its retired"), "{refusal}");
}

#[test]
fn a_part_of_an_asset_is_found_after_the_asset_has_gained_another() {
    let before = Before { retired: Vec::new(), mesh: Arc::new(vec![1.0]) };
    let after = After { added: Some(Arc::new(vec![2.0])), mesh: Arc::new(vec![1.0]) };
    let [mut then, mut now] = [Catalog::default(), Catalog::default()];
    then.insert("rock", 7, Encoder::parts_of(&before));
    now.insert("rock", 7, Encoder::parts_of(&after));
    let mesh: Arc<Vec<f32>> = Decoder::run(&encoded(&before.mesh, &then), &now, false).unwrap();
    assert!(Arc::ptr_eq(&mesh, &after.mesh));
}

#[test]
fn what_was_shared_is_shared_again() {
    let mesh = Arc::new(vec![1.0f32]);
    let [a, b, c]: [Arc<Vec<f32>>; 3] = read_as(&[mesh.clone(), Arc::new(vec![1.0]), mesh]).unwrap();
    assert!(Arc::ptr_eq(&a, &c) && !Arc::ptr_eq(&a, &b));
}

#[test]
fn a_list_reads_the_same_however_it_was_written() {
    let triangles = vec![[1u32, 2, 3], [4, 5, 6]];
    assert_eq!(read_as(&triangles), Ok(triangles.clone()));
    assert_eq!(read_as(&each(|| &triangles)), Ok(triangles.clone()));
}

#[test]
fn rows_are_one_byte_string_of_whole_items() {
    let planes = vec![Plane { normal: Vec3::X, offset: 1.5 }, Plane { normal: Vec3::Y, offset: -2.0 }];
    assert_eq!(encoded(&planes, &Catalog::default()).len(), 2 + 2 * 16);
    assert_eq!(read_as(&planes), Ok(planes.clone()));
    assert_eq!(read_as(&planes[1]), Ok(planes[1]));
    assert!(read_as::<Plane>(&planes).is_err() && read_as::<Vec<Plane>>(&[0.0f32; 5]).is_err());
}

#[test]
fn a_cache_of_another_revision_is_dropped() {
    struct Solver(f32);

    schema! {
        struct Saved for solver: Solver {
            1: cache: Cache = Cache::default() => cache(4, |out| out.put(&solver.0));
        }
    }

    let Saved { cache } = read_as(&Solver(1.5)).unwrap();
    assert_eq!(cache.unpack(4, |input| input.take()), Ok(Some(1.5f32)));
    assert_eq!(cache.unpack(5, |input| input.take::<u64>()), Ok(None));
}
