//! The `WorldSettings` of src/settings.ts.

use crate::boundary::{Fields, Read, Result, Value};
use kke::bridge::{Budgets, CouplingSettings};
use kke::fem::SoftSettings;
use kke::rigid::{DebugView, RigidSettings};

/// Gives each struct one list of fields, by which it is both changed and written.
macro_rules! sections {
    ($($section:ident: $type:ty { $($field:ident),* })*) => {
        #[derive(Clone, Copy)]
        pub struct Settings {
            $($section: $type,)*
        }

        impl Settings {
            fn change_sections(&mut self, sections: &mut Fields) -> Result<()> {
                $(sections.with(stringify!($section), |value| {
                    let (mut fields, section) = (Fields::of(value)?, &mut self.$section);
                    options!(fields => section: $($field),*);
                    fields.finish(())
                })?;)*
                Ok(())
            }
        }

        writes! {
            $($type: |section| object!(..section => $($field),*),)*
            Settings: |settings| object!(..settings => $($section),*; gravity: settings.rigid.gravity),
        }
    };
}

sections! {
    rigid: RigidSettings {
        substeps, contact_hertz, max_push_speed, bounce_speed, hit_speed, activation_speed, sleep, sleep_speed,
        sleep_time, max_speed, rocking_damping
    }
    soft: SoftSettings { sleep, cracks_per_step }
    coupling: CouplingSettings { enabled, push_scale, awake_deformables, handovers_per_step }
    budgets: Budgets { breaks_per_step, rubble, frozen, debris, debris_size, debris_lifetime, viewer }
}

impl Settings {
    pub fn of(world: &kke::World) -> Self {
        let (rigid, soft) = (world.rigid_settings(), world.soft_settings());
        Self { rigid, soft, coupling: world.coupling(), budgets: world.budgets() }
    }

    pub fn changed_by(mut self, value: Value) -> Result<Self> {
        let mut read = || {
            let mut fields = Fields::of(value)?;
            fields.update("gravity", &mut self.rigid.gravity)?;
            self.soft.gravity = self.rigid.gravity;
            self.change_sections(&mut fields)?;
            fields.finish(self)
        };
        read().map_err(|error| error.within("settings"))
    }

    /// Sets all of them or none.
    pub fn apply(self, world: &mut kke::World) -> Result<()> {
        // A trial on an empty world, since undoing a change of gravity would not put anything back to sleep.
        for world in [&mut kke::World::new(), world] {
            world.set_rigid_settings(self.rigid)?;
            world.set_soft_settings(self.soft)?;
            world.set_coupling(self.coupling)?;
            world.set_budgets(self.budgets)?;
        }
        Ok(())
    }
}

impl Read for DebugView {
    fn read(value: Value) -> Result<Self> {
        let (mut fields, mut view) = (Fields::of(value)?, Self::new());
        options!(fields => view: shapes, triangles, bounds, contacts, joints);
        fields.finish(view)
    }
}
