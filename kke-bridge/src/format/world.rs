//! A whole world.

use super::props::SavedProps;
use super::v1;
use crate::cloth::{Cloths, Hung};
use crate::water::Waters;
use crate::{Bridge, Water, WaterId};
use kke_core::codec::{Decode, Decoder, Encode, Encoder, Read, within_limits};
use kke_core::{Aabb, PhaseTimer, RigidHost, Stored, record, stored_handles};

stored_handles!(WaterId);
record!(Waters { 1: volumes; buffers });
record!(Cloths { 1: all, 2: wind; buffers });
record!(Hung { 1: cloth, 2: asleep_among, 3: markers, 4: loads; work });
record!(Water { 1: bounds, 2: current, 3: density, 4: drag, 5: groups } where |water: &mut Water| {
    let [min, max] = [water.bounds.min, water.bounds.max].map(|corner| within_limits(corner.into()).position);
    water.with_bounds(Aabb::new(min, max)).validate()
});

impl<H: RigidHost + Stored> Stored for Bridge<H> {
    const TAG: [u8; 4] = *b"WRLD";
    type Format1 = v1::Bridge<H::Format1>;
}

impl<H: RigidHost + Stored> Encode for Bridge<H> {
    fn encode(&self, out: &mut Encoder) {
        let Self {
            host,
            soft,
            props,
            coupling,
            handover,
            waters,
            cloths,
            fields,
            events,
            commands,
            gravity,
            host_steps: _,
            timer: _,
        } = self;
        out.record(|out| {
            out.field(1, props);
            out.field(2, host);
            out.field(3, soft);
            out.field(4, coupling);
            out.field(5, handover);
            out.field(6, fields);
            out.field(7, events);
            out.field(8, commands);
            out.field(9, gravity);
            out.field(10, waters);
            out.field(11, cloths);
        });
    }
}

impl<H: RigidHost + Stored> Decode for Bridge<H> {
    fn decode(input: &mut Decoder) -> Read<Self> {
        input.begin_record()?;
        record!(@fields input World {
            1: props, 2: host, 3: soft, 4: coupling, 5: handover, 6: fields, 7: events, 8: commands, 9: gravity = None,
            10: waters = Waters::default(), 11: cloths = Cloths::default(),
        });
        let (host, soft): (H, kke_fem::SoftWorld) = (host, soft);
        let props = SavedProps::restore(props, &host, &soft)?;
        // With none, the host's gravity rules.
        let gravity = Option::unwrap_or(gravity, soft.settings().gravity);
        let (host_steps, timer) = (host.step_count(), PhaseTimer::default());
        Ok(Self {
            host,
            soft,
            props,
            coupling,
            handover,
            waters,
            cloths,
            fields,
            events,
            commands,
            gravity,
            host_steps,
            timer,
        })
    }
}
