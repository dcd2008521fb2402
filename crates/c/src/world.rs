//! Making worlds, and asking what they hold.

use crate::boundary::{Failure, LandformStatus, Outcome, give, list, optional_text, some, text};
use crate::handles::LandformWorld;
use crate::values::{LandformPoint, terminated};
use landform::{Loader, World};
use landform_flat::world as flat;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::path::Path;

fn give_world(
    out: Option<&mut MaybeUninit<Box<LandformWorld>>>,
    make: impl FnOnce() -> Outcome<World>,
) -> LandformStatus {
    give(out, || Ok(Box::new(LandformWorld(make()?))))
}

/// The world of a recipe's text. It can read only the files within `folder`, or if that is null
/// within the working directory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_world_from_ron(
    recipe: *const c_char,
    folder: *const c_char,
    out: Option<&mut MaybeUninit<Box<LandformWorld>>>,
) -> LandformStatus {
    // SAFETY: the two functions ask the same of their arguments.
    unsafe { landform_world_from_ron_within(recipe, folder, std::ptr::null(), out) }
}

/// As landform_world_from_ron, but the recipe can read the files within `root`, which must contain
/// `folder`. If `root` is null, it is `folder`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_world_from_ron_within(
    recipe: *const c_char,
    folder: *const c_char,
    root: *const c_char,
    out: Option<&mut MaybeUninit<Box<LandformWorld>>>,
) -> LandformStatus {
    give_world(out, || {
        // SAFETY: the header asks for text or null.
        let (recipe, folder, root) = unsafe {
            (
                text(recipe, "recipe")?,
                optional_text(folder, "folder")?.map(Path::new),
                optional_text(root, "root")?.map(Path::new),
            )
        };
        let folder = folder.unwrap_or(Path::new("."));
        Ok(Loader::new().folder(folder).confine_to(root.unwrap_or(folder)).ron(recipe)?)
    })
}

/// The world of a recipe file. It can read only the files within its own folder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_world_load(
    path: *const c_char,
    out: Option<&mut MaybeUninit<Box<LandformWorld>>>,
) -> LandformStatus {
    // SAFETY: the two functions ask the same of their arguments.
    unsafe { landform_world_load_within(path, std::ptr::null(), out) }
}

/// As landform_world_load, but the recipe can read the files within `root`, which must contain it.
/// If `root` is null, it is the recipe's own folder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_world_load_within(
    path: *const c_char,
    root: *const c_char,
    out: Option<&mut MaybeUninit<Box<LandformWorld>>>,
) -> LandformStatus {
    give_world(out, || {
        // SAFETY: the header asks for text or null.
        let (path, root) = unsafe {
            (Path::new(text(path, "path")?), optional_text(root, "root")?.map(Path::new))
        };
        Ok(Loader::new().confine_to(root.or(path.parent()).unwrap_or(path)).file(path)?)
    })
}

/// The world of a preset, such as "island".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_world_preset(
    name: *const c_char,
    out: Option<&mut MaybeUninit<Box<LandformWorld>>>,
) -> LandformStatus {
    // SAFETY: the header asks for text or null.
    give_world(out, || Ok(World::preset(unsafe { text(name, "name") }?)?))
}

/// A summary of a world.
#[repr(C)]
pub struct LandformWorldInfo {
    /// A hash of everything that determines the world. It is the same on every platform.
    pub fingerprint: u64,
    /// The middle of the recipe's `map`.
    pub center: LandformPoint,
    /// The width of the recipe's `map`.
    pub extent: f64,
    /// A lower bound on the world's heights.
    pub lowest: f32,
    /// An upper bound on the world's heights.
    pub highest: f32,
}

/// Describes a world.
#[unsafe(no_mangle)]
pub extern "C" fn landform_world_info(
    world: Option<&LandformWorld>,
    out: Option<&mut MaybeUninit<LandformWorldInfo>>,
) -> LandformStatus {
    give(out, || {
        let world = &some(world, "world")?.0;
        let [lowest, highest] = flat::bounds(world)?;
        Ok(LandformWorldInfo {
            fingerprint: flat::fingerprint(world)?,
            center: flat::center(world)?.into(),
            extent: flat::extent(world)?,
            lowest,
            highest,
        })
    })
}

/// The presets, for which the world can be null.
pub const LANDFORM_NAMES_PRESETS: u32 = 0;
/// The bands, in the order of their indices.
pub const LANDFORM_NAMES_BANDS: u32 = 1;
/// The kinds of scatter, in the order of their indices.
pub const LANDFORM_NAMES_KINDS: u32 = 2;
/// The fields.
pub const LANDFORM_NAMES_FIELDS: u32 = 3;

/// Lists the characters of some names, each of which ends in NUL. `which` is a LANDFORM_NAMES constant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_names(
    world: Option<&LandformWorld>,
    which: u32,
    buffer: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    let characters = || {
        let world = || some(world, "world").map(|world| &world.0);
        let names = match which {
            LANDFORM_NAMES_PRESETS => flat::presets(),
            LANDFORM_NAMES_BANDS => flat::bands(world()?),
            LANDFORM_NAMES_KINDS => flat::kinds(world()?),
            LANDFORM_NAMES_FIELDS => flat::fields(world()?),
            _ => return Err(Failure::argument(format!("{which} is no LANDFORM_NAMES constant"))),
        };
        Ok(terminated(names?))
    };
    // SAFETY: the header asks for a buffer of that capacity.
    unsafe { list(buffer.cast::<u8>(), capacity, count, characters) }
}
