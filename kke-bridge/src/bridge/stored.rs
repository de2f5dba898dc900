//! A whole world as bytes.

use super::Bridge;
use kke_core::codec::{Read, Reader, Store, Writer};
use kke_core::{PhaseTimer, Stored};

impl<H: Stored> Stored for Bridge<H> {
    const TAG: [u8; 4] = *b"WRLD";
}

impl<H: Stored> Store for Bridge<H> {
    fn write(&self, out: &mut Writer) {
        let Self { host, soft, breakables, coupling, handover, fields, events, commands, timer: _ } = self;
        breakables.write(out);
        host.write(out);
        soft.write(out);
        coupling.write(out);
        handover.write(out);
        fields.write(out);
        events.write(out);
        commands.write(out);
    }

    fn read(input: &mut Reader) -> Read<Self> {
        let bridge = Self {
            breakables: input.take()?,
            host: input.take()?,
            soft: input.take()?,
            coupling: input.take()?,
            handover: input.take()?,
            fields: input.take()?,
            events: input.take()?,
            commands: input.take()?,
            timer: PhaseTimer::default(),
        };
        bridge.breakables.adopt_flexing(&bridge.soft);
        Ok(bridge)
    }
}
