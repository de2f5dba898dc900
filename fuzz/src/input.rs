//! Arguments from bytes: mostly sensible, so that calls get somewhere, and now and then absurd.

use kke::core::handle::Handle;
use kke::core::limits;
use kke::prelude::*;

const EXTREMES: [f32; 12] =
    [f32::NAN, f32::INFINITY, f32::MAX, 1e20, limits::COORDINATE, 1e4, 300.0, 1e-4, 1e-9, 1e-20, 1e-42, 0.0];

/// The bytes that are left. Past their end it gives zeros.
pub struct Input<'a>(pub &'a [u8]);

impl Input<'_> {
    pub fn is_spent(&self) -> bool {
        self.0.is_empty()
    }

    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub fn word(&mut self) -> u32 {
        u32::from_le_bytes([(); 4].map(|()| self.byte()))
    }

    pub fn flag(&mut self) -> bool {
        self.byte() % 2 == 1
    }

    pub fn below(&mut self, end: usize) -> usize {
        usize::from(self.byte()) % end.max(1)
    }

    pub fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Below `end`, or else past every limit.
    pub fn count(&mut self, end: usize) -> usize {
        if self.byte() == u8::MAX { self.one_of(&[usize::MAX, u32::MAX as usize, 1 << 31]) } else { self.below(end) }
    }

    pub fn extreme(&mut self) -> f32 {
        self.one_of(&EXTREMES) * self.one_of(&[1.0, 1.0, -1.0])
    }

    /// From `low` to `high`, or else extreme.
    pub fn number(&mut self, low: f32, high: f32) -> f32 {
        match self.byte() {
            255 => f32::from_bits(self.word()),
            248.. => self.extreme(),
            byte => low + (high - low) * f32::from(byte) / 248.0,
        }
    }

    pub fn vector(&mut self, reach: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.number(-reach, reach)))
    }

    pub fn size(&mut self) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.number(0.02, 0.5)))
    }

    pub fn point(&mut self) -> Vec3 {
        self.vector(1.0) + Vec3::Y
    }

    pub fn rotation(&mut self) -> Quat {
        let axis = self.vector(1.0);
        let raw = Quat::from_xyzw(axis.x, axis.y, axis.z, 0.5);
        match self.below(16) {
            0..8 => Quat::IDENTITY,
            15 => raw,
            _ => raw * raw.length_recip(),
        }
    }

    pub fn transform(&mut self) -> Transform {
        Transform::new(self.point(), self.rotation())
    }

    pub fn velocity(&mut self) -> Velocity {
        Velocity::new(self.vector(15.0), self.vector(10.0))
    }

    pub fn time_step(&mut self) -> f32 {
        if self.below(8) < 7 { 1.0 / 60.0 } else { self.number(0.0, 0.2) }
    }

    pub fn ray(&mut self) -> Ray {
        Ray::new(self.point(), self.vector(1.0)).with_max_distance(self.number(0.0, 20.0))
    }

    pub fn bounds(&mut self) -> Aabb {
        Aabb::around(self.vector(0.5), self.size())
    }

    pub fn material(&mut self) -> Material {
        let mut material =
            self.one_of(&[Material::WOOD, Material::STONE, Material::STEEL, Material::RUBBER, Material::JELLY]);
        match self.below(16) {
            8 => material.density = self.number(1.0, 2e4),
            9 => material.young = self.number(1e3, 1e7),
            10 => material.poisson = self.number(0.0, 0.5),
            11 => material.strength = self.number(1e2, 1e5),
            12 => material.yield_stress = self.number(1e2, 1e5),
            13 => material.fracture_energy = self.number(0.0, 1e3),
            14 => material.friction = self.number(0.0, 2.0),
            15 => material.restitution = self.number(0.0, 1.0),
            _ => {}
        }
        material
    }

    pub fn shape(&mut self) -> kke::core::Result<Shape> {
        let size = self.size();
        Ok(match self.below(9) {
            0 => Shape::sphere(size.x),
            1 => Shape::capsule(size.x, size.y),
            2 => Shape::cylinder(size.x, size.y),
            3 => Shape::cuboid(size),
            4 => Shape::hull(Vec::from_iter((0..self.below(12)).map(|_| self.vector(0.3))))?,
            5 => Shape::half_space(self.vector(1.0)),
            6 => Shape::height_field(&[(); 9].map(|()| self.number(0.0, 0.3)), self.count(5), [size.x, size.z])?,
            7 => Shape::mesh(&self.mesh()?)?,
            _ => Shape::compound([Shape::sphere(size.x), Shape::cuboid(size)].map(|part| (self.transform(), part)))?,
        })
    }

    /// Boxes that overlap, with corners moved and triangles dropped, turned or added.
    pub fn mesh(&mut self) -> kke::core::Result<TriMesh> {
        let boxes = (0..=self.below(3))
            .map(|_| TriMesh::cuboid(self.size())?.transformed(Transform::new(self.vector(0.3), self.rotation())));
        let boxes = boxes.collect::<Result<Vec<_>, _>>()?;
        let mesh = TriMesh::merged(&Vec::from_iter(&boxes))?;
        let (mut positions, mut triangles) = (mesh.positions().to_vec(), mesh.triangles().to_vec());
        for _ in 0..self.below(8) {
            let (vertex, triangle) = (self.below(positions.len()), self.below(triangles.len()));
            match self.below(5) {
                0 => positions[vertex] = self.vector(0.5),
                1 => triangles[triangle].reverse(),
                2 => _ = triangles.remove(triangle),
                3 => triangles.push([(); 3].map(|()| self.count(positions.len()) as u32)),
                _ => triangles.push(triangles[triangle]),
            }
        }
        TriMesh::new(positions, triangles)
    }

    /// One of those, which may be stale, or else a forged one.
    pub fn handle<H: Handle>(&mut self, known: &[H]) -> H {
        if known.is_empty() || self.byte() == u8::MAX {
            H::from_parts(self.count(8) as u32, self.count(3) as u32)
        } else {
            self.one_of(known)
        }
    }

    /// Makes one of the calls that every world answers.
    pub fn call_any(&mut self, world: &mut dyn PhysicsWorld) -> kke::core::Result<()> {
        match self.below(8) {
            0 => _ = world.raycast(&self.ray()),
            1 => _ = world.blast(&Blast::new(self.point(), self.number(0.0, 3.0), self.number(0.0, 30.0)))?,
            2 => world.query_bounds(&self.bounds(), &mut Vec::new()),
            3 => _ = world.stats(),
            _ => (0..=self.below(4)).try_for_each(|_| world.step(self.time_step()))?,
        }
        Ok(())
    }
}

/// Makes calls for as long as there are bytes, whatever is refused.
pub fn make_calls(bytes: &[u8], mut call: impl FnMut(&mut Input) -> kke::core::Result<()>) {
    const MOST_CALLS: usize = 64;
    let mut input = Input(bytes);
    (0..MOST_CALLS).all(|_| {
        call(&mut input).ok();
        !input.is_spent()
    });
}

/// What kke saves it must load.
pub fn reloaded<T: Stored>(value: &T) -> T {
    T::load(&value.save().expect("it is small")).expect("it was just saved")
}
