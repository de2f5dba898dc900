//! Prints outcomes for people and for scripts.

use serde_json::json;

use crate::harness::{Outcome, Scene};

/// One JSON object a line. A failed row has `failed` in place of its figures.
pub fn json_lines(scene: &Scene, outcomes: &[Outcome]) -> String {
    let line = |outcome: &Outcome| {
        let mut object = json!({ "scene": scene.name, "engine": outcome.engine });
        match &outcome.result {
            Ok(measurement) => {
                let times = [("mean_us", measurement.mean_us), ("worst_us", measurement.worst_us)];
                times.iter().chain(&measurement.figures).for_each(|&(name, value)| object[name] = value.into());
            }
            Err(cause) => object["failed"] = cause.to_string().into(),
        }
        format!("{object}\n")
    };
    outcomes.iter().map(line).collect()
}

/// A table in which each time is also given as a multiple of kke's.
pub fn table(scene: &Scene, outcomes: &[Outcome]) -> String {
    let kke = outcomes.iter().find(|outcome| outcome.engine == "kke").and_then(|outcome| outcome.result.as_ref().ok());
    let width = outcomes.iter().map(|outcome| outcome.engine.len()).fold("engine".len(), usize::max);
    let row = |engine: &str, [mean, mean_ratio, worst, worst_ratio]: [String; 4], quality: &str| {
        format!("  {engine:width$} {mean:>11} {mean_ratio:>7} {worst:>11} {worst_ratio:>7}  {quality}\n")
    };
    let mut text = format!("{}: {}\n", scene.name, scene.about);
    text += &row("engine", ["mean µs", "x kke", "worst µs", "x kke"].map(String::from), "quality");
    for outcome in outcomes {
        text += &match &outcome.result {
            Ok(own) => {
                let mean_ratio = kke.map(|kke| rounded(own.mean_us / kke.mean_us)).unwrap_or_default();
                let worst_ratio = kke.map(|kke| rounded(own.worst_us / kke.worst_us)).unwrap_or_default();
                let figures: Vec<_> =
                    own.figures.iter().map(|(name, value)| format!("{name}={}", rounded(*value))).collect();
                row(
                    &outcome.engine,
                    [rounded(own.mean_us), mean_ratio, rounded(own.worst_us), worst_ratio],
                    &figures.join(" "),
                )
            }
            Err(cause) => row(&outcome.engine, Default::default(), &format!("FAILED: {cause}")),
        };
    }
    text + "\n"
}

/// Three significant digits, and whole numbers whole.
pub fn rounded(value: f64) -> String {
    let decimals = if value.fract() == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).min(8.0) };
    format!("{value:.*}", decimals as usize)
}
