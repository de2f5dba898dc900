//! The page of results.

use super::run::{Comparison, Line, Run};
use crate::report::rounded;

pub fn page(run: &Run) -> String {
    let comparisons = run.comparisons();
    let theirs = Vec::from_iter(comparisons.iter().filter(|it| it.is_theirs).map(|it| it.claimed().ln()));
    let mean = (theirs.iter().sum::<f64>() / theirs.len() as f64).exp();
    [
        "# Results\n\n`kke-peers --publish` wrote this page and the chart from one run. [Performance](performance.md) has the method.\n".into(),
        format!(
            "## Like against like\n\nEach ratio is the fastest peer's time over kke's, so kke is behind where it is under 1. The {} scenes \
             marked † are rebuilt from\nthe peers' own benchmarks, and the geometric mean of their lower ratios is **{}**.\n",
            theirs.len(),
            ratio(mean)
        ),
        table("| Scene | Fastest peer | Mean step | Matched | Worst step |\n|---|---|--:|--:|--:|", comparisons.iter().map(comparison)),
        "## Every row\n".into(),
        table("| Scene | Engine | Mean, ms | Worst, ms | Quality |\n|---|---|--:|--:|---|", run.scenes().flat_map(scene)),
        "## Two threads\n".into(),
        table("| Scene | Engine | Gain | Serial share, % |\n|---|---|--:|--:|", run.on_several.iter().map(gain)),
        "## Ten times the size\n".into(),
        table("| Scene | Time | Peak memory |\n|---|--:|--:|", run.grown.iter().map(growth)),
    ]
    .join("\n")
}

/// To two digits, which is all that the machine's noise leaves.
pub fn ratio(value: f64) -> String {
    format!("{value:.*}", usize::from(value < 9.95) + usize::from(value < 0.995))
}

fn table(head: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    rows.fold(format!("{head}\n"), |text, cells| format!("{text}| {} |\n", cells.join(" | ")))
}

fn comparison(it: &Comparison) -> Vec<String> {
    let scene = format!("`{}`{}", it.scene, if it.is_theirs { " †" } else { "" });
    vec![scene, it.peer.into(), ratio(it.ratio), it.matched.map(ratio).unwrap_or_default(), ratio(it.worst)]
}

fn scene(lines: &[Line]) -> impl Iterator<Item = Vec<String>> {
    lines.iter().enumerate().map(|(at, line)| {
        let figures = Vec::from_iter(line.figures.iter().map(|(name, value)| format!("{name} {}", rounded(*value))));
        let ([mean, worst], quality) = match &line.times {
            Ok(times) => (times.map(|time| rounded(time / 1e3)), figures.join(", ").replace('_', " ")),
            Err(cause) => (Default::default(), format!("failed: {cause}")),
        };
        vec![
            if at == 0 { format!("`{}`", line.scene) } else { String::new() },
            line.engine.clone(),
            mean,
            worst,
            quality,
        ]
    })
}

fn gain(line: &Line) -> Vec<String> {
    let [gain, serial] = ["gain", "serial_percent"].map(|name| line.figure(name).unwrap_or(f64::NAN));
    vec![format!("`{}`", line.scene), line.engine.clone(), format!("{gain:.2}"), format!("{serial:.0}")]
}

fn growth(line: &Line) -> Vec<String> {
    let [time, memory] = ["time_growth", "memory_growth"].map(|name| line.figure(name).unwrap_or(f64::NAN));
    vec![format!("`{}`", line.scene), format!("{time:.1}"), format!("{memory:.1}")]
}
