//! Unreal Engine's landscapes.

use super::set::{EngineSet, rounded_text};
use crate::base::{Result, refuse};
use landform::recipe::Convention;

/// The sizes that Epic recommends, each with the quads in a section.
const SIZES: [(usize, usize); 7] =
    [(127, 63), (253, 63), (505, 63), (1009, 63), (2017, 63), (4033, 63), (8129, 127)];

/// The larger sizes of section that the import dialog offers, in quads.
const SECTION_QUADS: [usize; 3] = [63, 127, 255];
/// Components along each side: the dialog's limit, and the 1,024 in all that Epic recommends at most.
const MAX_COMPONENTS: usize = 256;
const RECOMMENDED_COMPONENTS: usize = 32;

/// The widest spacing, in metres, that does not look faceted on foot. Unreal's own default is 1.
const MAX_WALKING_SPACING: f64 = 2.0;

#[derive(Clone, Copy)]
struct Layout {
    size: usize,
    quads: usize,
    /// Sections along each side of a component.
    sections: usize,
}

impl Layout {
    fn components(&self) -> usize {
        (self.size - 1) / (self.quads * self.sections)
    }

    /// Every layout with 2×2 sections, as Epic recommends, and those of a single section.
    fn all() -> impl Iterator<Item = Self> {
        SECTION_QUADS.into_iter().flat_map(|quads| {
            let layout = move |components: usize, sections: usize| Self {
                size: components * quads * sections + 1,
                quads,
                sections,
            };
            (1..=MAX_COMPONENTS).map(move |components| layout(components, 2)).chain([layout(1, 1)])
        })
    }

    /// World Partition lays tiles of one size side by side, with no shared edge, and together they
    /// must make whole components. This gives the layout and the side of a tile that come nearest
    /// to what was asked for. With 2×2 sections the size is odd, and so is the count of tiles.
    fn tiled(size: usize, tile: usize) -> Result<(Self, usize)> {
        /// A wrong size changes the spacing, which matters more than a tile's side does.
        const SIZE_WEIGHT: f64 = 3.0;
        let largest = Self::all().map(|layout| layout.size).max().unwrap_or_default();
        if size > largest {
            refuse!(
                "Unreal's landscape has at most {largest} samples a side, and this has {size}; export it in parts, with `size`, `spacing` and `origin`"
            );
        }
        let log_ratio = |a: usize, b: usize| libm::log(a as f64 / b as f64);
        let cost = |(layout, side): &(Self, usize)| {
            SIZE_WEIGHT * log_ratio(layout.size, size).abs()
                + log_ratio(*side, tile.min(size)).abs()
                + log_ratio(layout.components(), RECOMMENDED_COMPONENTS).max(0.0)
        };
        let tilings = Self::all().flat_map(|layout| {
            let divisors =
                (1..=layout.size.isqrt()).filter(move |&n| layout.size.is_multiple_of(n));
            let sides = divisors.flat_map(move |divisor| [divisor, layout.size / divisor]);
            sides.filter(|&side| side > 1).map(move |side| (layout, side))
        });
        Ok(tilings.min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("one tile fits any layout"))
    }
}

pub(super) fn fill(set: &mut EngineSet<'_>) -> Result<String> {
    let layout = match set.export.tile {
        Some(asked) => {
            let (layout, side) = Layout::tiled(set.side()?, asked as usize)?;
            set.export.tile = Some(side as u32);
            layout
        }
        None => {
            let size = set.nearest_side(SIZES.into_iter().map(|(size, _)| size))?;
            let quads = SIZES.into_iter().find(|known| known.0 == size).map_or(63, |known| known.1);
            Layout { size, quads, sections: 2 }
        }
    };
    let Layout { size, quads, sections } = layout;
    set.resize(size, size - 1, set.spacing_for(size - 1))?;
    set.add(&set.file("height.png").range(set.range))?;
    let weights = set.add_weights("weights", |export| export)?;
    set.add(&set.layer("color"))?;
    set.add(&set.layer("normal").convention(set.export.convention.unwrap_or(Convention::DirectX)))?;
    let holes = set.add_holes("Import it as the Visibility layer.", |export| export)?;

    let [low, high] = set.range;
    let spacing = set.grid.spacing();
    // At a Z scale of 1, a code is 1/128 cm, and code 32768 lies at the actor.
    let per_code = (high - low) * 100.0 / 65535.0;
    let [x, y] =
        set.grid.origin().map(|corner| rounded_text((corner + set.extent() / 2.0) * 100.0));
    let [z, across, up] =
        [low * 100.0 + 32768.0 * per_code, spacing * 100.0, per_code * 128.0].map(rounded_text);
    let components = layout.components();
    if components > RECOMMENDED_COMPONENTS {
        set.warnings.push(format!(
            "this landscape has {} components, and Epic recommends at most 1024; a larger `spacing` gives fewer",
            components * components
        ));
    }
    let file = match set.export.tile {
        Some(side) => format!(
            "height_x0_y0.png, and yes to \"Use Tiled Image\": {0} x {0} tiles of {side}",
            size / side as usize
        ),
        None => "height.png".to_owned(),
    };
    let mut note = format!(
        "Unreal Engine: Landscape mode > Manage > New > Import from File
  Heightmap File          {file}
  Location                X {x}  Y {y}  Z {z}
  Scale                   X {across}  Y {across}  Z {up}
  Section Size            {quads}x{quads} Quads
  Sections Per Component  {sections}x{sections} Sections
  Number of Components    {components} x {components}
  Overall Resolution      {size} x {size}
  Layers                  one {weights}_*.png each, weight-blended
The sea is then at Z = 0. X points east and Y south.
A row (x, y, z) of scatter.csv, if there is one, stands at (100 x, 100 z, 100 y).
{holes}"
    );
    if spacing > MAX_WALKING_SPACING {
        note += &format!(
            "Its vertices are {spacing:.2} m apart, which is coarse on foot, where 1 or 2 m is usual. Export with a spacing of 1 and no size, and for a map wider than 8 km with a tile of 2017.\n"
        );
    }
    Ok(note)
}
