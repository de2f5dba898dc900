//! A progress bar on standard error, shown only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar of `length` units: call `inc` on it. It clears itself when dropped.
pub fn bar(label: &'static str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:>10} [{bar:40}] {pos}/{len}").expect("the template is valid");
    ProgressBar::new(length as u64)
        .with_style(style.progress_chars("=> "))
        .with_message(label)
        .with_finish(ProgressFinish::AndClear)
}
