//! Records a character twice, side by side: as animated, and with secondary motion.

use std::sync::Arc;

use kke::core::{Aabb, BoneTransform, Pose, Result, Transform};
use kke::glam::{Quat, Vec3};
use kke::jiggle::{Placement, RigState, ZoneDef, ZoneOffset, apply_zones};

use crate::render::{Framing, Sheet, Shot, View};
use crate::replay::{ActorId, Replay, Rigging, Role};
use crate::rigged::Rigged;

/// Nearly from the side, where bouncing shows best.
const VIEW: View = View { azimuth_deg: 65.0, elevation_deg: 8.0 };
/// Bounds the size of the replay: a longer run keeps fewer of its frames.
const MAX_FRAMES: usize = 1500;

pub(super) struct Twins<'a> {
    character: &'a Rigged,
    zones: &'a [ZoneDef],
    scale: f32,
    fps: f32,
    /// One in this many frames is kept.
    stride: usize,
    /// Frames to draw, and their labels.
    wanted: Vec<(usize, &'a str)>,
    shots: Vec<Shot>,
    replay: Replay,
    /// The plain twin, then the other.
    actors: [(ActorId, Rigging); 2],
}

impl<'a> Twins<'a> {
    pub fn new(
        character: &'a Rigged,
        zones: &'a [ZoneDef],
        placement: Placement,
        shots: &'a [(f32, String)],
        frames: usize,
        fps: f32,
    ) -> Self {
        let mut replay = Replay::default();
        let (palette, mesh) = (replay.add_surfaces(character.surfaces.clone()), Arc::new(character.mesh.clone()));
        let mut actors = ["plain", "jiggled"].map(|name| {
            let rigging = Rigging::new(character.skeleton.clone(), character.bones.clone(), character.weights.clone());
            (replay.add_actor(name, mesh.clone(), palette, Role::Subject), rigging)
        });
        // In the file a zone is three morph targets, which move its skin along each axis before skinning.
        for (zone, axis) in zones.iter().flat_map(|zone| Vec3::AXES.map(|axis| (zone, axis))) {
            let (mut moved, mut positions) = (ZoneOffset::default(), mesh.positions.clone());
            (moved.center, moved.radius, moved.offset) = (zone.center, zone.radius, axis * zone.radius);
            apply_zones([moved], &mut positions);
            actors[1].1.targets.push(positions);
        }
        let wanted = shots.iter().map(|(time, label)| (frames.min((time * fps).round() as usize), label.as_str()));
        let (stride, wanted) = (frames.div_ceil(MAX_FRAMES).max(1), wanted.collect());
        Self { character, zones, scale: placement.scale, fps, stride, wanted, shots: Vec::new(), replay, actors }
    }

    /// `poses` are the animated one and the jiggled one.
    pub fn record(&mut self, frame: usize, poses: [&Pose; 2], state: RigState) -> Result<()> {
        let label = self.wanted.iter().find(|&&(wanted, _)| wanted == frame).map(|&(_, label)| label);
        if label.is_none() && !frame.is_multiple_of(self.stride) {
            return Ok(());
        }
        let time = frame as f32 / self.fps;
        self.replay.begin_frame(time);
        if frame == 0 {
            self.stand_apart(poses[0])?;
        }
        let skinning = self.character.skinning(poses[1])?;
        for (zone, moved) in self.zones.iter().zip(state.zones()) {
            let at_rest = kke::core::math::inverse_or_zero(skinning[zone.bone].matrix3) * moved.offset;
            self.actors[1].1.target_weights.extend((at_rest / zone.radius).to_array());
        }
        for (twin, ((actor, rigging), pose)) in self.actors.iter_mut().zip(poses).enumerate() {
            rigging.poses.push(pose.clone());
            self.replay.place(*actor, Transform::IDENTITY);
            // The file has the bones, so the skin is only worked out for pictures, and for sizing the ground.
            if label.is_some() || frame == 0 {
                let (mut positions, normals) = self.character.skinned(pose)?;
                apply_zones(state.zones().filter(|_| twin == 1), &mut positions);
                positions.iter_mut().for_each(|position| *position = rigging.root.translation + *position * self.scale);
                self.replay.deform(*actor, &positions, &normals);
            }
        }
        if let Some(label) = label {
            let swing = state.points().map(|point| point.swing.to_degrees()).fold(0.0, f32::max);
            let label = format!("{time:.2} s{label}: plain | {swing:.0} deg");
            self.shots.push(Shot { frame: self.replay.times().len() - 1, label, view: VIEW });
        }
        Ok(())
    }

    /// Puts the plain twin on the left of the picture and the other on the right.
    fn stand_apart(&mut self, pose: &Pose) -> Result<()> {
        let size = Aabb::of_points(self.character.skinned(pose)?.0).size() * self.scale;
        let right = Quat::from_rotation_y(VIEW.azimuth_deg.to_radians()) * Vec3::X;
        let gap = (1.1 * size.z).max(0.7 * size.y);
        for ((_, rigging), side) in self.actors.iter_mut().zip([-0.5, 0.5]) {
            rigging.root = BoneTransform::new(right * gap * side, Quat::IDENTITY, Vec3::splat(self.scale));
        }
        Ok(())
    }

    pub fn finish(mut self) -> (Replay, Sheet) {
        self.actors.into_iter().for_each(|(actor, rigging)| self.replay.set_rigging(actor, rigging));
        (self.replay, Sheet { columns: 3, ..Sheet::new(self.shots).with_framing(Framing::Follow) })
    }
}
