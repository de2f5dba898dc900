//! kke-jiggle alone: a figure with a ponytail jogs and stops, and its skinning matrices follow.

use kke_jiggle::{BoneTransform, Placement, Result, Rig, SetupOptions, Skeleton, Surroundings, Vec3, set_up_character};

const FRAME: f32 = 1.0 / 60.0;

fn main() -> Result<()> {
    // A game would call `Skeleton::new` with the name, parent and rest transform of each bone in its model.
    let mut skeleton = Skeleton::mannequin();
    let mut tip = skeleton.find("head").expect("the mannequin has a head");
    for (number, offset) in [[0.0, 0.1, -0.12], [0.0, -0.1, -0.06], [0.0, -0.12, 0.0]].into_iter().enumerate() {
        tip = skeleton.add_bone(format!("ponytail_{number}"), tip, BoneTransform::at(offset))?;
    }
    let setup = set_up_character(&mut skeleton, &mut [], &SetupOptions::new().with_soft_tissue(false))?;
    let mut rig = Rig::new(&skeleton, &setup.def)?;

    let inverse_binds: Vec<_> = skeleton.rest_in_model().iter().map(|bind| bind.inverse()).collect();
    let (mut pose, mut in_model, mut skinning) = (skeleton.rest().clone(), Vec::new(), Vec::new());
    let mut furthest = 0.0_f32;
    for frame in 0..600 {
        let time = (frame as f32 * FRAME).min(2.0);
        let place = Vec3::new(0.0, 0.05 * (9.0 * time).sin().abs(), 3.0 * time);
        rig.update(skeleton.rest(), &mut pose, &Placement::new(place), &Surroundings::new(), FRAME)?;

        skeleton.pose_in_model(&pose, &mut in_model)?;
        skinning.clear();
        skinning.extend(in_model.iter().zip(&inverse_binds).map(|(bone, inverse_bind)| *bone * *inverse_bind));
        let rest = skeleton.rest_in_model()[tip].translation;
        furthest = furthest.max(skinning[tip].transform_point3(rest).distance(rest));
    }
    println!("the ponytail's tip swung {:.1} cm from its pose", 100.0 * furthest);
    assert!(furthest > 0.02 && rig.state().is_asleep());
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
