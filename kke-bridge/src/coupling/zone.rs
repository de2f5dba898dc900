//! Which deformables a step may move, and which rigid bodies they may meet.

use kke_core::{Aabb, AnyBody, BodyId, JointModel, Motion, PhysicsWorld, RigidHost, SoftBodyId, Touch};
use kke_fem::{SoftBody, SoftWorld};
use std::ops::Range;

/// Bodies this close to a deformable's path are mirrored, in metres.
const MARGIN: f32 = 0.03;
/// How many layers of neighbours are mirrored behind the dynamic bodies that are near, and how many in all.
/// Joints are followed through any number of layers. Bodies further back are taken to stand still.
const NEIGHBOUR_LAYERS: usize = 3;
const MOST_NEIGHBOURS: usize = 48;

#[derive(Clone, Debug, Default)]
pub(crate) struct Zone {
    /// The deformables that this step may move, and the bodies that they may meet. Both sorted.
    pub deformables: Vec<SoftBodyId>,
    pub rigid: Vec<BodyId>,
    /// Everything that each of those deformables can reach.
    pub regions: Vec<Aabb>,
    /// What those bodies touch and are joined to, and where in the two lists each that can move is, sorted by body.
    touches: Vec<Touch>,
    joints: Vec<JointModel>,
    ranges: Vec<(BodyId, [Range<usize>; 2])>,
    bodies: Vec<BodyId>,
    found: Vec<AnyBody>,
}

impl Zone {
    pub fn clear(&mut self) {
        self.deformables.clear();
        self.rigid.clear();
        self.regions.clear();
    }

    /// `paths` are those of what moves among the deformables without a mirror.
    pub fn find(
        &mut self,
        host: &dyn RigidHost,
        soft: &SoftWorld,
        paths: impl Iterator<Item = Aabb>,
        may_mirror: &dyn Fn(BodyId) -> bool,
        dt: f32,
    ) {
        self.found.clear();
        paths.for_each(|path| soft.query_bounds(&path, &mut self.found));
        self.deformables.extend(self.found.iter().filter_map(|found| found.soft()));
        self.find_deformables(host, soft, may_mirror, dt);
        self.find_rigid(host, soft, dt);
        self.rigid.retain(|&body| may_mirror(body));
    }

    /// The contact points of one of the bodies.
    pub fn touches(&self, body: BodyId) -> &[Touch] {
        &self.touches[self.ranges_of(body)[0].clone()]
    }

    pub fn joints(&self, body: BodyId) -> &[JointModel] {
        &self.joints[self.ranges_of(body)[1].clone()]
    }

    fn ranges_of(&self, body: BodyId) -> [Range<usize>; 2] {
        self.ranges.binary_search_by_key(&body, |entry| entry.0).map_or([0..0, 0..0], |at| self.ranges[at].1.clone())
    }

    /// The awake deformables, the sleeping ones that something moves into, and those that they touch in turn.
    fn find_deformables(
        &mut self,
        host: &dyn RigidHost,
        soft: &SoftWorld,
        may_mirror: &dyn Fn(BodyId) -> bool,
        dt: f32,
    ) {
        let (bodies, found) = (&mut self.bodies, &mut self.found);
        self.deformables.extend(soft.awake_bodies().map(|(id, _)| id));
        bodies.clear();
        host.awake_bodies(bodies);
        for &body in bodies.iter().filter(|&&body| may_mirror(body)) {
            let (Ok(state), Ok(Some(bounds))) = (host.state(body), host.shape_bounds(body)) else { continue };
            let swing = 0.5 * bounds.size().length() * (state.velocity.angular.length() * dt).min(1.0);
            found.clear();
            soft.query_bounds(
                &bounds.transformed(&state.transform).swept(state.velocity.linear * dt).grown(MARGIN + swing),
                found,
            );
            if state.awake && !found.is_empty() {
                self.rigid.push(body);
                self.deformables.extend(found.iter().filter_map(|found| found.soft()));
            }
        }
        self.deformables.sort_unstable();
        self.deformables.dedup();

        let (known, mut next) = (self.deformables.len(), 0);
        let any_sleeps = soft.bodies().nth(soft.awake_bodies().len()).is_some();
        while let Some(&id) = self.deformables.get(next).filter(|_| any_sleeps) {
            found.clear();
            soft.body(id).map(|body| soft.query_bounds(&path(body, dt), found)).ok();
            for neighbour in found.iter().filter_map(|found| found.soft()) {
                if self.deformables[..known].binary_search(&neighbour).is_err()
                    && !self.deformables[known..].contains(&neighbour)
                {
                    self.deformables.push(neighbour);
                }
            }
            next += 1;
        }
        self.deformables.sort_unstable();
    }

    fn find_rigid(&mut self, host: &dyn RigidHost, soft: &SoftWorld, dt: f32) {
        self.found.clear();
        self.regions.extend(self.deformables.iter().filter_map(|&id| soft.body(id).ok()).map(|body| path(body, dt)));
        self.regions.iter().for_each(|region| host.query_bounds(region, &mut self.found));
        self.rigid.extend(self.found.iter().copied().filter_map(AnyBody::rigid));
        self.rigid.sort_unstable();
        self.rigid.dedup();
        self.add_neighbours(host);
    }

    fn add_neighbours(&mut self, host: &dyn RigidHost) {
        let Self { rigid, bodies, touches, joints, ranges, .. } = self;
        let (most, is_static) =
            (rigid.len() + MOST_NEIGHBOURS, |body| host.state(body).is_ok_and(|s| s.motion == Motion::Static));
        bodies.clone_from(rigid);
        touches.clear();
        joints.clear();
        ranges.clear();
        // The last layer is asked too, for what it stands on.
        let mut layer = 0;
        while !bodies.is_empty() {
            let (first_touch, first_joint) = (touches.len(), joints.len());
            for body in bodies.drain(..).filter(|&body| !is_static(body)) {
                let starts = [touches.len(), joints.len()];
                host.touches(body, touches);
                host.joint_models(body, joints);
                ranges.push((body, [starts[0]..touches.len(), starts[1]..joints.len()]));
            }
            let joined = joints[first_joint..].iter().flat_map(|joint| joint.first.into_iter().chain([joint.second]));
            let touched = touches[first_touch..].iter().map(|touch| touch.other).filter(|_| layer < NEIGHBOUR_LAYERS);
            for other in joined.chain(touched) {
                if let Err(at) = rigid.binary_search(&other)
                    && rigid.len() < most
                    && !is_static(other)
                {
                    rigid.insert(at, other);
                    bodies.push(other);
                }
            }
            layer += 1;
        }
        ranges.sort_unstable_by_key(|entry| entry.0);
    }
}

/// Everything that a deformable can reach in a step, spin and wobble included.
fn path(body: &SoftBody, dt: f32) -> Aabb {
    let (bounds, velocity) = (body.bounds(), body.velocity());
    let size = bounds.size().length();
    bounds
        .grown(MARGIN + velocity.linear.length() * dt + size * (0.05 + 0.5 * (velocity.angular.length() * dt).min(1.0)))
}
