//! A stencil's planes at any position, on the CPU and as GLSL.

use super::{Layer, Patch, Pyramid, PyramidLevel, SIDE, StencilTile};

use crate::program::{
    CellWork, PendingLanes, Reader, SamplePoints, ShaderSamples, Strip, Walk, blend_in, cubic,
    cubic_weights,
};
use crate::stencil::{Page, TileFinder, Window, directory};
use crate::tiles::{Store, Tiles};
use landform_noise::engine::{Isa, Lanes, Trace, Wide, derive_seed};
use std::array::from_fn;
use std::sync::Arc;

/// The 4 × 4 nodes around a cell.
type Taps<L> = [[<L as Lanes>::F; 4]; 4];

/// Reads `N` planes of a stencil. They follow a first channel that is 1 where there is a tile, as
/// there always is outside a preview.
#[derive(Debug)]
pub struct StencilReader<const N: usize> {
    pyramid: Arc<Pyramid>,
    level: u8,
    tiles: Tiles,
}

impl<const N: usize> StencilReader<N> {
    pub fn new(pyramid: Arc<Pyramid>, level: u8, store: &Arc<Store>) -> Self {
        debug_assert_eq!(pyramid.stencil.shown(), N);
        let tiles =
            Tiles::new(Arc::new(PyramidLevel { pyramid: Arc::clone(&pyramid), level }), store);
        Self { pyramid, level, tiles }
    }
}

#[inline(always)]
fn spline<L: Lanes>(l: L, softness: f32, within: [L::F; 2], taps: &Taps<L>) -> L::F {
    let across = cubic_weights(l, within[0], softness);
    let mut rows = [l.float(0.0); 4];
    for row in 0..4 {
        rows[row] = cubic::<L>(&across, &taps[row]);
    }
    cubic::<L>(&cubic_weights(l, within[1], softness), &rows)
}

/// Gathers each position's taps from the tiles, and interpolates them.
struct SplineWork<'a, const N: usize> {
    finder: TileFinder<'a, StencilTile>,
    /// If set, each cell is computed alone from this pyramid, without tiles.
    sparse: Option<&'a Pyramid>,
    softness: f32,
    planes: &'a mut [f32],
    count: usize,
}

impl<const N: usize> SplineWork<'_, N> {
    /// The number of the stencil's planes that the caller asked for.
    fn wanted(&self) -> usize {
        self.planes.len() / self.count - 1
    }
}

impl<const N: usize> CellWork for SplineWork<'_, N> {
    /// A flag that is 1 in the lanes that lie on a tile, and each plane's taps.
    type Gathered<L: Wide> = ([L::F; 1], [Taps<L>; N]);

    #[inline(always)]
    fn start<L: Wide>(&self, l: L) -> Self::Gathered<L> {
        ([l.float(0.0)], [[[l.float(0.0); 4]; 4]; N])
    }

    #[inline(always)]
    fn gather<L: Wide>(
        &mut self,
        l: L,
        (found, planes): &mut Self::Gathered<L>,
        next: PendingLanes<L>,
        _: [L::F; 2],
    ) -> Strip<L> {
        let wanted = self.wanted();
        let page = self.finder.page;
        let alone;
        let (data, side, strip) = match (self.sparse, page.node(next.cell)) {
            (Some(pyramid), Some(node)) => {
                // Tiles repeat with the period even where the input does not.
                let wrapped =
                    |axis: usize| pyramid.lattices.axes[axis].wrap(page.level, node[axis]);
                let window = Window { first: [0, 1].map(|axis| wrapped(axis) - 1), side: 4 };
                alone = pyramid
                    .make(Patch { layer: Layer::READ, level: page.level, window }, &[])
                    .concat();
                (&alone[..], 4, next.strip(1))
            }
            _ => match self.finder.find(Layer::READ, next.cell) {
                (Some((tile, [east, south])), room) => {
                    (&tile.data[south * SIDE + east..], SIDE, next.strip(room))
                }
                (None, room) => return next.strip(room),
            },
        };
        strip.put([l.float(1.0)], found);
        for (plane, taps) in planes.iter_mut().take(wanted).enumerate() {
            for (row, taps) in taps.iter_mut().enumerate() {
                strip.put(strip.row(data, (plane * side + row) * side), taps);
            }
        }
        strip
    }

    #[inline(always)]
    fn finish<L: Wide>(
        &mut self,
        l: L,
        ([found], planes): &Self::Gathered<L>,
        within: [L::F; 2],
        index: usize,
    ) {
        let mask = l.less(l.float(0.0), *found);
        blend_in(l, &[*found], mask, self.planes, self.count, index);
        for (plane, taps) in planes.iter().take(self.wanted()).enumerate() {
            let to = &mut self.planes[(plane + 1) * self.count..];
            blend_in(l, &[spline(l, self.softness, within, taps)], mask, to, self.count, index);
        }
    }
}

impl<const N: usize> Reader for StencilReader<N> {
    fn channels(&self) -> usize {
        N + 1
    }

    fn fill(&self, isa: Isa, points: &SamplePoints<'_>, planes: &mut [f32]) {
        planes.fill(0.0);
        let Self { pyramid, level, tiles } = self;
        let count = points.count();
        let sparse = Some(&**pyramid)
            .filter(|_| !tiles.is_preview() && pyramid.is_sparse(*level, points.corners(), count));
        Page::each(tiles, &pyramid.lattices, (Layer::READ, *level), points, |page| {
            let work = SplineWork::<N> {
                finder: TileFinder::new(tiles, page),
                sparse,
                softness: pyramid.stencil.softness(),
                planes,
                count,
            };
            isa.run(Walk::new(&page, points, work));
        });
    }

    fn cost(&self) -> f32 {
        3.0 + 2.0 * N as f32
    }

    fn fingerprint(&self) -> u64 {
        derive_seed(self.pyramid.identity, self.level.into())
    }

    fn glsl(&self, name: &str, own: &str) -> String {
        let l = &Trace::default();
        let within = ["within.x", "within.y"].map(|part| l.input(part));
        let taps = |plane: usize| {
            from_fn(|row| {
                from_fn(|column| {
                    l.input(&format!("{name}_data(at + {})", (plane * SIDE + row) * SIDE + column))
                })
            })
        };
        let (body, results) = l.finish(&from_fn::<_, N, _>(|plane| {
            spline(l, self.pyramid.stencil.softness(), within, &taps(plane))
        }));
        let stores: String = (1..)
            .zip(results)
            .map(|(channel, result)| format!("    read[{channel}] = {result};\n"))
            .collect();
        let channels = self.channels();
        let find = directory::glsl(name);
        format!(
            "void {own}(ivec2 entries, vec2 p, out float read[{channels}]) {{
    for (int channel = 0; channel < {channels}; channel++) read[channel] = 0.0;
{find}    int at = start + cell.y * {SIDE} + cell.x;
{body}    read[0] = 1.0;
{stores}}}
"
        )
    }

    fn write_directory(
        &self,
        data: &[ShaderSamples<'_>],
        anchor: [i64; 2],
        table: &mut Vec<[u32; 4]>,
    ) {
        let own = |listed: &ShaderSamples<'_>| {
            let tile = listed
                .of_type::<StencilTile>()
                .filter(|tile| tile.identity == self.pyramid.identity)?;
            Some((tile.address, listed.start))
        };
        let listed: Vec<_> = data.iter().filter_map(own).collect();
        directory::write(&self.pyramid.lattices, (Layer::READ, self.level), &listed, anchor, table);
    }

    fn tiles(&self) -> Option<&Tiles> {
        Some(&self.tiles)
    }
}
