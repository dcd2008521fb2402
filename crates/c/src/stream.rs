//! Keeping the right chunks around a camera.

use crate::boundary::{LandformStatus, Outcome, give, guard, items, some};
use crate::chunk::LandformChunkId;
use crate::handles::{LandformChunk, LandformChunker, LandformStreamer, Untaken};
use crate::values::LandformVector;
use landform::Focus;
use landform_flat::chunks::{self as flat, StreamOptions};
use landform_flat::lock;
use std::mem::MaybeUninit;

/// How far and how finely a streamer covers the world.
#[repr(C)]
pub struct LandformStreamOptions {
    /// Everything within this many metres of a camera is covered.
    pub view_distance: f64,
    /// A chunk is split when a camera is nearer than this many of its widths. From 1.5 to 16.
    pub detail: f64,
    /// If the view needs more MiB, its finest levels are left out.
    pub memory_mib: u32,
    /// If this is above 0, one update adds at most this many chunks.
    pub max_added: u32,
}

/// The default options.
#[unsafe(no_mangle)]
pub extern "C" fn landform_stream_options() -> LandformStreamOptions {
    let StreamOptions { view_distance, detail, memory_mib, .. } = StreamOptions::default();
    LandformStreamOptions { view_distance, detail, memory_mib, max_added: 0 }
}

fn streamer(
    chunker: Option<&LandformChunker>,
    options: Option<&LandformStreamOptions>,
    own_jobs: bool,
) -> Outcome<Box<LandformStreamer>> {
    let &LandformStreamOptions { view_distance, detail, memory_mib, max_added } =
        some(options, "options")?;
    let options = StreamOptions { view_distance, detail, memory_mib, max_added, own_jobs };
    let streamer = flat::new_streamer(&some(chunker, "chunker")?.0, options)?;
    Ok(Box::new(LandformStreamer(streamer, Untaken::default())))
}

/// A streamer of the chunks that a chunker makes. It makes them on the library's threads.
#[unsafe(no_mangle)]
pub extern "C" fn landform_streamer_new(
    chunker: Option<&LandformChunker>,
    options: Option<&LandformStreamOptions>,
    out: Option<&mut MaybeUninit<Box<LandformStreamer>>>,
) -> LandformStatus {
    give(out, || streamer(chunker, options, false))
}

/// A streamer that makes nothing itself. Your own threads run what landform_streamer_next_job gives.
#[unsafe(no_mangle)]
pub extern "C" fn landform_streamer_new_with_own_jobs(
    chunker: Option<&LandformChunker>,
    options: Option<&LandformStreamOptions>,
    out: Option<&mut MaybeUninit<Box<LandformStreamer>>>,
) -> LandformStatus {
    give(out, || streamer(chunker, options, true))
}

fn update(streamer: Option<&LandformStreamer>, foci: impl Iterator<Item = Focus>) -> Outcome {
    let LandformStreamer(streamer, untaken) = some(streamer, "streamer")?;
    // Held throughout, so that the changes of two threads' updates stay in order.
    let mut untaken = lock(untaken);
    let changes = flat::update(streamer, &foci.collect::<Vec<_>>())?;
    untaken.extend(changes.removed.into_iter().map(|id| (id, None)));
    untaken.extend(changes.added.into_iter().map(|chunk| (chunk.id, Some(chunk))));
    Ok(())
}

/// Call this once a frame, and then landform_streamer_next until that has no more. It waits for no work.
/// If one of the streamer's jobs has panicked, this gives LANDFORM_BUG, and no more chunks come.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_streamer_update(
    streamer: Option<&LandformStreamer>,
    cameras: *const LandformVector,
    count: usize,
) -> LandformStatus {
    guard(|| {
        // SAFETY: the header asks for so many cameras.
        let cameras = unsafe { items(cameras, count, "cameras") }?;
        update(streamer, cameras.iter().map(|&camera| Focus::new(camera.into())))
    })
}

/// A place that a streamer keeps chunks around: a camera, a player or a vehicle.
#[repr(C)]
pub struct LandformFocus {
    /// The position. Detail falls with the distance from it.
    pub position: LandformVector,
    /// Everything within this many metres is covered, up to the streamer's view distance.
    pub radius: f64,
    /// The finest level that this focus asks for.
    pub finest: u8,
}

/// As landform_streamer_update, for places that each have their own radius and detail.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_streamer_update_foci(
    streamer: Option<&LandformStreamer>,
    foci: *const LandformFocus,
    count: usize,
) -> LandformStatus {
    let focus =
        |own: &LandformFocus| Focus::new(own.position.into()).radius(own.radius).finest(own.finest);
    // SAFETY: the header asks for so many foci.
    guard(|| update(streamer, unsafe { items(foci, count, "foci") }?.iter().map(focus)))
}

/// There is no change left. More can come with the next update.
pub const LANDFORM_CHANGE_NONE: u32 = 0;
/// There is no change left, and none will come until a camera moves or the world changes.
pub const LANDFORM_CHANGE_SETTLED: u32 = 1;
/// Take the chunk with this id away.
pub const LANDFORM_CHANGE_REMOVE: u32 = 2;
/// Show this chunk, and free it when you have copied what you need.
pub const LANDFORM_CHANGE_ADD: u32 = 3;

/// One thing to do to the scene. If all are done before drawing, there is never a hole or an overlap.
#[repr(C)]
pub struct LandformChange {
    /// The id of the chunk that changes.
    pub id: LandformChunkId,
    /// The chunk, which is null unless it is added.
    pub chunk: Option<Box<LandformChunk>>,
    /// A LANDFORM_CHANGE constant.
    pub kind: u32,
}

/// Takes the next change.
#[unsafe(no_mangle)]
pub extern "C" fn landform_streamer_next(
    streamer: Option<&LandformStreamer>,
    out: Option<&mut MaybeUninit<LandformChange>>,
) -> LandformStatus {
    give(out, || {
        let LandformStreamer(streamer, untaken) = some(streamer, "streamer")?;
        let next = lock(untaken).pop_front();
        let kind = match &next {
            Some((_, Some(_))) => LANDFORM_CHANGE_ADD,
            Some((_, None)) => LANDFORM_CHANGE_REMOVE,
            None if flat::is_settled(streamer)? => LANDFORM_CHANGE_SETTLED,
            None => LANDFORM_CHANGE_NONE,
        };
        let (id, chunk) = next.unwrap_or_default();
        Ok(LandformChange {
            id: (&id).into(),
            chunk: chunk.map(|chunk| Box::new(LandformChunk(chunk))),
            kind,
        })
    })
}
