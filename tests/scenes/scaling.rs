//! Instances that are stretched or mirrored.

use crate::models::{self, block, volume};
use crate::overload::{Held, Shelf};
use crate::stage::{Stage, Sweep, assert_near, center};
use kke::bridge::PieceState;
use kke::prelude::*;
use kke::rigid::RigidWorld;
use std::sync::Arc;

#[test]
fn a_stretched_block_has_the_mass_and_the_inertia_of_a_box_that_size() {
    for scale in [[2.0; 3], [0.5, 3.0, 1.0], [-1.0, 1.0, 1.0], [-0.3, -2.0, 1.5]].map(Vec3::from) {
        let mut stage = Stage::<RigidWorld>::new();
        let def = PropDef::new(block(Kind::Stone, [0.6, 0.4, 0.8])).with_scale(scale).with_transform(Vec3::Y);
        let prop = stage.add_prop(&def).unwrap();
        let half = Vec3::new(0.3, 0.2, 0.4) * scale.abs();
        let (found, expected) =
            (stage.heaviest(prop).mass_properties(), Shape::cuboid(half).mass_properties(Material::STONE.density));
        assert_near(found.mass, expected.mass, 1e-3);
        assert!(found.inertia.abs_diff_eq(expected.inertia, 1e-3 * expected.mass), "{scale}");
        assert_near(volume(stage.heaviest(prop).mesh()), 8.0 * half.element_product(), 1e-3);
        stage.set_invulnerable(prop, true).unwrap();
        stage.run(1.5);
        assert_near(center(&stage.heaviest(prop)).y, half.y, 0.02);

        stage.shatter(prop).unwrap();
        assert!(stage.count(prop) > 10 && stage.pieces().all(|piece| volume(piece.mesh()) > 0.0));
        assert_near(stage.pieces().map(|piece| volume(piece.mesh())).sum(), 8.0 * half.element_product(), 1e-3);
    }
}

#[test]
fn a_stretched_shelf_is_as_strong_as_its_new_section() {
    let mut sweep = Sweep::default();
    for (kind, depth) in [(Kind::Wood, 0.02), (Kind::Stone, 0.06), (Kind::Glass, 0.01)] {
        for scale in [[1.5, 2.0, 0.5], [-1.0, 0.7, 2.0]].map(Vec3::from) {
            let asset = Arc::new(block(kind, [1.0, depth, 0.2]).scaled(scale).unwrap());
            let section @ [width, depth] = [0.2 * scale.z, depth * scale.y];
            let shelf = Shelf { asset, held: Held::Laid, span: scale.x.abs() - 0.2, section };
            let breaking = shelf.mass_for(kind.material().strength * width * depth * depth / 6.0);
            for share in [0.7, 1.4] {
                let (stage, prop) = shelf.loaded(share * breaking, 1.5);
                let gave = stage.has_given(prop);
                sweep.check(gave == (share > 1.0), format!("{kind} by {scale}, {share} of theory: gave {gave}"));
            }
        }
    }
}

#[test]
fn instances_of_one_scale_share_a_mesh_keep_their_anchors_and_can_be_saved() {
    let mut stage = Stage::<RigidWorld>::new();
    let grip = Aabb::new([0.9, -1.0, -1.0], [1.1, 2.0, 1.0]);
    let def = PropDef::new(models::wall(1.0, 0.5)).with_scale([-2.0, 1.0, 1.0]).with_anchors([grip]);
    let props = [0.0, 2.0].map(|z| stage.add_prop(&def.clone().with_transform([0.0, 1.0, z])).unwrap());
    let mut loaded: World = World::load(&stage.save().unwrap()).unwrap();
    let third = loaded.add_prop(&loaded.prop(props[0]).unwrap().clone()).unwrap();
    let mesh = |prop| loaded.pieces_of(prop).unwrap().next().unwrap().mesh().clone();
    assert!(Arc::ptr_eq(&mesh(props[0]), &mesh(props[1])) && Arc::ptr_eq(&mesh(props[0]), &mesh(third)));

    stage.cut_all(&Blade::plane([-1.0, 0.0, 0.0], Vec3::X)).unwrap();
    assert!(stage.pieces().all(|piece| (piece.state() == PieceState::Held) == (center(&piece).x < -1.0)));
    for scale in [Vec3::ZERO, Vec3::NAN, Vec3::new(1.0, 1e4, 1.0)] {
        assert!(stage.add_prop(&def.clone().with_scale(scale)).is_err() && stage.props().count() == 2);
    }
}
