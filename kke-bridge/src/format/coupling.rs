//! What ties the two engines together.

use crate::CouplingSettings;
use crate::coupling::{Coupling, Handover, Harness, Lug, Mirror, Rest, SoftPush};
use kke_core::codec::ensure;
use kke_core::{BodyId, SoftBodyId, Vec3, record, schema};
use kke_fem::ShapeId;

schema! {
    struct SavedCoupling for coupling: Coupling {
        1: settings: CouplingSettings => coupling.settings;
        2: pushes: Vec<SoftPush> = Vec::new() => coupling.pushes.list;
        3: was_edited: bool = true => coupling.was_edited;
        4: ignored: Vec<BodyId> => coupling.ignored;
        /// They name the shapes that the soft world holds on the bridge's behalf.
        5: mirrors: Vec<Mirror> => coupling.mirrors.list;
        6: rests: Vec<Rest> => coupling.rests.list;
        7: characters: Vec<(BodyId, ShapeId)> = Vec::new() => coupling.characters.shapes.0;
        8: treads: Vec<((u64, u32), ShapeId)> = Vec::new() => coupling.wheels.treads.0;
    }
    restored by |SavedCoupling { settings, pushes, was_edited, ignored, mirrors, rests, characters, treads }| {
        let is_sorted = ignored.is_sorted() && characters.is_sorted() && mirrors.is_sorted_by(|a, b| a.body < b.body);
        ensure(treads.is_sorted_by(|a, b| a.0 < b.0), "treads must be in order")?;
        ensure(is_sorted, "mirrored and ignored bodies must be in order")?;
        let mut coupling = Coupling { settings, was_edited, ignored, ..Coupling::default() };
        (coupling.pushes.list, coupling.mirrors.list, coupling.rests.list) = (pushes, mirrors, rests);
        (coupling.characters.shapes.0, coupling.wheels.treads.0) = (characters, treads);
        Ok(coupling)
    }
}

record!(CouplingSettings {
    1: enabled, 2: push_scale, 3: awake_deformables, 4: handovers_per_step
} where Self::validate);
// Fields 3 and 4 are retired. After its own step a push is only counted, so one that lacks the later fields does no harm.
record!(SoftPush {
    1: body,
    2: impulse,
    5: by = SoftBodyId::from_bits(u64::MAX).into(),
    6: local_point = Vec3::ZERO,
    7: normal = Vec3::ZERO,
    8: approach_speed = 0.0
});
record!(Mirror { 1: body, 2: shape, 3: state, 4: last_push, 5: was_pushed, 6: is_settled, 7: revision = None });
record!(Harness { 1: body, 2: soft, 3: lugs, 4: unmet });
record!(Lug { 1: body, 2: shape });
record!(Rest { 1: soft, 2: body, 3: shape, 4: transform, 5: revision = None });

record!(Handover { 1: fragments, 2: rubble, 3: oldest_first } where |handover: &mut Handover| {
    ensure(handover.oldest_first.iter().all(|body| handover.rubble.contains_key(body)), "listed rubble must exist")
});
