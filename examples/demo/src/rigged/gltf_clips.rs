//! Reads the animations of a glTF file.

use gltf::animation::{Interpolation, Property as Path};
use kke::glam::{Vec3, Vec4};

use super::clip::{Channel, Clip, Property};
use crate::model::{GltfFile, Parsed};

/// Channels of nodes that are no bones, and of morph weights, are left out.
pub(super) fn read_clips(file: &GltfFile, bone_of_node: &[Option<usize>]) -> Parsed<Vec<Clip>> {
    let mut clips = Vec::new();
    for (animation, source) in file.document.animations().zip(&file.document.as_json().animations) {
        let name = animation.name().map_or_else(|| format!("clip {}", animation.index()), str::to_owned);
        let mut channels = Vec::new();
        // The `gltf` crate checks neither a channel's node nor its path, and panics on a bad one.
        for (channel, source) in animation.channels().zip(&source.channels) {
            let gltf::json::validation::Checked::Valid(path) = source.target.path else { continue };
            let Some(&Some(bone)) = bone_of_node.get(source.target.node.value()) else { continue };
            let property = match path {
                Path::Translation => Property::Translation,
                Path::Rotation => Property::Rotation,
                Path::Scale => Property::Scale,
                Path::MorphTargetWeights => continue,
            };
            let read = read_channel(file, &channel.sampler(), bone, property);
            channels.push(read.map_err(|cause| format!("clip {name}: {cause}"))?);
        }
        clips.push(Clip { name, channels });
    }
    Ok(clips)
}

fn read_channel(
    file: &GltfFile,
    sampler: &gltf::animation::Sampler,
    bone: usize,
    property: Property,
) -> Parsed<Channel> {
    let times = file.floats::<1>(&sampler.input())?.into_flattened();
    let values: Vec<Vec4> = match property {
        Property::Rotation => file.floats(&sampler.output())?.into_iter().map(Vec4::from_array).collect(),
        _ => file.floats(&sampler.output())?.into_iter().map(|value| Vec3::from_array(value).extend(0.0)).collect(),
    };
    let interpolation = sampler.interpolation();
    let per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
    if times.is_empty() || values.len() != per_key * times.len() {
        return Err(format!("a channel has {} times and {} values", times.len(), values.len()));
    }
    if !(times.is_sorted() && times.iter().all(|time| time.is_finite()) && values.iter().all(|value| value.is_finite()))
    {
        return Err("a channel's times do not rise, or a key is not finite".to_owned());
    }
    Ok(Channel { bone, property, times, values, interpolation })
}
