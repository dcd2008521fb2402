//! The textures of the terrain's tiles, from the GPU or the CPU.
//!
//! Every tile in the picture is made in the frame that first needs it, as coarsely as that frame's
//! budget demands, and refined in later ones. So there is never a hole, and an edit shows at once.

use super::quadtree::{CELLS, Key, Leaf};
use super::{Source, View};
use crate::Result;
use crate::gl::{Evaluator, Kernel, Pass, texture, wait_for};
use crate::land::Land;
use landform::{Channel, Grid, Sampler};
use rayon::prelude::*;
use std::collections::HashMap;
use std::time::Instant;
use three_d::core::*;

const COARSEST: usize = 8;

/// Each texture has one more sample on each side.
pub(super) struct Tile {
    pub cells: usize,
    /// The height, the depth of the water, and the value that the view shows.
    pub ground: Texture2D,
    /// The rise east and south, the depth (below 0 where it is dry), and how hollow it is.
    pub surface: Texture2D,
    pub color: Texture2D,
    revision: u64,
    used: u64,
}

enum Maker {
    Gpu(Box<[Kernel; 2]>),
    Cpu(Sampler),
}

pub(super) struct Tiles {
    context: Context,
    pub evaluator: Evaluator,
    derive: Pass,
    maker: Option<Maker>,
    /// What the maker was made for, and what the tiles were.
    made_for: Option<(u64, (u64, View, Source, bool))>,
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
            maker: None,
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

    /// Follows the recipe. After an edit no tile stays; after a bake, each does until it is remade.
    pub fn prepare(
        &mut self,
        land: &Land,
        view: &View,
        source: Source,
        mipmaps: bool,
    ) -> Result<()> {
        // Views that show no value of their own share their tiles.
        let view = if matches!(view, View::Color | View::Height | View::Contours | View::Wireframe)
        {
            &View::Shaded
        } else {
            view
        };
        let wanted = (land.revision, (land.edition, view.clone(), source, mipmaps));
        if self.made_for.as_ref() == Some(&wanted) {
            return Ok(());
        }
        match self.made_for.replace(wanted.clone()) {
            Some((_, before)) if before == wanted.1 => {}
            Some((_, (_, _, was, had))) if (was, had) == (source, mipmaps) => {
                self.spare.extend(self.kept.drain().map(|(_, tile)| tile))
            }
            _ => (self.kept, self.spare, self.rate) = (HashMap::new(), Vec::new(), 3e5),
        }
        let (world, value) = view.channel(&land.preview);
        let ground = [Channel::Height, Channel::WaterDepth, value];
        let mut kernels = || {
            self.evaluator.load(&land.data)?;
            Result::<_>::Ok([
                self.evaluator.kernel(&world, &ground)?,
                self.evaluator.kernel(&world, &Channel::COLOR)?,
            ])
        };
        let kernels = (source == Source::Gpu).then(&mut kernels);
        self.fallback = kernels
            .as_ref()
            .and_then(|kernels| Some(format!("{}. The CPU draws it.", kernels.as_ref().err()?)));
        self.maker = Some(match kernels {
            Some(Ok(kernels)) => Maker::Gpu(Box::new(kernels)),
            _ => Maker::Cpu(world.sampler(&[&ground[..], &Channel::COLOR].concat())?),
        });
        Ok(())
    }

    /// Makes sure that each leaf has a tile, in about this many seconds. Says whether all are final.
    pub fn update(&mut self, leaves: &[Leaf], seconds: f64) -> Result<bool> {
        self.frame += 1;
        let (revision, mut budget) =
            (self.made_for.as_ref().map_or(0, |made| made.0), self.rate * seconds);
        let texels = |cells: usize| ((cells + 3) * (cells + 3)) as f64;
        let (mut missing, mut rough) = (Vec::new(), Vec::new());
        for Leaf { key, .. } in leaves {
            match self.kept.get_mut(key) {
                Some(tile) => {
                    tile.used = self.frame;
                    rough.extend(
                        (tile.cells < CELLS || tile.revision != revision).then_some((*key, CELLS)),
                    );
                }
                None => missing.push(*key),
            }
        }
        let mut cells = CELLS;
        while cells > COARSEST && missing.len() as f64 * texels(cells) > budget {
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
        work.chunks(32).try_for_each(|some| self.make(some, revision))?;
        if let Some(last) = work.last().and_then(|(key, _)| self.kept.get(key)) {
            wait_for(&last.color);
            let rate = work.iter().map(|&(_, cells)| texels(cells)).sum::<f64>()
                / start.elapsed().as_secs_f64().max(1e-5);
            // One slow frame, in which the driver compiled something, must not hold the next ones back.
            self.rate = rate.max(self.rate / 2.0);
        }
        self.trim(2 * leaves.len() + 32);
        Ok(is_final)
    }

    fn make(&mut self, work: &[(Key, usize)], revision: u64) -> Result<()> {
        let work: Vec<_> = work
            .iter()
            .filter_map(|&(key, cells)| Some((key, cells, key.grid(cells)?.bordered())))
            .collect();
        let sampled = match &self.maker {
            Some(Maker::Cpu(sampler)) => {
                work.par_iter().map(|(.., grid)| sample(sampler, grid)).collect::<Result<_>>()?
            }
            _ => Vec::new(),
        };
        for (index, (key, cells, grid)) in work.into_iter().enumerate() {
            let tile = Tile { revision, used: self.frame, ..self.blank(cells) };
            if let Some(Maker::Gpu(kernels)) = &self.maker {
                let [ground, color] = &**kernels;
                self.evaluator.draw(ground, &grid, &tile.ground)?;
                self.evaluator.draw(color, &grid, &tile.color)?;
            } else {
                tile.ground.fill(&sampled[index].0);
                tile.color.fill(&sampled[index].1);
            }
            self.derive
                .texture("ground", &tile.ground)
                .set("spacing", grid.spacing() as f32)
                .fill(&tile.surface);
            self.spare.extend(self.kept.insert(key, tile));
        }
        Ok(())
    }

    fn blank(&mut self, cells: usize) -> Tile {
        if let Some(index) = self.spare.iter().position(|tile| tile.cells == cells) {
            return self.spare.swap_remove(index);
        }
        let rich = self.made_for.as_ref().is_some_and(|(_, (.., mipmaps))| *mipmaps);
        let mipmap =
            rich.then_some(Mipmap { filter: Interpolation::Linear, max_levels: 2, max_ratio: 1 });
        let (context, size, wrap) = (&self.context, [cells + 3; 2], Wrapping::ClampToEdge);
        Tile {
            cells,
            ground: texture::<[f32; 4]>(context, size, None, wrap),
            surface: texture::<[f16; 4]>(context, size, mipmap, wrap),
            color: texture::<[u8; 4]>(context, size, mipmap, wrap),
            revision: 0,
            used: 0,
        }
    }

    /// Keeps the tiles that were seen last.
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

type Texels = (Vec<[f32; 4]>, Vec<[u8; 4]>);

fn sample(sampler: &Sampler, grid: &Grid) -> Result<Texels> {
    let mut planes = [(); 7].map(|()| vec![0.0; grid.count()]);
    sampler.fill(grid, &mut planes.each_mut().map(Vec::as_mut_slice))?;
    let [height, depth, value, red, green, blue, alpha] = planes;
    let texel = |i| {
        (
            [height[i], depth[i], value[i], 0.0],
            landform::recipe::Color::from_channels([red[i], green[i], blue[i], alpha[i]]).0,
        )
    };
    Ok((0..grid.count()).map(texel).unzip())
}
