//! Files that a recipe asks for. The crate `landform-export` writes them.

use super::map::SAMPLES;
use crate::schema::{AMOUNT, Kind, LENGTH, Limits, POSITION, choice, record};

choice! {
    /// Which way a normal map's green channel points.
    pub enum Convention {
        /// Up the picture, as Blender, Godot, Unity and glTF expect.
        OpenGl,
        /// Down the picture, as Unreal expects.
        DirectX,
    }
}

record! {
    /// One file to export. What it leaves out comes from `map`.
    pub struct Export {
        /// Its name within the output folder. The ending picks the format.
        file: String [Kind::Text],
    }
    optional {
        /// `Height`, `Color`, `Hillshade`, `Normal`, `Slope`, `Band` or a field's name. By default
        /// the height, or for a GIF the colour.
        layer: Option<String> [Kind::Optional(&Kind::Text)] = None,
        /// The samples along each side, or (across, down).
        size: Option<[f64; 2]> [Kind::Optional(&Kind::PerAxis(SAMPLES))] = None,
        /// The distance between samples.
        spacing: Option<f64> [Kind::Optional(&Kind::Number(LENGTH))] = None,
        /// The first sample, in the north-west corner.
        origin: Option<[f64; 2]> [Kind::Optional(&Kind::Pair(POSITION))] = None,
        /// The values that become 0 and 65535 in a 16-bit file. By default the recipe's bounds.
        range: Option<[f64; 2]> [Kind::Optional(&Kind::Pair(AMOUNT))] = None,
        /// Multiplies the slopes of a normal map or a hillshade.
        strength: f64 [Kind::Number(Limits::new(0.0, 1e6, ""))] = 1.0,
        /// Which way a normal map's green points.
        convention: Convention [Convention::KIND] = Convention::OpenGl,
        /// Writes one loop of the animation in this many frames.
        frames: Option<u32> [Kind::Optional(&Kind::Whole(Limits::new(1.0, 1e4, "")))] = None,
        /// For a mesh, the most by which it may differ from any sample. Flat ground then takes few
        /// triangles.
        max_error: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(0.0, 1e9, "m")))] = None,
    }
}

impl Export {
    /// The parts of its path. Both kinds of slash divide them, so that a recipe means the same on
    /// every system.
    pub fn path_parts(&self) -> impl Iterator<Item = &str> {
        self.file.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."))
    }

    /// Why its file is not a file within the output folder.
    pub(crate) fn misplaced(&self) -> Option<&'static str> {
        // Windows reads a colon as a drive, and drops spaces at the end of a name.
        let climbs = self.path_parts().any(|part| part.trim_matches(['.', ' ']).is_empty());
        if climbs || self.file.starts_with(['/', '\\']) || self.file.contains(':') {
            Some(
                "exports stay inside the output folder; use a name such as \"maps/height.png\", and choose the folder with --out-dir",
            )
        } else if self.path_parts().next().is_none() || self.file.contains(char::is_control) {
            Some("this is not a file name; write one such as \"height.png\"")
        } else {
            None
        }
    }

    /// Its path, in a form that is equal for two names of one file on any system.
    pub(crate) fn comparable_path(&self) -> String {
        self.path_parts().collect::<Vec<_>>().join("/").to_lowercase()
    }
}
