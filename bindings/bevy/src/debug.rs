//! Drawing what the solver sees.

use crate::Physics;
use crate::convert::ToBevy;
use bevy::prelude::*;
use kke::rigid::{DebugLine, DebugView};

/// Draws shapes, contacts and joints as gizmos, as the last step left them.
#[derive(Clone, Copy, Debug, Default)]
pub struct KkeDebugPlugin;

/// What [`KkeDebugPlugin`] draws. Change it, or turn it off, with `GizmoConfigStore::config_mut::<PhysicsGizmos>`.
#[derive(GizmoConfigGroup, Clone, Copy, Debug, Reflect)]
#[reflect(Default)]
pub struct PhysicsGizmos {
    /// The outline of each body and deformable, coloured by its state. Default: yes.
    pub shapes: bool,
    /// Every triangle of meshes and height fields too. Default: no.
    pub triangles: bool,
    /// Default: no.
    pub bounds: bool,
    /// The contacts of bodies that are awake. Default: yes.
    pub contacts: bool,
    /// Default: yes.
    pub joints: bool,
    /// Each bond of each prop, from green to red as it nears its strength. It solves every prop afresh. Default: no.
    pub stresses: bool,
}

impl Default for PhysicsGizmos {
    fn default() -> Self {
        let DebugView { shapes, triangles, bounds, contacts, joints, .. } = DebugView::new();
        Self { shapes, triangles, bounds, contacts, joints, stresses: false }
    }
}

impl Plugin for KkeDebugPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<PhysicsGizmos>().add_systems(PostUpdate, draw);
    }
}

fn draw(physics: Res<Physics>, mut gizmos: Gizmos<PhysicsGizmos>, mut lines: Local<Vec<DebugLine>>) {
    if !gizmos.config.enabled {
        return;
    }
    let (world, PhysicsGizmos { shapes, triangles, bounds, contacts, joints, stresses }) =
        (physics.world(), *gizmos.config_ext);
    let view = DebugView::new().with_shapes(shapes).with_triangles(triangles).with_bounds(bounds);
    world.debug_lines(&view.with_contacts(contacts).with_joints(joints), &mut lines);
    for (id, body) in world.soft_bodies().filter(|_| shapes) {
        let color = if world.is_asleep(id) == Ok(true) { DebugLine::ASLEEP } else { DebugLine::AWAKE };
        let positions = Vec::from_iter(body.positions());
        // Each edge belongs to two faces, and runs upwards in one of them.
        let edges = body.asset().exterior_faces().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let ends = edges.filter(|[from, to]| from < to).map(|edge| edge.map(|vertex| positions[vertex as usize]));
        lines.extend(ends.map(|[from, to]| DebugLine { from, to, color }));
    }
    let mut bonds = Vec::new();
    if stresses && world.bond_stresses(physics.step_length, &mut bonds).is_ok() {
        for bond in bonds {
            gizmos.line(
                bond.ends[0].to_bevy(),
                bond.ends[1].to_bevy(),
                LinearRgba::GREEN.mix(&LinearRgba::RED, bond.utilization.min(1.0)),
            );
        }
    }
    for DebugLine { from, to, color } in lines.drain(..) {
        gizmos.line(from.to_bevy(), to.to_bevy(), Srgba::from_u8_array(color));
    }
}
