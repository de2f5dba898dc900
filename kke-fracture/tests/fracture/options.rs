//! A designer's control.

use crate::invariants::volume;
use crate::shapes::*;
use kke_core::{Material, TriMesh, Vec3};
use kke_fracture::{BakeOptions, Breakable, Cells, Kind, Pattern, Slot};

fn stone() -> BakeOptions {
    BakeOptions::new(Kind::Stone)
}

fn window_options() -> BakeOptions {
    BakeOptions::new(Kind::Wood).with_slots([Slot::new(), Slot::new().with_kind(Kind::Glass)])
}

/// Checks that a window has one pane of `mass` kg, held all round.
#[track_caller]
fn assert_glazed(prop: &Breakable, mass: f32) {
    let panes: Vec<u32> =
        (0..).zip(prop.chunks()).filter(|(_, chunk)| chunk.kind() == Kind::Glass).map(|(at, _)| at).collect();
    let [pane] = panes[..] else { panic!("{} panes", panes.len()) };
    let chunk = &prop.chunks()[pane as usize];
    assert!((chunk.mass_properties().mass / mass - 1.0).abs() < 0.05, "{} kg", chunk.mass_properties().mass);
    assert!((chunk.thickness() - 0.006).abs() < 3e-4 && chunk.pattern() == Pattern::Radial);
    for side in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
        assert!(prop.bonds().iter().any(|bond| bond.chunks.contains(&pane) && bond.centroid.dot(side) > 0.3), "{side}");
    }
    assert!(
        prop.chunks().iter().filter(|chunk| chunk.kind() == Kind::Wood).all(|bar| bar
            .mass_properties()
            .center
            .length()
            > 0.3)
    );
}

#[test]
fn a_pane_in_a_wooden_frame_is_glass() {
    let bars =
        [-0.53, 0.53].map(|at| [block([at, 0.0, 0.0], [0.08, 1.14, 0.06]), block([0.0, at, 0.0], [0.98, 0.08, 0.06])]);
    let window = merged(&[merged(bars.as_flattened()), in_slot(pane(), 1)]);
    assert_glazed(&baked(&window, window_options()), 15.0);
}

#[test]
fn a_pane_that_is_one_surface_with_its_frame_is_glass_too() {
    let profile = [
        [0.0, -0.003],
        [0.7, -0.003],
        [0.7, -0.03],
        [0.8, -0.03],
        [0.8, 0.03],
        [0.7, 0.03],
        [0.7, 0.003],
        [0.0, 0.003],
    ];
    let upright = |Vec3 { x, y, z }: Vec3| Vec3::new((x + z) * 0.5f32.sqrt(), (x - z) * 0.5f32.sqrt(), y);
    let window = soup(lathe(&profile, 4).corners().map(|corners| corners.map(upright)));
    let slots: Vec<u32> =
        window.corners().map(|corners| corners.iter().all(|corner| corner.z.abs() < 0.01).into()).collect();
    assert_glazed(&baked(&window.with_slots(slots).unwrap(), window_options()), 14.7);
}

#[test]
fn an_artists_pieces_are_kept_and_bonded_where_they_touch() {
    let bricks = [0.0, 1.0, 2.0].map(|x| block([x, 0.0, 0.0], [1.0, 0.5, 0.4]));
    let prop = baked(&merged(&bricks), stone().with_pieces(Vec::from_iter((0..36).map(|triangle| triangle / 12))));
    assert!(prop.chunks().iter().map(|chunk| chunk.bounds()).eq(bricks.iter().map(TriMesh::bounds)));
    assert!(prop.bonds().iter().map(|bond| bond.chunks).eq([[0, 1], [1, 2]]));
    assert!(prop.bonds().iter().all(|bond| (bond.area - 0.2).abs() < 1e-4 && bond.normal.x > 0.9999));
}

#[test]
fn a_scaled_or_mirrored_prop_gives_pieces_of_the_right_size_once() {
    for scale in [Vec3::splat(1.1), Vec3::new(2.0, 0.5, 1.0), Vec3::new(-1.0, 1.0, 1.5)] {
        let prop = baked(&block([1.0, 0.0, 0.0], [1.0; 3]), stone().with_scale(scale));
        let expected = scale.element_product().abs();
        assert!(
            prop.bounds().size().abs_diff_eq(scale.abs(), 1e-6)
                && (prop.mass_properties().center.x - scale.x).abs() < 1e-5
        );
        assert!(
            (volume(prop.mesh()) as f32 - expected).abs() < 1e-5
                && (prop.mass_properties().mass - 2500.0 * expected).abs() < 0.1
        );
        assert!((0.28..0.33).contains(&libm::cbrtf(expected / prop.chunks().len() as f32)));
        assert!(
            prop.mesh()
                .positions()
                .iter()
                .zip(prop.mesh().normals())
                .all(|(&at, &normal)| normal.dot(at - prop.mass_properties().center) > 0.0)
        );
    }
}

#[test]
fn the_chunk_scale_and_a_users_own_cells_set_the_piece_size() {
    let count = |options: BakeOptions| baked(&cube(), options).chunks().len() as f32;
    assert!((6.5..9.0).contains(&(count(stone().with_chunk_scale(0.5)) / count(stone()))));
    assert!((2.0..=6.0).contains(&count(stone().with_chunk_scale(2.0))));
    assert!((110.0..=130.0).contains(&count(stone().with_pattern(Pattern::Cells(Cells::new(0.2))))));
    assert_eq!(count(stone().with_pattern(Pattern::Uncut)), 1.0);
}

#[test]
fn toughness_material_and_mass_reach_chunks_and_bonds() {
    let ice = Material::STONE.with_density(917.0).with_strength(1e6);
    let prop = baked(&cube(), stone().with_material(ice).with_toughness(2.0));
    assert!((prop.mass_properties().mass - 917.0).abs() < 0.1 && prop.chunks()[0].material().strength == 2e6);
    assert!(prop.bonds().iter().all(|bond| (1.99e6..6.01e6).contains(&bond.strength) && bond.fracture_energy == 200.0));
    let light = baked(&table(), BakeOptions::new(Kind::Wood).with_mass(5.0));
    assert!((light.mass_properties().mass - 5.0).abs() < 1e-4);
    assert!(
        light
            .chunks()
            .iter()
            .all(|chunk| (chunk.volume() * chunk.material().density / chunk.mass_properties().mass - 1.0).abs() < 1e-5)
    );
}

#[test]
fn tall_thin_props_and_posts_are_anchored_but_a_bottle_topples() {
    let is_anchored = |size: [f32; 3], options: BakeOptions| baked(&block([0.0; 3], size), options).is_anchored();
    assert!(is_anchored([0.5, 2.0, 0.5], stone()) && !is_anchored([0.5, 2.0, 0.5], stone().with_anchor_tall(false)));
    assert!(!is_anchored([1.0, 2.0, 0.2], stone()) && !is_anchored([0.1, 0.9, 0.1], stone().with_name("bottle")));
    assert!(is_anchored([0.4, 0.6, 0.1], stone().with_name("Sign_Stop")));
    assert!(is_anchored([0.5, 0.5, 2.0], stone().with_up(Vec3::Z)) && !is_anchored([0.5, 0.5, 2.0], stone()));
}
