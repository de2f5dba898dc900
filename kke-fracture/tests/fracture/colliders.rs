//! Colliders follow the shape, and tets hold it.

use crate::shapes::*;
use kke_core::geometry::nearest_surface;
use kke_core::{Shape, Vec3};
use kke_fracture::{BakeOptions, Kind, PieceCollider};

fn hull_count(shape: &Shape) -> usize {
    if let Shape::Compound(compound) = shape { compound.parts().len() } else { 1 }
}

/// Whether a ball can go from one point to another without touching a shape.
fn is_clear(shape: &Shape, from: [f32; 3], to: [f32; 3], radius: f32) -> bool {
    (0..=50).all(|step| nearest_surface(shape, Vec3::from(from).lerp(to.into(), step as f32 / 50.0), radius).is_none())
}

#[test]
fn a_ball_rolls_under_a_table_both_ways() {
    let prop = baked(&table(), Kind::Wood);
    assert!(is_clear(prop.collider(), [0.0, 0.3, -2.0], [0.0, 0.3, 2.0], 0.3));
    assert!(is_clear(prop.collider(), [-2.0, 0.2, 0.0], [2.0, 0.2, 0.0], 0.2));
    assert!(!is_clear(prop.collider(), [0.5, 0.1, -2.0], [0.5, 0.1, 2.0], 0.01));
    assert!(hull_count(prop.collider()) <= 8, "{}", hull_count(prop.collider()));
}

#[test]
fn a_ball_drops_into_an_open_vase_and_stays_in() {
    let prop = baked(&vase(), Kind::Ceramic);
    assert!(hull_count(prop.collider()) <= 24);
    assert!(is_clear(prop.collider(), [0.0, 1.0, 0.0], [0.0, 0.1, 0.0], 0.035));
    for out in [[0.0, -1.0, 0.0], [1.0, 0.15, 0.0], [-0.7, 0.15, 0.7], [0.3, 0.0, -1.0]] {
        assert!(!is_clear(prop.collider(), [0.0, 0.15, 0.0], out, 0.02));
    }
}

#[test]
fn the_compartments_of_a_bookcase_are_open_down_to_each_shelf() {
    for (shelves, kind) in [(3, Kind::Wood), (6, Kind::Wood), (8, Kind::Wood), (5, Kind::Metal)] {
        let pitch = 2.0 / shelves as f32;
        let mut boards = vec![block([0.0, 1.0, -0.25], [1.2, 2.0, 0.02])];
        boards.extend([-0.6, 0.6].map(|x| block([x, 1.0, 0.0], [0.03, 2.0, 0.5])));
        boards.extend((0..=shelves).map(|shelf| block([0.0, pitch * shelf as f32, 0.0], [1.2, 0.03, 0.5])));
        let prop = baked(&merged(&boards), kind);
        for (shelf, z) in (0..shelves).flat_map(|shelf| [-0.15, 0.0, 0.2].map(|z| (shelf, z))) {
            let y = pitch * shelf as f32 + 0.015 + 0.03;
            assert!(is_clear(prop.collider(), [-0.5, y, z], [0.5, y, z], 0.025), "{shelf} of {shelves}, at {z}");
            assert!(!is_clear(prop.collider(), [0.0, y, z], [0.0, y - 0.04, z], 0.001));
        }
    }
}

#[test]
fn a_collider_covers_its_mesh() {
    for (mesh, kind) in
        [(table(), Kind::Wood), (vase(), Kind::Ceramic), (blob(12, 2), Kind::Metal), (bottle(), Kind::Glass)]
    {
        let prop = baked(&mesh, kind);
        let reach = 0.04 * prop.bounds().size().max_element();
        assert!(
            mesh.positions().iter().all(|&point| nearest_surface(prop.collider(), point, reach).is_some()),
            "{kind}"
        );
    }
}

#[test]
fn a_closed_crate_of_planks_is_one_hull() {
    let walls = (0..6).map(|side| {
        let axis = Vec3::AXES[side % 3];
        block((axis * if side < 3 { 0.49 } else { -0.49 }).into(), (Vec3::splat(0.96) - axis * 0.94).into())
    });
    assert_eq!(hull_count(baked(&merged(&walls.collect::<Vec<_>>()), Kind::Wood).collider()), 1);
}

#[test]
fn pieces_have_few_hulls_of_few_corners_that_hold_them() {
    for (mesh, kind) in [(vase(), Kind::Ceramic), (blob(16, 1), Kind::Stone), (table(), Kind::Wood)] {
        for chunk in baked(&mesh, kind).chunks() {
            assert!(chunk.hulls().len() <= 4 && chunk.hulls().iter().all(|hull| hull.vertices().len() <= 20));
            let held = chunk.hulls().iter().map(|hull| hull.volume()).sum::<f32>() / chunk.volume();
            assert!((0.6..4.0).contains(&held), "{kind}: {held}");
        }
    }
}

#[test]
fn loose_pieces_collide_as_the_option_says() {
    let plank = block([1.0, 0.0, 0.0], [0.8, 0.1, 0.3]);
    let collider =
        |shape| baked(&plank, BakeOptions::new(Kind::Glass).solid().with_piece_collider(shape)).chunks()[0].collider();
    assert_eq!(collider(PieceCollider::None), None);
    for shape in [PieceCollider::Hull, PieceCollider::Box, PieceCollider::Sphere] {
        let (mass, bounds) = collider(shape).map(|shape| (shape.mass_properties(1.0), shape.bounds())).unwrap();
        assert!((mass.mass - 0.024).abs() < 1e-5 && mass.center.distance(Vec3::X) < 1e-5);
        assert_eq!(bounds.size().abs_diff_eq(plank.bounds().size(), 1e-4), shape != PieceCollider::Sphere);
    }
}

#[test]
fn a_pane_is_one_full_cell_thick_and_the_budget_is_kept() {
    for budget in [1, 7, 80, 500] {
        let prop = baked(&pane(), BakeOptions::new(Kind::Glass).with_cell_budget(budget));
        assert!((3 * budget..=6 * budget).contains(&(prop.tet_fill().len() as u32)));
        assert!(prop.tet_fill().iter().all(|&fill| fill > 0.9999));
        assert!(prop.tets().positions().iter().all(|point| (point.z.abs() - 0.003).abs() < 1e-7));
    }
}

#[test]
fn each_tet_is_filled_as_random_points_in_it_say() {
    let parts = [block([0.0; 3], [1.0, 0.3, 1.0]), block([0.2, 0.5, -0.1], [0.35, 0.7, 0.5])];
    let prop = baked(&merged(&parts), BakeOptions::new(Kind::Stone).with_cell_budget(12));
    let mut rng = kke_core::Rng::new(1);
    for (tet, fill) in prop.tets().tets().iter().zip(prop.tet_fill()) {
        let inside = (0..2000).filter(|_| {
            let weights = [(); 4].map(|()| -libm::logf(1.0 - rng.unit()));
            let sum: Vec3 = tet
                .iter()
                .zip(weights)
                .map(|(&corner, weight)| prop.tets().positions()[corner as usize] * weight)
                .sum();
            let point = sum / weights.iter().sum::<f32>();
            parts.iter().any(|part| part.bounds().nearest(point) == point)
        });
        assert!((inside.count() as f32 / 2000.0 - fill).abs() < 0.05);
    }
}

#[test]
fn boards_that_lie_in_each_other_keep_hulls_of_their_own_length() {
    let board = |at: u8| block([0.0, 0.01 * f32::from(at), 0.05 * f32::from(at)], [1.0, 0.04, 0.2]);
    for seed in 0..8 {
        let prop = baked(&merged(&[0, 1, 2, 3].map(board)), BakeOptions::new(Kind::Wood).with_seed(seed));
        for chunk in prop.chunks() {
            let hulls = chunk.hulls().iter().fold(kke_core::Aabb::EMPTY, |all, hull| all.union(&hull.bounds()));
            assert!(hulls.grown(0.15).contains(&chunk.bounds()), "{hulls:?} for {:?}", chunk.bounds());
            assert_eq!(hulls.nearest(chunk.mass_properties().center), chunk.mass_properties().center);
        }
    }
}
