//! Adding, changing and removing joints.

use super::reinsert;
use crate::body::{Bodies, BodyArrays};
use crate::joint::{Impulses, Joint, JointDef, JointId, Motor};
use crate::scene::Scene;
use crate::sleep::wake;
use kke_core::{BodyId, Result, Transform, Vec3, math};

pub(crate) fn add(scene: &mut Scene, state: &mut BodyArrays<'_>, def: &JointDef) -> Result<JointId> {
    let def = with_local_frames(def, &scene.bodies(state))?;
    let joint = Joint {
        def,
        impulses: Impulses::default(),
        force: Vec3::ZERO,
        torque: Vec3::ZERO,
        slip: 0.0,
        compliance: 0.0,
        is_in_chain: false,
    };
    let id = scene.joints.arena.insert(joint);
    attach(scene, state, id);
    Ok(id)
}

pub(crate) fn remove(scene: &mut Scene, state: &mut BodyArrays<'_>, id: JointId) -> Result<()> {
    scene.joints.arena.get(id)?;
    detach(scene, state, id);
    scene.joints.arena.remove(id).map(drop)
}

pub(crate) fn redefine(scene: &mut Scene, state: &mut BodyArrays<'_>, id: JointId, def: &JointDef) -> Result<()> {
    let (def, old) = (with_local_frames(def, &scene.bodies(state))?, scene.joints.arena.get(id)?.def);
    if (def.bodies, def.kind, def.collides) == (old.bodies, old.kind, old.collides) {
        scene.joints.arena[id].def = def;
        // Limits decide which joints form chains.
        scene.awake.has_changed |= (def.limit, def.swing_limit) != (old.limit, old.swing_limit);
        wake_bodies(scene, id);
    } else {
        detach(scene, state, id);
        (scene.joints.arena[id].def, scene.joints.arena[id].impulses) = (def, Impulses::default());
        attach(scene, state, id);
    }
    Ok(())
}

pub(crate) fn set_motor(
    scene: &mut Scene,
    state: &mut BodyArrays<'_>,
    id: JointId,
    motor: Option<Motor>,
) -> Result<()> {
    let mut def = scene.joints.arena.get(id)?.def;
    if std::mem::replace(&mut def.motor, motor) == motor { Ok(()) } else { redefine(scene, state, id, &def) }
}

/// Hands each joint of `body` to the body that `pick` names for its anchor.
pub(crate) fn transfer(
    scene: &mut Scene,
    state: &mut BodyArrays<'_>,
    body: BodyId,
    mut pick: impl FnMut(Vec3) -> BodyId,
) -> Result<()> {
    let mut moves = Vec::new();
    for (_, id) in scene.joints.of(scene.bodies.slot(body)?) {
        let mut def = scene.joints.arena[id].def;
        let side = usize::from(def.bodies[1] == body);
        def.bodies[side] = scene.bodies.get(pick(def.frames[side].position))?.id;
        moves.push((id, def));
    }
    moves.into_iter().try_for_each(|(id, def)| {
        if def.bodies[0] == def.bodies[1] { remove(scene, state, id) } else { redefine(scene, state, id, &def) }
    })
}

fn with_local_frames(def: &JointDef, bodies: &Bodies<'_>) -> Result<JointDef> {
    def.validate()?;
    let mut frames = def.frames.map(|frame| Transform::new(frame.position, math::normalize(frame.rotation)));
    for (frame, body) in frames.iter_mut().zip(def.bodies) {
        let place = bodies.get(body)?.transform();
        if !def.frames_are_local {
            *frame = place.local_transform(frame);
        }
    }
    Ok(def.with_local_frames(frames))
}

fn attach(scene: &mut Scene, state: &mut BodyArrays<'_>, id: JointId) {
    scene.joints.attach(id, &mut scene.bodies);
    refresh_pairs(scene, state, id);
}

fn detach(scene: &mut Scene, state: &mut BodyArrays<'_>, id: JointId) {
    // The impulses of a load that the whole chain bore would throw a plank that has come loose.
    let loosened = scene.joints.arena[id].slots().into_iter().filter(|&slot| scene.bodies[slot].is_dynamic());
    scene.mass_scaling.reduced.extend(loosened.map(|slot| (slot, 0.0)));
    scene.joints.detach(id, &mut scene.bodies);
    refresh_pairs(scene, state, id);
}

/// Whether the two bodies collide may have changed, so one of them finds its pairs again.
fn refresh_pairs(scene: &mut Scene, state: &mut BodyArrays<'_>, id: JointId) {
    wake_bodies(scene, id);
    scene.awake.has_changed = true;
    let joint = &scene.joints.arena[id];
    if let Some(slot) = joint.slots().into_iter().find(|&slot| !joint.def.collides && scene.bodies[slot].is_movable()) {
        reinsert::change(scene, state, slot, |_| {});
    }
}

fn wake_bodies(scene: &mut Scene, id: JointId) {
    for slot in scene.joints.arena[id].slots() {
        if scene.bodies[slot].is_dynamic() {
            wake::body(scene, slot);
        }
    }
}
