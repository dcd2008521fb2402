//! The picture: terrain, water, trees and sky.

mod camera;
mod framebuffer;
mod governor;
mod grass;
mod light;
mod materials;
mod quadtree;
mod roads;
mod settings;
mod shaders;
mod sky;
mod stage;
mod terrain;
mod tiles;
mod trees;

pub(crate) use camera::Lens;
pub use camera::{Camera, Mode};
pub(crate) use settings::{Detail, Palette};
pub use settings::{Quality, Settings, Source, View};

use crate::Result;
use crate::gl;
use crate::land::Land;
use framebuffer::Framebuffer;
use governor::Governor;
use image::RgbImage;
use landform::{Channel, Grid};
use stage::{Frame, Stage};
use three_d::core::*;
use web_time::Instant;

/// What one frame shows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shot {
    pub lens: Lens,
    pub settings: Settings,
    pub detail: Detail,
    /// Drives the waves and the clouds.
    pub seconds: f64,
    /// Whether an edit is under way, so slow work waits.
    pub is_editing: bool,
    /// A colour to show instead of the sky.
    pub backdrop: Option<[f32; 3]>,
}

impl Shot {
    fn is_lit(&self) -> bool {
        self.settings.view == View::Shaded
    }
}

/// What the framebuffer shows, with the revision of the land and the edition of the trees.
#[derive(PartialEq)]
struct Drawn {
    shot: Shot,
    land: u64,
    trees: u64,
}

/// The renderer, with all that it caches between frames.
pub(crate) struct Scene {
    context: Context,
    pub is_software: bool,
    governor: Governor,
    /// How many frames have been painted.
    painted: u64,
    stage: Option<Stage>,
    framebuffer: Option<Framebuffer>,
    quadtree: quadtree::Quadtree,
    tiles: tiles::Tiles,
    light: light::Light,
    drawn: Option<Drawn>,
    is_final: bool,
    /// When the last frame's tiles were made, if it left some for the next.
    unfinished: Option<Instant>,
    /// The values at the ends of the view's colours.
    pub range: [f32; 2],
}

impl Scene {
    pub fn new(context: &Context) -> Result<Self> {
        let is_software = gl::is_software(context);
        Ok(Self {
            context: context.clone(),
            is_software,
            governor: Governor::new(is_software),
            painted: 0,
            stage: None,
            framebuffer: None,
            quadtree: Default::default(),
            tiles: tiles::Tiles::new(context)?,
            light: Default::default(),
            drawn: None,
            is_final: false,
            unfinished: None,
            range: [0.0, 1.0],
        })
    }

    pub fn quality(&self, settings: &Settings) -> Quality {
        settings.quality.unwrap_or(self.governor.quality)
    }

    pub fn source(&self, settings: &Settings) -> Source {
        settings.source.unwrap_or(if self.is_software { Source::Cpu } else { Source::Gpu })
    }

    /// Why the CPU stands in for the GPU, if it does.
    pub fn fallback(&self) -> Option<&str> {
        self.tiles.fallback.as_deref()
    }

    pub fn shaders_compiled(&self) -> usize {
        self.tiles.evaluator.compiled
    }

    /// Whether more frames would still refine the picture.
    pub fn is_refining(&self) -> bool {
        !self.is_final
    }

    /// Progress from 0 to 1, while trees are scattered.
    pub fn scatter_progress(&self) -> Option<f32> {
        self.stage.as_ref()?.trees.progress()
    }

    pub fn picture(&self) -> Option<&Texture2D> {
        self.framebuffer.as_ref().map(|framebuffer| &framebuffer.color)
    }

    pub fn pixels(&self) -> RgbImage {
        self.picture().map(read).unwrap_or_default()
    }

    /// The picture at half its size.
    pub fn halved_pixels(&self) -> Result<RgbImage> {
        let Some(picture) = self.picture() else { return Ok(RgbImage::default()) };
        let size = [picture.width(), picture.height()].map(|side| side as usize / 2);
        let half = gl::texture::<[u8; 4]>(&self.context, size, None, Wrapping::ClampToEdge);
        let pass = gl::Pass::covering(&self.context, include_str!("shaders/halve.frag"))?;
        pass.texture("picture", picture).fill(&half);
        Ok(read(&half))
    }

    /// Brings the picture up to date. With `finish` it takes all the time that a final one needs.
    pub fn draw(&mut self, land: &Land, shot: &Shot, finish: bool) -> Result<()> {
        let mut stage = match self.stage.take().filter(|stage| stage.detail == shot.detail) {
            Some(stage) => stage,
            None => Stage::new(&self.context, shot.detail)?,
        };
        let drawn = self.draw_on(&mut stage, land, shot, finish);
        self.stage = Some(stage);
        drawn.and(gl::check(&self.context))
    }

    fn draw_on(&mut self, stage: &mut Stage, land: &Land, shot: &Shot, finish: bool) -> Result<()> {
        stage.update_objects(land, shot, finish);
        let now = Drawn { shot: shot.clone(), land: land.revision, trees: stage.trees.edition };
        if self.is_final && self.drawn.as_ref() == Some(&now) {
            return Ok(());
        }
        let before = self.drawn.replace(now).filter(|before| before.land == land.revision);
        let before = before.map(|before| before.shot);
        let Shot { lens, settings, detail, .. } = shot;
        if before.is_none() {
            self.quadtree.forget();
        }
        if !shot.is_lit()
            && before.as_ref().is_none_or(|before| before.settings.view != settings.view)
        {
            self.range = terrain::value_range(&settings.view, &land.preview, lens.focus);
        }

        let is_moving = before.is_some_and(|before| before.lens != *lens);
        let seconds = if finish { f64::INFINITY } else { self.seconds_for_tiles(is_moving) };
        let leaves = self.quadtree.select(&land.preview, lens, detail);
        let is_swept = !shot.is_lit() || self.sweep_light(stage, land, shot, finish);
        self.tiles.prepare(land, &settings.view, self.source(settings), detail.rich)?;
        self.is_final = self.tiles.update(&leaves, seconds)? && is_swept;
        self.unfinished = (!self.is_final).then(Instant::now);
        self.paint(stage, land, shot, &leaves);
        Ok(())
    }

    /// How long a frame may spend on tiles. A moving camera wants its frames soon. Where frames are
    /// slow anyway it may spend more, or the picture would stay coarse for minutes.
    fn seconds_for_tiles(&self, is_moving: bool) -> f64 {
        const MAX_FRAME_SECONDS: f64 = 4.0;
        let (least, share) = match (self.is_software, is_moving) {
            (true, true) => (0.02, 0.1),
            (true, false) => (0.07, 0.5),
            (false, true) => (0.004, 0.1),
            (false, false) => (0.016, 0.5),
        };
        let frame = self.unfinished.map_or(0.0, |since| since.elapsed().as_secs_f64());
        (share * frame.min(MAX_FRAME_SECONDS)).max(least)
    }

    /// Updates the light maps, and returns whether they are final.
    fn sweep_light(&mut self, stage: &Stage, land: &Land, shot: &Shot, finish: bool) -> bool {
        let sun = sky::sun(shot.settings.hour);
        let trees = (stage.trees.edition, &stage.trees.shades[..]);
        let mut update =
            || self.light.update(&self.context, land, &shot.lens, shot.detail.light, sun, trees);
        if !finish {
            return update();
        }
        while !update() {}
        self.light.shed();
        true
    }

    fn paint(&mut self, stage: &Stage, land: &Land, shot: &Shot, leaves: &[quadtree::Leaf]) {
        /// Timing a frame makes the CPU wait for the GPU, so only one in these many is timed.
        const TIMED: u64 = 4;
        let samples = shot.detail.rich.then_some(shot.detail.samples);
        let framebuffer =
            Framebuffer::fit(&mut self.framebuffer, &self.context, shot.lens.size, samples);
        self.painted += 1;
        let is_free = shot.settings.quality.is_none() && self.governor.has_choice();
        let start = (is_free && shot.is_lit() && self.painted.is_multiple_of(TIMED)).then(|| {
            gl::wait_for(&framebuffer.color);
            Instant::now()
        });
        stage.paint(
            framebuffer,
            &Frame {
                land,
                shot,
                leaves,
                tiles: &self.tiles,
                light: &self.light,
                range: self.range,
            },
        );
        if let Some(start) = start {
            gl::wait_for(&framebuffer.color);
            self.governor.note(start.elapsed().as_secs_f64());
        }
    }

    /// The most by which the GPU's heights differ from the CPU's around the focus, in metres.
    pub fn difference(&mut self, land: &Land, lens: &Lens) -> Result<f32> {
        const SIDE: usize = 128;
        let grid = Grid::new(
            lens.focus.map(|at| at - lens.range / 2.0),
            lens.range / SIDE as f64,
            [SIDE; 2],
        )?;
        let [mut gpu, mut cpu] = [(); 2].map(|()| vec![0.0; SIDE * SIDE]);
        self.tiles.evaluator.load(&land.data)?;
        self.tiles.evaluator.read(&land.preview, &[Channel::Height], &grid, &mut [&mut gpu])?;
        land.preview.fill_heights(&grid, &mut cpu)?;
        Ok(gpu.iter().zip(cpu).fold(0.0, |most, (gpu, cpu)| (gpu - cpu).abs().max(most)))
    }
}

fn read(texture: &Texture2D) -> RgbImage {
    let pixels = texture.as_color_target(None).read::<[u8; 4]>().into_iter();
    let bytes = pixels.flat_map(|[red, green, blue, _]| [red, green, blue]).collect();
    RgbImage::from_raw(texture.width(), texture.height(), bytes).unwrap_or_default()
}
