//! The planes that a surface tile is made from: one level's land, and where erosion is barred from it.

use super::ice::Glaciers;
use super::stored::{Field, View};
use super::{Pyramid, SeedPurpose};
use landform_core::drainage::Layer;
use landform_core::stencil::scalar::{max, ramp};
use landform_core::stencil::{Window, zip};
use landform_core::tiles::Needs;

/// No bar, waterfall or silt lies within this many cells of still water, or of where the erosion fades.
const CALM_CELLS: usize = 3;
/// Ramp of the erosion's weight over the cells inside the eroded area.
const INSIDE: [f32; 2] = [0.5, 2.5];
/// No water lies nearer than this many cells to the area's border.
const DRY_BORDER: f32 = INSIDE[1] + 3.0;

/// A window on one level. Each plane has a value for each node.
pub(super) struct Base<'a> {
    pub pyramid: &'a Pyramid,
    pub level: u8,
    pub window: Window,
    pub cell: f32,
    pub land: View<'a>,
    pub input: Vec<f32>,
    /// 1 in the sea, and outside the area.
    pub outlets: Vec<f32>,
    /// The ground, also under water.
    pub heights: Vec<f32>,
    /// The level of the lake on a node, or 0.
    pub lakes: Vec<f32>,
    /// The ground, or the lake on it.
    pub surface: Vec<f32>,
    pub hardness: Vec<f32>,
    /// The metres inside a valley floor.
    pub floor: Vec<f32>,
    pub keep: Option<Vec<f32>>,
    /// The metres inside the eroded area.
    pub inside: Option<Vec<f32>>,
    /// Above 0 where the erosion fades.
    pub fading: Vec<f32>,
    /// Above 0 near there, and near still water and ice.
    pub calm: Vec<f32>,
    pub ice: Option<Glaciers>,
}

impl<'a> Base<'a> {
    /// `None` if the window has no land, and none `is_built` on it.
    pub fn new(
        pyramid: &'a Pyramid,
        needs: Needs<'a>,
        (level, window): (u8, Window),
        is_built: bool,
    ) -> Option<Self> {
        let model = &pyramid.model;
        let inputs = pyramid.view(needs, Layer::Input, level, window);
        let input = inputs.plane(Field::Input, 0.0);
        let outlets = pyramid.outlets(level, window, &input);
        if !outlets.contains(&0.0) && !is_built {
            return None;
        }
        let cell = pyramid.layout.cell(level) as f32;
        let land = pyramid.view(needs, Layer::Land, level, window);
        let lakes = land.plane(Field::Lake, 0.0);
        let outlets =
            zip([&outlets, &lakes], |[outlet, lake]| if lake > 0.0 { 0.0 } else { outlet });
        let heights =
            zip([&land.plane(Field::Height, 0.0), &input, &outlets], |[height, input, outlet]| {
                if outlet > 0.0 { input } else { height }
            });
        let keep = inputs.optional(Field::Keep, 0.0).map(|keep| window.dilated(keep, 1));
        let inside = pyramid.inside(level, window);
        let mut fading = keep.clone().unwrap_or_else(|| window.filled(0.0));
        if let Some(inside) = &inside {
            fading = zip([&fading, inside], |[kept, inside]| max(kept, DRY_BORDER * cell - inside));
        }
        let barred = zip([&outlets, &fading], |[outlet, fading]| outlet + max(fading, 0.0));
        let surface = zip([&heights, &lakes], |[height, lake]| max(height, lake));
        let ice = model.ice.as_ref().and_then(|ice| {
            let snow_rise = inputs.plane(Field::SnowRise, 0.0);
            Glaciers::new((model, ice), &land, [&surface, &barred, &snow_rise], cell)
        });
        let mut calm = window.dilated(zip([&barred, &lakes], |[bar, lake]| bar + lake), CALM_CELLS);
        if let Some(ice) = &ice {
            calm = zip([&calm, &ice.open], |[calm, open]| calm + (1.0 - open));
        }
        let hardness = inputs.plane(Field::Hardness, 0.5);
        let floor = land.plane(Field::Floor, -model.size);
        Some(Self {
            pyramid,
            level,
            window,
            cell,
            land,
            input,
            outlets,
            heights,
            lakes,
            surface,
            hardness,
            floor,
            keep,
            inside,
            fading,
            calm,
            ice,
        })
    }

    /// Noise whose lattice is about `size` metres wide.
    pub fn noise(&self, size: f32, purpose: SeedPurpose) -> Vec<f32> {
        self.pyramid.sized_noise(size, self.level, self.window, purpose)
    }

    /// The share of the input that erosion replaces.
    pub fn weight(&self) -> Vec<f32> {
        match &self.inside {
            Some(inside) => zip([inside], |[inside]| ramp(INSIDE, inside / self.cell)),
            None => self.window.filled(1.0),
        }
    }
}
