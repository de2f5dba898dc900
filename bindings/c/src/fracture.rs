//! Breaking a fragment, in three steps that any thread may do: evaluate a load, apply what fails, and split what is
//! left. Null `conditions` are the defaults.

use crate::damage::{Blast, Charge, Falloff};
use crate::fragments::{Fragment, FragmentId};
use crate::prelude::*;
use kke::core::check;
use kke::fracture::damage::{self, FractureCommand as Command, Load};

/// A fragment's circumstances, in its own frame.
#[def]
struct Conditions {
    /// In m/s^2. Default: 9.81 along -Y.
    #[default(damage::Conditions::new().gravity)]
    gravity: Vec3,
    /// Chooses the cracks. Default: 0.
    seed: u64,
}

fn conditions_of<'a>(fragment: &'a Fragment, conditions: Option<&Conditions>) -> damage::Conditions<'a> {
    let Conditions { gravity, seed, .. } = conditions.copied().unwrap_or_default();
    damage::Conditions::new().with_gravity(gravity).with_seed(seed).with_anchors(&fragment.anchors)
}

pub struct Evaluation {
    /// Its commands count along this fragment's bonds and chunks.
    fragment: Arc<damage::Fragment>,
    found: damage::Evaluation,
}

/// What a load would do to one fragment.
#[object(Evaluation)]
struct EvaluationId;

fn evaluate(fragment: FragmentId, load: &Load, conditions: Option<&Conditions>) -> Result<EvaluationId> {
    let fragment = fragment.get()?;
    let found = damage::evaluate(&fragment.bonded, load, &conditions_of(&fragment, conditions))?;
    Ok(EvaluationId::create(Evaluation { fragment: fragment.bonded, found }))
}

/// A force over a patch of surface.
#[value(damage::PatchForce = damage::PatchForce { point: Vec3::ZERO, normal: Vec3::ZERO, force: Vec3::ZERO, radius: 0.0 })]
struct PatchForce {
    /// The centre of pressure.
    point: Vec3,
    /// Of length 1, into the fragment.
    normal: Vec3,
    /// In N.
    force: Vec3,
    /// How far from the point the patch extends, in metres. It is zero under a ball.
    radius: f32,
}

/// An impact at a point.
#[def(damage::Striker = damage::Strike::new(Vec3::ZERO, Vec3::Y, 0.0, 0.0).striker)]
struct Strike {
    #[required]
    #[apart]
    point: Vec3,
    /// Into the fragment, of any length.
    #[required]
    #[apart]
    direction: Vec3,
    /// In joules, from the reduced mass and the closing speed.
    #[required]
    energy: f32,
    /// In m/s.
    #[required]
    speed: f32,
    /// Of the striker where they meet, in metres. Default: 0.05.
    radius: f32,
    /// The striker's Young's modulus, in Pa. Default: that of steel.
    young: f32,
    /// The way that a bullet moves, if not along `direction`.
    #[apart]
    travel: Option<Vec3>,
    /// Whether something backs the fragment, so that it cannot fly off. Default: no.
    #[apart]
    is_backed: bool,
    /// The impact and the reactions of what backs it, for an impact of 1 N. Default: none, for the impact alone.
    #[apart]
    forces: Slice<PatchForce>,
}

/// Evaluates an impact.
#[export]
fn kke_fragment_evaluate_strike(
    fragment: FragmentId,
    strike: &Strike,
    conditions: Option<&Conditions>,
) -> Result<EvaluationId> {
    let direction = check::direction("the direction", strike.direction)?;
    let mut load = damage::Strike::by(strike.mirrored(), strike.point, direction).with_backed(strike.is_backed);
    if strike.has_travel {
        load.travel = check::direction("the travel", strike.travel)?;
    }
    if !strike.forces.is_empty() {
        load.forces = strike.forces.iter().map(PatchForce::mirrored).collect();
    }
    evaluate(fragment, &Load::Strike(load), conditions)
}

/// Evaluates forces that last, on top of the fragment's own weight. With none, it is that weight alone.
#[export]
fn kke_fragment_evaluate_forces(
    fragment: FragmentId,
    forces: &[PatchForce],
    conditions: Option<&Conditions>,
) -> Result<EvaluationId> {
    evaluate(fragment, &Load::Steady(forces.iter().map(PatchForce::mirrored).collect()), conditions)
}

/// Evaluates a blast.
#[export]
fn kke_fragment_evaluate_blast(
    fragment: FragmentId,
    blast: &Blast,
    conditions: Option<&Conditions>,
) -> Result<EvaluationId> {
    evaluate(fragment, &Load::Blast(blast.cast()), conditions)
}

/// Evaluates a charge.
#[export]
fn kke_fragment_evaluate_charge(
    fragment: FragmentId,
    charge: &Charge,
    conditions: Option<&Conditions>,
) -> Result<EvaluationId> {
    evaluate(fragment, &Load::Charge(charge.cast()), conditions)
}

/// Evaluates something that nothing can stop, which overlaps it at `points` and is `depth` metres in.
#[export]
fn kke_fragment_evaluate_ram(
    fragment: FragmentId,
    points: &[Vec3],
    direction: Vec3,
    depth: f32,
    conditions: Option<&Conditions>,
) -> Result<EvaluationId> {
    let direction = check::direction("the direction", direction)?;
    evaluate(fragment, &Load::Ram { points: points.to_vec(), direction, depth }, conditions)
}

/// A stress on every bond in a box or an ellipsoid.
#[def(damage::Region = damage::Region::cuboid(Vec3::ZERO, Vec3::ZERO))]
struct Strain {
    /// Where its centre is, and how it is turned.
    #[required]
    transform: Transform,
    #[required]
    half_extents: Vec3,
    /// At full weight, in Pa.
    #[required]
    #[apart]
    stress: f32,
    /// Whether it is the ellipsoid within that box. Default: no.
    is_round: bool,
    /// Whether anchors inside it let go. Default: no.
    #[apart]
    releases_anchors: bool,
    /// Default: none.
    falloff: Falloff,
}

/// Evaluates such a stress.
#[export]
fn kke_fragment_evaluate_strain(
    fragment: FragmentId,
    strain: &Strain,
    conditions: Option<&Conditions>,
) -> Result<EvaluationId> {
    let Strain { stress, releases_anchors, .. } = *strain;
    evaluate(fragment, &Load::Field { region: strain.mirrored(), stress, releases_anchors }, conditions)
}

/// Evaluates a crack right across, in the plane through `point`.
#[export]
fn kke_fragment_evaluate_snap(
    fragment: FragmentId,
    point: Vec3,
    normal: Vec3,
    conditions: Option<&Conditions>,
) -> Result<EvaluationId> {
    evaluate(fragment, &Load::Snap { point, normal: check::direction("the normal", normal)? }, conditions)
}

/// Evaluates everything giving way around `point`.
#[export]
fn kke_fragment_evaluate_shatter(
    fragment: FragmentId,
    point: Vec3,
    conditions: Option<&Conditions>,
) -> Result<EvaluationId> {
    evaluate(fragment, &Load::Shatter(point), conditions)
}

/// An evaluation by a rule of your own: these bonds break, as `kke_fragment_get_bonds` counts them.
#[export]
fn kke_fragment_choose_bonds(fragment: FragmentId, bonds: &[u32]) -> Result<EvaluationId> {
    let (fragment, mut found) = (fragment.get()?.bonded, damage::Evaluation::default());
    bonds.iter().try_for_each(|&bond| check::index("bond", bond as usize, fragment.graph().bonds.len()))?;
    found.commands.extend(bonds.iter().copied().map(Command::BreakBond));
    Ok(EvaluationId::create(Evaluation { fragment, found }))
}

/// What an evaluation found.
#[record(damage::Evaluation)]
struct EvaluationInfo {
    /// How many things fail. It is 0 if the fragment holds.
    #[apart]
    command_count: u32,
    /// The worst stress over the strength there.
    utilization: f32,
    /// Where it gives first.
    point: Vec3,
    /// The energy that it takes from a strike, in joules. The striker keeps the rest.
    absorbed: f32,
    /// Whether the striker comes out behind.
    #[apart]
    went_through: bool,
    /// Whether it does so by a hole that is too tight for a rigid engine, so that you must move it to `exit`.
    #[apart]
    is_perforation: bool,
    /// Where it comes out.
    #[apart]
    exit: Vec3,
    reserved: [u32; 6],
}

/// Describes an evaluation.
#[export]
fn kke_evaluation_get_info(evaluation: EvaluationId) -> Result<EvaluationInfo> {
    let found = &evaluation.read()?.found;
    let mut info = EvaluationInfo { command_count: found.commands.len().cast(), ..EvaluationInfo::mirror(found) };
    if let Some(exit) = found.exit {
        (info.went_through, info.is_perforation, info.exit) = (true, exit.is_perforation, exit.point);
    }
    Ok(info)
}

#[derive(Clone)]
pub struct Damaged {
    fragment: Fragment,
    damaged: damage::Damaged,
}

/// A copy of a fragment in which bonds are broken, and chunks are cut or dented.
#[object(Damaged)]
struct DamagedId;

/// Carries out evaluations of this fragment, all together. This is where chunks are cut, so it is the costly step.
#[export]
fn kke_fragment_apply(
    fragment: FragmentId,
    evaluations: &[EvaluationId],
    conditions: Option<&Conditions>,
) -> Result<DamagedId> {
    let (fragment, mut commands) = (fragment.get()?, Vec::new());
    for evaluation in evaluations {
        let evaluation = evaluation.read()?;
        if !Arc::ptr_eq(&evaluation.fragment, &fragment.bonded) {
            return Err(Error::new(Status::Foreign, "an evaluation is of another fragment"));
        }
        commands.extend_from_slice(&evaluation.found.commands);
    }
    let damaged = damage::apply(&fragment.bonded, &commands, &conditions_of(&fragment, conditions))?;
    Ok(DamagedId::create(Damaged { fragment, damaged }))
}

/// What has given way.
#[record]
struct DamagedInfo {
    /// Whether nothing has changed after all.
    is_intact: bool,
    /// Whether a chunk was cut or dented, so that the mesh and the collider are out of date.
    is_reshaped: bool,
    island_count: u32,
    broken_bond_count: u32,
    /// That of opening the cracks, in joules.
    work: f32,
    /// How deep it was dented or how far it was bent, in metres.
    dent: f32,
    reserved: [u32; 3],
}

/// Describes the damage.
#[export]
fn kke_damaged_get_info(damaged: DamagedId) -> Result<DamagedInfo> {
    let damaged = &damaged.read()?.damaged;
    Ok(DamagedInfo {
        is_intact: damaged.is_intact(),
        is_reshaped: damaged.is_reshaped(),
        island_count: damaged.islands().count().cast(),
        broken_bond_count: damaged.broken_bonds().len().cast(),
        work: damaged.work(),
        dent: damaged.dent(),
        ..Default::default()
    })
}

/// Chunks that still hang together after a break.
#[record(damage::Island)]
struct Island {
    /// A new id to destroy.
    #[apart]
    fragment: FragmentId,
    /// Away from its fresh cracks: of length 1 if they are all on one side, and 0 if they surround it.
    way_out: Vec3,
    /// Whether it is what filled a bullet's hole.
    is_plug: bool,
    reserved: [u32; 3],
}

/// Makes a fragment of each island, if `islands` has room. Together they have the mass of the one that they replace.
#[export]
fn kke_damaged_split(damaged: DamagedId, islands: &mut List<Island>) -> Result {
    let Damaged { fragment: Fragment { bonded, anchors }, damaged } = damaged.get()?;
    let record = |island: damage::Island| {
        let record = Island::mirror(&island);
        let fragment = Fragment { bonded: island.fragment.into(), anchors: anchors.clone() };
        Island { fragment: FragmentId::create(fragment), ..record }
    };
    islands.create(damaged.islands().count(), || Ok(damage::split(&bonded, damaged).into_iter().map(record)))
}
