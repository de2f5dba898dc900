//! Real props, baked by kke and decomposed into hulls by parry.

use std::rc::Rc;
use std::time::Instant;

use kke_core::TriMesh;
use kke_demo::model::Model;
use kke_fracture::{BakeOptions, bake};
use rapier3d::parry::shape::SharedShape;

use crate::harness::{Measurement, Row, Run, Scene, Settings};

pub const SCENE: Scene =
    Scene { name: "bake", about: "each model under $KKE_ASSETS/props; the mean column holds the median prop", rows };

struct Prop {
    mesh: TriMesh,
    /// With the kind that its name suggests.
    guessed: BakeOptions,
    /// As wood, the default kind and the slowest.
    wooden: BakeOptions,
}

fn rows(settings: Settings) -> Vec<Row> {
    let props: Rc<[Prop]> = super::models(settings).iter().filter_map(describe).collect();
    if props.is_empty() {
        return Vec::new();
    }
    let row = |engine: &str, pieces: fn(&Prop) -> Option<usize>| {
        let props = props.clone();
        Row::new(engine, move || measure(&props, pieces))
    };
    vec![
        row("kke", |prop| Some(bake(&prop.mesh, &prop.guessed).ok()?.chunks().len())),
        row("kke-all-as-wood", |prop| Some(bake(&prop.mesh, &prop.wooden).ok()?.chunks().len())),
        row("parry convex_decomposition", |prop| {
            let shape = SharedShape::convex_decomposition(prop.mesh.positions(), prop.mesh.triangles());
            Some(shape.as_compound()?.shapes().len())
        }),
    ]
}

/// `None` for a model that kke does not accept, so that no quick refusal counts as a bake.
fn describe(model: &Model) -> Option<Prop> {
    let describe = |options| kke_demo::prop::describe(model, options).ok();
    let guessed = describe(BakeOptions::from_name(&model.name).unwrap_or_default())?;
    let prop = Prop { mesh: model.tri_mesh().ok()?, guessed, wooden: describe(BakeOptions::default())? };
    bake(&prop.mesh, &prop.guessed).is_ok().then_some(prop)
}

fn measure(props: &[Prop], pieces: fn(&Prop) -> Option<usize>) -> Run {
    let (mut times_us, mut total) = (Vec::new(), 0);
    for prop in props {
        let start = Instant::now();
        total += pieces(prop).ok_or("a prop was refused")?;
        times_us.push(start.elapsed().as_secs_f64() * 1e6);
    }
    times_us.sort_by(f64::total_cmp);
    let worst_us = *times_us.last().ok_or("the folder holds no models")?;
    let median = Measurement { mean_us: times_us[times_us.len() / 2], worst_us, figures: Vec::new() };
    Ok(median.with("props", props.len() as f64).with("pieces_per_prop", total as f64 / props.len() as f64))
}
