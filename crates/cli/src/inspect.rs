//! The commands that print a part of a world: `sample` and `shader`.

use crate::args;
use crate::terminal::{Spinner, print, warn};
use anyhow::{Result, bail};
use landform::internal::WorldExt;
use landform::{Channel, Grid, World};
use serde_json::{Value, json};

/// The decimal that an `f32` prints as, which reads back to the same bits.
fn number(value: f32) -> Value {
    value.to_string().parse::<f64>().map_or(Value::Null, Value::from)
}

pub fn sample(world: &World, [x, z]: [f64; 2], as_json: bool) -> Result<()> {
    let height = world.par_height_at(x, z);
    let Some(band) = world.band_at(x, z) else {
        bail!("{x},{z} is outside the world, which ends 1e10 m from the origin")
    };
    world.warnings().into_iter().for_each(warn);
    world.check_roads([x, z], [x, z])?;
    let own = world
        .recipe()
        .fields
        .keys()
        .map(|name| Ok((name.clone(), number(world.field_at(name, x, z)?))));
    let fields = own.collect::<Result<serde_json::Map<_, _>>>()?;
    let slope = world.slope_at(x, z);
    let normal = world.normal_at(x, z);
    let color = world.color_at(x, z).to_string();
    let water = world.water_level_at(x, z);
    let coordinates = world.georeference().map(|earth| earth.coordinates([x, z]));
    if as_json {
        let mut record = json!({
            "position": [x, z],
            "height": number(height),
            "slope": number(slope),
            "normal": normal.map(number),
            "band": band.name,
            "color": color,
            "water_level": water.map(number),
            "fields": fields,
        });
        coordinates.into_iter().for_each(|at| record["coordinates"] = json!(at));
        return print(record);
    }
    let water = water.map_or("none".into(), |level| format!("up to {level} m"));
    let band = band.name.escape_debug();
    print(format_args!(
        "height  {height} m\nslope   {slope}°\nnormal  {normal:?}\nband    {band}\ncolor   {color}\nwater   {water}"
    ))?;
    coordinates.into_iter().try_for_each(|[east, north]| {
        print(format_args!("place   {east}, {north} in the import's coordinates"))
    })?;
    fields.iter().try_for_each(|(name, value)| print(format_args!("{name:?}  {value}")))
}

/// The texels across the data's texture.
const DATA_WIDTH: usize = 4096;

pub fn shader(world: &World, args: &args::Shader) -> Result<()> {
    let map = &world.recipe().map;
    let name = &args.name;
    let layer = args.layer.as_deref().unwrap_or(if map.flat { "color" } else { "height" });
    let (channels, gives) = match layer.to_lowercase().as_str() {
        _ if world.recipe().fields.contains_key(layer) => {
            (vec![Channel::Field(layer.into())], "Its x is the field")
        }
        "color" | "colour" => (Channel::COLOR.to_vec(), "It gives the colour in sRGB, with alpha"),
        "height" => (vec![Channel::Height], "Its x is the height in metres"),
        _ => (vec![Channel::Field(layer.into())], "Its x is the field"),
    };
    let shader = world.shader(name, &channels)?;
    let [x, z] = args.anchor.unwrap_or(map.center);
    let mut help = format!(
        "// Call `vec4 {name}(vec2 p)` with p in metres east and south of ({x}, {z}).\n// {gives}. It is GLSL 330 and ES 300.\n"
    );
    let mut data = world.unbaked_shader_data();
    if let Some(path) = &args.data {
        landform_export::check_not_input(world, path)?;
        let corner =
            |by: f64| [x, z].map(|at| (at + by * map.extent).clamp(-Grid::REACH, Grid::REACH));
        let spinner = Spinner::start();
        data = world.shader_data(corner(-0.5), corner(0.5))?;
        drop(spinner);
        let mut bytes: Vec<_> =
            data.parts().flatten().flat_map(|value| value.to_le_bytes()).collect();
        let rows = data.count().div_ceil(DATA_WIDTH).max(1);
        bytes.resize(4 * rows * DATA_WIDTH, 0);
        landform_export::write_whole(path, &bytes)?;
        help += &format!(
            "// Load the data file as an R32F texture of {DATA_WIDTH} x {rows}, and bind it to `{name}_texture`.\n"
        );
    } else if shader.reads_data() {
        help += "// This world has rasters or bakes. Write them with --data; without them, nothing is eroded.\n";
        warn(
            "this world reads a Heightmap or erodes; add --data FILE to write what the shader reads",
        );
    }
    let function = shader.standalone([x, z], &data)?;
    print(match args.glsl {
        None => help + &function,
        Some(version) => format!(
            "#version {version}\nprecision highp float;\nprecision highp int;\n{help}{function}
// The metres between pixels, and the pixel that shows the anchor.
uniform float {name}_spacing;
uniform vec2 {name}_pixel;
out vec4 {name}_result;
void main() {{ {name}_result = {name}((gl_FragCoord.xy - {name}_pixel) * vec2(1, -1) * {name}_spacing); }}"
        ),
    })
}
