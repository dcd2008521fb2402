//! Small pictures of worlds, which need no GPU.

use image::{Rgb, RgbImage, imageops};
use landform::internal::relief_shade;
use landform::recipe::{Band, Color, Condition, Map};
use landform::schema::Description;
use landform::{Channel, Grid, Loader, Raster, Recipe, Result, World};

pub(crate) const BACKGROUND: Rgb<u8> = Rgb([23, 26, 31]);

/// The world's map from above, in its colours and lit from the north-west.
pub(crate) fn thumbnail(
    world: &World,
    side: u32,
    proceed: impl Fn(f32) -> bool + Sync,
) -> Result<RgbImage> {
    let map = &world.recipe().map;
    // Twice the resolution, which is then scaled down to smooth the edges.
    let samples = 2 * side as usize;
    let grid = Grid::new(
        map.center.map(|middle| middle - map.extent / 2.0),
        map.extent / samples as f64,
        [samples + 1; 2],
    )?;
    // Finer erosion would not show.
    let world = &world.coarse(2.0 * grid.spacing())?;
    let mut planes = [(); 5].map(|()| vec![0.0; grid.count()]);
    let sampler = world.sampler(&[&Channel::COLOR[..], &[Channel::WaterLevel]].concat())?;
    sampler.par_fill_with(&grid, &mut planes.each_mut().map(Vec::as_mut_slice), proceed)?;
    let [colors @ .., alphas, levels] = &planes;
    let large = RgbImage::from_fn(2 * side, 2 * side, |x, y| {
        let at = y as usize * (samples + 1) + x as usize;
        let gradient =
            [1, samples + 1].map(|step| (levels[at + step] - levels[at]) / grid.spacing() as f32);
        let shade = if map.flat { 1.0 } else { relief_shade(gradient, false) };
        let alpha = alphas[at];
        Rgb([0, 1, 2].map(|channel| {
            (colors[channel][at] * shade * 255.0 * alpha
                + f32::from(BACKGROUND[channel]) * (1.0 - alpha)) as u8
        }))
    });
    Ok(imageops::thumbnail(&large, side, side))
}

/// The world that shows a kind of step at work.
pub(crate) fn example(step: &Description) -> Result<World> {
    const SIDE: usize = 64;
    let crater = (0..SIDE * SIDE).map(|index| {
        let [x, z] = [index % SIDE, index / SIDE].map(|at| at as f32 / SIDE as f32 - 0.5);
        150.0 * (-40.0 * (x.hypot(z) - 0.25).powi(2)).exp()
    });
    let band = |name: &str, color: u32| Band::new(name, Color::rgb(color));
    let over = |field: &str| [Condition::new(field).above(0.01)];
    let bands = [
        band("water", 0x2f7590).when(over("water")),
        band("road", 0xf0dcae).when(over("road")),
        band("high", 0xcfc4a4).above(110.0).blend(160.0),
        band("low", 0x6b8840),
    ];
    let recipe = Recipe::from_ron(step.example().unwrap_or_default())?;
    let loader = Loader::new()
        .raster("crater.png", Raster::new([SIDE; 2], crater.collect())?)
        .raster("place.r32", landform::internal::example_place());
    loader.recipe(&recipe.map(Map::new().extent(1000.0)).bands(bands))
}
