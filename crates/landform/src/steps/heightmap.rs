use crate::base::ticks;
use crate::build::{Assets, Context, Lower, Lowered, RasterName, Scale};
use crate::erosion::island::Land;
use crate::program::{Bounds, Id, Lattice, Math, Turn, Turned};
use crate::raster::{Filter, Placed, Raster};
use crate::schema::{AMOUNT, ANGLE, Kind, LENGTH, Limits, POSITION, record};
use std::sync::Arc;

record! {
    /// Adds a raster: an elevation map, or in a field a painted mask. It is exact at its own
    /// samples. Missing data is filled from the nearest sample.
    pub struct Heightmap {
        /// A PNG, GeoTIFF, EXR, Esri ASCII (`.asc`), `.r16` or `.r32` file, relative to the recipe.
        file: String [Kind::Text],
    }
    optional {
        /// The distance between its samples. GeoTIFF and Esri files in metres state their own.
        spacing: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(LENGTH.least, 1e6, "m")))] = None,
        /// What an image's lowest and highest code add: by default 0 and 1. Files that hold metres
        /// need none.
        range: Option<[f64; 2]> [Kind::Optional(&Kind::Pair(AMOUNT))] = None,
        /// Where its middle lies, as (x, z).
        center: [f64; 2] [Kind::Pair(POSITION)] = [0.0, 0.0],
        /// The samples in one row of an `.r16` or `.r32` file that is not square.
        width: Option<u32> [Kind::Optional(&Kind::Whole(Limits::new(1.0, Raster::LONGEST_SIDE as f64, "")))] = None,
        /// What it adds beyond its border. By default the border's samples go on for ever.
        outside: Option<f64> [Kind::Optional(&Kind::Number(AMOUNT))] = None,
        /// How it is read between its samples.
        filter: Filter [Filter::KIND] = Filter::Smooth,
        /// Turns it clockwise about its middle.
        angle: f64 [Kind::Number(ANGLE)] = 0.0,
    }
    example r#"World(height: [Heightmap(file: "crater.png", spacing: 16, range: (0, 160))])"#
}

impl Heightmap {
    pub(crate) fn raster_name(&self) -> RasterName {
        (self.file.clone(), self.width)
    }

    pub(crate) fn raster<'a>(&self, assets: &'a Assets) -> &'a Raster {
        &assets.rasters[&self.raster_name()]
    }

    /// That of the rectangle around it.
    fn extent(&self, assets: &Assets) -> Option<[f64; 2]> {
        let (_, [width, depth]) = self.measure(self.raster(assets))?;
        let (sin, cos) = libm::sincos(self.angle.to_radians());
        Some([width * cos.abs() + depth * sin.abs(), width * sin.abs() + depth * cos.abs()])
    }

    /// The spacing, and the distances from the first sample to the last.
    fn measure(&self, raster: &Raster) -> Option<(f64, [f64; 2])> {
        let spacing = self.spacing.or(raster.spacing())?;
        Some((spacing, raster.size().map(|samples| (samples - 1) as f64 * spacing)))
    }
}

impl Lower for Heightmap {
    fn scale(&self, assets: &Assets) -> Option<Scale> {
        let extent = self.extent(assets)?;
        let corner = |side: f64| [0, 1].map(|axis| self.center[axis] + side * extent[axis]);
        Some(match self.outside {
            None => Scale::Map([corner(-0.5), corner(0.5)]),
            Some(_) => Scale::Features(libm::fmax(extent[0], extent[1])),
        })
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let raster = self.raster(cx.assets);
        let frame = cx.frame();
        let unknown = "this file does not say how many metres apart its samples are; add that, as in `spacing: 30`";
        let (spacing, extent) = self.measure(raster).ok_or_else(|| cx.remark(unknown.into()))?;
        let origin = [0, 1].map(|axis| ticks(self.center[axis] - extent[axis] / 2.0));
        let lattice = Lattice { origin, spacing, size: raster.size() };
        let reader = cx.reader(|| {
            let reader = Placed { raster: raster.clone(), lattice, filter: self.filter };
            match Turn::new(self.angle) {
                None => Arc::new(reader),
                Some(turn) => Arc::new(Turned { reader, pivot: self.center.map(ticks), turn }),
            }
        });

        // A cubic overshoots, by less than the whole span.
        let Bounds { least, most } = raster.bounds();
        let [value, outside] = cx.read(
            reader,
            frame,
            [Bounds::around([2.0 * least - most, 2.0 * most - least]), Bounds::UNIT],
        );
        let mut value = cx.clamp(value, raster.bounds());
        if let Some(highest) = raster.highest_code(self.range.is_some()) {
            let [from, to] = self.range.unwrap_or([0.0, 1.0]);
            value = cx.affine(value, (to - from) / highest, from);
        }
        if let Some(beyond) = self.outside {
            value = cx.math(Math::Fade, &[value, outside], &[beyond]);
        }
        Ok(cx.add(input, value))
    }

    fn land(&self, cx: &Context<'_>) -> Option<Land> {
        let extent = self.extent(cx.assets).unwrap_or([1.0; 2]);
        Some(Land::Area { center: self.center, extent })
    }
}
