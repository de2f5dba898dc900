//! Golden files that are edited and given right checksums, so that the edits reach the decoders.

use crate::input::Input;
use kke::bridge::{BreakCommand, PropState, Recording};
use kke::fem::{SoftAsset, SoftBody, SoftBodyDef, SoftWorld};
use kke::jiggle::{BoneTransform, Crowd, Jelly, JellySolver, JellyWorld, Placement, Rig, Surroundings};
use kke::prelude::*;
use kke::rigid::{Character, RigidWorld};
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::{Arc, LazyLock};

const HEADER: usize = 24;
const STEP: f32 = 1.0 / 60.0;

/// Loads an edited file of any kind in the present format, and uses whatever is not refused.
pub fn decode(bytes: &[u8]) {
    static FILES: LazyLock<Goldens> = LazyLock::new(|| Goldens::read("format-2"));
    try_decode(&FILES, &mut Input(bytes)).ok();
}

/// The same for format 1, which has decoders of its own.
pub fn migrate(bytes: &[u8]) {
    static FILES: LazyLock<Goldens> = LazyLock::new(|| Goldens::read("format-1"));
    try_decode(&FILES, &mut Input(bytes)).ok();
}

/// One format's files, by name. They are read at run time, since the package does not hold them.
struct Goldens(BTreeMap<OsString, Vec<u8>>);

impl Goldens {
    fn read(format: &str) -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/stored").join(format);
        let paths = folder.read_dir().expect("the golden files are missing").flatten().map(|entry| entry.path());
        let files = paths.filter(|path| path.extension().is_some_and(|extension| extension == "kke"));
        Self(files.filter_map(|path| Some((path.file_stem()?.to_owned(), std::fs::read(&path).ok()?))).collect())
    }

    fn get(&self, name: &str) -> &[u8] {
        &self.0[OsStr::new(name)]
    }
}

fn try_decode(files: &Goldens, input: &mut Input) -> Result<(), Box<dyn std::error::Error>> {
    let (mut world, mut pose) = (World::new(), [BoneTransform::at(Vec3::X * 0.1); 6]);
    let (placements, around) = ([Placement::default(); 2], Surroundings::new());
    world.add_body(&BodyDef::fixed(Shape::half_space(Vec3::Y)))?;
    match input.below(files.0.len()) {
        0 => _ = world.add_body(&BodyDef::new(edited(files.get("shape"), input)?))?,
        1 => {
            let prop = world.add_prop(&PropDef::new(edited::<Breakable>(files.get("breakable"), input)?))?;
            world.step(STEP).and_then(|()| world.shatter(prop))?;
        }
        2 => world = World::with_host(edited(files.get("rigid-world"), input)?),
        3 => {
            let mut host = RigidWorld::load(files.get("rigid-world"))?;
            edited::<Character>(files.get("character"), input)?.step(&mut host, Vec3::X, STEP)?;
        }
        4 => {
            let asset = Arc::new(edited::<SoftAsset>(files.get("soft-asset"), input)?);
            world.soft_mut().add_body(&SoftBodyDef::new(&asset))?;
        }
        5 => _ = world.soft_mut().insert_body(edited::<SoftBody>(files.get("soft-body"), input)?)?,
        6 => use_world(&mut edited::<SoftWorld>(files.get("soft-world"), input)?)?,
        7 => edited::<Rig>(files.get("rig"), input)?.update_in_place(&mut pose[..3], &placements[0], &around, STEP)?,
        8 => _ = edited::<Crowd>(files.get("crowd"), input)?.update_in_place(&mut pose, &placements, &around, STEP)?,
        9 => {
            _ = JellySolver::new(Default::default())?.step(&mut [edited::<Jelly>(files.get("jelly"), input)?], &mut [])
        }
        10 => use_world(&mut edited::<JellyWorld>(files.get("jelly-world"), input)?)?,
        11 => world = edited(files.get("world"), input)?,
        12 => {
            let recording = edited::<Recording>(files.get("recording"), input)?;
            recording.poses_at(0.03, &mut Vec::new());
            world.resume(&recording, 0.06, Vec3::ZERO)?;
        }
        13 => {
            let prop = world.add_prop(&PropDef::new(Breakable::load(files.get("breakable"))?))?;
            world.apply_break(prop, &edited::<BreakCommand>(files.get("break-command"), input)?)?;
        }
        14 => world = edited(files.get("outdoors"), input)?,
        _ => {
            // The golden state is of this prop.
            let plank = bake(&TriMesh::cuboid([0.3, 0.1, 0.02])?, &BakeOptions::new(Kind::Metal).solid())?;
            let prop = world.add_prop(&PropDef::new(plank))?;
            world.set_prop_state(prop, &edited::<PropState>(files.get("prop-state"), input)?)?;
        }
    }
    use_world(&mut world)?;
    world.pieces().for_each(|piece| _ = piece.mesh());
    world.clear_props();
    Ok(())
}

fn use_world(world: &mut dyn PhysicsWorld) -> kke::core::Result<()> {
    world.raycast(&Ray::new([0.1, 3.0, 0.0], Vec3::NEG_Y));
    world.step(STEP)?;
    world.blast(&Blast::new(Vec3::ZERO, 3.0, 10.0))?;
    (0..2).try_for_each(|_| world.step(STEP))
}

fn edited<T: Stored>(file: &[u8], input: &mut Input) -> Result<T, kke::core::LoadError> {
    let (mut header, mut payload) = (file[..HEADER].to_vec(), file[HEADER..].to_vec());
    for _ in 0..=input.below(3) {
        let at = input.word() as usize % payload.len().max(1);
        let patch = match input.below(8) {
            0 | 1 => vec![input.byte()],
            2 | 3 => vec![input.byte() % 4],
            4 => input.extreme().to_le_bytes().into(),
            5 => input.word().to_le_bytes().into(),
            6 => payload.iter().copied().skip(input.word() as usize % payload.len().max(1)).take(8).collect(),
            _ => {
                payload.drain(at..payload.len().min(at + input.below(64)));
                continue;
            }
        };
        payload[at..].iter_mut().zip(patch).for_each(|(old, new)| *old = new);
    }
    header.truncate(12);
    header.extend([payload.len() as u32, crc32fast::hash(&payload)].map(u32::to_le_bytes).as_flattened());
    header.extend(crc32fast::hash(&header).to_le_bytes());
    T::load(&[header, payload].concat())
}
