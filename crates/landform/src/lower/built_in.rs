//! The fields that every recipe has, unless it defines its own of that name.

use super::context::Place;
use super::{Context, HEIGHT, Lowered};
use crate::erosion::{Bakes, Land, Sites};
use crate::program::{Bounds, Builder, Frame, Id, Math, Plan};
use crate::recipe::Action;
use crate::schema::hash_text;
use landform_noise::engine::Isa;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BuiltIn {
    Height,
    Slope,
    Water,
    WaterLevel,
    Discharge,
    Wetness,
    Sediment,
}

impl BuiltIn {
    pub const ALL: [(&str, Self); 7] = [
        (HEIGHT, Self::Height),
        ("slope", Self::Slope),
        ("water", Self::Water),
        ("water_level", Self::WaterLevel),
        ("discharge", Self::Discharge),
        ("wetness", Self::Wetness),
        ("sediment", Self::Sediment),
    ];
}

impl Context<'_> {
    pub(super) fn built_in(&mut self, field: BuiltIn) -> Lowered<Id> {
        let height = self.height()?;
        let inland = match field {
            BuiltIn::Height => return Ok(height),
            BuiltIn::Slope => {
                let gradient = self.gradient(Self::height)?;
                return Ok(self.math(Math::Steepness, &gradient, &[]));
            }
            _ => self.left_by_erosion(field)?.unwrap_or(Builder::ZERO),
        };
        if !matches!(field, BuiltIn::Water | BuiltIn::WaterLevel) {
            return Ok(inland);
        }
        let bounds = self.bounds(height);
        let height = self.clamp(height, bounds);
        let level = self.math(Math::Max, &[inland, height], &[]);
        let level = self.math(Math::Max, &[level, Builder::ZERO], &[]);
        if field == BuiltIn::WaterLevel {
            return Ok(level);
        }
        let depth = self.math(Math::Subtract, &[level, height], &[]);
        let deepest =
            if self.bakes.is_some() { f32::MAX.into() } else { libm::fmax(-bounds.least, 0.0) };
        Ok(self.clamp(depth, Bounds::around([0.0, deepest])))
    }

    fn left_by_erosion(&mut self, field: BuiltIn) -> Lowered<Option<Id>> {
        let (Some((end, erode)), Some(bakes)) = (self.stacks.erode(), self.bakes.clone()) else {
            return Ok(None);
        };
        let outer = self.here;
        self.here = Place { stack: 0, end, ..outer };
        let input = self.above(outer.frame)?;
        let [.., water, discharge, wetness, sediment] = erode.read(self, &bakes, input)?;
        self.here = outer;
        Ok(Some(match field {
            BuiltIn::Discharge => discharge,
            BuiltIn::Wetness => wetness,
            BuiltIn::Sediment => sediment,
            _ => water,
        }))
    }

    /// What the bakes of `Erode` are made from: a program of their own, for the steps above it.
    pub(super) fn plan_bakes(mut self) -> Lowered<Option<Arc<Bakes>>> {
        let Some((end, erode)) = self.stacks.erode().filter(|(_, erode)| erode.amount > 0.0) else {
            return Ok(None);
        };
        let stacks = self.stacks;
        let mut margin = 0.0;
        let mut land =
            erode.area.as_ref().map(|area| Land::Area { center: area.center, extent: area.extent });
        for (index, line) in stacks.list[0].lines[..end].iter().enumerate().rev() {
            if land.is_none() && !line.step.muted {
                self.here.end = index;
                land = line.step.behaviour().land(&self);
                margin += line.step.behaviour().reach();
            }
        }
        self.here.end = end;
        let missing = "Erode needs an Island, Islands or Heightmap above it, or a place to work on, as in \
                       Erode(area: (center: (0, 0), extent: 8000))";
        let sites =
            Sites::new(land.ok_or_else(|| self.remark(missing.into()))?, margin, erode.resolution);
        let mut inputs = vec![self.above(Frame::SAMPLE)?];
        if let Some(hardness) = &erode.hardness {
            let hardness = self.field(hardness)?;
            inputs.push(self.clamp(hardness, Bounds::UNIT));
        }
        let jitter = erode.jitter(&mut self, sites.spacing)?;

        // Worlds that agree in all of this share their bakes.
        let lines = stacks.behind_height();
        let time = lines
            .iter()
            .any(|line| line.animated)
            .then_some([self.recipe.time, self.recipe.duration]);
        let steps = lines.iter().map(|line| match &line.step.action {
            Action::Heightmap(step) if !line.step.muted => {
                (line.step, line.seed, self.assets.raster(step).serial())
            }
            _ => (line.step, line.seed, 0),
        });
        let identity = hash_text(&format!(
            "{:?}",
            (self.recipe.seed, self.recipe.slope_step, time, steps.collect::<Vec<_>>())
        ));

        let outputs = [&inputs[..], &jitter]
            .map(|ids| ids.iter().map(|&id| self.output(id)).collect::<Vec<_>>());
        let (seed, cache, program) =
            (self.seed(0), Arc::clone(&self.assets.bakes), Arc::new(self.finish()));
        let [input, jitter] = outputs
            .map(|outputs| crate::Sampler::new(Plan::new(&program, &outputs), Isa::chosen()));
        Ok(Some(Arc::new(Bakes {
            settings: erode.clone(),
            seed,
            identity,
            sites,
            input,
            jitter,
            cache,
        })))
    }
}
