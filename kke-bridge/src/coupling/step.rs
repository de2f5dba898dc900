//! The coupling's phases: before the deformables step, after it, and as the whole step ends.

use super::characters::Characters;
use super::harness::Harness;
use super::mirrors::Mirrors;
use super::pushes::Pushes;
use super::rests::Rests;
use super::settings::{CouplingSettings, CouplingStats};
use super::wheels::Wheels;
use super::zone::Zone;
use kke_core::{BodyId, RigidHost};
use kke_fem::SoftWorld;

#[derive(Clone, Debug, Default)]
pub(crate) struct Coupling {
    pub settings: CouplingSettings,
    /// Whether either world may have been changed from outside since the last step.
    pub was_edited: bool,
    /// The bodies that are never mirrored. Sorted.
    pub ignored: Vec<BodyId>,
    pub characters: Characters,
    pub wheels: Wheels,
    pub zone: Zone,
    pub rests: Rests,
    pub mirrors: Mirrors,
    pub pushes: Pushes,
}

impl Coupling {
    /// Brings the mirrors up to date, before the deformables step.
    pub fn mirror(&mut self, host: &mut dyn RigidHost, soft: &mut SoftWorld, harnesses: &[Harness], dt: f32) {
        if std::mem::take(&mut self.was_edited) {
            self.ignored.retain(|&body| host.state(body).is_ok());
            self.rests.wake_unsupported(host, soft, may_meet(&self.settings, &self.ignored));
        }
        let may_meet = may_meet(&self.settings, &self.ignored);
        self.characters.update(host, soft, may_meet, dt);
        self.wheels.update(host, soft, may_meet, dt);
        let may_mirror = |body| may_meet(body) && !self.characters.contains(body);
        self.zone.clear();
        if self.settings.enabled && soft.bodies().next().is_some() {
            self.zone.find(host, soft, self.characters.paths(dt).chain(self.wheels.paths(soft, dt)), &may_mirror, dt);
        }
        if !self.zone.deformables.is_empty() {
            self.rests.forget_woken(soft);
        }
        self.mirrors.update(host, soft, &self.zone, &mut self.rests, harnesses, may_mirror);
        soft.set_unmet_pairs(self.mirrors.unmet_pairs(harnesses));
    }

    /// Passes the impulses on, after the deformables have stepped and before the host does.
    pub fn push_back(&mut self, host: &mut dyn RigidHost, soft: &mut SoftWorld, dt: f32) {
        self.pushes.hand_to_host(host, soft, &mut self.mirrors, self.settings.push_scale, dt);
        self.wheels.inform(host, soft, dt);
    }

    /// Shows the characters the deformables as the step leaves them, with the props that have begun to flex.
    pub fn inform_characters(&mut self, host: &mut dyn RigidHost, soft: &SoftWorld) {
        self.characters.inform(host, soft, may_meet(&self.settings, &self.ignored));
    }

    pub fn set_ignored(&mut self, body: BodyId, ignored: bool) {
        self.was_edited = true;
        match (self.ignored.binary_search(&body), ignored) {
            (Err(at), true) => self.ignored.insert(at, body),
            (Ok(at), false) => drop(self.ignored.remove(at)),
            _ => {}
        }
    }

    pub fn stats(&self) -> CouplingStats {
        let pushes = self.pushes.list.chunk_by(|a, b| a.body == b.body).count();
        CouplingStats { proxies: self.mirrors.list.len(), pushes }
    }
}

/// Whether deformables meet a body at all. It borrows single fields, so that the others stay free to change.
fn may_meet(settings: &CouplingSettings, ignored: &[BodyId]) -> impl Fn(BodyId) -> bool + Copy {
    |body| settings.enabled && ignored.binary_search(&body).is_err()
}
