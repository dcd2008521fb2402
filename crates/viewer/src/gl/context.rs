//! Getting a GL context, with a window or without.

use crate::{Error, Result};
use std::any::Any;
use three_d::context::{HasContext, RENDERER};
use three_d::{Context, SurfaceSettings, WindowedContext};
use winit::event_loop::EventLoop;
use winit::window::{Window, WindowBuilder};

/// `winit` and `glutin` panic where there is no display or a library is missing.
fn caught<T>(attempt: impl FnOnce() -> T) -> Option<T> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(attempt));
    std::panic::set_hook(hook);
    result.ok()
}

pub(crate) fn event_loop() -> Result<EventLoop<()>> {
    caught(EventLoop::new).ok_or(Error::NoDisplay)
}

pub(crate) fn window_context(
    events: &EventLoop<()>,
    builder: WindowBuilder,
) -> Result<(Window, WindowedContext)> {
    let window = builder.build(events).map_err(|_| Error::NoDisplay)?;
    // The scene has its own buffers, so the window needs no samples and no depth.
    let settings = SurfaceSettings { multisamples: 0, depth_buffer: 0, ..Default::default() };
    let attempt = |vsync| {
        caught(|| {
            WindowedContext::from_winit_window(&window, SurfaceSettings { vsync, ..settings })
        })
    };
    match attempt(true).filter(Result::is_ok).or_else(|| attempt(false)) {
        Some(Ok(context)) => Ok((window, context)),
        Some(Err(error)) => Err(Error::NoGl(error.to_string())),
        None => Err(Error::NoGl("its library did not load".into())),
    }
}

#[allow(unsafe_code)]
fn renderer(context: &Context) -> String {
    // SAFETY: a `Context` exists only while its GL context is current, and `RENDERER` names a string.
    unsafe { context.get_parameter_string(RENDERER) }.to_lowercase()
}

pub(crate) fn is_software(context: &Context) -> bool {
    let name = renderer(context);
    ["llvmpipe", "softpipe", "swiftshader", "software", "basic render"]
        .iter()
        .any(|word| name.contains(word))
}

pub(crate) fn is_integrated(context: &Context) -> bool {
    let name = renderer(context);
    ["intel", "mali", "adreno", "v3d", "radeon graphics", "vega", "virgl", "svga"]
        .iter()
        .any(|word| name.contains(word))
}

/// A context that draws only into textures.
pub(crate) struct Headless {
    pub context: Context,
    /// What must outlive it.
    _owner: Box<dyn Any>,
}

impl Headless {
    pub fn new() -> Result<Self> {
        #[cfg(all(unix, not(target_os = "macos")))]
        let failure = match egl::open() {
            Ok(headless) => return Ok(headless),
            Err(failure) => failure,
        };
        #[cfg(not(all(unix, not(target_os = "macos"))))]
        let failure = "no hidden window could be opened".to_owned();
        let events = event_loop().map_err(|_| Error::NoGl(failure))?;
        let (window, context) = window_context(&events, WindowBuilder::new().with_visible(false))?;
        Ok(Self { context: (*context).clone(), _owner: Box::new((context, window, events)) })
    }
}

#[cfg(all(unix, not(target_os = "macos")))]
#[allow(unsafe_code)]
mod egl {
    use super::Headless;
    use khronos_egl as egl;
    use std::sync::Arc;

    type Instance = egl::DynamicInstance<egl::EGL1_5>;
    /// From `EGL_MESA_platform_surfaceless`.
    const SURFACELESS: egl::Enum = 0x31DD;

    pub fn open() -> Result<Headless, String> {
        // SAFETY: this loads the system's own libEGL, which is trusted to follow its specification.
        let api = unsafe { Instance::load_required() }.map_err(|_| "libEGL did not load")?;
        // SAFETY: the default display is a valid native display for both calls.
        let surfaceless = || unsafe {
            api.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
        };
        // SAFETY: as above. NVIDIA's driver gives a headless display this way.
        let default =
            || unsafe { api.get_display(egl::DEFAULT_DISPLAY) }.ok_or(egl::Error::BadDisplay);
        surfaceless()
            .and_then(|display| make_current(&api, display))
            .or_else(|_| make_current(&api, default()?))
            .map_err(|_| "EGL found no driver")?;
        let address = |name: &str| {
            api.get_proc_address(name).map_or(std::ptr::null(), |function| function as *const _)
        };
        // SAFETY: a context is current on this thread, and the library stays loaded for good.
        let gl = unsafe { three_d::context::Context::from_loader_function(address) };
        let context =
            three_d::Context::from_gl_context(Arc::new(gl)).map_err(|error| error.to_string())?;
        // The driver's threads run on after the last call, so it must never be unloaded.
        std::mem::forget(api);
        Ok(Headless { context, _owner: Box::new(()) })
    }

    fn make_current(api: &Instance, display: egl::Display) -> Result<(), egl::Error> {
        api.initialize(display)?;
        api.bind_api(egl::OPENGL_API)?;
        let wanted =
            [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = api.choose_first_config(display, &wanted)?.ok_or(egl::Error::BadConfig)?;
        let version = [egl::CONTEXT_MAJOR_VERSION, 3, egl::CONTEXT_MINOR_VERSION, 3];
        let profile =
            [egl::CONTEXT_OPENGL_PROFILE_MASK, egl::CONTEXT_OPENGL_CORE_PROFILE_BIT, egl::NONE];
        let context =
            api.create_context(display, config, None, &[&version[..], &profile].concat())?;
        api.make_current(display, None, None, Some(context))
    }
}
