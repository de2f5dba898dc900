//! The rigs and crowds of src/jiggle.ts.

use crate::assets::Built;
use crate::boundary::{Fields, Flat, Packed, Read, Result, Value, Write};
use crate::simulations::keep;
use crate::skeletons::Pose;
use kke::core::{Skeleton, Stored, Vec3, check};
use kke::jiggle::{
    self, ChainDef, ChainKind, Collider, Crowd, DebugPoint, JiggleSettings, LinkDef, Placement, Rig, RigDef, Setup,
    SetupOptions, Skin, Surroundings, ZoneDef, ZoneOffset,
};

words!(ChainKind: Hair, Tail, Ear, Cape, Skirt, Breast, Glute);

impl Packed for ZoneOffset {
    const ARRAY: u32 = f32::ARRAY;
    const STRIDE: usize = size_of::<Self>() / size_of::<f32>();
}

/// A `JiggleSettingsLike`, which changes `base` if it names no preset.
fn settings_over(base: JiggleSettings, value: Value) -> Result<JiggleSettings> {
    let presets = [
        ("tail", JiggleSettings::DEFAULT),
        ("hair", JiggleSettings::HAIR),
        ("ear", JiggleSettings::EAR),
        ("cloth", JiggleSettings::CLOTH),
        ("breast", JiggleSettings::BREAST),
        ("glute", JiggleSettings::GLUTE),
        ("skin_zone", JiggleSettings::SKIN_ZONE),
    ];
    let (fields, mut settings) = Fields::with_preset(value, base, &presets)?;
    let Some(mut fields) = fields else { return Ok(settings) };
    options!(fields => settings: stiffness, soften, stretch, max_stretch, drag, air_drag, gravity, angle_limit);
    options!(fields => settings: radius, blend);
    fields.finish(settings)
}

impl Read for ChainDef {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let mut chain = Self::new(fields.required("root")?);
        options!(fields => chain: excluded, tip, layers);
        fields.with("settings", |value| settings_over(chain.settings, value).map(|own| chain.settings = own))?;
        fields.with("along", |list| {
            for (index, (share, value)) in list.read::<Vec<(f32, Value)>>()?.into_iter().enumerate() {
                chain.along.push((share, settings_over(chain.settings, value).map_err(|error| error.at(1).at(index))?));
            }
            Ok(())
        })?;
        fields.finish(chain)
    }
}

impl Read for ZoneDef {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let mut zone =
            Self::new(fields.required("bone")?, fields.required::<Vec3>("center")?, fields.required("radius")?);
        options!(fields => zone: max_offset);
        fields.with("settings", |value| settings_over(zone.settings, value).map(|own| zone.settings = own))?;
        fields.finish(zone)
    }
}

impl Read for LinkDef {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let [first, second] = fields.required("roots")?;
        let mut link = Self::new(first, second);
        options!(fields => link: stiffness);
        fields.finish(link)
    }
}

impl Read for Collider {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let tag = fields.tag(&["sphere", "capsule", "plane"])?;
        let mut vector = |name| fields.required::<Vec3>(name);
        let collider = match tag {
            "sphere" => Self::sphere(vector("center")?, fields.required("radius")?),
            "capsule" => Self::capsule(vector("start")?, vector("end")?, fields.required("radius")?),
            _ => Self::plane(vector("point")?, vector("normal")?),
        };
        let collider = fields.optional("bone")?.map_or(collider, |bone| collider.on_bone(bone));
        let collider = fields.optional("layers")?.map_or(collider, |layers| collider.with_layers(layers));
        fields.finish(collider)
    }
}

impl Write for Collider {
    fn write(&self) {
        let (bone, layers) = (self.bone(), self.layers());
        match (self.as_capsule(), self.as_plane().unwrap_or_default()) {
            (Some(([start, end], radius)), _) => tagged!(Capsule, start, end, radius, bone, layers),
            (None, [point, normal]) => tagged!(Plane, point, normal, bone, layers),
        }
    }
}

impl Read for RigDef {
    fn read(value: Value) -> Result<Self> {
        let (mut fields, mut def) = (Fields::of(value)?, Self::new());
        options!(fields => def: chains, zones, links, colliders, size, teleport_distance);
        fields.finish(def)
    }
}

impl Read for Placement {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        let mut placement = Self::new(fields.transform()?);
        options!(fields => placement: scale, frame, weight);
        fields.finish(placement)
    }
}

/// [`Surroundings`] that own their colliders.
struct Around(Surroundings<'static>, Vec<Collider>);

impl Read for Around {
    fn read(value: Value) -> Result<Self> {
        let (mut fields, mut air) = (Fields::of(value)?, Surroundings::new());
        options!(fields => air: gravity, wind);
        let colliders = fields.optional("colliders")?.unwrap_or_default();
        fields.finish(Self(air, colliders))
    }
}

impl Around {
    fn borrow(&self) -> Surroundings<'_> {
        self.0.with_colliders(&self.1)
    }
}

impl Read for SetupOptions {
    fn read(value: Value) -> Result<Self> {
        let (mut fields, mut options) = (Fields::of(value)?, Self::new());
        options!(fields => options: soft_tissue, bust, glutes, belly, thighs);
        fields.finish(options)
    }
}

/// The arrays that a [`Skin`] borrows.
struct SkinData {
    positions: Flat<Vec<Vec3>>,
    normals: Flat<Vec<Vec3>>,
    bones: Flat<Vec<[u16; 4]>>,
    weights: Flat<Vec<[f32; 4]>>,
}

impl Read for SkinData {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::of(value)?;
        Ok(Self {
            positions: fields.required("positions")?,
            normals: fields.optional("normals")?.unwrap_or_default(),
            bones: fields.required("bones")?,
            weights: fields.required("weights")?,
        })
    }
}

impl SkinData {
    fn borrow(&mut self) -> kke::core::Result<Skin<'_>> {
        self.normals.0.iter().try_for_each(|&normal| check::vector("a normal", normal))?;
        Skin::new(&mut self.positions.0, &mut self.bones.0, &mut self.weights.0)?.with_normals(&mut self.normals.0)
    }
}

struct SetUp {
    setup: Setup,
    bones: Skeleton,
    skins: Vec<SkinData>,
}

writes! {
    JiggleSettings: |settings| object!(
        ..settings => stiffness, soften, stretch, max_stretch, drag, air_drag, gravity, angle_limit, radius, blend
    ),
    ChainDef: |chain| object!(..chain => root, settings, along, excluded, tip, layers),
    ZoneDef: |zone| object!(..zone => bone, center, radius, max_offset, settings),
    LinkDef: |link| object!(..link => roots, stiffness),
    RigDef: |def| object!(..def => chains, zones, links, colliders, size, teleport_distance),
    DebugPoint: |point| object!(..point => bone, start, position, target, swing, stretch),
    SkinData: |skin| object!(..skin => positions, normals, bones, weights),
    SetUp: |all| object!(
        ..all => bones, skins;
        def: all.setup.def,
        kinds: all.setup.kinds,
        missing: Vec::from_iter(all.setup.missing.iter().map(ToString::to_string)),
    ),
}

simulation!(Rig: rig_snapshot, rig_restore, rig_forget, rig_save, rig_load, rig_state_hash);
simulation!(Crowd: crowd_snapshot, crowd_restore, crowd_forget, crowd_save, crowd_load, crowd_state_hash);

calls!(
    fn rig_new(skeleton: Built<Skeleton>, def: RigDef) {
        keep(Rig::new(&skeleton, &def)?)
    }

    fn rig_update(rig: &mut Rig, animated: Pose, dt: f32, placement: Placement, surroundings: Around) {
        placement.validate()?;
        let mut pose = animated;
        rig.update_in_place(&mut pose.0, &placement, &surroundings.borrow(), dt)?;
        pose
    }

    fn rig_reset(rig: &mut Rig) {
        rig.reset()
    }

    fn rig_is_asleep(rig: &mut Rig) {
        rig.state().is_asleep()
    }

    fn rig_zones(rig: &mut Rig) {
        Flat::from_iter(rig.state().zones())
    }

    fn rig_points(rig: &mut Rig) {
        Vec::from_iter(rig.state().points())
    }

    fn crowd_new(skeleton: Built<Skeleton>, def: RigDef, count: usize) {
        keep(Crowd::new(&skeleton, &def, count)?)
    }

    fn crowd_update(crowd: &mut Crowd, animated: Value, dt: f32, placements: Vec<Placement>, surroundings: Around) {
        let mut poses = Pose::unchecked(animated).map_err(|error| error.within("animated"))?;
        crowd.update_in_place(&mut poses.0, &placements, &surroundings.borrow(), dt)?;
        poses
    }

    fn crowd_resize(crowd: &mut Crowd, count: usize) {
        crowd.resize(count)?
    }

    fn crowd_reset(crowd: &mut Crowd, character: usize) {
        crowd.reset(character)?
    }

    fn crowd_zones(crowd: &mut Crowd, character: usize) {
        Flat::from_iter(crowd.state(character)?.zones())
    }

    fn apply_zones(zones: Flat<Vec<ZoneOffset>>, positions: Flat<Vec<Vec3>>) {
        bytemuck::cast_slice(&zones.0).iter().try_for_each(|&number| check::finite("a zone", number))?;
        let mut positions = positions;
        jiggle::apply_zones(zones.0, &mut positions.0);
        positions
    }

    fn set_up_character(skeleton: Built<Skeleton>, skins: Vec<SkinData>, options: SetupOptions) {
        let (mut bones, mut skins) = (skeleton.clone(), skins);
        let mut borrowed = skins.iter_mut().map(SkinData::borrow).collect::<Result<Vec<_>, _>>()?;
        let setup = jiggle::set_up_character(&mut bones, &mut borrowed, &options)?;
        SetUp { setup, bones, skins }
    }
);
