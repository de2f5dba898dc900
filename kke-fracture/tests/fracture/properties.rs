//! What holds for any mesh and any seed.

use crate::invariants::{area, check, check_pieces, volume};
use crate::shapes::*;
use kke_core::{Rng, StateHash, Transform, TriMesh, Vec3, math};
use kke_fracture::{BakeOptions, Breakable, Hit, Kind, bake, recut};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

fn kinds() -> impl Strategy<Value = Kind> {
    proptest::sample::select(Kind::ALL)
}

/// Boxes at all angles that overlap, some of them open.
fn heap(seed: u64) -> TriMesh {
    let mut rng = Rng::new(seed);
    let parts = (0..2 + rng.below(5)).map(|_| {
        let part = block([0.0; 3], (rng.in_cube().abs() + 0.05).into());
        let part = if rng.unit() < 0.4 { without_faces_towards(&part, Vec3::NEG_Y) } else { part };
        part.transformed(Transform::new(rng.in_cube() * 0.15, math::exp(rng.in_cube()))).unwrap()
    });
    merged(&parts.collect::<Vec<_>>())
}

fn fingerprint(prop: &Breakable) -> u64 {
    let mut hash = StateHash::default();
    for chunk in prop.chunks() {
        let corners = chunk.hulls().iter().flat_map(|hull| hull.vertices());
        chunk.mesh().positions().iter().chain(corners).for_each(|point| hash.floats(&point.to_array()));
        chunk.mesh().triangles().as_flattened().iter().for_each(|&vertex| hash.word(vertex));
    }
    prop.bonds().iter().for_each(|bond| hash.floats(&[bond.area, bond.strength]));
    hash.floats(prop.tet_fill());
    hash.finish()
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn volume_and_outer_area_are_kept(shape: u64, seed: u64, rings in 3..12u32, size in 0.05..8f32, kind in kinds()) {
        let options = BakeOptions::new(kind).solid().with_seed(seed).with_scale([size; 3]);
        let prop = bake(&blob(rings, shape), &options)?;
        prop_assert_eq!(check(&prop), Ok(()));
        let (mut held, mut skin) = (0.0, 0.0);
        for chunk in prop.chunks() {
            let pieces = recut(chunk, &Hit::new(chunk.bounds().min, Vec3::X).with_seed(seed), &[]).filter(|_| kind == Kind::Glass);
            for piece in pieces.map_or_else(|| vec![chunk.clone()], |recut| recut.chunks) {
                held += volume(piece.mesh());
                skin += area(piece.mesh(), |slot| slot != prop.interior_slot());
            }
        }
        prop_assert!((held / volume(prop.mesh()) - 1.0).abs() < 1e-5);
        prop_assert!((skin / area(prop.mesh(), |_| true) - 1.0).abs() < 1e-3);
        let in_tets: f32 = prop.tets().volumes().zip(prop.tet_fill()).map(|(volume, fill)| volume * fill).sum();
        prop_assert!((f64::from(in_tets) / held - 1.0).abs() < 1e-3);
    }

    #[test]
    fn pieces_of_heaps_are_sound_however_often_they_break(shape: u64, seed: u64, kind in kinds(), is_hollow: bool) {
        let options = BakeOptions::new(kind).with_seed(seed).with_name(if is_hollow { "crate" } else { "" });
        let prop = bake(&heap(shape), &options)?;
        prop_assert_eq!(check(&prop), Ok(()));
        let mut chunk = prop.chunks()[0].clone();
        while let Some(pieces) = recut(&chunk, &Hit::new(chunk.bounds().max, Vec3::NEG_Y).with_seed(seed), &[]) {
            prop_assert_eq!(check_pieces(&pieces.chunks, &pieces.bonds, chunk.mass_properties().mass), Ok(()));
            chunk = pieces.chunks[0].clone();
        }
    }

    #[test]
    fn any_tangle_of_triangles_is_refused_or_cut_into_closed_pieces(seed: u64, count in 1..60usize, grid in 1..40u8, kind in kinds()) {
        let mut rng = Rng::new(seed);
        let points: Vec<Vec3> = (0..3 + count / 3).map(|_| (rng.in_cube() * f32::from(grid)).round() / f32::from(grid)).collect();
        let tangle = soup((0..count).map(|_| [(); 3].map(|()| points[rng.below(points.len())] + 0.0)));
        if let Ok(prop) = bake(&tangle, &BakeOptions::new(kind).with_name("box")) {
            prop_assert_eq!(check(&prop), Ok(()));
        }
    }

    #[test]
    fn the_same_seed_gives_the_same_bytes_on_any_number_of_threads(shape: u64, seed: u64, kind in kinds()) {
        let (mesh, options) = (heap(shape), BakeOptions::new(kind).with_seed(seed));
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| bake(&mesh, &options).unwrap())
        });
        prop_assert!(one == three && fingerprint(&one) == fingerprint(&three));
    }
}

#[test]
fn another_seed_gives_other_cracks() {
    let [first, second] =
        [1, 2].map(|seed| fingerprint(&baked(&cube(), BakeOptions::new(Kind::Stone).with_seed(seed))));
    assert_ne!(first, second);
}

#[test]
fn ten_times_the_triangles_give_at_most_ten_times_the_asset() {
    let size = |rings: u32| {
        let prop = bake(&blob(rings, 1), &Kind::Stone.into()).unwrap();
        prop.chunks().iter().map(|chunk| chunk.mesh().positions().len()).sum::<usize>()
    };
    assert!(size(95) < 10 * size(30));
}
