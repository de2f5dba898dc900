//! What jiggles on a character: hair, tails, cloth and soft tissue. Positions are in model space, at rest.

use crate::prelude::*;
use crate::skeletons::SkeletonId;
use kke::core::check;
use kke::jiggle;

/// How a chain or a zone moves. Lengths are stated for a body of 1.8 m. Start from `kke_jiggle_settings_from_preset`.
#[value(jiggle::JiggleSettings = jiggle::JiggleSettings::DEFAULT)]
struct JiggleSettings {
    /// The pull of the animated pose, from 0 to 1.
    stiffness: f32,
    /// How much weaker that is near the pose, from 0 to 1.
    soften: f32,
    /// How freely a bone changes length, from 0 to 1.
    stretch: f32,
    /// The share of its swing that a point loses in a step.
    drag: f32,
    /// The share of its speed through the air that a point loses in a step. Wind acts through it.
    air_drag: f32,
    /// Multiplies gravity.
    gravity: f32,
    /// How much of the motion is shown, from 0 to 1.
    blend: f32,
    /// How far a bone may turn from its animated direction, in radians.
    angle_limit: f32,
    /// The factor by which a bone may grow or shrink.
    max_stretch: f32,
    /// How far a point stays from colliders, in metres.
    radius: f32,
}

/// The settings that kke knows.
#[choice]
enum JigglePreset {
    Tail,
    Hair,
    Ear,
    Cloth,
    Breast,
    Glute,
    SkinZone,
}

/// Settings that suit one kind of thing.
#[export]
fn kke_jiggle_settings_from_preset(preset: JigglePreset) -> Result<JiggleSettings> {
    let settings = match preset {
        JigglePreset::Tail => jiggle::JiggleSettings::DEFAULT,
        JigglePreset::Hair => jiggle::JiggleSettings::HAIR,
        JigglePreset::Ear => jiggle::JiggleSettings::EAR,
        JigglePreset::Cloth => jiggle::JiggleSettings::CLOTH,
        JigglePreset::Breast => jiggle::JiggleSettings::BREAST,
        JigglePreset::Glute => jiggle::JiggleSettings::GLUTE,
        JigglePreset::SkinZone => jiggle::JiggleSettings::SKIN_ZONE,
    };
    Ok(settings.cast())
}

#[derive(Default)]
pub struct RigSetup {
    pub def: jiggle::RigDef,
    missing: Vec<jiggle::BodyPart>,
}

/// The chains, zones, links and colliders of a character. They are checked when a rig is made of them.
#[object(RigSetup)]
struct RigSetupId;

/// A setup in which nothing moves yet.
#[export]
fn kke_rig_setup_create() -> Result<RigSetupId> {
    Ok(RigSetupId::create(RigSetup::default()))
}

/// What `kke_skeleton_set_up` does. Sizes are in metres on a body of 1.8 m, from -0.2 to 0.2.
#[def(jiggle::SetupOptions = jiggle::SetupOptions::new())]
struct SetupOptions {
    /// Whether to add soft tissue, and not only the chains that have bones already. Default: yes.
    soft_tissue: bool,
    /// How far to swell the breasts. Default: 0.
    bust: f32,
    /// The same for the buttocks.
    glutes: f32,
    /// The same for the belly.
    belly: f32,
    /// The same for the thighs.
    thighs: f32,
}

/// A vertex of a skinned mesh, in the skeleton's rest pose.
#[value]
struct SkinVertex {
    position: Vec3,
    normal: Vec3,
    bone_0: u32,
    bone_1: u32,
    bone_2: u32,
    bone_3: u32,
    /// Of those four bones.
    weights: Vec4,
}

/// Finds or makes all that should jiggle on a humanoid or a quadruped. It may append bones to the skeleton, and then
/// moves weights onto them in `skin`, which holds the vertices of all its meshes or none.
#[export]
fn kke_skeleton_set_up(
    skeleton: SkeletonId,
    skin: &mut [SkinVertex],
    options: Option<&SetupOptions>,
) -> Result<RigSetupId> {
    // No skeleton has the last of these bones, so an index that does not fit is still refused.
    let narrow = |bone| u16::try_from(bone).unwrap_or(u16::MAX);
    let mut bones = Vec::from_iter(skin.iter().map(|at| [at.bone_0, at.bone_1, at.bone_2, at.bone_3].map(narrow)));
    let mut weights = Vec::from_iter(skin.iter().map(|vertex| vertex.weights.cast()));
    let (mut positions, mut normals): (Vec<_>, Vec<_>) =
        skin.iter().map(|vertex| (vertex.position, vertex.normal)).unzip();

    let whole = jiggle::Skin::new(&mut positions, &mut bones, &mut weights)?.with_normals(&mut normals)?;
    let mut skins = Vec::from_iter((!skin.is_empty()).then_some(whole));
    let options = options.copied().unwrap_or_default().cast();
    let jiggle::Setup { def, missing, .. } = jiggle::set_up_character(&mut *skeleton.write()?, &mut skins, &options)?;

    for (index, vertex) in skin.iter_mut().enumerate() {
        (vertex.position, vertex.normal, vertex.weights) = (positions[index], normals[index], weights[index].cast());
        [vertex.bone_0, vertex.bone_1, vertex.bone_2, vertex.bone_3] = bones[index].map(u32::from);
    }
    Ok(RigSetupId::create(RigSetup { def, missing }))
}

/// The parts of the body that it looked for and did not find, one on each line.
#[export]
fn kke_rig_setup_get_missing(setup: RigSetupId, text: &mut List<c_char>) -> Result {
    text.write(&Vec::from_iter(setup.read()?.missing.iter().map(ToString::to_string)).join("\n"))
}

/// Settings that hold some way down a chain.
#[value]
struct SettingsAlong {
    /// From 0 at the first bone to 1 at the last.
    share: f32,
    settings: JiggleSettings,
}

impl Cast<(f32, jiggle::JiggleSettings)> for SettingsAlong {
    fn cast(&self) -> (f32, jiggle::JiggleSettings) {
        (self.share, self.settings.cast())
    }
}

/// A bone and all that hang from it. The root stays where it is animated, and turns.
#[def(jiggle::ChainDef = jiggle::ChainDef::new(0))]
struct ChainDef {
    #[required]
    root: u32,
    /// Default: those of a tail.
    settings: JiggleSettings,
    /// Settings further down, in rising order. Bones in between get a blend.
    along: Slice<SettingsAlong>,
    /// Bones that merely ride on the chain, with all that hang from them.
    excluded: Slice<u32>,
    /// From a last bone to its virtual tip, if not as the bone before it runs.
    tip: Option<Vec3>,
    /// It meets the colliders and the other chains that share one of these bits. Default: all.
    layers: u32,
}

/// Adds a chain, in place of any that has the same root.
#[export]
fn kke_rig_setup_add_chain(setup: RigSetupId, def: &ChainDef) -> Result {
    let chains = &mut setup.write()?.def.chains;
    match chains.iter_mut().find(|chain| chain.root == def.root as usize) {
        Some(chain) => *chain = def.cast(),
        None => chains.push(def.cast()),
    }
    Ok(())
}

/// Removes the chain that starts at a bone, and its links.
#[export]
fn kke_rig_setup_remove_chain(setup: RigSetupId, root: u32) -> Result {
    let (def, root) = (&mut setup.write()?.def, root as usize);
    let found = def.chains.iter().position(|chain| chain.root == root);
    def.chains.remove(found.ok_or_else(|| Error::invalid(format!("no chain starts at bone {root}")))?);
    def.links.retain(|link| !link.roots.contains(&root));
    Ok(())
}

/// A chain of a setup.
#[record(jiggle::ChainDef)]
struct Chain {
    root: u32,
    settings: JiggleSettings,
    layers: u32,
    reserved: [u32; 4],
}

/// Every chain.
#[export]
fn kke_rig_setup_get_chains(setup: RigSetupId, chains: &mut List<Chain>) -> Result {
    chains.fill(setup.read()?.def.chains.iter().map(Chain::mirror))
}

/// A patch of skin that wobbles without a bone of its own.
#[def(jiggle::ZoneDef = jiggle::ZoneDef::new(0, Vec3::ZERO, 0.0))]
struct ZoneDef {
    /// The bone that it rides on.
    #[required]
    bone: u32,
    /// Where the skin moves most.
    #[required]
    center: Vec3,
    /// Skin further from the centre than this stays still.
    #[required]
    radius: f32,
    /// How far the centre may move. Default: 0, for an eighth of the radius.
    max_offset: f32,
    settings: JiggleSettings,
}

/// Adds a zone.
#[export]
fn kke_rig_setup_add_zone(setup: RigSetupId, def: &ZoneDef) -> Result {
    let usual = jiggle::ZoneDef::new(0, def.center, def.radius).max_offset;
    let max_offset = if def.max_offset == 0.0 { usual } else { def.max_offset };
    setup.write()?.def.zones.push(def.mirrored().with_max_offset(max_offset));
    Ok(())
}

/// Ties two chains together, like the cloth between them. `stiffness` is from 0 to 1, and 0.5 suits a skirt.
#[export]
fn kke_rig_setup_add_link(setup: RigSetupId, root_a: u32, root_b: u32, stiffness: f32) -> Result {
    check::fraction("a link's stiffness", stiffness)?;
    let mut link = jiggle::LinkDef::new(root_a.cast(), root_b.cast());
    link.stiffness = stiffness;
    setup.write()?.def.links.push(link);
    Ok(())
}

/// The kinds of collider.
#[choice]
enum ColliderKind {
    /// All within `radius` of `point`.
    Sphere,
    /// All within `radius` of the line from `point` to `end`.
    Capsule,
    /// All behind the plane through `point` that faces along `normal`.
    Plane,
}

/// Something that chains stay out of. It is not pushed back.
#[def]
struct Collider {
    #[required]
    kind: ColliderKind,
    #[required]
    point: Vec3,
    end: Vec3,
    radius: f32,
    /// Default: Y.
    #[default(Vec3::Y)]
    normal: Vec3,
    /// In a setup, the bone that it follows. Default: -1, for the character as a whole.
    #[default(-1)]
    bone: i32,
    /// Only chains that have one of these bits meet it. Default: all.
    #[default(u32::MAX)]
    layers: u32,
}

impl Cast<jiggle::Collider> for Collider {
    fn cast(&self) -> jiggle::Collider {
        let collider = match self.kind {
            ColliderKind::Sphere => jiggle::Collider::sphere(self.point, self.radius),
            ColliderKind::Capsule => jiggle::Collider::capsule(self.point, self.end, self.radius),
            ColliderKind::Plane => jiggle::Collider::plane(self.point, self.normal),
        };
        let bone: Option<usize> = self.bone.cast();
        bone.map_or(collider, |bone| collider.on_bone(bone)).with_layers(self.layers)
    }
}

/// Adds a collider that moves with the character.
#[export]
fn kke_rig_setup_add_collider(setup: RigSetupId, collider: &Collider) -> Result {
    setup.write()?.def.colliders.push(collider.cast());
    Ok(())
}

/// Says how large the character is, in model units. With 0 it is the longest side of the skeleton at rest.
#[export]
fn kke_rig_setup_set_size(setup: RigSetupId, size: f32) -> Result {
    setup.write()?.def.size = size.cast();
    Ok(())
}

/// A rig starts afresh when a frame finds it this many metres from where it was heading. Default: 1.5.
#[export]
fn kke_rig_setup_set_teleport_distance(setup: RigSetupId, #[unbounded] distance: f32) -> Result {
    setup.write()?.def.teleport_distance = distance;
    Ok(())
}
