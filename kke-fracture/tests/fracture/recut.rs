//! Cuts at the moment of a hit.

use crate::invariants::check_pieces;
use crate::shapes::*;
use kke_core::{Mat3, Material, Vec3};
use kke_fracture::{Bond, Chunk, Hit, Kind, Recut, recut};

#[track_caller]
fn broken(chunk: &Chunk, hit: Hit, bonds: &[Bond]) -> Recut {
    let pieces = recut(chunk, &hit, bonds).unwrap();
    check_pieces(&pieces.chunks, &pieces.bonds, chunk.mass_properties().mass).unwrap();
    pieces
}

/// The mean volume of the nearer half of the pieces, over that of the farther half.
fn near_over_far(pieces: &Recut, point: Vec3) -> f32 {
    let mut chunks = pieces.chunks.clone();
    chunks.sort_by(|a, b| {
        a.mass_properties().center.distance(point).total_cmp(&b.mass_properties().center.distance(point))
    });
    let (near, far) = chunks.split_at(chunks.len() / 2);
    let [near, far] = [near, far].map(|half| half.iter().map(|chunk| chunk.volume()).sum::<f32>() / half.len() as f32);
    near / far
}

#[test]
fn the_cracks_in_a_pane_radiate_from_the_hit_wherever_it_is() {
    let prop = baked(&pane(), Kind::Glass);
    for point in [[0.0, 0.0, 0.003], [0.3, -0.2, 0.0], [-0.45, 0.45, 0.0], [0.5, 0.0, 0.0]].map(Vec3::from) {
        let shards = broken(&prop.chunks()[0], Hit::new(point, Vec3::NEG_Z).with_severity(4.0), &[]);
        let is_ray = |bond: &&Bond| bond.normal.dot(point - bond.centroid).abs() < 0.003;
        let [rays, all] = [
            shards.bonds.iter().filter(is_ray).map(|bond| bond.area).sum(),
            shards.bonds.iter().map(|bond| bond.area).sum::<f32>(),
        ];
        assert!(rays > 0.4 * all && near_over_far(&shards, point) < 0.3, "{point}: {}", rays / all);
        let faces: f64 =
            shards.chunks.iter().map(|shard| crate::invariants::area(shard.mesh(), |slot| slot == 1)).sum();
        assert!((faces as f32 / (2.0 * all) - 1.0).abs() < 0.01);
        assert!(shards.chunks.len() >= 25, "{point}: {} shards", shards.chunks.len());
        assert!(shards.chunks.iter().all(|shard| shard.hulls().len() == 1 && shard.thickness() < 0.0061));
    }
}

#[test]
fn a_harder_hit_makes_more_shards_and_a_count_can_be_asked_for() {
    for mesh in [pane(), bottle()] {
        let prop = baked(&mesh, Kind::Glass);
        let hit = Hit::new(prop.bounds().center() + Vec3::Z, Vec3::NEG_Z);
        let count = |hit: Hit| broken(&prop.chunks()[0], hit, &[]).chunks.len();
        assert!(
            [1.0, 3.0, f32::INFINITY].map(|severity| count(hit.with_severity(severity))).is_sorted_by(|a, b| a < b)
        );
        assert!((55..=70).contains(&count(hit.with_pieces(60))), "{}", count(hit.with_pieces(60)));
    }
}

#[test]
fn hits_that_round_alike_give_the_same_shards() {
    let prop = baked(&pane(), Kind::Glass);
    let shards = |x: f32, seed: u64| recut(&prop.chunks()[0], &Hit::new([x, 0.0, 0.0], Vec3::Z).with_seed(seed), &[]);
    assert!(shards(0.25, 1) == shards(0.2502, 1));
    assert!(shards(0.25, 1) != shards(0.25, 2) && shards(0.25, 1) != shards(0.26, 1));
}

#[test]
fn the_bond_along_an_edge_is_shared_by_the_shards_on_it() {
    let prop = baked(&pane(), Kind::Glass);
    let mut edge = Bond::new([0, 7], 0.006, Vec3::X * 0.5, Vec3::X, &Material::GLASS);
    edge.spread = Mat3::from_diagonal(Vec3::new(0.0, 1.0, 0.006 * 0.006) / 12.0);
    let shards = broken(&prop.chunks()[0], Hit::new([0.1, 0.1, 0.0], Vec3::Z), &[edge]);
    let mut heirs: Vec<u32> = shards.inherited.iter().map(|heir| heir.chunk).collect();
    heirs.sort_unstable();
    assert!(
        heirs
            .iter()
            .copied()
            .eq((0..).zip(&shards.chunks).filter(|(_, shard)| shard.bounds().max.x == 0.5).map(|(at, _)| at))
    );
    let sum =
        |of: fn(&Bond) -> f32| shards.inherited.iter().map(|heir| of(&heir.bond) * heir.bond.area).sum::<f32>() / 0.006;
    assert!((sum(|_| 1.0) - 1.0).abs() < 1e-5 && sum(|bond| bond.centroid.y).abs() < 1e-4);
    assert!((sum(|bond| bond.spread.y_axis.y + bond.centroid.y * bond.centroid.y) - 1.0 / 12.0).abs() < 1e-4);
}

#[test]
fn a_broken_chunk_keeps_its_place_among_its_neighbours() {
    for (mesh, kind) in [(cube(), Kind::Stone), (table(), Kind::Wood), (vase(), Kind::Ceramic)] {
        let prop = baked(&mesh, kind);
        for (chunk, index) in prop.chunks().iter().zip(0..).step_by(3) {
            let bonds: Vec<Bond> = prop.bonds().iter().filter(|bond| bond.chunks.contains(&index)).copied().collect();
            let pieces = broken(chunk, Hit::new(chunk.bounds().min, Vec3::Y).with_severity(5.0), &bonds);
            for (bond, old) in bonds.iter().zip(0..) {
                let area: f32 = pieces.inherited.iter().filter(|heir| heir.old == old).map(|heir| heir.bond.area).sum();
                assert!((area / bond.area - 1.0).abs() < 1e-4);
            }
            for neighbour in bonds.iter().map(|bond| &prop.chunks()[(bond.chunks[0] + bond.chunks[1] - index) as usize])
            {
                assert!(
                    pieces.chunks.iter().all(|piece| !crate::invariants::collide(piece, neighbour)),
                    "{kind} {index}"
                );
            }
        }
    }
}

#[test]
fn breaking_ends_and_bad_hits_break_nothing() {
    let (mut chunk, mut generations) = (baked(&cube(), Kind::Stone).chunks()[0].clone(), 0);
    assert!(recut(&chunk, &Hit::new(Vec3::NAN, Vec3::X), &[]).is_none());
    while let Some(pieces) = recut(&chunk, &Hit::new(Vec3::MAX, Vec3::ZERO), &[]) {
        (chunk, generations) = (pieces.chunks[0].clone(), generations + 1);
    }
    assert!((2..12).contains(&generations) && !chunk.can_recut());
}
