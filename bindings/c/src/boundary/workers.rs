//! The threads that share out large steps. They start when first needed, and end with the last object, so that a
//! program leaks nothing and may unload the library.

use super::float_mode::DefaultMode;
use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

struct Workers {
    /// Zero until it is set, or asked for.
    count: usize,
    pool: Option<Arc<Pool>>,
}

static WORKERS: Mutex<Workers> = Mutex::new(Workers { count: 0, pool: None });

/// The fields are dropped in this order: the threads are told to end, and then waited for.
struct Pool {
    rayon: ThreadPool,
    _threads: Threads,
}

struct Threads(Vec<JoinHandle<()>>);

impl Drop for Threads {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| _ = thread.join());
        // Rayon's collector keeps a record of each thread until another looks, and leak checkers report those.
        _ = thread::Builder::new().spawn(|| crossbeam_epoch::pin().flush()).map(JoinHandle::join);
    }
}

impl Pool {
    fn start(count: usize) -> Option<Arc<Self>> {
        let mut threads = Threads(Vec::new());
        let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
            threads.0.push(thread::Builder::new().name(format!("kke {}", worker.index())).spawn(|| {
                // Systems differ in which mode a new thread gets.
                let _mode = DefaultMode::enter();
                worker.run();
            })?);
            Ok(())
        });
        let rayon = builder.build().ok()?;
        Some(Arc::new(Self { rayon, _threads: threads }))
    }
}

/// Runs `work` where kke's loops are shared among the workers, or on this thread if there are none.
pub fn run<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    let count = count();
    let mut workers = WORKERS.lock();
    if workers.pool.is_none() && count > 1 {
        workers.pool = Pool::start(count);
    }
    let pool = workers.pool.clone();
    drop(workers);
    match pool {
        Some(pool) => pool.rayon.install(work),
        None => work(),
    }
}

/// The same if `is_large`. Waking a worker costs more than a small job does.
pub fn run_if<R: Send>(is_large: bool, work: impl FnOnce() -> R + Send) -> R {
    if is_large { run(work) } else { work() }
}

pub fn count() -> usize {
    let mut workers = WORKERS.lock();
    if workers.count == 0 {
        workers.count = thread::available_parallelism().map_or(1, usize::from);
    }
    workers.count
}

pub fn set_count(count: usize) {
    let _old = std::mem::replace(&mut *WORKERS.lock(), Workers { count, pool: None });
}

pub fn stop() {
    let _old = WORKERS.lock().pool.take();
}
