//! The textures of the terrain's tiles, from the GPU or the CPU.
//!
//! Every tile in the picture is made in the frame that first needs it, as coarsely as that frame's
//! budget demands, and refined in later ones. So there is never a hole, and an edit shows at once.

use super::quadtree::{CELLS, Key, Leaf};
use super::{Lens, Source, View};
use crate::Result;
use crate::gl::{Evaluator, Kernel, Pass, float_texture, texture, wait_for};
use crate::land::Land;
use landform::recipe::{Color, Material};
use landform::{Channel, Grid, Sampler};
use rayon::prelude::*;
use std::collections::HashMap;
use three_d::core::*;
use web_time::Instant;

const MIN_CELLS: usize = 8;
/// The cells of the finest mesh.
const MESH: usize = 64;

/// The textures of one tile. Each has a border of one sample on each side.
pub(super) struct Tile {
    cells: usize,
    /// Whether the tile is at full resolution.
    is_whole: bool,
    /// The height, the depth of the water, the value that the view shows, and for a close-up the road.
    /// A close-up keeps only the samples that a mesh can use.
    ground: Texture2D,
    /// The gradient east and south, the water's depth (below 0 where it is dry), and the ground's
    /// concavity.
    surface: Texture2D,
    /// The colour, and for a close-up the weights of materials as `ground.frag` reads them.
    paints: Vec<Texture2D>,
    revision: u64,
    /// The height range of the tile's leaf, in that revision.
    heights: [f64; 2],
    used: u64,
}

impl Tile {
    /// Whether the land has moved so far that it would stand beside newer tiles as a wall.
    fn is_outdated(&self, leaf: &Leaf) -> bool {
        const SLACK: f64 = 0.01;
        (0..2).any(|end| (self.heights[end] - leaf.heights[end]).abs() > SLACK * leaf.key.extent())
    }

    pub fn bind(&self, pass: &Pass, key: Key, lens: &Lens) {
        let [x, z] = key.origin();
        pass.set("corner", lens.local([x, 0.0, z]).extend(key.extent() as f32))
            .set("texels", self.cells as f32);
        pass.texture("ground", &self.ground).texture("surface", &self.surface);
        for (name, texture) in ["color", "cover"].into_iter().zip(&self.paints) {
            pass.texture(name, texture);
        }
    }
}

/// What tiles show, whatever the revision of the land.
#[derive(Clone, PartialEq)]
struct TileContent {
    view: View,
    source: Source,
    has_mipmaps: bool,
    is_close_up: bool,
}

impl TileContent {
    /// The channels of `ground`, and then of each of `paints`.
    fn channels(&self, value: Channel) -> Vec<Vec<Channel>> {
        let mut ground = vec![Channel::Height, Channel::WaterDepth, value];
        if !self.is_close_up {
            return vec![ground, Channel::COLOR.into()];
        }
        ground.push(Channel::Field("road".into()));
        let color =
            vec![Channel::Red, Channel::Green, Channel::Blue, Channel::Material(Material::Snow)];
        let cover = [Material::Grass, Material::Sand, Material::Scree, Material::Rock];
        vec![ground, color, cover.map(Channel::Material).into()]
    }
}

enum Backend {
    Gpu(Vec<Kernel>),
    Cpu(Sampler),
}

/// The cache of terrain tiles on the GPU.
pub(super) struct Tiles {
    context: Context,
    pub evaluator: Evaluator,
    derive: Pass,
    thin: Pass,
    /// For each number of cells, a close-up's `ground` before it is thinned.
    scratch: HashMap<usize, Texture2D>,
    backend: Option<Backend>,
    /// The land's revision and edition, and the content, that `backend` was prepared for.
    made_for: Option<([u64; 2], TileContent)>,
    /// Why the CPU stands in for the GPU.
    pub fallback: Option<String>,
    kept: HashMap<Key, Tile>,
    spare: Vec<Tile>,
    frame: u64,
    /// Texels a second, as last measured.
    rate: f64,
}

impl Tiles {
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self {
            context: context.clone(),
            evaluator: Evaluator::new(context),
            derive: Pass::covering(context, include_str!("shaders/surface.frag"))?,
            thin: Pass::covering(context, include_str!("shaders/thin.frag"))?,
            scratch: HashMap::new(),
            backend: None,
            made_for: None,
            fallback: None,
            kept: HashMap::new(),
            spare: Vec::new(),
            frame: 0,
            rate: 3e5,
        })
    }

    pub fn get(&self, key: Key) -> Option<&Tile> {
        self.kept.get(&key)
    }

    /// Prepares to make tiles of this land. After an edit no tile is kept. After a simulation, each
    /// tile that is still nearly right is kept until it is remade.
    pub fn prepare(&mut self, land: &Land, view: &View, source: Source, rich: bool) -> Result<()> {
        // Views that show no value of their own share their tiles.
        let is_plain =
            matches!(view, View::Shaded | View::Height | View::Contours | View::Wireframe);
        let content = TileContent {
            view: if is_plain { View::Color } else { view.clone() },
            source,
            has_mipmaps: rich,
            is_close_up: rich && *view == View::Shaded,
        };
        let is_alike =
            |old: &TileContent| TileContent { view: content.view.clone(), ..*old } == content;
        match self.made_for.take() {
            Some(old) if old == ([land.revision, land.edition], content.clone()) => {
                self.made_for = Some(old);
                return Ok(());
            }
            Some(([_, edition], old)) if edition == land.edition && old == content => {}
            Some((_, old)) if is_alike(&old) => {
                self.spare.extend(self.kept.drain().map(|(_, tile)| tile))
            }
            _ => (self.kept, self.spare, self.rate) = (HashMap::new(), Vec::new(), 3e5),
        }
        let (world, value) = content.view.channel(&land.preview);
        let channels = content.channels(value);
        let mut kernels = || {
            self.evaluator.load(&land.data)?;
            channels
                .iter()
                .map(|channels| self.evaluator.kernel(&world, channels))
                .collect::<Result<_>>()
        };
        let kernels = (source == Source::Gpu).then(&mut kernels);
        self.fallback = kernels
            .as_ref()
            .and_then(|kernels| Some(format!("{}. The CPU draws it.", kernels.as_ref().err()?)));
        self.backend = Some(match kernels {
            Some(Ok(kernels)) => Backend::Gpu(kernels),
            _ => Backend::Cpu(world.sampler(&channels.concat())?),
        });
        self.made_for = Some(([land.revision, land.edition], content));
        Ok(())
    }

    /// Makes sure that each leaf has a tile, in about this many seconds. Says whether all are final.
    pub fn update(&mut self, leaves: &[Leaf], seconds: f64) -> Result<bool> {
        self.frame += 1;
        let revision = self.made_for.as_ref().map_or(0, |made| made.0[0]);
        let mut budget = self.rate * seconds;
        let texels = |cells: usize| ((cells + 3) * (cells + 3)) as f64;
        let mut missing = Vec::new();
        let mut rough = Vec::new();
        for leaf @ Leaf { key, .. } in leaves {
            match self.kept.get_mut(key).filter(|tile| !tile.is_outdated(leaf)) {
                Some(tile) => {
                    tile.used = self.frame;
                    rough.extend(
                        (!tile.is_whole || tile.revision != revision).then_some((*key, CELLS)),
                    );
                }
                None => missing.push(*key),
            }
        }
        let mut cells = CELLS;
        while cells > MIN_CELLS && missing.len() as f64 * texels(cells) > budget {
            cells /= 2;
        }
        budget -= missing.len() as f64 * texels(cells);
        let affordable = ((budget / texels(CELLS)) as usize).max(usize::from(missing.is_empty()));
        let is_final = (missing.is_empty() || cells == CELLS) && rough.len() <= affordable;
        let work: Vec<_> = missing
            .into_iter()
            .map(|key| (key, cells))
            .chain(rough.into_iter().take(affordable))
            .collect();

        let start = Instant::now();
        work.chunks(16).try_for_each(|some| self.make(some, revision))?;
        for leaf in leaves {
            let fresh = self.kept.get_mut(&leaf.key).filter(|tile| tile.revision == revision);
            fresh.into_iter().for_each(|tile| tile.heights = leaf.heights);
        }
        if let Some(last) = work.last().and_then(|(key, _)| self.kept.get(key)) {
            wait_for(&last.paints[0]);
            let rate = work.iter().map(|&(_, cells)| texels(cells)).sum::<f64>()
                / start.elapsed().as_secs_f64().max(1e-5);
            // One slow frame, in which the driver compiled something, must not hold the next ones back.
            self.rate = rate.max(self.rate / 2.0);
        }
        self.trim(2 * leaves.len() + 32);
        Ok(is_final)
    }

    fn make(&mut self, work: &[(Key, usize)], revision: u64) -> Result<()> {
        let grid = |key: Key, cells: usize| key.grid(cells).map(|grid| grid.bordered());
        let work: Vec<_> =
            work.iter().filter_map(|&(key, cells)| Some((key, cells, grid(key, cells)?))).collect();
        let mut sampled = match &self.backend {
            Some(Backend::Cpu(sampler)) => {
                work.par_iter().map(|(.., grid)| sample(sampler, grid)).collect::<Result<_>>()?
            }
            _ => Vec::new(),
        };
        for (index, (key, wanted, mut samples)) in work.into_iter().enumerate() {
            // Much of a picture of an island is the floor of the sea, which is all alike.
            let mut cells = wanted;
            if let Some(texels) = sampled.get_mut(index).filter(|texels| is_even(texels))
                && let Some(few) = grid(key, MIN_CELLS)
            {
                cells = MIN_CELLS;
                samples = few;
                texels.0.truncate(few.count());
                texels.1.iter_mut().for_each(|paint| paint.truncate(few.count()));
            }
            let is_whole = wanted == CELLS;
            let tile = Tile { is_whole, revision, used: self.frame, ..self.blank(cells) };
            let is_thinned = tile.ground.width() < tile.surface.width();
            let whole = || float_texture::<[f32; 4]>(&self.context, samples.size());
            let ground = if is_thinned {
                self.scratch.entry(cells).or_insert_with(whole)
            } else {
                &tile.ground
            };
            if let Some(Backend::Gpu(kernels)) = &self.backend {
                for (kernel, texture) in
                    kernels.iter().zip([ground].into_iter().chain(&tile.paints))
                {
                    self.evaluator.draw(kernel, &samples, texture)?;
                }
            } else {
                let (heights, paints) = &sampled[index];
                ground.fill(heights);
                tile.paints.iter().zip(paints).for_each(|(texture, texels)| texture.fill(texels));
            }
            if is_thinned {
                self.thin.texture("ground", ground).fill(&tile.ground);
            }
            self.derive
                .texture("ground", ground)
                .set("spacing", samples.spacing() as f32)
                .fill(&tile.surface);
            self.spare.extend(self.kept.insert(key, tile));
        }
        Ok(())
    }

    fn blank(&mut self, cells: usize) -> Tile {
        if let Some(index) = self.spare.iter().position(|tile| tile.cells == cells) {
            return self.spare.swap_remove(index);
        }
        let content = self.made_for.as_ref().map(|(_, content)| content);
        let rich = content.is_some_and(|content| content.has_mipmaps);
        let is_close_up = content.is_some_and(|content| content.is_close_up);
        let (paints, kept) = if is_close_up { (2, cells.min(MESH)) } else { (1, cells) };
        let mipmap =
            rich.then_some(Mipmap { filter: Interpolation::Linear, max_levels: 2, max_ratio: 1 });
        let context = &self.context;
        let size = [cells + 3; 2];
        let wrap = Wrapping::ClampToEdge;
        Tile {
            cells,
            is_whole: false,
            ground: float_texture::<[f32; 4]>(context, [kept + 3; 2]),
            surface: texture::<[f16; 4]>(context, size, mipmap, wrap),
            paints: (0..paints).map(|_| texture::<[u8; 4]>(context, size, mipmap, wrap)).collect(),
            revision: 0,
            heights: [0.0; 2],
            used: 0,
        }
    }

    /// Evicts all but the `most` most recently used tiles.
    fn trim(&mut self, most: usize) {
        if self.kept.len() > most {
            let mut ages: Vec<_> = self.kept.values().map(|tile| tile.used).collect();
            let oldest = *ages.select_nth_unstable(self.kept.len() - most).1;
            self.spare
                .extend(self.kept.extract_if(|_, tile| tile.used < oldest).map(|(_, tile)| tile));
        }
        self.spare.drain(..self.spare.len().saturating_sub(most / 2));
    }
}

/// The texels of `ground` and of `paints`.
type Texels = (Vec<[f32; 4]>, Vec<Vec<[u8; 4]>>);

fn is_even((ground, paints): &Texels) -> bool {
    ground.iter().all(|texel| *texel == ground[0])
        && paints.iter().all(|paint| paint.iter().all(|texel| *texel == paint[0]))
}

fn sample(sampler: &Sampler, grid: &Grid) -> Result<Texels> {
    let mut planes = vec![vec![0.0; grid.count()]; sampler.bounds().len()];
    sampler.fill(grid, &mut planes.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>())?;
    // Each paint has four planes, and the ground what is left.
    let (ground, paints) = planes.split_at((planes.len() - 1) % 4 + 1);
    let texels = |planes: &[Vec<f32>]| {
        let planes = [0, 1, 2, planes.len() - 1].map(|index| &planes[index][..grid.count()]);
        (0..grid.count()).map(|at| planes.map(|plane| plane[at])).collect::<Vec<_>>()
    };
    let bytes =
        |planes| texels(planes).into_iter().map(|texel| Color::from_channels(texel).0).collect();
    Ok((texels(ground), paints.chunks(4).map(bytes).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::desktop::headless_for_test;
    use landform::World;

    const HILLS: &str = "World(version: 3, height: [Noise(size: 300, range: (10, 90))])";
    const AMPLE: f64 = 1e6;

    fn leaves(heights: [f64; 2]) -> Vec<Leaf> {
        let leaf = |x| Leaf { key: Key { x, z: 0, level: 8 }, heights, distance: 0.0, widths: 2.0 };
        (0..4).map(leaf).collect()
    }

    fn prepare(tiles: &mut Tiles, land: &Land) {
        tiles.prepare(land, &View::Shaded, Source::Cpu, false).unwrap();
    }

    fn each<T>(tiles: &Tiles, part: fn(&Tile) -> T) -> Vec<T> {
        leaves([0.0; 2]).iter().map(|leaf| part(tiles.get(leaf.key).unwrap())).collect()
    }

    #[test]
    fn with_no_time_every_leaf_gets_a_coarse_tile_and_each_frame_refines_one() {
        let Some(gl) = headless_for_test() else { return };
        let mut tiles = Tiles::new(&gl.context).unwrap();
        let leaves = leaves([10.0, 90.0]);
        prepare(&mut tiles, &Land::new(&World::from_ron(HILLS).unwrap()));
        for refined in 0..=4 {
            assert_eq!(tiles.update(&leaves, 0.0).unwrap(), refined == 4);
            let expected = [vec![CELLS; refined], vec![MIN_CELLS; 4 - refined]].concat();
            assert_eq!(each(&tiles, |tile| tile.cells), expected);
        }
    }

    #[test]
    fn a_tile_of_even_ground_is_small_and_final() {
        let Some(gl) = headless_for_test() else { return };
        let mut tiles = Tiles::new(&gl.context).unwrap();
        let leaves = leaves([-40.0; 2]);
        let floor = World::from_ron("World(version: 3, height: [Constant(value: -40)])").unwrap();
        prepare(&mut tiles, &Land::new(&floor));
        assert!(tiles.update(&leaves, AMPLE).unwrap());
        assert_eq!(each(&tiles, |tile| (tile.cells, tile.is_whole)), [(MIN_CELLS, true); 4]);
    }

    #[test]
    fn after_a_simulation_the_tiles_that_moved_are_replaced_at_once_and_the_rest_wait() {
        let Some(gl) = headless_for_test() else { return };
        let mut tiles = Tiles::new(&gl.context).unwrap();
        let mut leaves = leaves([10.0, 90.0]);
        let mut land = Land::new(&World::from_ron(HILLS).unwrap());
        prepare(&mut tiles, &land);
        tiles.update(&leaves, AMPLE).unwrap();

        land.revision += 1;
        leaves[1].heights = [10.0, 89.0];
        leaves[2].heights = [10.0, 60.0];
        leaves[3].heights = [-20.0, 90.0];
        prepare(&mut tiles, &land);
        assert!(!tiles.update(&leaves, 0.0).unwrap());
        assert_eq!(each(&tiles, |tile| tile.revision), [1, 1, 2, 2]);
    }
}
