//! The window and its loop, which sleeps unless something changes.

use super::{App, Command, Document};
use crate::gl::{self, Pass, drawing};
use crate::{Camera, Result, Settings};
use landform::World;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use three_d::{ClearState, DepthTest, FrameInputGenerator, GUI, Viewport, WindowedContext, egui};
use winit::dpi::LogicalSize;
use winit::event::{Event, WindowEvent};
use winit::platform::run_return::EventLoopExtRunReturn;
use winit::window::{Window, WindowBuilder};

/// How often the recipe's file is looked at, and work in the background.
const WATCHING: Duration = Duration::from_millis(300);
const WAITING: Duration = Duration::from_millis(120);

const COPY: &str = "uniform sampler2D picture;
in vec2 screen;
out vec4 result;
void main() { result = textureLod(picture, 0.5 * screen + 0.5, 0.0); }";

/// The order matters: what uses the context is dropped before it, and that before the window.
struct Shell {
    app: App,
    gui: GUI,
    copy: Pass,
    input: FrameInputGenerator,
    /// Input that waits for a frame of its own.
    waiting: Vec<three_d::Event>,
    title: String,
    context: WindowedContext,
    window: Window,
}

/// Shows a world in a window, until that is closed. Edits are saved to `path`.
///
/// # Errors
/// If there is no display or no OpenGL.
pub fn view(
    world: &World,
    path: Option<PathBuf>,
    name: &str,
    start: (Camera, Settings),
) -> Result<()> {
    let mut events = gl::event_loop()?;
    let builder =
        WindowBuilder::new().with_title("Landform").with_inner_size(LogicalSize::new(1280, 800));
    let (window, context) = gl::window_context(&events, builder)?;
    let mut shell = Shell {
        app: App::new(&context, Document::new(world, path, name), start)?,
        gui: GUI::new(&context),
        copy: Pass::covering(&context, COPY)?,
        input: FrameInputGenerator::from_winit_window(&window),
        waiting: Vec::new(),
        title: String::new(),
        context,
        window,
    };
    style(shell.gui.context());
    let due = Arc::new(Mutex::new(Some(Instant::now())));
    let wake = {
        let due = Arc::clone(&due);
        move |delay: Duration| {
            if let (Ok(mut due), Some(then)) = (due.lock(), Instant::now().checked_add(delay)) {
                *due = Some(due.map_or(then, |known| known.min(then)));
            }
        }
    };
    let wake_gui = wake.clone();
    shell.gui.context().set_request_repaint_callback(move |request| wake_gui(request.delay));

    let (mut watched, mut outcome) = (Instant::now(), Ok(()));
    events.run_return(|event, _, flow| {
        match event {
            Event::WindowEvent { event, .. } if shell.handle(&event) => wake(Duration::ZERO),
            Event::RedrawRequested(_) => wake(Duration::ZERO),
            Event::RedrawEventsCleared if !shell.app.is_closing && outcome.is_ok() => {
                if watched.elapsed() >= WATCHING {
                    watched = Instant::now();
                    if shell.app.document.watch() {
                        wake(Duration::ZERO);
                    }
                }
                if due
                    .lock()
                    .is_ok_and(|mut due| due.take_if(|due| *due <= Instant::now()).is_some())
                {
                    outcome = shell.frame().map(|next| next.into_iter().for_each(&wake));
                }
                let next = due.lock().ok().and_then(|due| *due);
                flow.set_wait_until(
                    next.map_or(watched + WATCHING, |next| next.min(watched + WATCHING)),
                );
            }
            _ => {}
        }
        if shell.app.is_closing || outcome.is_err() {
            flow.set_exit();
        }
    });
    shell.app.export.take().into_iter().for_each(crate::job::Job::stop);
    outcome
}

impl Shell {
    /// Says whether a frame should follow.
    fn handle(&mut self, event: &WindowEvent<'_>) -> bool {
        self.input.handle_winit_window_event(event);
        match event {
            WindowEvent::Resized(size) => self.context.resize(*size),
            WindowEvent::ScaleFactorChanged { new_inner_size, .. } => {
                self.context.resize(**new_inner_size)
            }
            WindowEvent::CloseRequested => self.app.run(Command::Quit),
            // A key that is let go in another window would otherwise stay down.
            WindowEvent::Focused(false) => {
                self.gui.context().input_mut(|input| input.keys_down.clear())
            }
            WindowEvent::Moved(_) => return false,
            _ => {}
        }
        true
    }

    /// Draws, and says how soon the next frame is needed.
    fn frame(&mut self) -> Result<Option<Duration>> {
        let mut input = self.input.generate(&self.context);
        let (size, scale) =
            ([input.viewport.width, input.viewport.height], input.device_pixel_ratio);
        if size.contains(&0) {
            return Ok(None);
        }
        self.waiting.append(&mut input.events);
        input.events.extend(self.waiting.drain(..for_one_frame(&self.waiting)));
        let mut area = egui::Rect::NOTHING;
        self.gui.update(&mut input.events, input.accumulated_time, input.viewport, scale, |ui| {
            area = self.app.show(ui)
        });
        let viewport = viewport_of(area, size, scale);
        if let Some(viewport) = viewport {
            self.app.draw([viewport.width, viewport.height])?;
        }
        let _ =
            input.screen().clear(ClearState::color(0.1, 0.11, 0.13, 1.0)).write(drawing(|| {
                if let Some((picture, viewport)) = self.app.scene.picture().zip(viewport) {
                    self.copy.texture("picture", picture).cover(viewport, DepthTest::Always);
                }
                let _ = self.gui.render();
            }));
        // It fails only while the window is going away.
        let _ = self.context.swap_buffers();
        let title = self.app.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        Ok(if viewport.is_some() && self.app.is_moving() || !self.waiting.is_empty() {
            Some(Duration::ZERO)
        } else {
            self.app.is_waiting().then_some(WAITING)
        })
    }
}

/// A slider sees only a button that is down at the end of a frame. So however slow frames are, a
/// press ends one, and a release starts one.
fn for_one_frame(events: &[three_d::Event]) -> usize {
    let end = |(index, event): (usize, &three_d::Event)| match event {
        three_d::Event::MousePress { .. } => Some(index + 1),
        three_d::Event::MouseRelease { .. } => Some(index.max(1)),
        _ => None,
    };
    events.iter().enumerate().find_map(end).unwrap_or(events.len())
}

/// The pixels of an area that is given in points. `None` if there are none.
fn viewport_of(area: egui::Rect, size: [u32; 2], scale: f32) -> Option<Viewport> {
    let pixels = |points: f32, axis: usize| ((points * scale).round() as u32).min(size[axis]);
    let (left, right, top, bottom) = (
        pixels(area.left(), 0),
        pixels(area.right(), 0),
        pixels(area.top(), 1),
        pixels(area.bottom(), 1),
    );
    (left < right && top < bottom).then(|| Viewport {
        x: left as i32,
        y: (size[1] - bottom) as i32,
        width: right - left,
        height: bottom - top,
    })
}

fn style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        let (visuals, grey) = (&mut style.visuals, egui::Color32::from_rgb);
        (visuals.panel_fill, visuals.window_fill, visuals.faint_bg_color) =
            (grey(25, 28, 33), grey(30, 34, 40), grey(35, 39, 46));
        visuals.selection.bg_fill = egui::Color32::from_rgb(38, 122, 140);
        visuals.selection.stroke.color = egui::Color32::WHITE;
        (visuals.widgets.inactive.bg_fill, visuals.widgets.inactive.weak_bg_fill) =
            (grey(62, 69, 80), grey(50, 56, 65));
        visuals.widgets.noninteractive.fg_stroke.color = grey(185, 190, 198);
        // Each frame of an animation is a whole redraw.
        (visuals.text_cursor.blink, style.animation_time) = (false, 0.0);
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minimised_window_has_no_viewport_and_a_scaled_one_has_whole_pixels() {
        let area = egui::Rect::from_min_max(egui::pos2(341.0, 25.0), egui::pos2(1280.0, 775.0));
        assert_eq!(viewport_of(area, [0, 0], 1.0), None);
        assert_eq!(viewport_of(area, [0, 600], 1.0), None);
        assert_eq!(viewport_of(egui::Rect::NOTHING, [800, 600], 1.0), None);
        assert_eq!(
            viewport_of(area, [1920, 1200], 1.5),
            Some(Viewport { x: 512, y: 37, width: 1408, height: 1125 })
        );
    }
}
