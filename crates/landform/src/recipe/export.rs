//! The `exports` of a recipe: the files to write. The crate `landform-export` writes them.

use super::{Recipe, Step};
use crate::schema::{AMOUNT, Kind, LENGTH, LENGTH_OR_NONE, Limits, POSITION, choice, record};
use landform_core::base::Error;

choice! {
    /// Which way a normal map's green channel points.
    pub enum Convention {
        /// Up the picture, as Blender, Godot, Unity and glTF expect.
        OpenGl,
        /// Down the picture, as Unreal expects.
        DirectX,
    }
}

choice! {
    /// A game engine or 3D program to export for.
    pub enum Engine {
        /// Unreal Engine's landscapes.
        Unreal,
        /// Unity's terrain.
        Unity,
        /// Godot, with or without Terrain3D.
        Godot,
        /// Blender.
        Blender,
    }
}

choice! {
    /// How a GLB holds the recipe's scatter.
    pub enum Trees {
        /// With `EXT_mesh_gpu_instancing`, the smallest. Importers without it show one of each model.
        Instanced,
        /// As one node each, which every importer reads.
        Nodes,
        /// As one mesh for each model, which every importer reads and draws quickly.
        Merged,
        /// Not at all.
        Omitted,
    }
}

/// Limits on sample counts. They are generous, since a map too wide for one file can be tiled.
const SAMPLES: Limits = Limits::new(1.0, 1e9, "");

record! {
    /// One file to export, or one set of them. Omitted settings come from `map`.
    pub struct Export {
        /// The file's name within the output folder. The extension picks the format. With `engine`,
        /// a folder.
        file: String [Kind::Text],
    }
    optional {
        /// `Height`, `Color`, `Hillshade`, `Shaded`, `Atlas`, `Normal`, `Slope`, `Band`, `Weights`, `Splat`,
        /// `GroundWeights`, `GroundSplat`, `Terrarium` or a field's name. By default the height, or for a GIF or frames the colour.
        layer: Option<String> [Kind::Optional(&Kind::Text)] = None,
        /// The samples along each side, or (across, down).
        size: Option<[f64; 2]> [Kind::Optional(&Kind::PerAxis(SAMPLES))] = None,
        /// The distance between samples.
        spacing: Option<f64> [Kind::Optional(&Kind::Number(LENGTH))] = None,
        /// The first sample, in the north-west corner.
        origin: Option<[f64; 2]> [Kind::Optional(&Kind::Pair(POSITION))] = None,
        /// The values that become 0 and 65535 in a 16-bit file. By default the recipe's bounds.
        range: Option<[f64; 2]> [Kind::Optional(&Kind::Pair(AMOUNT))] = None,
        /// Cuts the map into files of this many samples a side, which share their edges. Unreal's do not.
        tile: Option<u32> [Kind::Optional(&Kind::Whole(Limits::new(2.0, 1e6, "")))] = None,
        /// (K, N) writes only the Kth of N shares of the tiles, counting from 1.
        shard: Option<[f64; 2]> [Kind::Optional(&Kind::Pair(SAMPLES))] = None,
        /// Writes every file that this engine needs, and the numbers for its import dialog.
        engine: Option<Engine> [Kind::Optional(&Engine::KIND)] = None,
        /// Multiplies the slopes of a normal map or a hillshade, and the heights of an STL.
        strength: f64 [Kind::Number(Limits::new(0.0, 1e6, ""))] = 1.0,
        /// Which way a normal map's green points. By default `OpenGl`, or for Unreal `DirectX`.
        convention: Option<Convention> [Kind::Optional(&Convention::KIND)] = None,
        /// The height between the contours of a shaded map. 0 draws none. By default a round number
        /// that suits the recipe's bounds, but none in an `Atlas`.
        contours: Option<f64> [Kind::Optional(&Kind::Number(LENGTH_OR_NONE))] = None,
        /// The moment to show, instead of the recipe's.
        time: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(-1e12, 1e12, "s")))] = None,
        /// Writes one loop of the animation in this many frames.
        frames: Option<u32> [Kind::Optional(&Kind::Whole(Limits::new(1.0, 1e4, "")))] = None,
        /// For a mesh, the most by which it may differ from any sample. Flat ground then takes few
        /// triangles.
        max_error: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(0.0, 1e9, "m")))] = None,
        /// How a GLB holds the scatter. By default `Instanced`, or for an `engine` `Merged`.
        trees: Option<Trees> [Kind::Optional(&Trees::KIND)] = None,
        /// An STL's thickness under its lowest point. By default a fiftieth of its width.
        base: Option<f64> [Kind::Optional(&Kind::Number(LENGTH))] = None,
        /// Stops `Like`, `Weather`, `Blur` and from version 2 `Erode` at cells of about this size, which for a
        /// wide map is many times faster. The large rivers stay the same. With none, the land is exact.
        coarse: Option<f64> [Kind::Optional(&Kind::Number(LENGTH))] = None,
        /// With `engine`, the fields to write as masks, such as `["flow", "wear"]`.
        masks: Vec<String> [Kind::List(&Kind::Text)] = Vec::new(),
        /// Writes a GeoJSON in longitude and latitude, as web maps need, and not in the coordinates of
        /// the imported map.
        lon_lat: bool [Kind::Flag] = false,
    }
}

impl Export {
    /// The components of the file's path. Both kinds of slash separate them, so that a recipe means
    /// the same on every system.
    pub fn path_parts(&self) -> impl Iterator<Item = &str> {
        self.file.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
    }

    /// Checks an export that was built in Rust, as reading a recipe would.
    ///
    /// # Errors
    /// If a value is out of range, or the file would lie outside the output folder.
    pub fn check(&self) -> landform_core::base::Result<()> {
        let alone = Recipe::new(Vec::<Step>::new()).exports([self.clone()]);
        let message = match Recipe::from_ron(&alone.to_ron()) {
            Err(Error::Recipe(mut problems)) => Some(problems.remove(0).message),
            _ => self.conflict().map(|(_, message)| message.to_owned()),
        };
        message.map_or(Ok(()), |message| Err(Error::Argument(message)))
    }

    /// The first parameter that conflicts with the others, and the error message.
    pub(crate) fn conflict(&self) -> Option<(&'static str, &'static str)> {
        // Windows reads a colon as a drive, and drops spaces at the end of a name.
        let escapes_folder = self.path_parts().any(|part| part.trim_matches(['.', ' ']).is_empty());
        let is_whole = |pair: [f64; 2]| pair.iter().all(|number| number.fract() == 0.0);
        Some(
            if escapes_folder
                || self.file.starts_with(['/', '\\'])
                || matches!(self.file.get(1..3), Some(":/" | ":\\"))
            {
                (
                    "file",
                    "exports stay inside the output folder; use a name such as \"maps/height.png\", and choose that folder when you export",
                )
            } else if self.file.contains(|c: char| c == ':' || c.is_control()) {
                ("file", "a file's name cannot hold a colon or a control character; remove it")
            } else if self.path_parts().next().is_none() && self.engine.is_none() {
                ("file", "this is not a file name; write one such as \"height.png\"")
            } else if self.size.is_some_and(|size| !is_whole(size)) {
                ("size", "`size` counts samples, so it must be whole")
            } else if self.range.is_some_and(|[low, high]| low >= high) {
                (
                    "range",
                    "`range` is (lowest, highest), and the first must be less than the second",
                )
            } else if self.shard.is_some_and(|shard| !is_whole(shard) || shard[0] > shard[1]) {
                ("shard", "a shard is K of N, in whole numbers, with K from 1 to N")
            } else if self.shard.is_some() && self.tile.is_none() {
                ("shard", "a shard is a share of the tiles; give `tile` too")
            } else if !self.masks.is_empty() && self.engine.is_none() {
                (
                    "masks",
                    "`masks` belong to an engine's set; give `engine` too, or for one mask use `layer`",
                )
            } else {
                return None;
            },
        )
    }

    /// The file's path, in a form that is equal for two names of one file on any system.
    pub(crate) fn comparable_path(&self) -> String {
        self.path_parts().collect::<Vec<_>>().join("/").to_lowercase()
    }
}
