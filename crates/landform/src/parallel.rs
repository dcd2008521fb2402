//! Work on all threads, where the `rayon` feature provides them.

pub(crate) fn for_each<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Send + Sync) {
    #[cfg(feature = "rayon")]
    rayon::iter::ParallelIterator::for_each(
        rayon::iter::IntoParallelIterator::into_par_iter(items),
        work,
    );
    #[cfg(not(feature = "rayon"))]
    items.iter_mut().for_each(work);
}
