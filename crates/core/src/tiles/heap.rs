//! Keeping a simulation's scratch memory with the allocator from one tile to the next.

use std::sync::Once;

/// glibc returns freed memory to the system once it has twice as much as the largest block that was ever freed, up to a
/// block of 32 MiB (see `M_TRIM_THRESHOLD` in mallopt(3)). A tile frees many small planes, so the next would fault all
/// their pages in again, for a fifth of its time. Freeing one large block, which is never touched, prevents that.
pub(super) fn keep_scratch_memory() {
    const BLOCK_BYTES: usize = 8 << 20;
    static ONCE: Once = Once::new();
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        ONCE.call_once(|| drop(std::hint::black_box(Vec::<u8>::with_capacity(BLOCK_BYTES))));
    }
}
