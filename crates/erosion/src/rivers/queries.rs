//! The ground at the lakes, as the lists of waters see it.

use super::Rivers;
use super::lowering::{COAST, LEVEE_FALL, LIP};
use super::packed::SurfaceTile;
use super::surface::{BEFORE_FIELDS, CHANNELS, Surface};
use super::tuning::TUNING;
use landform_core::base::{metres, ticks};
use landform_core::drainage::{Layer, TileSummary, unjittered};
use landform_core::erosion::Erosion;
use landform_core::program::{Reader, SamplePoints};
use landform_core::stencil::scalar::{max, min};
use landform_core::stencil::{TILE, TileLayer};
use landform_core::tiles::Address;
use landform_core::water::{Mouth, River};
use landform_noise::engine::Isa;

/// The cells from a node, along each axis, at which a puddle is looked for.
const PUDDLE_OFFSETS: [f32; 5] = [-0.5, -0.25, 0.0, 0.25, 0.5];

/// A river that stands at most this many metres above a lake is level with it.
const INFLOW_STEP: f32 = 0.03;

/// What a risen sea leaves of a river: all down to its first point under the sea.
pub(super) fn drowned(mut river: River) -> Option<River> {
    if let Some(mouth) = river.points.iter().position(|point| point.position[1] <= 0.0) {
        river.points.truncate(mouth + 1);
        river.points[mouth].position[1] = 0.0;
        river.mouth = Mouth::Sea;
    }
    (river.points.len() > 1).then_some(river)
}

impl Rivers {
    /// The ground without beds and detail, at positions that the jitter has already moved. It follows
    /// `lowering` in all that decides where a lake's shore lies.
    pub(super) fn ground(&self, positions: &[[f64; 2]]) -> Vec<f32> {
        let pyramid = &self.pyramid;
        let model = &pyramid.model;
        let mut input = vec![0.0; positions.len()];
        let seen = unjittered(&self.jitter, positions);
        let height = pyramid.inputs.height.of(pyramid.level);
        height.fill_points(&seen, &mut [&mut input]).expect("each point has its place");
        let ground = |(position, input): (&[f64; 2], f32)| {
            let [x, z] = position.map(ticks);
            let mut channels = [0.0; CHANNELS];
            let points = SamplePoints { xs: &[x], zs: &[z], loose: true, displacement: None };
            self.fill(Isa::Scalar, &points, &mut channels[..BEFORE_FIELDS]);
            let Surface { hillside, fill, floor, bed, merged, dry, river, lake, .. } =
                Surface::from_channels(channels);
            let land = max(hillside + (1.0 - model.depth) * input, fill);
            let land = max(land, min(COAST[0] as f32 * input, model.freeboard));
            let land = min(land, input + TUNING.max_raise * model.relief);
            let behind_lip = max(dry - LIP as f32, 0.0) / (1.0 - LIP as f32);
            let levee = bed - (LEVEE_FALL * self.cell()) as f32 * behind_lip;
            let bank = max(levee - land, 0.0) * (1.0 - merged) * (1.0 - (dry * dry) * (dry * dry));
            // The channels of a delta are cut through its floor, and are a part of the lake.
            let is_channel = merged == 1.0 && dry == 0.0;
            let ground = if is_channel { min(land, bed) } else { land + bank };
            // A river that has not yet fallen to the lake's level is no part of it.
            max(max(ground, floor), if river > lake + INFLOW_STEP { river } else { f32::MIN })
        };
        positions.iter().zip(input).map(ground).collect()
    }

    /// A tile's rivers, and the ground and the level of the nodes that its lakes may cover.
    pub(super) fn summary(&self, address: Address) -> Option<TileSummary> {
        let mut summary = self.tiles.get_as::<SurfaceTile>(address)?.summary.clone();
        let tile = Layer::Surface.window(address);
        let position = |node: u32, offset: [f32; 2]| {
            let index = tile.index(node as usize);
            [0, 1].map(|axis| {
                let lattice = &self.pyramid.layout.axes[axis];
                metres(lattice.position(address.level, index[axis]))
                    + f64::from(offset[axis]) * lattice.cell(address.level)
            })
        };
        let nodes: Vec<_> =
            summary.shores.iter().map(|&(node, _)| position(node, [0.0; 2])).collect();
        let mut is_wet = vec![false; TILE * TILE];
        for ((node, [own, level]), ground) in summary.shores.iter_mut().zip(self.ground(&nodes)) {
            *own = ground;
            is_wet[*node as usize] = ground < *level;
        }
        let is_near_water = |node: u32| {
            let [column, row] = tile.place(node as usize);
            let mut around =
                (0..9).filter_map(|at| tile.node([column + at % 3 - 1, row + at / 3 - 1]));
            around.any(|node| is_wet[node])
        };
        let offsets = PUDDLE_OFFSETS.map(|south| PUDDLE_OFFSETS.map(|east| [east, south]));
        let offsets = offsets.as_flattened();
        for (node, [own, level]) in
            summary.shores.iter_mut().filter(|(node, _)| !is_near_water(*node))
        {
            let positions: Vec<_> = offsets.iter().map(|&offset| position(*node, offset)).collect();
            let grounds = self.ground(&positions).into_iter().zip(offsets);
            let lowest = grounds.min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((ground, &offset)) = lowest.filter(|(ground, _)| ground < level) {
                *own = ground;
                summary.puddles.push((*node, offset));
            }
        }
        Some(summary)
    }
}
