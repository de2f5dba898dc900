//! Real props, cut by planes at run time.

use std::time::Instant;

use kke_demo::commands::slice;
use kke_demo::model::Model;
use kke_demo::prop::Prop;
use kke_fracture::BakeOptions;

use super::percentile;
use crate::harness::{Measurement, Row, Run, Scene, Settings};

pub const SCENE: Scene = Scene {
    name: "slice",
    about: "each model under $KKE_ASSETS/props is cut in two; the mean column holds the median prop",
    rows,
};

/// Each prop is cut by this many random planes, whole each time, and the median counts.
const PLANES: u64 = 21;

fn rows(settings: Settings) -> Vec<Row> {
    let models = super::models(settings);
    Vec::from_iter((!models.is_empty()).then(|| Row::new("kke", move || run(&models))))
}

fn run(models: &[Model]) -> Run {
    let bake = |model: &Model| Prop::bake(model, BakeOptions::from_name(&model.name).unwrap_or_default()).ok();
    let (mut medians_us, mut shares, mut pieces) = (Vec::new(), Vec::new(), 0);
    for prop in models.iter().filter_map(bake) {
        let mut times_us = Vec::new();
        for seed in 0..PLANES {
            let start = Instant::now();
            let parts = slice(&prop.asset, 1, seed)?;
            times_us.push(start.elapsed().as_secs_f64() * 1e6);
            pieces += parts.len();
        }
        let median_us = percentile(times_us, 0.5);
        medians_us.push(median_us);
        shares.push(median_us / (f64::from(prop.bake_ms) * 1e3));
    }
    let [mean_us, worst_us] = [0.5, 1.0].map(|share| percentile(medians_us.clone(), share));
    Ok(Measurement { mean_us, worst_us, figures: Vec::new() }
        .with("median_share_of_bake", percentile(shares, 0.5))
        .with("pieces_per_cut", pieces as f64 / (PLANES as f64 * medians_us.len() as f64)))
}
