//! Collecting the files of one engine.

use crate::base::{Result, refuse, shortest};
use crate::plan::files::{files, path};
use crate::plan::format::Format;
use crate::plan::grids::{Tiling, closed, grid};
use crate::plan::layer::suffixes;
use crate::plan::output::Output;
use landform::recipe::{Action, Export, Step, Trees};
use landform::{Grid, World};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Collects the files of one engine, all over one grid.
pub(super) struct EngineSet<'a> {
    pub world: &'a World,
    pub export: Export,
    pub folder: PathBuf,
    pub grid: Grid,
    pub range: [f64; 2],
    pub outputs: Vec<Output>,
    pub warnings: Vec<String>,
}

/// A number as a user would type it, with at most five decimals.
pub(super) fn rounded_text(value: f64) -> String {
    ((value * 1e5).round() / 1e5 + 0.0).to_string()
}

impl<'a> EngineSet<'a> {
    pub fn new(world: &'a World, export: &Export, folder: &Path) -> Result<Self> {
        let [low, high] = export.range.unwrap_or(world.bounds().map(shortest));
        Ok(Self {
            world,
            export: export.clone(),
            folder: path(export, folder),
            grid: grid(&closed(&world.recipe().map), export)?,
            // An engine cannot scale by 0.
            range: [low, if high > low { high } else { low + 1.0 }],
            outputs: Vec::new(),
            warnings: Vec::new(),
        })
    }

    /// The samples along each side that were asked for.
    pub fn side(&self) -> Result<usize> {
        let [width, height] = self.grid.size();
        if width != height {
            refuse!(
                "this engine's terrain is square, but the size is {width}×{height}; give one number"
            );
        }
        Ok(width)
    }

    pub fn nearest_side(&self, valid: impl Iterator<Item = usize>) -> Result<usize> {
        let asked = self.side()?;
        Ok(valid.min_by_key(|size| size.abs_diff(asked)).unwrap_or(asked))
    }

    /// The spacing that keeps the map's extent, unless size and spacing are both stated.
    pub fn spacing_for(&self, cells: usize) -> f64 {
        self.export
            .size
            .and(self.export.spacing)
            .unwrap_or(self.world.recipe().map.extent / cells as f64)
    }

    pub fn resize(&mut self, samples: usize, cells: usize, spacing: f64) -> Result<()> {
        let centred =
            self.world.recipe().map.center.map(|middle| middle - cells as f64 * spacing / 2.0);
        self.grid = Grid::new(self.export.origin.unwrap_or(centred), spacing, [samples; 2])?;
        Ok(())
    }

    pub fn extent(&self) -> f64 {
        (self.grid.size()[0] - 1) as f64 * self.grid.spacing()
    }

    pub fn file(&self, name: &str) -> Export {
        let mut export = self.export.clone().size(self.grid.size().map(|samples| samples as f64));
        (export.file, export.engine, export.range) = (name.to_owned(), None, None);
        export.masks.clear();
        export.spacing(self.grid.spacing()).origin(self.grid.origin())
    }

    pub fn untiled(&self, name: &str) -> Export {
        let mut export = self.file(name);
        (export.tile, export.shard) = (None, None);
        export
    }

    pub fn layer(&self, name: &str) -> Export {
        // With a capital, which a field is unlikely to hide.
        self.file(&format!("{name}.png")).layer(name[..1].to_uppercase() + &name[1..])
    }

    pub fn mesh(&self) -> Export {
        let mut mesh = self.file("terrain.glb");
        mesh.max_error.get_or_insert(self.grid.spacing() / 8.0);
        mesh.trees.get_or_insert(Trees::Merged);
        mesh
    }

    /// Adds the files that an export stands for, and returns them.
    pub fn add(&mut self, export: &Export) -> Result<&mut [Output]> {
        let start = self.outputs.len();
        self.outputs.extend(files(self.world, export, &self.folder, Tiling::Abutting)?);
        Ok(&mut self.outputs[start..])
    }

    pub fn add_text(&mut self, name: &str, format: Format, text: String) {
        let export = Arc::new(self.untiled(name));
        self.outputs.push(Output {
            text,
            ..Output::new(self.folder.join(name), format, self.grid, export, self.world)
        });
    }

    /// Adds the weights of all bands and, if any is water, those of the ground. Returns the layer
    /// that an engine should paint with. `layer` is `weights` or `splat`.
    pub fn add_weights(&mut self, layer: &str, shape: impl Fn(Export) -> Export) -> Result<String> {
        self.add(&shape(self.layer(layer)))?;
        if self.world.ground_bands().len() == self.world.bands().len() {
            return Ok(layer.to_owned());
        }
        let ground = format!("ground_{layer}");
        self.add(&shape(self.layer(&ground)))?;
        Ok(ground)
    }

    /// Adds `holes.png`, if an edit has cut any cell away, and returns `note` then. `shape` can move its samples.
    pub fn add_holes(&mut self, note: &str, shape: impl Fn(Export) -> Export) -> Result<String> {
        if self.world.holes(&self.grid).is_empty() {
            return Ok(String::new());
        }
        self.add(&shape(self.file("holes.png").layer("Hole").range([0.0, 1.0])))?;
        Ok(format!("holes.png is white where the ground has a hole. {note}\n"))
    }

    pub fn add_masks(&mut self) -> Result<()> {
        // A built-in field can be typed in any case, and its file has one name.
        let is_own = |name: &str| self.world.recipe().fields.contains_key(name);
        let spelt =
            |name: &String| if is_own(name.trim()) { name.clone() } else { name.to_lowercase() };
        let names: Vec<_> = self.export.masks.iter().map(spelt).collect();
        for (name, suffix) in names.iter().zip(suffixes(names.iter().map(|name| name.trim()))) {
            self.add(&self.file(&format!("mask{suffix}.png")).layer(name.as_str()))?;
        }
        Ok(())
    }

    pub fn has_splines(&self) -> bool {
        let draws = |step: &Step| {
            matches!(
                step.action,
                Action::Erode(_) | Action::Road(_) | Action::RiverStep(_) | Action::LakeStep(_)
            )
        };
        let recipe = self.world.recipe();
        !recipe.sites.is_empty() || recipe.height.iter().any(|step| !step.muted && draws(step))
    }

    /// The quoted names of the bands that are not water.
    pub fn bands(&self) -> Vec<String> {
        let name = |index: usize| format!("{:?}", self.world.bands()[index].name);
        self.world.ground_bands().into_iter().map(name).collect()
    }
}
