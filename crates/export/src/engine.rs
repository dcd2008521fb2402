//! The files that each engine takes, and the numbers for its import dialog.

use crate::error::refuse;
use crate::format::Format;
use crate::output::Output;
use crate::{Result, plan};
use landform::recipe::{Convention, Engine, Export, Trees};
use landform::{Grid, World};
use std::path::Path;

/// The sizes that Epic recommends, each with the quads in a section and the components a side.
const UNREAL_SIZES: [(usize, usize, usize); 7] = [
    (127, 63, 1),
    (253, 63, 2),
    (505, 63, 4),
    (1009, 63, 8),
    (2017, 63, 16),
    (4033, 63, 32),
    (8129, 127, 32),
];

/// Builds the exports of one engine, all over one grid.
struct Kit<'a> {
    world: &'a World,
    export: &'a Export,
    grid: Grid,
    range: [f64; 2],
}

pub(crate) fn outputs(
    world: &World,
    export: &Export,
    engine: Engine,
    folder: &Path,
) -> Result<Vec<Output>> {
    if export.tile.is_some() || export.frames.is_some() || export.layer.is_some() {
        refuse!(
            "an engine's files are one set, with their own layers; leave out `tile`, `frames` and `layer`"
        );
    }
    let [low, high] = export.range.unwrap_or(world.bounds().map(plan::shortest));
    // An engine cannot scale by 0.
    let range = [low, if high > low { high } else { low + 1.0 }];
    let kit = Kit { world, export, grid: valid_grid(world, export, engine)?, range };
    let (mut exports, note) = match engine {
        Engine::Unreal => kit.unreal(),
        Engine::Unity => kit.unity(),
        Engine::Godot => kit.godot(),
        _ => kit.blender(),
    };
    exports.extend((!world.recipe().scatter.is_empty()).then(|| kit.file("scatter.csv")));

    let folder = export.path_parts().fold(folder.to_owned(), |path, part| path.join(part));
    let mut outputs = Vec::new();
    for export in &exports {
        outputs.extend(plan::outputs(world, export, &folder)?);
    }
    outputs[0].south_first = engine == Engine::Unity;
    outputs.push(Output {
        path: folder.join("import.txt"),
        format: Format::Note,
        text: note,
        ..outputs[0].clone()
    });
    Ok(outputs)
}

/// The nearest size that the engine takes, over the same ground unless size and spacing are both stated.
fn valid_grid(world: &World, export: &Export, engine: Engine) -> Result<Grid> {
    let map = &plan::closed(&world.recipe().map);
    let asked = plan::grid(map, export)?;
    let valid: Vec<usize> = match engine {
        Engine::Unreal => UNREAL_SIZES.iter().map(|size| size.0).collect(),
        Engine::Unity => (5..=12).map(|power| (1 << power) + 1).collect(),
        Engine::Godot => (6..=14).map(|power| 1 << power).collect(),
        _ => return Ok(asked),
    };
    let [width, height] = asked.size();
    if width != height {
        refuse!(
            "this engine's terrain is square, but the size is {width}×{height}; give one number"
        );
    }
    let size = valid.into_iter().min_by_key(|size| size.abs_diff(width)).unwrap_or(width);
    // A region of Terrain3D has as many cells as samples.
    let cells = if engine == Engine::Godot { size } else { size - 1 } as f64;
    let spacing = export.size.and(export.spacing).unwrap_or(map.extent / cells);
    let centred = map.center.map(|middle| middle - cells * spacing / 2.0);
    Ok(Grid::new(export.origin.unwrap_or(centred), spacing, [size; 2])?)
}

/// A number as it would be typed.
fn typed(value: f64) -> String {
    ((value * 1e5).round() / 1e5 + 0.0).to_string()
}

impl Kit<'_> {
    fn file(&self, name: &str) -> Export {
        let mut export = self.export.clone().size(self.grid.size().map(|samples| samples as f64));
        (export.file, export.engine, export.range) = (name.to_owned(), None, None);
        export.spacing(self.grid.spacing()).origin(self.grid.origin())
    }

    fn layer(&self, name: &str) -> Export {
        // With a capital, which a field is unlikely to hide.
        self.file(&format!("{name}.png")).layer(name[..1].to_uppercase() + &name[1..])
    }

    fn extent(&self) -> f64 {
        (self.grid.size()[0] - 1) as f64 * self.grid.spacing()
    }

    fn mesh(&self) -> Export {
        let mut mesh = self.file("terrain.glb");
        // Whole cells of the same ground, and few enough for one mesh.
        if self.export.engine == Some(Engine::Godot) {
            let cells = self.grid.size()[0];
            let kept = cells.min(4096) as f64;
            mesh = mesh.size(kept + 1.0).spacing(self.grid.spacing() * cells as f64 / kept);
        }
        mesh.max_error.get_or_insert(self.grid.spacing() / 8.0);
        mesh.trees.get_or_insert(Trees::Merged);
        mesh
    }

    fn bands(&self) -> String {
        let names: Vec<_> =
            self.world.bands().iter().map(|band| format!("{:?}", band.name)).collect();
        names.join(", ")
    }

    fn unreal(&self) -> (Vec<Export>, String) {
        let ([low, high], size) = (self.range, self.grid.size()[0]);
        let (_, quads, components) =
            UNREAL_SIZES.into_iter().find(|known| known.0 == size).unwrap_or_default();
        // At a Z scale of 1, a code is 1/128 cm, and code 32768 lies at the actor.
        let per_code = (high - low) * 100.0 / 65535.0;
        let [x, y] = self.grid.origin().map(|corner| typed((corner + self.extent() / 2.0) * 100.0));
        let (z, across, up) = (
            typed(low * 100.0 + 32768.0 * per_code),
            typed(self.grid.spacing() * 100.0),
            typed(per_code * 128.0),
        );
        let note = format!(
            "Unreal Engine: Landscape mode > Manage > New > Import from File
  Heightmap File          height.png
  Location                X {x}  Y {y}  Z {z}
  Scale                   X {across}  Y {across}  Z {up}
  Section Size            {quads}x{quads} Quads
  Sections Per Component  2x2 Sections
  Number of Components    {components} x {components}
  Overall Resolution      {size} x {size}
  Layers                  one weights_*.png each, weight-blended
The sea is then at Z = 0. X points east and Y south.
A row (x, y, z) of scatter.csv, if there is one, stands at (100 x, 100 z, 100 y).
"
        );
        let normal =
            self.layer("normal").convention(self.export.convention.unwrap_or(Convention::DirectX));
        (
            vec![
                self.file("height.png").range(self.range),
                self.layer("weights"),
                self.layer("color"),
                normal,
            ],
            note,
        )
    }

    fn unity(&self) -> (Vec<Export>, String) {
        let ([low, high], size, [west, north]) =
            (self.range, self.grid.size()[0], self.grid.origin());
        let (cells, half) = ((size - 1) as f64, self.grid.spacing() / 2.0);
        let [x, y, z, width, height] =
            [west, low, -(north + self.extent()), self.extent(), high - low].map(typed);
        let note = format!(
            "Unity: GameObject > 3D Object > Terrain, then Terrain Settings > Import Raw
  File                        height.raw
  Depth                       Bit 16
  Resolution                  {size}
  Byte Order                  Windows
  Flip Vertically             off
  Terrain Size                X {width}  Y {height}  Z {width}
  Transform Position          X {x}  Y {y}  Z {z}
  Control Texture Resolution  {cells}
The sea is then at Y = 0. X points east and Z north.
color.png is a terrain layer of size {width} x {width}.
The red, green, blue and alpha of each splat*.png in turn are {}. Import them with sRGB off.
A row (x, y, z) of scatter.csv, if there is one, stands at (x, y, -z).
",
            self.bands()
        );
        // A control texture has texels on the corners, and a layer's texture between them.
        let splat = self.layer("splat").size(cells).spacing(self.extent() / (cells - 1.0));
        let color = self.layer("color").size(cells).origin([west + half, north + half]);
        (vec![self.file("height.raw").range(self.range), splat, color], note)
    }

    fn godot(&self) -> (Vec<Export>, String) {
        let (size, spacing) = (self.grid.size()[0], typed(self.grid.spacing()));
        let ([x, z], region) = (self.grid.origin().map(typed), (size / 2).clamp(64, 1024));
        let note = format!(
            "Godot: drag terrain.glb into a scene. It is in metres, in its place, with the sea at Y = 0.
With Terrain3D instead, open addons/terrain_3d/tools/importer.tscn
  Height File Name  height.exr ({size} x {size}, in metres)
  Color File Name   color.png
  Region Size       {region}
  Vertex Spacing    {spacing}
  Import Position   its north-west corner is at X {x}  Z {z}
  Import Scale      1
  Height Offset     0
The red, green, blue and alpha of each splat*.png in turn are {}.
A row (x, y, z) of scatter.csv, if there is one, stands at (x, y, z).
",
            self.bands()
        );
        (vec![self.file("height.exr"), self.layer("color"), self.layer("splat"), self.mesh()], note)
    }

    fn blender(&self) -> (Vec<Export>, String) {
        let [width, depth] =
            self.grid.size().map(|samples| typed((samples - 1) as f64 * self.grid.spacing()));
        let note = format!(
            "Blender: File > Import > glTF 2.0, terrain.glb. It is in metres, with the sea at Z = 0.
  Clip End (view and camera)  {}
To displace a grid of {width} x {depth} m instead
  Texture      height.exr, Non-Color, extension Extend, Clamp off
  Coordinates  UV
  Strength     1
  Midlevel     0
A row (x, y, z) of scatter.csv, if there is one, stands at (x, -z, y).
",
            typed(self.extent() * 4.0)
        );
        (
            vec![
                self.mesh(),
                self.file("height.exr"),
                self.layer("color"),
                self.layer("normal"),
                self.layer("weights"),
            ],
            note,
        )
    }
}
