//! Meshes as artists and exporters leave them.

use crate::invariants::{area, volume};
use crate::shapes::*;
use crate::sight::{changed, depth, see_through};
use kke_core::{Rng, TriMesh, Vec3};
use kke_fracture::{BakeOptions, Breakable, Kind};

fn material_volume(prop: &Breakable) -> f32 {
    prop.chunks().iter().map(|chunk| chunk.volume()).sum()
}

/// Bakes `mesh` as stone, and expects pieces that look like `model` and hold `expected` m³, within a share of `error`.
#[track_caller]
fn breaks_like(mesh: &TriMesh, model: &TriMesh, expected: f64, error: f64) -> Breakable {
    let prop = baked(mesh, Kind::Stone);
    let found = f64::from(material_volume(&prop));
    assert!(prop.chunks().len() >= 8, "{} chunks", prop.chunks().len());
    assert!((found / expected - 1.0).abs() <= error, "{found} m³, not {expected}");
    assert!(see_through(&prop) < 0.005, "{} see-through", see_through(&prop));
    assert!(changed(&prop, model, 0.01) < 0.02, "{} changed", changed(&prop, model, 0.01));
    prop
}

#[test]
fn a_pillar_with_no_bottom_face_breaks_as_a_solid() {
    let pillar = lathe(&[[0.0, 0.0], [0.3, 0.0], [0.3, 2.0], [0.0, 2.0]], 12);
    breaks_like(&without_faces_towards(&pillar, Vec3::NEG_Y), &pillar, volume(&pillar), 1e-5);
}

#[test]
fn a_modular_post_or_a_named_column_lacking_both_ends_is_solid() {
    let post = block([0.0; 3], [0.5, 2.0, 0.5]);
    breaks_like(&without_faces_towards(&without_faces_towards(&post, Vec3::Y), Vec3::NEG_Y), &post, 0.5, 1e-5);
    let column = baked(&lathe(&[[0.3, 0.0], [0.3, 2.0]], 12), BakeOptions::new(Kind::Stone).with_name("Column_02"));
    assert!((material_volume(&column) - 0.54).abs() < 1e-3);
}

#[test]
fn an_inside_out_mesh_is_turned_over() {
    let rock = blob(8, 3);
    let prop = breaks_like(&inside_out(&rock), &rock, volume(&rock), 1e-5);
    assert!(volume(prop.mesh()) > 0.0, "the whole mesh is turned too");
    let open = without_faces_towards(&cube(), Vec3::NEG_Y);
    breaks_like(&inside_out(&open), &cube(), 1.0, 1e-5);
}

#[test]
fn one_mirrored_part_and_stray_faces_are_turned_over() {
    let [left, right] = [-0.5, 0.4].map(|x| block([x, 0.0, 0.0], [if x < 0.0 { 1.0 } else { 0.8 }; 3]));
    let whole = merged(&[left.clone(), right.clone()]);
    breaks_like(&merged(&[left, inside_out(&right)]), &whole, 1.512, 0.01);
    let (rock, mut rng) = (blob(8, 4), Rng::new(1));
    let strays = soup(rock.corners().map(|[a, b, c]| if rng.unit() < 0.25 { [c, b, a] } else { [a, b, c] }));
    breaks_like(&strays, &rock, volume(&rock), 1e-5);
}

#[test]
fn faces_doubled_back_to_back_or_repeated_count_once() {
    let rock = blob(8, 5);
    for parts in [[rock.clone(), inside_out(&rock)], [inside_out(&rock), rock.clone()], [rock.clone(), rock.clone()]] {
        breaks_like(&merged(&parts), &rock, volume(&rock), 1e-5);
    }
    // The back is triangulated along the other diagonals.
    let mirrored = soup(cube().corners().map(|corners| corners.map(|corner| -corner)));
    breaks_like(&merged(&[cube(), mirrored]), &cube(), 1.0, 1e-5);
}

#[test]
fn a_doubled_sheet_keeps_the_material_of_each_side() {
    let front = soup(pane().corners().filter(|corners| corners.iter().all(|corner| corner.z > 0.0)));
    let prop = baked(&merged(&[in_slot(front.clone(), 0), in_slot(inside_out(&front), 1)]), Kind::Ceramic);
    for slot in [0, 1] {
        let kept: f64 = prop.chunks().iter().map(|chunk| area(chunk.mesh(), |own| own == slot)).sum();
        assert!((kept - 1.0).abs() < 1e-4, "slot {slot} has {kept} m²");
    }
    assert!((material_volume(&prop) - 0.006).abs() < 1e-4 && see_through(&prop) == 0.0);
}

#[test]
fn a_pipe_keeps_its_ends_open() {
    let single = lathe(&[[0.2, 0.0], [0.2, 1.0]], 16);
    let walled = lathe(&[[0.18, 0.0], [0.2, 0.0], [0.2, 1.0], [0.18, 1.0], [0.18, 0.0]], 16);
    let lying = soup(single.corners().map(|corners| corners.map(|corner| Vec3::new(corner.y, corner.z, corner.x))));
    for (pipe, axis, expected) in [
        (&single, Vec3::Y, 0.006 * area(&single, |_| true)),
        (&lying, Vec3::X, 0.0075),
        (&walled, Vec3::Y, volume(&walled)),
    ] {
        let prop = breaks_like(pipe, pipe, expected, 0.05);
        assert_eq!(depth(&prop, -axis + 0.05, axis), f32::INFINITY);
    }
}

#[test]
fn a_single_sided_bowl_gets_a_wall_and_no_lid() {
    let bowl = lathe(&[[0.0, 0.0], [0.2, 0.0], [0.4, 0.15], [0.5, 0.4]], 16);
    for side in [bowl.clone(), inside_out(&bowl), merged(&[bowl.clone(), inside_out(&bowl)])] {
        let prop = baked(&side, Kind::Ceramic);
        assert!(depth(&prop, Vec3::new(0.02, 1.0, 0.03), Vec3::NEG_Y) > 0.98);
        assert!((f64::from(material_volume(&prop)) / (0.006 * area(&bowl, |_| true)) - 1.0).abs() < 0.1);
        assert!(see_through(&prop) < 0.005);
    }
}

#[test]
fn seams_wider_than_the_weld_are_closed() {
    let apart = |[a, b, c]: [Vec3; 3]| [a, b, c].map(|corner| corner + (b - a).cross(c - a).normalize() * 0.002);
    breaks_like(&soup(cube().corners().map(apart)), &cube(), 1.0, 0.01);
    let (rock, mut rng) = (blob(8, 6), Rng::new(2));
    let shaken = soup(rock.corners().map(|corners| corners.map(|corner| corner + rng.in_cube() * 5e-4)));
    breaks_like(&shaken, &rock, volume(&rock), 0.01);
}

#[test]
fn a_face_that_meets_its_neighbours_in_t_junctions_is_joined_to_them() {
    let point = |x: u32, z: u32| Vec3::new(x as f32 / 3.0 - 0.5, 0.5, z as f32 / 3.0 - 0.5);
    let squares = (0..9).map(|at| (at % 3, at / 3));
    let top = soup(squares.flat_map(|(x, z)| {
        [[point(x, z), point(x, z + 1), point(x + 1, z)], [point(x + 1, z), point(x, z + 1), point(x + 1, z + 1)]]
    }));
    breaks_like(&merged(&[without_faces_towards(&cube(), Vec3::Y), top]), &cube(), 1.0, 0.01);
}

#[test]
fn overlapping_parts_weigh_what_their_union_does() {
    let both = merged(&[cube(), block([0.5, 0.1, 0.1], [1.0, 0.6, 0.6])]);
    breaks_like(&both, &both, 1.18, 0.02);
}

#[test]
fn blocks_that_share_an_edge_or_a_face_stay_solid() {
    for neighbour in [[1.0, 1.0, 0.0], [1.0, 0.0, 0.0]] {
        let both = merged(&[cube(), block(neighbour, [1.0; 3])]);
        breaks_like(&both, &both, 2.0, 1e-3);
    }
}

#[test]
fn a_frame_with_no_back_keeps_its_hole() {
    let ring = lathe(&[[0.3, 0.0], [0.5, 0.0], [0.5, 0.2], [0.3, 0.2], [0.3, 0.0]], 4);
    let prop = breaks_like(&without_faces_towards(&ring, Vec3::NEG_Y), &ring, volume(&ring), 1e-5);
    assert_eq!(depth(&prop, Vec3::new(0.01, 1.0, 0.02), Vec3::NEG_Y), f32::INFINITY);
}

#[test]
fn a_cap_does_not_flicker_against_another_parts_face() {
    let post = without_faces_towards(&block([0.0, 0.5, 0.0], [0.6, 2.0, 0.6]), Vec3::NEG_Y);
    let prop = baked(&merged(&[cube(), post]), Kind::Metal);
    let mesh = prop.chunks()[0].mesh();
    let caps =
        soup(mesh.corners().zip(mesh.slots()).filter(|&(_, &slot)| slot == prop.interior_slot()).map(|cap| cap.0));
    let behind = crate::sight::first_faces(&caps, Vec3::new(0.15, -1.5, 0.02), Vec3::Y)[0] - 1.0;
    assert!((1e-5..1e-3).contains(&behind), "{behind}");
}

#[test]
fn a_modelled_cavity_stays_empty() {
    breaks_like(&merged(&[cube(), inside_out(&block([0.0; 3], [0.8; 3]))]), &cube(), 0.488, 1e-5);
}

#[test]
fn a_surface_that_passes_through_itself_leaves_no_holes() {
    // A tube that winds one and a quarter times round, so that its ends overlap.
    let profile: Vec<_> = (0..=30).map(|ring| [0.15, ring as f32 / 30.0]).collect();
    let tube = lathe(&[&[[0.0, 0.0]], &profile[..], &[[0.0, 1.0]]].concat(), 8);
    let wind = |Vec3 { x, y, z }: Vec3| {
        Vec3::new((0.4 + x) * libm::cosf(7.8 * y), (0.4 + x) * libm::sinf(7.8 * y), z + 0.1 * y)
    };
    let coil = soup(tube.corners().map(|corners| corners.map(wind)));
    breaks_like(&coil, &coil, volume(&coil), 0.15);
}

#[test]
fn a_welded_grid_of_bars_with_many_holes_is_cut_cleanly() {
    let ring = lathe(&[[0.1, 0.0], [0.2, 0.0], [0.2, 0.1], [0.1, 0.1], [0.1, 0.0]], 4);
    let at = |index: u32| Vec3::new((index % 3 + index / 3) as f32, 0.0, (index % 3) as f32 - (index / 3) as f32) * 0.2;
    let grid =
        soup((0..9).flat_map(|index| ring.corners().map(move |corners| corners.map(|corner| corner + at(index)))));
    breaks_like(&grid, &grid, 9.0 * volume(&ring), 0.01);
}

#[test]
fn triangles_without_area_and_a_far_origin_do_no_harm() {
    let junk = soup([[Vec3::ZERO; 3], [Vec3::ZERO, Vec3::X * 0.1, Vec3::X * 0.3]]);
    breaks_like(&merged(&[cube(), junk]), &cube(), 1.0, 1e-5);
    let far = block([300.0, -200.0, 100.0], [1.0; 3]);
    breaks_like(&far, &far, 1.0, 1e-3);
}
