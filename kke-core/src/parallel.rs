//! Loops that use the caller's rayon pool when the feature `parallel` is on.
//!
//! Each item gets the same work whatever the thread count, so results do not depend on it.

#[cfg(feature = "parallel")]
pub use rayon;
#[cfg(feature = "parallel")]
use rayon::prelude::*;
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static IS_ALONE: Cell<bool> = const { Cell::new(false) };
}

/// How many threads the caller's pool has.
pub fn threads() -> usize {
    #[cfg(feature = "parallel")]
    if !IS_ALONE.get() {
        return rayon::current_num_threads();
    }
    1
}

/// Keeps kke's loops on this thread while `work` runs. It is for a caller that is in no pool, such as a C program, and
/// does not want rayon's global one to start.
pub fn alone<R>(work: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_ALONE.set(self.0);
        }
    }
    let _restore = Restore(IS_ALONE.replace(true));
    work()
}

/// Calls `work` with each index and item. No task gets fewer than `grain` items, so short lists stay on this thread.
pub fn for_each<T: Send>(items: &mut [T], grain: usize, work: impl Fn(usize, &mut T) + Send + Sync) {
    if worth_splitting(items.len(), grain) {
        #[cfg(feature = "parallel")]
        return items.par_iter_mut().enumerate().with_min_len(grain).for_each(|(index, item)| work(index, item));
    }
    items.iter_mut().enumerate().for_each(|(index, item)| work(index, item));
}

/// Calls `work` with each run of `size` items, and that run's own entry of `results`.
pub fn for_each_chunk<T: Send, R: Send>(
    items: &mut [T],
    size: usize,
    results: &mut [R],
    work: impl Fn(&mut [T], &mut R) + Send + Sync,
) {
    if worth_splitting(items.len(), size) {
        #[cfg(feature = "parallel")]
        return items.par_chunks_mut(size).zip(results).for_each(|(chunk, result)| work(chunk, result));
    }
    items.chunks_mut(size).zip(results).for_each(|(chunk, result)| work(chunk, result));
}

/// Maps each item, keeping the order. `grain` is as in [`for_each`].
pub fn map<T: Sync, R: Send>(items: &[T], grain: usize, work: impl Fn(&T) -> R + Send + Sync) -> Vec<R> {
    if worth_splitting(items.len(), grain) {
        #[cfg(feature = "parallel")]
        return items.par_iter().with_min_len(grain).map(work).collect();
    }
    items.iter().map(work).collect()
}

/// Runs both, side by side if `split` is set and there is a second thread.
pub fn join(split: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if split && threads() > 1 {
        #[cfg(feature = "parallel")]
        return rayon::join(first, second).0;
    }
    first();
    second();
}

/// Runs `work` in the pool if `split` is set, and meanwhile keeps a second thread from falling asleep between its loops.
/// Waking a thread takes as long as many of those loops do.
pub fn with_helper(split: bool, work: impl FnOnce() + Send) {
    let is_done = AtomicBool::new(false);
    let work = || {
        work();
        is_done.store(true, Ordering::Release);
    };
    join(split, work, || help_until(&is_done));
}

/// It gives up after a long lull, since the thread that it waits for may be waiting for this one.
fn help_until(is_done: &AtomicBool) {
    /// About a millisecond's worth.
    const IDLE_ROUNDS: u32 = 4000;
    let mut idle = 0;
    while !is_done.load(Ordering::Acquire) && idle < IDLE_ROUNDS {
        idle += 1;
        #[cfg(feature = "parallel")]
        if rayon::yield_now() == Some(rayon::Yield::Executed) {
            idle = 0;
        }
        (0..4).for_each(|_| std::hint::spin_loop());
    }
}

fn worth_splitting(len: usize, grain: usize) -> bool {
    len >= 2 * grain.max(1) && threads() > 1
}
