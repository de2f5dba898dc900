//! A run's lines of JSON, and the comparisons that follow from them.

use std::error::Error;

use serde_json::{Map, Value};

/// In these the peer does other work, or by another method with another result, so no ratio is drawn from them.
const UNLIKE: [&str; 7] = ["bake", "jelly", "intact", "demolition", "rubble-save", "rubble-sleep", "rubble-memory"];
/// These are rebuilt from the benchmarks of Box3D, Jolt and Rapier.
const THEIRS: [&str; 9] = [
    "joint-grid",
    "many-pyramids",
    "rain",
    "tumbler",
    "trees",
    "convex-mesh",
    "sleeping-world",
    "ray-casts",
    "shape-casts",
];

/// One engine in one scene.
pub struct Line {
    pub scene: String,
    pub engine: String,
    /// The mean and the worst step in µs, or why it failed.
    pub times: Result<[f64; 2], String>,
    pub figures: Vec<(String, f64)>,
}

impl Line {
    fn parse(text: &str) -> Result<Self, Box<dyn Error>> {
        let mut fields: Map<String, Value> = serde_json::from_str(text)?;
        let mut word = |name: &str| fields.remove(name).and_then(|value| value.as_str().map(str::to_owned));
        let (Some(scene), Some(engine), failure) = (word("scene"), word("engine"), word("failed")) else {
            return Err(format!("a line has no scene or no engine: {text}").into());
        };
        let [mean, worst] = ["mean_us", "worst_us"].map(|name| fields.remove(name).and_then(|value| value.as_f64()));
        let times = mean.zip(worst).map(<[f64; 2]>::from).ok_or(failure.unwrap_or_default());
        let figures = fields.into_iter().filter_map(|(name, value)| Some((name, value.as_f64()?))).collect();
        Ok(Self { scene, engine, times, figures })
    }

    pub fn figure(&self, name: &str) -> Option<f64> {
        self.figures.iter().find(|figure| figure.0 == name).map(|figure| figure.1)
    }
}

pub struct Run {
    pub on_one_thread: Vec<Line>,
    /// From `--scaling`.
    pub on_several: Vec<Line>,
    /// From `--growth`.
    pub grown: Vec<Line>,
}

/// kke against the fastest peer in a scene where both do the same work.
pub struct Comparison<'a> {
    pub scene: &'a str,
    pub peer: &'a str,
    pub is_theirs: bool,
    /// The peer's mean over kke's: with kke's defaults, and with the peers' settings if there is such a row.
    pub ratio: f64,
    pub matched: Option<f64>,
    /// The least of the peers' worst steps over kke's.
    pub worst: f64,
}

impl Comparison<'_> {
    /// The lower of the two ratios.
    pub fn claimed(&self) -> f64 {
        self.matched.map_or(self.ratio, |matched| matched.min(self.ratio))
    }
}

impl Run {
    pub fn parse(text: &str) -> Result<Self, Box<dyn Error>> {
        let mut lines =
            text.lines().filter(|line| !line.trim().is_empty()).map(Line::parse).collect::<Result<Vec<_>, _>>()?;
        let grown = lines.extract_if(.., |line| line.figure("time_growth").is_some()).collect();
        let (on_several, on_one_thread) = lines.into_iter().partition(|line| line.figure("gain").is_some());
        Ok(Self { on_one_thread, on_several, grown })
    }

    pub fn scenes(&self) -> impl Iterator<Item = &[Line]> {
        self.on_one_thread.chunk_by(|a, b| a.scene == b.scene)
    }

    /// From where kke does worst to where it does best.
    pub fn comparisons(&self) -> Vec<Comparison<'_>> {
        let mut all =
            Vec::from_iter(self.scenes().filter(|lines| !UNLIKE.contains(&&*lines[0].scene)).filter_map(compare));
        all.sort_by(|a, b| a.claimed().total_cmp(&b.claimed()));
        all
    }
}

fn compare(lines: &[Line]) -> Option<Comparison<'_>> {
    let timed = lines.iter().filter_map(|line| Some((&*line.engine, *line.times.as_ref().ok()?)));
    let of = |name: &str| timed.clone().find(|(engine, _)| *engine == name).map(|(_, times)| times);
    let peers = timed.clone().filter(|(engine, _)| !engine.starts_with("kke"));
    let (own, (peer, [fastest, _])) = (of("kke")?, peers.clone().min_by(|a, b| a.1[0].total_cmp(&b.1[0]))?);
    let (scene, calmest) = (&*lines[0].scene, peers.map(|(_, times)| times[1]).fold(f64::MAX, f64::min));
    let matched = of("kke-matched").map(|[mean, _]| fastest / mean);
    Some(Comparison {
        scene,
        peer,
        is_theirs: THEIRS.contains(&scene),
        ratio: fastest / own[0],
        matched,
        worst: calmest / own[1],
    })
}
