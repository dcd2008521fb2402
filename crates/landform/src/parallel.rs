//! Work on all threads, where the `rayon` feature provides them.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) fn for_each<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Send + Sync) {
    #[cfg(feature = "rayon")]
    rayon::iter::ParallelIterator::for_each(
        rayon::iter::IntoParallelIterator::into_par_iter(items),
        work,
    );
    #[cfg(not(feature = "rayon"))]
    items.iter_mut().for_each(work);
}

/// Locks even if another thread panicked: no lock here guards a state that can be left half made.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
