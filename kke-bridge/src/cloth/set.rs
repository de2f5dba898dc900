//! A world's cloths, and their part of the step.

use super::delivery;
use super::hung::{Hung, Work};
use super::neighbours::Neighbours;
use crate::Event;
use crate::coupling::SoftPush;
use crate::props::loads::Surroundings;
use crate::props::store::Store;
use crate::water::Waters;
use kke_core::{Aabb, AnyBody, Arena, BodyId, ClothId, Ray, RayHit, Result, RigidHost, Tie, Vec3, Wind, check};
use kke_fem::{Cloth, ClothDef, ClothSurroundings, Flow, SoftWorld};
use kke_fracture::Blade;

/// All that cloth acts on.
pub(crate) struct Stage<'a> {
    pub host: &'a mut dyn RigidHost,
    pub soft: &'a mut SoftWorld,
    pub store: &'a mut Store,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cloths {
    pub all: Arena<ClothId, Hung>,
    pub wind: Wind,
    pub buffers: Buffers,
}

/// What a step reuses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    /// What this step gave the pieces of props. The deformables' pushes are added to it.
    pub pushes: Vec<SoftPush>,
    awake: Vec<ClothId>,
    awake_bodies: Vec<BodyId>,
    /// Each body once for every awake cloth that it is near. Sorted.
    met: Vec<AnyBody>,
    neighbours: Neighbours,
}

/// Editing.
impl Cloths {
    pub fn add(&mut self, Stage { host, store, .. }: Stage, def: &ClothDef) -> Result<ClothId> {
        let mut hung = Hung::new(Cloth::new(def, |body| host.state(body).map(|state| state.transform))?);
        hung.mark_pins(store);
        Ok(self.all.insert(hung))
    }

    pub fn remove(&mut self, Stage { host, soft, store }: Stage, id: ClothId) -> Result<()> {
        let mut hung = self.all.remove(id)?;
        hung.remove_markers(store);
        delivery::release(host, soft, &hung);
        self.wake_layers(&hung.cloth.bounds());
        Ok(())
    }

    pub fn tie(&mut self, Stage { host, store, .. }: Stage, id: ClothId, tie: &Tie) -> Result<()> {
        let hung = self.all.get_mut(id)?;
        hung.follow_ties(host, store);
        hung.cloth.tie(tie, |body| host.state(body).map(|state| state.transform)).map(|()| hung.mark_pins(store))
    }

    pub fn untie(&mut self, Stage { host, soft, store }: Stage, id: ClothId, bounds: &Aabb) -> Result<usize> {
        let hung = self.all.get_mut(id)?;
        check::points("a corner of the bounds", &[bounds.min, bounds.max])?;
        hung.follow_ties(host, store);
        let count = hung.cloth.untie(bounds);
        hung.mark_pins(store);
        delivery::release(host, soft, hung);
        Ok(count)
    }

    /// Returns how many it cut.
    pub fn cut(&mut self, Stage { host, soft, store }: Stage, blade: &Blade) -> usize {
        let is_reached =
            |cloth: &Cloth| blade.groups.meets(cloth.groups()) && blade.bounds().is_none_or(|own| cloth.is_near(&own));
        let before = store.events.len();
        for (id, hung) in self.all.iter_mut() {
            if is_reached(&hung.cloth) && hung.cloth.cut(|line| blade.crossing(line)) {
                delivery::release(host, soft, hung);
                store.events.push(Event::ClothTorn(id));
            }
        }
        store.events.len() - before
    }

    pub fn set_wind(&mut self, wind: Wind) {
        if std::mem::replace(&mut self.wind, wind) != wind {
            self.wake_all();
        }
    }

    pub fn wake_all(&mut self) {
        self.all.iter_mut().for_each(|(_, hung)| hung.cloth.wake());
    }

    pub fn wake_within(&mut self, bounds: &Aabb) {
        self.all.iter_mut().filter(|(_, hung)| hung.cloth.is_near(bounds)).for_each(|(_, hung)| hung.cloth.wake());
    }

    fn wake_layers(&mut self, bounds: &Aabb) {
        let layers = self
            .all
            .iter_mut()
            .map(|(_, hung)| hung)
            .filter(|hung| hung.is_asleep() && hung.cloth.has_self_collision());
        layers.filter(|hung| hung.cloth.is_near(&bounds.grown(0.1))).for_each(|hung| hung.cloth.wake());
    }
}

/// Asking.
impl Cloths {
    pub fn raycast(&self, ray: &Ray) -> Option<RayHit> {
        let cloths = self.all.iter().filter(|(id, hung)| ray.accepts(AnyBody::Cloth(*id), hung.cloth.groups()));
        let hits = cloths
            .filter_map(|(id, hung)| hung.cloth.raycast(ray).map(|hit| RayHit::new(ray, id.into(), hit.0, hit.1)));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    pub fn query_bounds(&self, bounds: &Aabb, found: &mut Vec<AnyBody>) {
        found.extend(
            self.all.iter().filter(|(_, hung)| hung.cloth.bounds().overlaps(bounds)).map(|(id, _)| AnyBody::Cloth(id)),
        );
    }

    pub fn awake_count(&self) -> usize {
        self.all.iter().filter(|(_, hung)| !hung.is_asleep()).count()
    }
}

/// The step.
impl Cloths {
    /// `was_edited` tells whether the game may have changed either engine since the last step.
    pub fn step(&mut self, mut stage: Stage, waters: &Waters, was_edited: bool, dt: f32) {
        self.buffers.pushes.clear();
        if self.all.is_empty() {
            return;
        }
        self.find_awake(&stage, was_edited, dt);
        self.gather(&mut stage);
        let (wind, time, gravity) = (self.wind, stage.store.time, stage.host.gravity());
        self.all.for_each(self.buffers.awake.len() > 1, |hung| advance(hung, waters, (wind, time), gravity, dt));
        self.hand_back(&mut stage, dt);
    }

    fn find_awake(&mut self, Stage { host, soft, store }: &Stage, was_edited: bool, dt: f32) {
        let (Buffers { awake, awake_bodies, .. }, engines) = (&mut self.buffers, Surroundings { host: &**host, soft });
        awake_bodies.clear();
        host.awake_bodies(awake_bodies);
        let is_quiet =
            !was_edited && awake_bodies.is_empty() && store.moved.is_empty() && soft.awake_bodies().len() == 0;
        awake.clear();
        for (id, hung) in self.all.iter_mut().filter(|(_, hung)| !(is_quiet && hung.is_asleep())) {
            hung.follow_ties(&**host, store);
            engines.find_neighbours(&hung.cloth, dt, &mut hung.work.neighbours);
            if hung.is_asleep() && hung.asleep_among != Some(engines.fingerprint(&hung.work.neighbours)) {
                hung.cloth.wake();
            }
            if !hung.is_asleep() {
                hung.asleep_among = None;
                awake.push(id);
            }
        }
    }

    fn gather(&mut self, Stage { host, soft, .. }: &mut Stage) {
        let Buffers { awake, met, neighbours, .. } = &mut self.buffers;
        met.clear();
        met.extend(awake.iter().flat_map(|&id| &self.all[id].work.neighbours));
        met.sort_unstable();
        for &id in &*awake {
            neighbours.stand_in(*host, soft, &mut self.all[id], |body| count(met, body));
            let mut layer = std::mem::take(&mut self.all[id].work.layer);
            let own = &self.all[id].cloth;
            let meets = |other: &Cloth| other.has_self_collision() && other.groups().meets(own.groups());
            layer.clear();
            if own.has_self_collision() {
                let (around, others) = (own.bounds().grown(0.3), self.all.iter().filter(|&(other, _)| other != id));
                let others =
                    others.map(|(_, other)| &other.cloth).filter(|other| meets(other) && other.is_near(&around));
                others.for_each(|other| layer.add(other, &around));
            }
            self.all[id].work.layer = layer;
        }
    }

    fn hand_back(&mut self, Stage { host, soft, store }: &mut Stage, dt: f32) {
        for at in 0..self.buffers.awake.len() {
            let Buffers { pushes, awake, met, .. } = &mut self.buffers;
            let (id, hung) = (awake[at], &mut self.all[awake[at]]);
            let Some(has_torn) = hung.work.outcome.take() else { continue };
            delivery::deliver(*host, soft, hung, |body| count(met, body), dt);
            pushes.extend(hung.work.solver.pushes().iter().filter_map(|push| {
                let (body, normal) =
                    (push.body.rigid().filter(|&body| store.piece_of(body).is_some())?, push.impulse.try_normalize()?);
                let (by, local_point, impulse) = (id.into(), push.point, push.impulse);
                Some(SoftPush { body, by, local_point, normal, impulse, approach_speed: 0.0 })
            }));
            if has_torn {
                delivery::release(*host, soft, hung);
                store.events.push(Event::ClothTorn(id));
            }
            if hung.cloth.has_self_collision() && hung.cloth.top_speed() > 0.3 {
                let bounds = hung.cloth.bounds();
                self.wake_layers(&bounds);
            }
        }
    }

    /// Once the engines have stepped, puts the cloths that are at rest to sleep.
    pub fn settle(&mut self, Stage { host, soft, .. }: Stage, dt: f32) {
        for (_, hung) in self.all.iter_mut().filter(|(_, hung)| hung.cloth.is_at_rest() && !hung.is_asleep()) {
            if delivery::settle(host, soft, hung) {
                let engines = Surroundings { host, soft };
                engines.find_neighbours(&hung.cloth, dt, &mut hung.work.neighbours);
                hung.asleep_among = Some(engines.fingerprint(&hung.work.neighbours));
            }
        }
    }
}

fn count(sorted: &[AnyBody], body: AnyBody) -> usize {
    sorted.partition_point(|&other| other <= body) - sorted.partition_point(|&other| other < body)
}

fn advance(hung: &mut Hung, waters: &Waters, (wind, time): (Wind, f64), gravity: Vec3, dt: f32) {
    if hung.is_asleep() {
        return;
    }
    let Hung { cloth, work: Work { solver, colliders, layer, outcome, .. }, .. } = hung;
    let (up, groups) = ((-gravity).normalize_or(Vec3::Y), cloth.groups());
    let may_be_wet = waters.volumes.iter().any(|(_, water)| cloth.is_near(&water.bounds));
    let flow = |point: Vec3| match may_be_wet.then(|| waters.around(&Aabb::new(point, point), groups, up)).flatten() {
        Some((_, water)) => Flow::new(water.current, water.density),
        None => Flow::air(wind.at(point, time)),
    };
    let around = ClothSurroundings::new(gravity).with_colliders(colliders).with_flow(&flow).with_layer(layer);
    // It is refused only while a body that it is tied to is past the limits of the world, and then waits for that.
    *outcome = solver.step(cloth, &around, dt).ok();
}
