//! The chart: a bar for each comparison, on a log scale from where the two are level.

use super::run::Comparison;
use super::tables::ratio;

/// In pixels.
const WIDTH: f64 = 760.0;
const ROW: f64 = 20.0;
const TOP: f64 = 36.0;
const DECADE: f64 = 150.0;
const LEVEL: f64 = 280.0;

pub fn svg(comparisons: &[Comparison]) -> String {
    let (bottom, x) =
        (TOP + ROW * comparisons.len() as f64 + 4.0, |ratio: f64| LEVEL + DECADE * ratio.clamp(0.1, 200.0).log10());
    let height = bottom + 24.0;
    let mut lines = vec![
        format!(r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="13" fill="#222">"##),
        format!(r##"<rect width="{WIDTH}" height="{height}" fill="#fff"/>"##),
        r#"<text x="10" y="22" font-weight="bold">Times as fast as the fastest peer, on one thread. † is one of the peers' own scenes.</text>"#.into(),
    ];
    for mark in [0.1, 1.0, 10.0, 100.0] {
        let (x, y) = (x(mark), bottom + 16.0);
        lines.push(format!(r##"<path d="M{x} {TOP}V{bottom}" stroke="#ccc"/><text x="{x}" y="{y}" text-anchor="middle" fill="#666">{mark}×</text>"##));
    }
    for (row, it) in comparisons.iter().enumerate() {
        let (y, end, color) =
            (TOP + ROW * row as f64 + 4.0, x(it.claimed()), if it.claimed() < 1.0 { "#c8552d" } else { "#2f6fb0" });
        let (left, width, right, base) = (end.min(LEVEL), (end - LEVEL).abs(), end.max(LEVEL) + 6.0, y + 11.0);
        let (scene, mark, label, peer) = (it.scene, if it.is_theirs { " †" } else { "" }, ratio(it.claimed()), it.peer);
        lines.push(format!(r#"<text x="124" y="{base}" text-anchor="end">{scene}{mark}</text>"#));
        lines.push(format!(r#"<rect x="{left:.0}" y="{y}" width="{width:.0}" height="14" fill="{color}"/>"#));
        lines.push(format!(r#"<text x="{right:.0}" y="{base}">{label}× {peer}</text>"#));
    }
    lines.join("\n") + "\n</svg>\n"
}
