//! Every real prop as each kind, hit as the demo's `smash` hits it.

use std::rc::Rc;
use std::time::Instant;

use kke_demo::cli::{Cli, Options};
use kke_demo::commands::smash;
use kke_demo::error::Result;
use kke_demo::model::Model;
use kke_demo::prop::Prop;
use kke_demo::stage::{Stage, Throw};
use kke_fracture::Kind;

use super::percentile;
use crate::harness::{Measurement, Row, Run, Scene, Settings};

pub const SCENE: Scene =
    Scene { name: "worst-step", about: "each model under $KKE_ASSETS/props as each kind, hit by a ball", rows };

/// How long a hit is followed, in seconds. The pieces have landed by then.
const AFTERMATH: f32 = 1.5;
/// A hit takes the same steps each time, so the least time of each step is free of the machine's noise.
const REPEATS: usize = 2;

struct Hit {
    model: Rc<Model>,
    kind: Kind,
    flags: Options,
    throw: Throw,
}

fn rows(settings: Settings) -> Vec<Row> {
    let models = super::models(settings).into_iter().map(Rc::new);
    // What the bake refuses cannot be hit.
    let hits =
        Vec::from_iter(models.flat_map(|model| Kind::ALL.iter().map(move |&kind| Hit::aim(&model, kind))).flatten());
    Vec::from_iter((!hits.is_empty()).then(|| Row::new("kke", move || run(&hits))))
}

fn run(hits: &[Hit]) -> Run {
    let (mut steps_us, mut peaks_us, mut pieces) = (Vec::new(), Vec::new(), 0);
    for hit in hits {
        let (mut least_us, count) = hit.play()?;
        for _ in 1..REPEATS {
            least_us.iter_mut().zip(hit.play()?.0).for_each(|(least, again)| *least = again.min(*least));
        }
        peaks_us.push(least_us.iter().copied().fold(0.0, f64::max));
        steps_us.extend(least_us);
        pieces += count;
    }
    let (worst, &worst_us) = hits.iter().zip(&peaks_us).max_by(|a, b| a.1.total_cmp(b.1)).ok_or("nothing was hit")?;
    eprintln!("worst-step: the worst was {} as {}", worst.model.name, worst.kind.id());
    Ok(Measurement { mean_us: steps_us.iter().sum::<f64>() / steps_us.len() as f64, worst_us, figures: Vec::new() }
        .with("p99_step_us", percentile(steps_us, 0.99))
        .with("median_hit_us", percentile(peaks_us.clone(), 0.5))
        .with("p99_hit_us", percentile(peaks_us, 0.99))
        .with("hits", hits.len() as f64)
        .with("pieces_per_hit", pieces as f64 / hits.len() as f64))
}

impl Hit {
    fn aim(model: &Rc<Model>, kind: Kind) -> Result<Self> {
        let flags = Cli::from_arguments(["kke-demo", "--kind", kind.id()])?.options;
        let prop = Prop::from_flags(model, &flags)?;
        let mut stage = smash::set_down(&prop)?;
        play(&mut stage, smash::SETTLING, &mut Vec::new())?;
        Ok(Self { model: model.clone(), kind, throw: smash::choose_throw(&stage, &prop, &flags)?, flags })
    }

    /// The time of each step, and the pieces at the end. The prop is baked anew, so that no earlier hit has done any of
    /// this one's work.
    fn play(&self) -> Result<(Vec<f64>, usize)> {
        let (mut stage, mut steps_us) = (smash::set_down(&Prop::from_flags(&self.model, &self.flags)?)?, Vec::new());
        play(&mut stage, smash::SETTLING, &mut steps_us)?;
        stage.throw_at(stage.time(), &self.throw);
        play(&mut stage, AFTERMATH, &mut steps_us)?;
        Ok((steps_us, stage.world.pieces().count()))
    }
}

/// Steps until all is at rest, or for so many seconds.
fn play(stage: &mut Stage, seconds: f32, steps_us: &mut Vec<f64>) -> Result<()> {
    let end = stage.time() + seconds;
    loop {
        let start = Instant::now();
        stage.step()?;
        steps_us.push(start.elapsed().as_secs_f64() * 1e6);
        if stage.is_over() || stage.time() >= end {
            return Ok(());
        }
    }
}
