//! Joints.

use super::World;
use crate::boundary::{Fields, Read, Result, Value};
use kke::core::{BodyId, Quat, Transform, Vec3};
use kke::rigid::{JointDef, JointId, JointKind, JointState, Motor};

/// How quickly a motor that is given a place to go pulls there, in Hz.
const DEFAULT_HERTZ: f32 = 2.0;

words!(JointKind: Fixed, Ball, Hinge, Slider, Distance, Spring, SixAxis, Gear, Pulley, Filter);

impl Read for Motor {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let hertz = if value.has("position") || value.has("rotation") { DEFAULT_HERTZ } else { 0.0 };
        let mut motor = Self::to_rotation(Quat::IDENTITY, hertz);
        options!(fields => motor: position, rotation, speed, hertz, damping_ratio, max_force);
        fields.finish(motor)
    }
}

/// A field that says where a joint is, and that may be left out if its local frames say so.
fn or_placed<T: Read>(fields: &mut Fields, name: &'static str, placed: Option<T>) -> Result<T> {
    match placed {
        Some(placed) => Ok(placed),
        None => fields.required(name),
    }
}

/// A joint of this kind with its defaults. `placed` is where its local frames are in the world, if it has any.
fn place_joint(fields: &mut Fields, bodies: [BodyId; 2], placed: Option<[Vec3; 2]>) -> Result<JointDef> {
    let anchor = |fields: &mut Fields| or_placed(fields, "anchor", placed.map(|anchors| anchors[0]));
    let anchors = |fields: &mut Fields| or_placed(fields, "anchors", placed);
    let axis = |fields: &mut Fields| or_placed(fields, "axis", placed.and(Some(Vec3::X)));
    let ratio = |fields: &mut Fields| fields.optional("ratio").map(|ratio| ratio.unwrap_or(1.0));
    Ok(match fields.required("type")? {
        JointKind::Fixed => JointDef::fixed(bodies, anchor(fields)?),
        JointKind::Ball if placed.is_some() => JointDef::ball(bodies, Vec3::ZERO, Vec3::X),
        JointKind::Ball => JointDef::ball(bodies, anchor(fields)?, fields.optional("axis")?.unwrap_or(Vec3::X)),
        JointKind::Hinge => JointDef::hinge(bodies, anchor(fields)?, axis(fields)?),
        JointKind::Slider => JointDef::slider(bodies, anchor(fields)?, axis(fields)?),
        JointKind::Distance => JointDef::distance(bodies, anchors(fields)?),
        JointKind::Spring => JointDef::spring(bodies, anchors(fields)?, fields.required("stiffness")?, 0.0),
        JointKind::SixAxis => {
            JointDef::six_axis(bodies, or_placed(fields, "frame", placed.and(Some(Transform::IDENTITY)))?)
        }
        JointKind::Gear => {
            JointDef::gear(bodies, or_placed(fields, "axes", placed.and(Some([Vec3::X; 2])))?, ratio(fields)?)
        }
        JointKind::Pulley => {
            JointDef::pulley(bodies, anchors(fields)?, fields.required::<[Vec3; 2]>("wheels")?, ratio(fields)?)
        }
        _ => JointDef::filter(bodies),
    })
}

fn read_joint(world: &World, value: Value) -> Result<JointDef> {
    let mut fields = Fields::of(value)?;
    let bodies: [BodyId; 2] = fields.required("bodies")?;
    let places = [world.transform(bodies[0])?, world.transform(bodies[1])?];
    let local: Option<[Transform; 2]> = fields.optional("local_frames")?;
    let placed = local.map(|frames| [0, 1].map(|end| places[end].point(frames[end].position)));
    let def = place_joint(&mut fields, bodies, placed)?;
    let mut def = local.map_or(def, |frames| def.with_local_frames(frames));

    options!(fields => def: break_force, break_torque, collides);
    match def.kind {
        JointKind::Ball => options!(fields => def: limit, motor, swing_limit),
        JointKind::Hinge | JointKind::Slider | JointKind::Distance => options!(fields => def: limit, motor),
        JointKind::Spring => options!(fields => def: limit, damping, rest_length),
        JointKind::SixAxis => options!(fields => def: travel_ranges, turn_ranges, travel_motors, turn_motors),
        JointKind::Pulley => options!(fields => def: limit),
        _ => {}
    }
    fields.finish(def)
}

struct State([BodyId; 2], JointState);

writes!(State: |state| object!(..state.1 => frames, position, swing, force, torque; bodies: state.0));

calls!(
    fn add_joint(world: &mut World, def: Value) {
        let def = read_joint(world, def).map_err(|error| error.within("def"))?;
        world.add_joint(&def)?
    }

    fn set_joint(world: &mut World, joint: JointId, def: Value) {
        let def = read_joint(world, def).map_err(|error| error.within("def"))?;
        world.set_joint(joint, &def)?
    }

    fn remove_joint(world: &mut World, joint: JointId) {
        world.remove_joint(joint)?
    }

    fn set_motor(world: &mut World, joint: JointId, motor: Option<Motor>) {
        world.set_motor(joint, motor)?
    }

    fn joints(world: &mut World, body: Option<BodyId>) {
        match body {
            Some(body) => Vec::from_iter(world.joints_of(body)?),
            None => Vec::from_iter(world.joints()),
        }
    }

    fn joint_state(world: &mut World, joint: JointId) {
        State(world.joint(joint)?.bodies, world.joint_state(joint)?)
    }
);
