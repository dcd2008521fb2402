//! Making worlds, and asking what they hold.

use crate::boundary::{Failure, LandformStatus, Outcome, give, list, some, text};
use crate::queries::LandformPoint;
use landform::internal::WorldExt;
use landform::{Loader, World};
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::path::Path;

/// A recipe that is ready to be sampled.
pub struct LandformWorld(pub(crate) World);

pub(crate) fn world(world: Option<&LandformWorld>) -> Outcome<&World> {
    Ok(&some(world, "world")?.0)
}

pub(crate) fn give_world(
    out: Option<&mut MaybeUninit<Box<LandformWorld>>>,
    make: impl FnOnce() -> Outcome<World>,
) -> LandformStatus {
    give(out, || Ok(Box::new(LandformWorld(make()?))))
}

/// `pointer` must be null, or text that outlives the result.
unsafe fn optional_path<'a>(pointer: *const c_char, name: &str) -> Outcome<Option<&'a Path>> {
    // SAFETY: the caller's promise.
    (!pointer.is_null()).then(|| unsafe { text(pointer, name) }.map(Path::new)).transpose()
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
                optional_path(folder, "folder")?,
                optional_path(root, "root")?,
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
        let (path, root) =
            unsafe { (Path::new(text(path, "path")?), optional_path(root, "root")?) };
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

/// The same recipe with another seed.
#[unsafe(no_mangle)]
pub extern "C" fn landform_world_with_seed(
    world: Option<&LandformWorld>,
    seed: u64,
    out: Option<&mut MaybeUninit<Box<LandformWorld>>>,
) -> LandformStatus {
    give_world(out, || Ok(self::world(world)?.with_seed(seed)))
}

/// The same world, which also keeps its simulated tiles in a folder, within about `mib` MiB. Later runs and other
/// processes then need not simulate that land again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_world_with_cache(
    world: Option<&LandformWorld>,
    folder: *const c_char,
    mib: u32,
    out: Option<&mut MaybeUninit<Box<LandformWorld>>>,
) -> LandformStatus {
    give_world(out, || {
        // SAFETY: the caller's promise.
        let folder = unsafe { text(folder, "folder") }?;
        Ok(self::world(world)?.with_cache(Path::new(folder), mib)?)
    })
}

/// A quick approximation for far views, whose simulations stop at cells of about this size.
#[unsafe(no_mangle)]
pub extern "C" fn landform_world_coarse(
    world: Option<&LandformWorld>,
    cell: f64,
    out: Option<&mut MaybeUninit<Box<LandformWorld>>>,
) -> LandformStatus {
    give_world(out, || Ok(self::world(world)?.coarse(cell)?))
}

/// Frees a world.
#[unsafe(no_mangle)]
pub extern "C" fn landform_world_free(world: Option<Box<LandformWorld>>) {
    drop(world);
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
        let world = self::world(world)?;
        let map = &world.recipe().map;
        let [x, z] = map.center;
        let [lowest, highest] = world.bounds();
        Ok(LandformWorldInfo {
            fingerprint: world.fingerprint(),
            center: LandformPoint { x, z },
            extent: map.extent,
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
        let names: Vec<&str> = match which {
            LANDFORM_NAMES_PRESETS => World::PRESETS.iter().map(|(name, _)| *name).collect(),
            LANDFORM_NAMES_BANDS => {
                self::world(world)?.bands().iter().map(|band| &*band.name).collect()
            }
            LANDFORM_NAMES_KINDS => {
                self::world(world)?.scatter_kinds().iter().map(|kind| &*kind.name).collect()
            }
            LANDFORM_NAMES_FIELDS => self::world(world)?.fields().collect(),
            _ => return Err(Failure::argument(format!("{which} is no LANDFORM_NAMES constant"))),
        };
        Ok(terminated(&names))
    };
    // SAFETY: the header asks for a buffer of that capacity.
    unsafe { list(buffer.cast::<u8>(), capacity, count, characters) }
}

/// Lists the characters of a world's warnings, each of which ends in NUL. They tell what is allowed
/// but unlikely to be meant, such as an import in a doubtful unit. Show them to the recipe's author.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_world_warnings(
    world: Option<&LandformWorld>,
    buffer: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> LandformStatus {
    let characters = || Ok(terminated(&self::world(world)?.warnings()));
    // SAFETY: the header asks for a buffer of that capacity.
    unsafe { list(buffer.cast::<u8>(), capacity, count, characters) }
}

/// The bytes of some texts, with a NUL after each and none within.
fn terminated(texts: &[impl ToString]) -> Vec<u8> {
    let bytes = |text: String| text.into_bytes().into_iter().filter(|&byte| byte != 0).chain([0]);
    texts.iter().map(ToString::to_string).flat_map(bytes).collect()
}
