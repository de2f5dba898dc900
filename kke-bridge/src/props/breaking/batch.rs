//! Assessing pieces side by side. When very many break together, they share the room for rubble and their cuts.

use super::assessment::{Assessment, Subject};
use kke_core::parallel;
use kke_fracture::damage::{self, FractureCommand};

/// More pieces than this that break coarsely in one step are a crowd, in which nobody follows a single one.
pub(crate) const CROWD: usize = 64;
/// Each of a crowd may break into this many, however little room there is.
const FEWEST_PARTS: usize = 3;

/// `room` is how many pieces the budgets hold.
pub(super) fn assess(subjects: &[Subject], room: usize) -> Vec<Assessment> {
    let is_crowd = subjects.iter().filter(|subject| subject.is_coarse).count() > CROWD;
    let mut assessments = parallel::map(subjects, 2, |subject| subject.evaluate(is_crowd && subject.is_coarse));
    let giving = assessments.iter().filter(|assessment| !assessment.commands.is_empty()).count();
    let share = (is_crowd && giving > CROWD).then(|| (room / giving).max(FEWEST_PARTS));
    for (subject, Assessment { commands, .. }) in subjects.iter().zip(&mut assessments) {
        if let Some(share) = share.filter(|_| subject.is_coarse) {
            damage::standardise(subject.fragment, commands, share);
        }
    }

    let twins = earlier_twins(subjects, &assessments);
    let own =
        Vec::from_iter((0..subjects.len()).filter(|&at| twins[at].is_none() && !assessments[at].commands.is_empty()));
    let damaged = parallel::map(&own, 2, |&at| {
        let (subject, commands) = (&subjects[at], &assessments[at].commands);
        let mut damaged = damage::apply(subject.fragment, commands, &subject.conditions()).ok()?;
        if let Some(share) = share.filter(|_| subject.is_coarse) {
            damaged.merge_islands(share);
        }
        (!damaged.is_intact()).then_some(damaged)
    });
    own.into_iter().zip(damaged).for_each(|(at, damaged)| assessments[at].damaged = damaged);
    for (at, (subject, twin)) in subjects.iter().zip(twins).enumerate() {
        if let Some(twin) = twin {
            assessments[at].damaged = assessments[twin].damaged.clone();
        }
        assessments[at].work = subject.work(assessments[at].damaged.as_ref());
    }
    assessments
}

/// For each subject that is cut apart coarsely, an earlier instance of the same prop with the same cut.
fn earlier_twins(subjects: &[Subject], assessments: &[Assessment]) -> Vec<Option<usize>> {
    let mut firsts = Vec::new();
    let twin_of = |at: usize| {
        let (subject, commands) = (&subjects[at], &assessments[at].commands);
        if !(subject.is_coarse && matches!(commands[..], [FractureCommand::Punch(.., f32::INFINITY)])) {
            return None;
        }
        let twin = firsts.iter().copied().find(|&first: &usize| {
            let Subject { fragment, model, .. } = subjects[first];
            let is_instance = std::ptr::eq(fragment, subject.fragment) && std::ptr::eq(model, subject.model);
            is_instance && assessments[first].commands == *commands
        });
        firsts.extend(twin.is_none().then_some(at));
        twin
    };
    (0..subjects.len()).map(twin_of).collect()
}
