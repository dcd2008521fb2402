//! Bands and colours, as nodes of the same program as the height.

use super::chances::chance;
use crate::build::{BuiltIn, Context};
use crate::color::Color;
use crate::recipe::{Band, Condition, Cover, Material, Recipe};
use landform_core::lowering::Lowered;
use landform_core::program::{Bounds, Builder, Id, Math, Output};

/// The index of a colour's alpha channel.
const ALPHA: usize = 3;

/// The outputs that describe the ground's surface.
#[derive(Debug)]
pub(crate) struct Ground {
    /// The weight of each band.
    pub weights: Vec<Output>,
    /// The weight of each band as if there were no water bands. Empty unless all fields are
    /// compiled.
    pub ground_weights: Vec<Output>,
    /// The weight of each material. Empty unless all fields are compiled.
    pub materials: Vec<Output>,
    /// The index of the band with the greatest weight.
    pub band: Output,
    /// The index of the band with the greatest ground weight. `None` unless all fields are compiled.
    pub ground_band: Option<Output>,
    pub color: [Output; 4],
    /// For each kind of scatter, the probability that a candidate position gets an instance, and the kind's
    /// vigour there.
    pub chances: Vec<[Output; 2]>,
}

/// The values that limits are compared with.
#[derive(Clone, Copy)]
pub(super) struct Terrain {
    pub height: Id,
    pub slope: Id,
    pub depth: Id,
}

pub(super) fn lower(
    cx: &mut Context<'_>,
    recipe: &Recipe,
    Cover { bands, scatter }: &Cover,
    [height, slope, depth]: [Id; 3],
    all_fields: bool,
) -> Lowered<Ground> {
    let terrain = Terrain { height: clamped_to_bounds(cx, height), slope, depth };
    let mut weights = weights(cx, bands, terrain)?;
    let paint = cx.paint(|name| bands.iter().any(|band| band.name == name));
    if let Some((keep, painted)) = &paint {
        paint_over(cx, &mut weights, bands, *keep, painted);
    }
    let ground_weights =
        if all_fields { ground_weights(cx, recipe, bands, terrain)? } else { vec![] };
    let materials = if all_fields { materials(cx, recipe, bands, &weights) } else { vec![] };
    let band = heaviest(cx, &weights);
    let ground_band = all_fields.then(|| heaviest(cx, &ground_weights));
    let index = |id| Output { id, bounds: [0.0, (bands.len() - 1) as f32] };
    let color = [0, 1, 2, 3].map(|channel| {
        if recipe.gradient.is_empty() {
            return blend(cx, bands, &weights, channel);
        }
        let color = gradient(cx, &recipe.gradient, terrain.height, channel);
        paint.as_ref().map_or(color, |paint| painted_over(cx, color, paint, bands, channel))
    });
    let unit = |id| Output { id, bounds: [0.0, 1.0] };
    let chance = |scatter| chance(cx, scatter, bands, band, terrain).map(|both| both.map(unit));
    Ok(Ground {
        chances: scatter.iter().map(chance).collect::<Lowered<_>>()?,
        weights: weights.into_iter().map(unit).collect(),
        ground_weights: ground_weights.into_iter().map(unit).collect(),
        materials: materials.into_iter().map(unit).collect(),
        band: index(band),
        ground_band: ground_band.map(index),
        color: color.map(unit),
    })
}

/// The index of the heaviest band, with no paint.
pub(super) fn band(cx: &mut Context<'_>, bands: &[Band]) -> Lowered<Id> {
    let [height, slope] = [cx.output_height()?, cx.built_in(BuiltIn::Slope)?];
    let weights = weights(cx, bands, Terrain { height, slope, depth: Builder::ZERO })?;
    Ok(heaviest(cx, &weights))
}

/// 1 where the index `band` is that of a band with one of some names, and 0 elsewhere.
pub(super) fn is_on(cx: &mut Builder, band: Id, bands: &[Band], names: &[String]) -> Id {
    let chosen = (0..bands.len()).filter(|&index| names.contains(&bands[index].name));
    chosen.fold(Builder::ZERO, |on, index| cx.math(Math::Count, &[on, band], &[index as f64]))
}

/// The value exactly as users get it, so that a limit agrees with what they read.
fn clamped_to_bounds(cx: &mut Builder, value: Id) -> Id {
    cx.clamp(value, cx.bounds(value))
}

/// `share` where `value` is within the limits, and 0 elsewhere.
pub(super) fn limit(
    cx: &mut Builder,
    share: Id,
    value: Id,
    [above, below]: [Option<f64>; 2],
    blend: f64,
) -> Id {
    let share = above.map_or(share, |edge| cx.math(Math::Above, &[share, value], &[edge, blend]));
    below.map_or(share, |edge| cx.math(Math::Below, &[share, value], &[edge, blend]))
}

/// `share` where all conditions hold.
pub(super) fn within(cx: &mut Context<'_>, mut share: Id, conditions: &[Condition]) -> Lowered<Id> {
    for condition in conditions {
        let field = cx.field(&condition.field)?;
        let field = clamped_to_bounds(cx, field);
        share = limit(cx, share, field, [condition.above, condition.below], condition.blend);
    }
    Ok(share)
}

/// Each band takes its share of what the ones before it left, and the last takes the rest.
fn weights(cx: &mut Context<'_>, bands: &[Band], terrain: Terrain) -> Lowered<Vec<Id>> {
    let mut rest = cx.constant(1.0);
    let mut weights = Vec::new();
    for band in &bands[..bands.len() - 1] {
        let mut weight = limit(cx, rest, terrain.height, [band.above, band.below], band.blend);
        weight = limit(
            cx,
            weight,
            terrain.slope,
            [band.steeper_than, band.flatter_than],
            band.slope_blend,
        );
        weight = within(cx, weight, &band.when)?;
        rest = cx.math(Math::Subtract, &[rest, weight], &[]);
        rest = cx.clamp(rest, Bounds::UNIT);
        weights.push(weight);
    }
    weights.push(rest);
    Ok(weights)
}

/// Applies paint edits to the bands' weights.
fn paint_over(
    cx: &mut Builder,
    weights: &mut [Id],
    bands: &[Band],
    keep: Id,
    painted: &[(&str, Id)],
) {
    for (weight, band) in weights.iter_mut().zip(bands) {
        *weight = match painted.iter().find(|(name, _)| *name == band.name) {
            Some(&(_, own)) => cx.known(Math::MultiplyAdd, [*weight, keep, own], Bounds::UNIT),
            None => cx.times(*weight, keep),
        };
    }
}

/// The weight of each band with the water bands left out, whose own weights are 0.
fn ground_weights(
    cx: &mut Context<'_>,
    recipe: &Recipe,
    bands: &[Band],
    terrain: Terrain,
) -> Lowered<Vec<Id>> {
    let indices = Band::ground(bands, recipe);
    let ground: Vec<_> = indices.iter().map(|&index| bands[index].clone()).collect();
    let mut own = weights(cx, &ground, terrain)?;
    // The ground shows through painted water too.
    if let Some((keep, painted)) = cx.paint(|name| ground.iter().any(|band| band.name == name)) {
        paint_over(cx, &mut own, &ground, keep, &painted);
    }
    let mut all = vec![Builder::ZERO; bands.len()];
    indices.into_iter().zip(own).for_each(|(index, weight)| all[index] = weight);
    Ok(all)
}

/// The index of the greatest weight.
fn heaviest(cx: &mut Builder, weights: &[Id]) -> Id {
    let mut index = Builder::ZERO;
    let mut best = weights[0];
    for (label, &weight) in weights.iter().enumerate().skip(1) {
        index = cx.math(Math::Choose, &[index, best, weight], &[label as f64]);
        best = cx.math(Math::Max, &[best, weight], &[]);
    }
    index
}

/// One channel of a colour, from 0 to 1.
fn color_component(color: Color, channel: usize) -> f64 {
    f64::from(color.0[channel]) / 255.0
}

fn materials(cx: &mut Builder, recipe: &Recipe, bands: &[Band], weights: &[Id]) -> Vec<Id> {
    let mut sums = vec![Builder::ZERO; Material::COUNT];
    for (material, &weight) in Material::of_bands(bands, recipe).into_iter().zip(weights) {
        let sum = &mut sums[material as usize];
        *sum = cx.math(Math::AddScaled, &[*sum, weight], &[1.0]);
    }
    sums
}

/// One colour channel, as the weighted sum of the bands' colours.
fn blend(cx: &mut Builder, bands: &[Band], weights: &[Id], channel: usize) -> Id {
    if channel == ALPHA && bands.iter().all(|band| band.color.0[ALPHA] == 255) {
        return cx.constant(1.0);
    }
    let add = |sum, (band, &weight): (&Band, _)| {
        cx.math(Math::AddScaled, &[sum, weight], &[color_component(band.color, channel)])
    };
    bands.iter().zip(weights).fold(Builder::ZERO, add)
}

/// One colour channel, interpolated by height between the gradient's stops.
fn gradient(cx: &mut Builder, stops: &[(f64, Color)], height: Id, channel: usize) -> Id {
    let first = cx.constant(color_component(stops[0].1, channel));
    stops.windows(2).fold(first, |sum, span| {
        let t = cx.math(Math::Unit, &[height], &[span[0].0, span[1].0]);
        cx.math(
            Math::AddScaled,
            &[sum, t],
            &[color_component(span[1].1, channel) - color_component(span[0].1, channel)],
        )
    })
}

/// Applies paint edits to one channel of a gradient's colour.
fn painted_over(
    cx: &mut Builder,
    color: Id,
    (keep, painted): &(Id, Vec<(&str, Id)>),
    bands: &[Band],
    channel: usize,
) -> Id {
    let left = cx.times(color, *keep);
    painted.iter().fold(left, |sum, &(name, weight)| {
        let band =
            bands.iter().find(|band| band.name == name).expect("only known bands are painted");
        cx.math(Math::AddScaled, &[sum, weight], &[color_component(band.color, channel)])
    })
}
