//! Work that lets other threads run, can be interrupted, and survives a fork.

use crate::error::{Failure, Result};
use landform_flat::Proceed;
use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use rayon::ThreadPool;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// How often Ctrl+C is looked for.
const PATIENCE: Duration = Duration::from_millis(50);

/// A value that a forked process makes anew, since its threads are not there.
pub struct PerProcess<T>(Mutex<Option<(u32, T)>>);

impl<T: Clone> PerProcess<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

    pub fn holding(value: T) -> Self {
        Self(Mutex::new(Some((std::process::id(), value))))
    }

    /// `make` gets the parent's value, if there is one. The lock is only ever held with the GIL, so no
    /// fork can happen under it.
    pub fn get(&self, _: Python, make: impl FnOnce(Option<&T>) -> Result<T>) -> Result<T> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value)) = kept.as_ref().filter(|(owner, _)| *owner == std::process::id()) {
            return Ok(value.clone());
        }
        let value = make(kept.as_ref().map(|(_, value)| value))?;
        // Dropping the parent's would signal threads that are not there.
        std::mem::forget(kept.replace((std::process::id(), value.clone())));
        Ok(value)
    }
}

/// A value that only the process that made it can use, since it shares locks with that one's threads.
pub struct OneProcess<T> {
    /// It is `None` only while this is being dropped.
    value: Option<T>,
    process: u32,
}

impl<T> OneProcess<T> {
    pub fn new(value: T) -> Self {
        Self { value: Some(value), process: std::process::id() }
    }

    pub fn get(&self) -> Result<&T> {
        let own = self.value.as_ref().filter(|_| self.process == std::process::id());
        let message = "this object's threads are in another process; make a new one here";
        Ok(own.ok_or_else(|| PyRuntimeError::new_err(message))?)
    }
}

impl<T> Drop for OneProcess<T> {
    fn drop(&mut self) {
        if self.process != std::process::id() {
            std::mem::forget(self.value.take());
        }
    }
}

pub fn pool(py: Python) -> Result<Arc<ThreadPool>> {
    static POOL: PerProcess<Arc<ThreadPool>> = PerProcess::new();
    POOL.get(py, |_| {
        let pool = rayon::ThreadPoolBuilder::new().build();
        Ok(Arc::new(pool.map_err(|error| PyOSError::new_err(error.to_string()))?))
    })
}

/// Runs `work` on the pool, while this thread looks for signals.
pub fn interruptible<T: Send, E: Send>(
    py: Python,
    work: impl FnOnce(Proceed) -> std::result::Result<T, E> + Send,
) -> Result<T>
where
    Failure: From<E>,
{
    let pool = pool(py)?;
    let wanted = &AtomicBool::new(true);
    let outcome = py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, results) = channel();
            scope.spawn(move |_| drop(sender.send(work(&|| wanted.load(Relaxed)))));
            loop {
                match results.recv_timeout(PATIENCE) {
                    Ok(result) => return Ok(Some(result)),
                    Err(RecvTimeoutError::Disconnected) => return Ok(None),
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                        .inspect_err(|_| wanted.store(false, Relaxed))?,
                }
            }
        })
    });
    let result = outcome.map_err(|error: PyErr| <Failure as From<PyErr>>::from(error))?;
    Ok(result.expect("work that gives nothing has panicked, and the scope has passed that on")?)
}
