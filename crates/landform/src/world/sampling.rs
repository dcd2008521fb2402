//! Sampling a world at points and over grids.

use super::{Channel, Inner, Shader, World};
use crate::color::Color;
use crate::compile::Compiled;
use crate::recipe::Band;
use landform_core::base::{Error, Grid, Result, Threads, metres, require, suggestion, ticks};
use landform_core::program::SamplerExt;
use landform_core::program::{Output, Sampler};
use std::sync::OnceLock;

impl World {
    /// Looks up a channel by name: a [field](Self::fields) such as `height`, `slope` or
    /// `water_level`; one of `band`, `red`, `green`, `blue`, `alpha`, `rise_east` and `rise_south`;
    /// or `weight:` and a band.
    ///
    /// # Errors
    /// If no channel has that name. The message suggests the nearest.
    pub fn channel(&self, name: &str) -> Result<Channel> {
        Channel::named(self, name)
    }

    /// The height at (x, z). It is NaN if the position is not finite or is beyond [`Grid::REACH`],
    /// as are the slope, the normal and a field.
    #[inline]
    pub fn height_at(&self, x: f64, z: f64) -> f32 {
        read::<1>(&self.0.samplers.height, x, z)[0]
    }

    /// The slope in degrees, measured over the recipe's `slope_step`.
    pub fn slope_at(&self, x: f64, z: f64) -> f32 {
        read::<1>(self.cached(&self.0.samplers.slope, &[self.0.compiled.slope]), x, z)[0]
    }

    /// The slope in degrees over any distance, from the heights half of that to each side. It is NaN
    /// unless the distance is at least a millimetre.
    pub fn slope_over(&self, x: f64, z: f64, distance: f64) -> f32 {
        let half = if distance >= 1e-3 { metres(ticks(distance / 2.0)) } else { f64::NAN };
        let [east, south] = [[half, 0.0], [0.0, half]].map(|[east, south]| {
            f64::from(self.height_at(x + east, z + south) - self.height_at(x - east, z - south))
        });
        libm::atan2((east * east + south * south).sqrt(), 2.0 * half).to_degrees() as f32
    }

    /// The unit normal as (x, y, z), measured over the recipe's `slope_step`.
    pub fn normal_at(&self, x: f64, z: f64) -> [f32; 3] {
        normal(read(self.cached(&self.0.samplers.gradient, &self.0.compiled.gradient), x, z))
    }

    /// The band with the greatest weight, or `None` outside the world.
    pub fn band_at(&self, x: f64, z: f64) -> Option<&Band> {
        let [index] =
            read(self.cached(&self.0.samplers.band, &[self.0.compiled.ground.band]), x, z);
        index.is_finite().then(|| &self.bands()[index as usize])
    }

    /// As [`Self::band_at`], but under water it is the band of the ground, such as the biome around a lake.
    pub fn ground_band_at(&self, x: f64, z: f64) -> Option<&Band> {
        let cache = &self.0.samplers.ground_band;
        let sampler = match cache.get() {
            Some(sampler) => sampler,
            None => {
                let sampler = self.sampler(&[Channel::GroundBand]).ok()?;
                cache.get_or_init(|| sampler)
            }
        };
        let [index] = read(sampler, x, z);
        index.is_finite().then(|| &self.bands()[index as usize])
    }

    /// The colour, or transparent black outside the world.
    pub fn color_at(&self, x: f64, z: f64) -> Color {
        Color::from_channels(read(
            self.cached(&self.0.samplers.color, &self.0.compiled.ground.color),
            x,
            z,
        ))
    }

    /// The level of the sea, lake or river at (x, z). `None` where it is dry, or outside the world.
    pub fn water_level_at(&self, x: f64, z: f64) -> Option<f32> {
        let [level, depth] =
            read(self.cached(&self.0.samplers.water, &self.0.compiled.water), x, z);
        (depth > 0.0).then_some(level)
    }

    /// The value of a field.
    ///
    /// # Errors
    /// If no field has that name.
    pub fn field_at(&self, name: &str, x: f64, z: f64) -> Result<f32> {
        let cache = self.0.samplers.fields.get(name).ok_or_else(|| self.unknown_field(name))?;
        let sampler = match cache.get() {
            Some(sampler) => sampler,
            None => {
                let sampler = self.sampler(&[Channel::Field(name.to_owned())])?;
                cache.get_or_init(|| sampler)
            }
        };
        Ok(read::<1>(sampler, x, z)[0])
    }

    /// Fills `heights` row by row, on this thread.
    ///
    /// # Errors
    /// If `heights` does not hold one value for each sample.
    pub fn fill_heights(&self, grid: &Grid, heights: &mut [f32]) -> Result<()> {
        self.0.samplers.height.fill(grid, &mut [heights])
    }

    /// As [`Self::fill_heights`], on all of `rayon`'s threads. Without that feature, on this one.
    ///
    /// # Errors
    /// If `heights` does not hold one value for each sample.
    pub fn par_fill_heights(&self, grid: &Grid, heights: &mut [f32]) -> Result<()> {
        self.0.samplers.height.par_fill(grid, &mut [heights])
    }

    /// Plans a sampler that evaluates several channels together.
    ///
    /// # Errors
    /// If a channel names no field or no band.
    pub fn sampler(&self, channels: &[Channel]) -> Result<Sampler> {
        let compiled = self.compiled_for(channels)?;
        Ok(self.plan(compiled, &self.outputs(compiled, channels)?))
    }

    /// Generates a GLSL function called `name` that returns one to four channels.
    ///
    /// # Errors
    /// If a channel names no field or no band, or if `name` is no GLSL name. The field `shore` needs
    /// tiles, which the [data](Self::shader_data) has only if the recipe reads that field too.
    pub fn shader(&self, name: &str, channels: &[Channel]) -> Result<Shader> {
        require!(
            self.0.compiled.fields.contains_key("shore")
                || !channels.contains(&Channel::Field("shore".into())),
            "a shader has `shore` only if the recipe reads it; add a field such as \"coast\": [Use(field: \"shore\")]"
        );
        let compiled = self.compiled_for(channels)?;
        Shader::new(&compiled.program, &self.outputs(compiled, channels)?, name)
    }

    pub(crate) fn threads(&self) -> &Threads {
        &self.0.environment.loader.assets.threads
    }

    /// The sampler of the height.
    pub(crate) fn heights(&self) -> &Sampler {
        &self.0.samplers.height
    }

    /// The sampler of one scatter kind's placement probability, of its vigour, and of the height.
    pub(crate) fn chances(&self, kind: usize) -> &Sampler {
        let [chance, vigour] = self.0.compiled.ground.chances[kind];
        self.cached(&self.0.samplers.scatter[kind], &[chance, vigour, self.0.compiled.height])
    }

    pub(super) fn plan(&self, compiled: &Compiled, outputs: &[Output]) -> Sampler {
        Sampler::new(&compiled.program, outputs, self.0.environment.isa(), self.threads().clone())
    }

    /// The sampler in `cache`, which is planned on first use.
    pub(super) fn cached<'a>(
        &self,
        cache: &'a OnceLock<Sampler>,
        outputs: &[Output],
    ) -> &'a Sampler {
        cache.get_or_init(|| self.plan(&self.0.compiled, outputs))
    }

    pub(super) fn unknown_field(&self, name: &str) -> Error {
        Error::Argument(format!("no field is called {name:?}; {}", suggestion(name, self.fields())))
    }

    /// The program that has these channels: the main one if it does, or else the one with all
    /// fields, which is compiled on first use.
    pub(super) fn compiled_for(&self, channels: &[Channel]) -> Result<&Compiled> {
        let Inner { recipe, environment, cover, compiled, samplers, with_all_fields } = &*self.0;
        let is_lacking = |channel: &Channel| match channel {
            Channel::Field(name) => {
                samplers.fields.contains_key(name) && !compiled.fields.contains_key(name)
            }
            other => matches!(
                other,
                Channel::GroundBand | Channel::GroundWeight(_) | Channel::Material(_)
            ),
        };
        if !channels.iter().any(is_lacking) {
            return Ok(compiled);
        }
        let whole = with_all_fields.get_or_init(|| environment.compile(recipe, cover, true));
        whole.as_ref().map_err(|errors| Error::Recipe(environment.source.problems(errors.clone())))
    }

    /// Maps channels to the outputs of a compiled program.
    pub(super) fn outputs(&self, compiled: &Compiled, channels: &[Channel]) -> Result<Vec<Output>> {
        let Compiled { height, gradient, slope, ground, water, fields, .. } = compiled;
        let output = |channel: &Channel| {
            Ok(match channel {
                Channel::Height => *height,
                Channel::Slope => *slope,
                Channel::RiseEast => gradient[0],
                Channel::RiseSouth => gradient[1],
                Channel::WaterLevel => water[0],
                Channel::WaterDepth => water[1],
                Channel::WaterSpeed => water[2],
                Channel::Band => ground.band,
                Channel::GroundBand => ground.ground_band.expect("all fields are compiled for it"),
                Channel::Weight(band) | Channel::GroundWeight(band) => {
                    require!(
                        *band < ground.weights.len(),
                        "there is no band {band}; they count from 0 to {}",
                        ground.weights.len() - 1
                    );
                    let is_ground = matches!(channel, Channel::GroundWeight(_));
                    if is_ground { ground.ground_weights[*band] } else { ground.weights[*band] }
                }
                Channel::Material(material) => ground.materials[*material as usize],
                Channel::Red => ground.color[0],
                Channel::Green => ground.color[1],
                Channel::Blue => ground.color[2],
                Channel::Alpha => ground.color[3],
                Channel::Field(name) => {
                    *fields.get(name).ok_or_else(|| self.unknown_field(name))?
                }
            })
        };
        channels.iter().map(output).collect()
    }
}

#[inline]
fn read<const N: usize>(sampler: &Sampler, x: f64, z: f64) -> [f32; N] {
    let mut values = [0.0; N];
    sampler.point(x, z, &mut values);
    values
}

/// The unit normal of ground with this eastward and southward gradient.
#[inline]
pub fn normal([east, south]: [f32; 2]) -> [f32; 3] {
    // Clamped so that the squares stay finite.
    let [east, south] = [east, south].map(|gradient| gradient.clamp(-1e18, 1e18));
    let up = 1.0 / (east * east + south * south + 1.0).sqrt();
    [0.0 - east * up, up, 0.0 - south * up]
}
