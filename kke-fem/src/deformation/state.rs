//! The deformed state of a body, inside its frame.

use crate::node_vectors::NodeVectors;
use crate::scratch::Scratch;
use crate::solid::{
    self, ElementState, IDENTITY_ROTATIONS, KernelMemory, PlasticStrain, Rotations, Solid, Strain, StrainSummary,
    kernels, strain,
};
use kke_core::simd::{LANES, Quatx8, Vec3x8};
use kke_core::{Mat3, Quat, SimdLevel, Vec3, dispatch, math};

#[derive(Clone, Debug)]
pub(crate) struct Deformation {
    pub displacement: NodeVectors,
    pub velocity: NodeVectors,
    /// Where the nodes are, from the frame's origin.
    pub arms: NodeVectors,
    pub inertia: Mat3,
    pub inverse_inertia: Mat3,
    pub plastic: PlasticStrain,
    /// Whether a pin has been moved inside the frame, which the linear tier cannot follow.
    pub pins_moved: bool,
    /// Of each element; empty in the linear tier.
    pub rotations: Vec<Rotations>,
    /// Whether those are held at the identity until a tangle is undone.
    pub rotations_frozen: bool,
    /// The mean rotation around each node, for the preconditioner.
    pub node_rotations: Vec<Rotations>,
    /// How far elements have turned since the nodes' rotations were taken from them, in radians at most.
    pub warp_error: f32,
    /// What the last pass over the elements found.
    pub summary: StrainSummary,
    /// The displacement at the linear tier's last such pass.
    pub summarised_at: NodeVectors,
    /// The elastic energy of the present displacement, if it has been measured.
    pub known_energy: Option<f32>,
    pub kernels: Scratch<KernelMemory>,
}

impl Deformation {
    pub fn new(solid: &Solid) -> Self {
        let zeros = NodeVectors::zeros(solid.panels());
        Self {
            displacement: zeros.clone(),
            velocity: zeros.clone(),
            arms: solid.rest.clone(),
            inertia: solid.mass.inertia,
            inverse_inertia: math::inverse_or_zero(solid.mass.inertia),
            plastic: PlasticStrain::default(),
            pins_moved: false,
            rotations: Vec::new(),
            rotations_frozen: false,
            node_rotations: Vec::new(),
            warp_error: 0.0,
            summary: StrainSummary::default(),
            summarised_at: zeros,
            known_energy: None,
            kernels: Scratch::default(),
        }
    }

    pub fn is_corotational(&self) -> bool {
        !self.rotations.is_empty()
    }

    /// Whether it has a state that the linear tier cannot represent, however small the strain.
    pub fn needs_corotational_tier(&self) -> bool {
        self.pins_moved || !self.plastic.is_empty()
    }

    pub fn enter_corotational_tier(&mut self, solid: &Solid) {
        if !self.is_corotational() {
            self.rotations.resize(solid.batches.count(), IDENTITY_ROTATIONS);
            self.node_rotations.resize(solid.panels(), IDENTITY_ROTATIONS);
            self.warp_error = 0.0;
        }
    }

    /// Brings the arms and the inertia up to date with the displacement.
    pub fn update_arms(&mut self, solid: &Solid, level: SimdLevel) {
        self.arms.assign(&solid.rest);
        self.inertia = dispatch!(level, simd => {
            self.arms.add_scaled(simd, &self.displacement, 1.0);
            solid::inertia(simd, &self.arms, &solid.masses)
        });
        self.inverse_inertia = math::inverse_or_zero(self.inertia);
    }

    /// Takes the displacement from a frame whose origin has moved by `offset`.
    pub fn recenter(&mut self, solid: &Solid, offset: Vec3) {
        for node in (0..(solid.panels() * LANES) as u32).filter(|&node| solid.node_mass(node) > 0.0) {
            self.displacement.add_at(node, -offset);
        }
    }

    /// Sets an element's rotation and permanent strain, as when a fragment inherits them.
    pub fn set_element(&mut self, solid: &Solid, element: usize, rotation: Option<Quat>, plastic: Option<Strain>) {
        self.enter_corotational_tier(solid);
        self.warp_error = f32::MAX;
        let parts = self.rotations[element / LANES].iter_mut().zip(rotation.unwrap_or_default().to_array());
        parts.for_each(|(lanes, part)| lanes.0[element % LANES] = part);
        if let Some(plastic) = plastic {
            self.plastic.set(&solid.batches, element, &plastic);
        }
    }

    /// Takes in a displacement that was set from outside. Returns the rotation by which the frame must turn.
    pub fn adopt(&mut self, solid: &Solid, level: SimdLevel) -> Quat {
        self.enter_corotational_tier(solid);
        self.update_arms(solid, level);
        let turn = (0..16).fold(Quat::IDENTITY, |turn, _| math::compose(turn, self.realign(solid, level, 1e-5)));
        (0..3).for_each(|_| self.summarise(solid, level));
        self.known_energy = Some(self.summary.energy);
        turn
    }

    /// Turns a free body's frame so that the displacement holds no rotation, if it holds over `tolerance` radians.
    pub fn realign(&mut self, solid: &Solid, level: SimdLevel, tolerance: f32) -> Quat {
        if solid.pinned {
            return Quat::IDENTITY;
        }
        let moment =
            dispatch!(level, simd => solid::resultant(simd, &solid.rest, &self.displacement, Some(&solid.masses))).1;
        // The mean of the two inertias is never less than the true slope, so this cannot overshoot.
        let angle = math::inverse_or_zero((self.inertia + solid.mass.inertia) * 0.5) * moment;
        if angle.length() <= tolerance {
            return Quat::IDENTITY;
        }
        let turn = math::exp(angle);
        dispatch!(level, simd => {
            let back = Quatx8::splat(simd, math::conjugate(turn));
            for ((displacement, arm), velocity) in self.displacement.iter_mut().zip(&*self.arms).zip(&mut *self.velocity) {
                let twice = back.xyz.cross(Vec3x8::load(simd, arm)) * 2.0;
                (Vec3x8::load(simd, displacement) + (twice * back.w + back.xyz.cross(twice))).store(displacement);
                back.rotate(Vec3x8::load(simd, velocity)).store(velocity);
            }
            for rotation in self.rotations.iter_mut().chain(&mut self.node_rotations) {
                (back * Quatx8::load(simd, rotation)).normalize().store(rotation);
            }
        });
        self.update_arms(solid, level);
        turn
    }

    /// Measures the strain of the present displacement, and fits the elements' rotations to it.
    pub fn summarise(&mut self, solid: &Solid, level: SimdLevel) {
        if self.rotations.is_empty() {
            self.summary = kernels::summarise(&solid.batches, level, &self.displacement, &mut self.kernels.0);
            self.summarised_at.assign(&self.displacement);
        } else {
            let state =
                ElementState { rotations: &mut self.rotations, plastic: &self.plastic, frozen: self.rotations_frozen };
            self.summary = kernels::linearise(
                &solid.batches,
                level,
                &self.displacement,
                state,
                &mut self.kernels.0,
                (0.0, &mut []),
            );
            self.warp_error += self.summary.correction;
        }
    }

    /// The elastic energy, in joules.
    pub fn elastic_energy(&self, solid: &Solid) -> f32 {
        let mut copy = self.clone();
        copy.summarise(solid, SimdLevel::Widest);
        copy.summary.energy
    }

    /// How an element has turned, in the corotational tier.
    pub fn rotation(&self, element: usize) -> Option<Quat> {
        self.rotations.get(element / LANES).map(|batch| Quat::from_array(batch.map(|part| part.0[element % LANES])))
    }

    /// An element's strain, less what is permanent.
    pub fn elastic_strain(&self, solid: &Solid, element: usize) -> Strain {
        let total = strain::of_element(solid, element, &self.displacement, self.rotation(element));
        if self.plastic.is_empty() {
            total
        } else {
            total.plus(&self.plastic.get(&solid.batches, element).scaled(-1.0))
        }
    }

    pub fn bytes(&self) -> usize {
        let vectors = [&self.displacement, &self.velocity, &self.arms, &self.summarised_at].map(NodeVectors::bytes);
        let rotations = (self.rotations.capacity() + self.node_rotations.capacity()) * size_of::<Rotations>();
        vectors.iter().sum::<usize>() + rotations + self.plastic.bytes() + self.kernels.0.bytes()
    }
}
