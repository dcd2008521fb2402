//! Errors, panics and raw pointers: all that must not pass between C and Rust.

use landform::Error;
use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The status of a call: one of the constants below.
pub type LandformStatus = i32;
/// The call succeeded.
pub const LANDFORM_OK: LandformStatus = 0;
/// The recipe has a mistake, at landform_error_line.
pub const LANDFORM_RECIPE: LandformStatus = 1;
/// A file or some bytes could not be read.
pub const LANDFORM_UNREADABLE: LandformStatus = 2;
/// An argument is null, out of range, or names nothing.
pub const LANDFORM_ARGUMENT: LandformStatus = 3;
/// A buffer is too short.
pub const LANDFORM_SHORT_BUFFER: LandformStatus = 4;
/// A bug in the library.
pub const LANDFORM_BUG: LandformStatus = 5;

#[derive(Default)]
pub(crate) struct Failure {
    status: LandformStatus,
    message: String,
    line: usize,
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    fn new(status: LandformStatus, message: String) -> Self {
        Self { status, message, line: 0 }
    }

    pub fn argument(message: String) -> Self {
        Self::new(LANDFORM_ARGUMENT, message)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let (status, line) = match &error {
            Error::Recipe(problems) => {
                (LANDFORM_RECIPE, problems.first().map_or(0, |first| first.line))
            }
            Error::Read { .. } | Error::Raster(_) => (LANDFORM_UNREADABLE, 0),
            Error::Internal(_) => (LANDFORM_BUG, 0),
            _ => (LANDFORM_ARGUMENT, 0),
        };
        Self { status, message: error.to_string(), line }
    }
}

thread_local! {
    static LATEST: RefCell<Failure> = RefCell::default();
    /// The latest list, if its buffer was too short.
    static UNTAKEN: RefCell<Option<Box<dyn List>>> = RefCell::default();
}

/// Runs a function's body, and keeps its error or its panic for this thread.
pub(crate) fn guard(body: impl FnOnce() -> Outcome) -> LandformStatus {
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return LANDFORM_OK,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref().copied());
            Failure::new(
                LANDFORM_BUG,
                format!("a bug in Landform: {}", text.unwrap_or("it panicked")),
            )
        }
    };
    let status = failure.status;
    // A thread that is ending has nobody left to ask.
    let _ = LATEST.try_with(|latest| latest.replace(failure));
    status
}

/// As [`guard`], for a function that gives one value. A null `out` is refused before any work.
pub(crate) fn give<T>(
    out: Option<&mut MaybeUninit<T>>,
    make: impl FnOnce() -> Outcome<T>,
) -> LandformStatus {
    guard(|| {
        some(out, "out")?.write(make()?);
        Ok(())
    })
}

/// As [`give`], for a function that may find nothing.
pub(crate) fn give_any<T>(
    out: Option<&mut MaybeUninit<T>>,
    found: Option<&mut MaybeUninit<bool>>,
    make: impl FnOnce() -> Outcome<Option<T>>,
) -> LandformStatus {
    guard(|| {
        let (out, found) = (some(out, "out")?, some(found, "found")?);
        found.write(make()?.map(|value| out.write(value)).is_some());
        Ok(())
    })
}

pub(crate) fn some<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| Failure::argument(format!("`{name}` is null")))
}

/// `pointer` must be null, or text that outlives the result.
pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Outcome<&'a str> {
    some((!pointer.is_null()).then_some(()), name)?;
    // SAFETY: it is not null, and the caller says that it ends in NUL.
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map_err(|error| Failure::argument(format!("`{name}` is not UTF-8: {error}")))
}

/// As [`text`], where null is allowed.
pub(crate) unsafe fn optional_text<'a>(
    pointer: *const c_char,
    name: &str,
) -> Outcome<Option<&'a str>> {
    // SAFETY: the caller's promise.
    (!pointer.is_null()).then(|| unsafe { text(pointer, name) }).transpose()
}

/// `pointers` must be as for [`items`], and each of them as for [`text`].
pub(crate) unsafe fn texts<'a>(
    pointers: *const *const c_char,
    count: usize,
    name: &str,
) -> Outcome<Vec<&'a str>> {
    // SAFETY: the caller's promise.
    unsafe { items(pointers, count, name)?.iter().map(|&pointer| text(pointer, name)).collect() }
}

fn check<T>(pointer: *const T, count: usize, name: &str) -> Outcome {
    some((!pointer.is_null()).then_some(()), name)?;
    let is_sound = pointer.is_aligned() && count <= isize::MAX as usize / size_of::<T>();
    is_sound.then_some(()).ok_or_else(|| {
        Failure::argument(format!("`{name}` is misaligned, or cannot hold {count} items"))
    })
}

/// `pointer` must be null, or hold `count` items that outlive the result.
pub(crate) unsafe fn items<'a, T>(pointer: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(pointer, count, name)?;
    // SAFETY: it is aligned and not null, and the caller says that it holds so many.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// The first `needed` items of a buffer, which must be null or have room for `capacity`. They are
/// only ever written.
pub(crate) unsafe fn room<'a, T>(
    buffer: *mut T,
    capacity: usize,
    needed: usize,
) -> Outcome<&'a mut [T]> {
    if capacity > 0 {
        check(buffer, capacity, "buffer")?;
    }
    if capacity < needed {
        let message =
            format!("the buffer has room for {capacity} items, and needs it for {needed}");
        return Err(Failure::new(LANDFORM_SHORT_BUFFER, message));
    }
    // SAFETY: it is aligned and not null, and the caller says that it has the room.
    Ok(if needed == 0 {
        &mut []
    } else {
        unsafe { std::slice::from_raw_parts_mut(buffer, needed) }
    })
}

/// Items of any type, on their way to C.
trait List {
    /// Moves the items into a buffer of this many bytes, which must be as for [`room`].
    unsafe fn move_into(&mut self, buffer: *mut c_void, bytes: usize) -> Outcome;
}

impl<T> List for Vec<T> {
    unsafe fn move_into(&mut self, buffer: *mut c_void, bytes: usize) -> Outcome {
        // SAFETY: the caller's promise.
        let slots =
            unsafe { room(buffer.cast::<MaybeUninit<T>>(), bytes / size_of::<T>(), self.len()) }?;
        for (slot, item) in slots.iter_mut().zip(self.drain(..)) {
            slot.write(item);
        }
        Ok(())
    }
}

/// As [`guard`], for a function that lists things. `buffer` must be as for [`room`].
pub(crate) unsafe fn list<T: 'static>(
    buffer: *mut T,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    make: impl FnOnce() -> Outcome<Vec<T>>,
) -> LandformStatus {
    guard(|| {
        UNTAKEN.take();
        let count = some(count, "count")?;
        let mut items = make()?;
        count.write(items.len());
        // SAFETY: the caller's promise.
        let moved =
            unsafe { items.move_into(buffer.cast(), capacity.saturating_mul(size_of::<T>())) };
        moved.inspect_err(|_| UNTAKEN.set(Some(Box::new(items))))
    })
}

/// If the last function that listed things on this thread gave LANDFORM_SHORT_BUFFER, this gives
/// its list, with no second query. `bytes` is the size of the new buffer. A chunk's numbers are not
/// kept for this, since asking for them again costs nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_take_list(buffer: *mut c_void, bytes: usize) -> LandformStatus {
    guard(|| {
        let kept = UNTAKEN.take();
        let mut items =
            kept.ok_or_else(|| Failure::argument("no list is waiting on this thread".into()))?;
        // SAFETY: the header asks for a buffer of that size.
        let moved = unsafe { items.move_into(buffer, bytes) };
        moved.inspect_err(|_| UNTAKEN.set(Some(items)))
    })
}

/// As [`list`], for numbers that a chunk holds already.
pub(crate) unsafe fn copy<T: Copy, Items: AsRef<[T]>>(
    buffer: *mut T,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    find: impl FnOnce() -> Outcome<Items>,
) -> LandformStatus {
    guard(|| {
        UNTAKEN.take();
        let count = some(count, "count")?;
        let items = find()?;
        let needed = *count.write(items.as_ref().len());
        // SAFETY: the caller's promise.
        unsafe { room(buffer, capacity, needed) }?.copy_from_slice(items.as_ref());
        Ok(())
    })
}

/// Writes what went wrong last on this thread, as `snprintf` would: cut to fit, and ended by NUL.
/// Gives the whole message's length. `buffer` can be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn landform_error_message(buffer: *mut c_char, capacity: usize) -> usize {
    let write = |latest: &RefCell<Failure>| {
        let message = &latest.borrow().message;
        let kept = message.floor_char_boundary(capacity.saturating_sub(1));
        // SAFETY: the header asks for a buffer of that capacity.
        if let Ok([text @ .., end]) = unsafe { room(buffer.cast::<u8>(), capacity, kept + 1) } {
            text.copy_from_slice(&message.as_bytes()[..kept]);
            *end = 0;
        }
        message.len()
    };
    LATEST.try_with(write).unwrap_or(0)
}

/// The line of the recipe's first mistake, from 1, if that is what went wrong last. Otherwise 0.
#[unsafe(no_mangle)]
pub extern "C" fn landform_error_line() -> usize {
    LATEST.try_with(|latest| latest.borrow().line).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_another_thread_is_reported_as_a_bug() {
        let status = guard(|| Err(Error::Internal("a job panicked".into()).into()));
        let message = LATEST.with_borrow(|latest| latest.message.clone());
        assert_eq!((status, message.as_str()), (LANDFORM_BUG, "a job panicked"));
    }
}
