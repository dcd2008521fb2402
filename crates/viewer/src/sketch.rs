//! Sketches: the rasters that the brush paints. Each is read by a plain `Heightmap` step, and its
//! file is named after a hash of its samples. So a recipe's text identifies its whole world, and
//! undo needs only texts.

use landform::recipe::{Filter, Heightmap};
use landform::{Grid, Loader, Raster, Recipe};
use std::hash::{DefaultHasher, Hash, Hasher};

const PREFIX: &str = "sketch-";
const SUFFIX: &str = ".r32";
const DIGITS: usize = 12;

/// A sketch's editable samples, and where they lie in the world.
pub(crate) struct Sketch {
    pub center: [f64; 2],
    pub spacing: f64,
    pub values: Vec<f32>,
}

pub(crate) fn is_name(file: &str) -> bool {
    let digits = file.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(SUFFIX));
    digits.is_some_and(|digits| {
        digits.len() == DIGITS && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}

/// Whether the brush made a step's file.
pub(crate) fn is_sketch(step: &Heightmap) -> bool {
    is_name(&step.file)
}

/// The sketches that a text names anywhere, even in a comment or beside a mistake.
pub(crate) fn names_in(text: &str) -> impl Iterator<Item = &str> {
    const LENGTH: usize = PREFIX.len() + DIGITS + SUFFIX.len();
    let candidates = text.match_indices(PREFIX).filter_map(|(at, _)| text.get(at..at + LENGTH));
    candidates.filter(|name| is_name(name))
}

impl Sketch {
    /// The samples along each side.
    pub const SIDE: usize = 513;
    const CELLS: f64 = (Self::SIDE - 1) as f64;

    pub fn blank(center: [f64; 2], width: f64) -> Self {
        // Three digits fit the panel, and read well in the recipe.
        let spacing = crate::values::round_within(width / Self::CELLS, width / Self::CELLS / 100.0);
        Self { center, spacing, values: vec![0.0; Self::SIDE * Self::SIDE] }
    }

    /// The sketch that a step reads. Returns `None` if the step has been rotated, cropped or
    /// scaled, since the brush would then paint in the wrong place.
    pub fn of(step: &Heightmap, raster: &Raster) -> Option<Self> {
        let this =
            Self { center: step.center, spacing: step.spacing?, values: raster.values().to_vec() };
        (this.step(&step.file).filter(step.filter).sketch(step.sketch) == *step).then_some(this)
    }

    /// The samples of a file, if they are as many as a sketch has.
    pub fn read(loader: &Loader, file: &str) -> Option<Raster> {
        let plain = Heightmap::new(file).spacing(1.0).filter(Filter::Nearest);
        let world = loader.recipe(&Recipe::new([plain])).ok()?;
        (world.imported_map()?.extent == Self::CELLS).then_some(())?;
        let mut this = Self::blank([0.0; 2], Self::CELLS);
        world.fill_heights(&this.grid()?, &mut this.values).ok()?;
        this.raster()
    }

    pub fn bytes(raster: &Raster) -> Vec<u8> {
        raster.values().iter().flat_map(|value| value.to_le_bytes()).collect()
    }

    pub fn width(&self) -> f64 {
        self.spacing * Self::CELLS
    }

    pub fn grid(&self) -> Option<Grid> {
        Grid::new(self.center.map(|at| at - self.width() / 2.0), self.spacing, [Self::SIDE; 2]).ok()
    }

    pub fn raster(&self) -> Option<Raster> {
        Raster::new([Self::SIDE; 2], self.values.clone()).ok()
    }

    pub fn name(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.values.iter().map(|value| value.to_bits()).collect::<Vec<_>>().hash(&mut hasher);
        format!("{PREFIX}{:0DIGITS$x}{SUFFIX}", hasher.finish() >> (64 - 4 * DIGITS))
    }

    pub fn step(&self, file: &str) -> Heightmap {
        Heightmap::new(file).spacing(self.spacing).center(self.center).outside(0.0).sketch(true)
    }
}
