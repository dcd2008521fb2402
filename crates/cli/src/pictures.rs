//! The commands that show a world: `view`, `render` and `seeds`.

use crate::args::{Look, Render, Shared};
use crate::presets::{self, Loaded};
use crate::terminal::{Progress, Spinner, note, print, warn};
use anyhow::{Result, bail};
use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat, RgbImage};
use landform::internal::WorldExt;
use landform::{Site, World};
use landform_export::internal::marker_color;
use landform_export::{check_not_input, write_whole};
use landform_viewer::{Camera, Error, Mode, Renderer, Settings, View};
use std::io::Cursor;
use std::path::Path;

/// The options of the viewer, which unless told otherwise keeps its tiles in the system's cache folder.
pub fn with_cache(shared: &Shared) -> Shared {
    let system = || {
        let folder = directories::ProjectDirs::from("", "", "landform")?.cache_dir().join("tiles");
        // Without such a folder, the viewer is only slower to start.
        std::fs::create_dir_all(&folder).ok().map(|()| folder)
    };
    Shared { cache: shared.cache.clone().or_else(system), ..shared.clone() }
}

/// Opens the viewer, or where there can be no window, writes the island's maps.
pub fn first_look(island: &Loaded, force: bool) -> Result<()> {
    match view(island, &Look::default()) {
        Err(error) if matches!(error.downcast_ref(), Some(Error::NoDisplay | Error::NoGl(_))) => {
            let has_display = !matches!(error.downcast_ref(), Some(Error::NoDisplay));
            let missing = if has_display { "OpenGL" } else { "display" };
            crate::export::first_maps(&island.world, missing, force)
        }
        other => other,
    }
}

fn view(Loaded { loader, world, path, name }: &Loaded, look: &Look) -> Result<()> {
    Ok(landform_viewer::view(loader.clone(), world, path.as_deref(), name, start(world, look)?)?)
}

/// Opens the viewer. A recipe that has mistakes opens too, so that they can be mended there.
pub fn open(recipe: &Path, look: &Look, shared: &Shared) -> Result<()> {
    let error = match presets::load(recipe, shared) {
        Ok(loaded) => return view(&loaded, look),
        Err(error) => error,
    };
    if !matches!(error.downcast_ref(), Some(Error::World(landform::Error::Recipe(_)))) {
        return Err(error);
    }
    match landform_viewer::view_file(presets::loader(shared)?, recipe) {
        Err(Error::NoDisplay | Error::NoGl(_)) => Err(error),
        shown => Ok(shown?),
    }
}

fn start(world: &World, look: &Look) -> Result<(Camera, Settings)> {
    let usual = Camera::overview(world);
    let extent = world.recipe().map.extent;
    let mode = look.camera.unwrap_or(usual.mode);
    let [mut x, mut z] = look.at.unwrap_or([usual.at[0], usual.at[2]]);
    if mode == Mode::Walk && look.at.is_none() {
        [x, _, z] = world
            .find_site(x, z, &Site::new().max_slope(20.0).within(extent / 2.0))?
            .unwrap_or([x, 0.0, z]);
    }
    landform::Grid::new([x, z], 1.0, [1, 1])?;
    let ground = || f64::from(world.water_level_at(x, z).unwrap_or_else(|| world.height_at(x, z)));
    let (y, pitch, distance) = match mode {
        Mode::Walk => (ground() + look.altitude.unwrap_or(Camera::EYE_HEIGHT), 0.0, usual.distance),
        Mode::Fly => (ground() + look.altitude.unwrap_or(extent / 30.0), 10.0, usual.distance),
        Mode::Map => (0.0, usual.pitch, extent),
        Mode::Orbit if look.at.is_some() || look.altitude.is_some() => {
            (ground() + look.altitude.unwrap_or(0.0), usual.pitch, usual.distance)
        }
        Mode::Orbit => (usual.at[1], usual.pitch, usual.distance),
    };
    let camera = Camera {
        mode,
        at: [x, y, z],
        heading: look.heading.unwrap_or(usual.heading),
        pitch: look.pitch.unwrap_or(pitch),
        distance: look.distance.unwrap_or(distance),
        field_of_view: look.fov.unwrap_or(usual.field_of_view),
    };
    let usual = Settings::new(world);
    let settings = Settings {
        view: look.view.as_deref().map_or(Ok(usual.view), |name| View::named(world, name))?,
        hour: look.hour.unwrap_or(usual.hour),
        clouds: look.clouds.unwrap_or(usual.clouds),
        quality: look.quality,
        source: look.source,
    };
    Ok((camera, settings))
}

fn format_of(world: &World, path: &Path) -> Result<ImageFormat> {
    check_not_input(world, path)?;
    match ImageFormat::from_path(path) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Gif)) => Ok(format),
        _ => bail!("the ending of {path:?} names no kind of picture; use .png, .jpg or .gif"),
    }
}

fn save(picture: &RgbImage, format: ImageFormat, path: &Path) -> Result<()> {
    let mut bytes = Cursor::new(Vec::new());
    match format {
        ImageFormat::Jpeg => {
            picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 88))?
        }
        _ => picture.write_to(&mut bytes, format)?,
    }
    write_whole(path, bytes.get_ref())?;
    print(path.display())
}

pub fn render(world: &World, args: &Render) -> Result<()> {
    let format = format_of(world, &args.output)?;
    let (camera, settings) = start(world, &args.look)?;
    world.warnings().into_iter().for_each(warn);
    let [from, to] = world.recipe().map.grid()?.corners();
    let spinner = Spinner::start();
    let blockages = world.road_blockages(from, to)?;
    let mut renderer = Renderer::new(world)?;
    let mut draw = |camera: &Camera| -> Result<RgbImage> {
        let mut picture = renderer.picture(camera, &settings, args.resolution)?;
        for &place in &blockages {
            if let Some(pixel) = renderer.pixel_of(camera, args.resolution, place) {
                mark(&mut picture, pixel);
            }
        }
        Ok(picture)
    };
    match args.turntable {
        None => {
            let picture = draw(&camera)?;
            drop(spinner);
            save(&picture, format, &args.output)?;
        }
        Some(frames) => {
            drop(spinner);
            let turned = |share| Camera { heading: camera.heading + 360.0 * share, ..camera };
            turntable(world, &args.output, format, frames, |share| draw(&turned(share)))?;
        }
    }
    renderer.fallback().into_iter().for_each(warn);
    if !blockages.is_empty() {
        note("a ring marks where the road is stuck, if that place is in view");
        world.check_roads(from, to)?;
    }
    Ok(())
}

fn mark(picture: &mut RgbImage, [x, y]: [f64; 2]) {
    for (column, row, pixel) in picture.enumerate_pixels_mut() {
        pixel.0 = marker_color([f64::from(column) - x, f64::from(row) - y]).unwrap_or(pixel.0);
    }
}

/// Writes one GIF, or numbered files. `draw` gives the picture at a share of the whole turn.
fn turntable(
    world: &World,
    output: &Path,
    format: ImageFormat,
    frames: u32,
    mut draw: impl FnMut(f64) -> Result<RgbImage>,
) -> Result<()> {
    let progress = Progress::start();
    let mut bytes = Vec::new();
    let mut gif = GifEncoder::new_with_speed(&mut bytes, 10);
    gif.set_repeat(Repeat::Infinite)?;
    for frame in 0..frames {
        let share = f64::from(frame) / f64::from(frames);
        if !progress.report(share) {
            bail!("cancelled; no file was left half written");
        }
        let picture = draw(share)?;
        if format == ImageFormat::Gif {
            let delay = image::Delay::from_numer_denom_ms((6000 / frames).max(40), 1);
            gif.encode_frame(image::Frame::from_parts(
                DynamicImage::from(picture).into_rgba8(),
                0,
                0,
                delay,
            ))?;
        } else {
            let mut name = output.file_stem().unwrap_or_default().to_owned();
            name.push(format!("_{frame:04}"));
            let path = output
                .with_file_name(name)
                .with_added_extension(output.extension().unwrap_or_default());
            check_not_input(world, &path)?;
            save(&picture, format, &path)?;
        }
    }
    drop((gif, progress));
    if format == ImageFormat::Gif {
        write_whole(output, &bytes)?;
        print(output.display())?;
    }
    Ok(())
}

pub fn seeds(world: &World, path: &Path, count: u32, side: u32) -> Result<()> {
    let format = format_of(world, path)?;
    let progress = Progress::start();
    let sheet = landform_viewer::seed_sheet(world, count, side, |share| progress.report(share))?;
    drop(progress);
    save(&sheet, format, path)
}
