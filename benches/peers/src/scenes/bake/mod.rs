//! Making props breakable, and what it then costs to cut and hit real ones.

mod pane;
mod props;
mod scaling;
mod slice;
mod worst_step;

use std::path::Path;

use kke_demo::model::Model;

use crate::harness::{Scene, Settings};

pub const SCENES: &[Scene] = &[props::SCENE, scaling::SCENE, pane::SCENE, slice::SCENE, worst_step::SCENE];

/// The models under `$KKE_ASSETS/props`; every other one with `--quick`.
fn models(settings: Settings) -> Vec<Model> {
    let all = std::env::var_os("KKE_ASSETS").map_or_else(Vec::new, |assets| load(&Path::new(&assets).join("props")));
    if all.is_empty() {
        eprintln!("a scene is skipped: KKE_ASSETS does not name a folder of models");
    }
    all.into_iter().step_by(settings.length(1, 2)).collect()
}

fn load(path: &Path) -> Vec<Model> {
    let Ok(entries) = std::fs::read_dir(path) else { return Model::load(path).into_iter().collect() };
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths.iter().flat_map(|path| load(path)).collect()
}

/// The value that this share of them do not exceed.
fn percentile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.get(((values.len() as f64 * share).ceil() as usize).max(1) - 1).copied().unwrap_or(f64::NAN)
}
