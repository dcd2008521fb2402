use super::file_options::{Crop, HeightUnit, SampleFormat};
use crate::build::{Assets, Check, Context, Lower, Scale, Version, ensure};
use crate::raster::{Filter, RasterReader};
use crate::schema::{AMOUNT, ANGLE, HEIGHT, Kind, LENGTH, Limits, POSITION, record};
use landform_core::base::ticks;
use landform_core::lowering::Lowered;
use landform_core::lowering::{Land, Map};
use landform_core::program::{Bounds, Id, Lattice, Math, Rotated, Rotation};
use landform_import::GeoreferenceExt;
use landform_import::RasterExt;
use landform_import::{Georeference, Pitch, Purpose, Raster, Request, Role};
use std::sync::Arc;

record! {
    /// Adds a raster: an elevation map, or in a field a painted mask. It is exact at its own
    /// samples. Missing data is filled from the samples around it, and the sea of a real map gets a bed.
    pub struct Heightmap {
        /// A GeoTIFF, Esri ASCII, XYZ, `.hgt`, PNG, JPEG, WebP, EXR, `.r16` or `.r32` file, relative to
        /// the recipe. A `*` in it joins tiles by their own coordinates.
        file: String [Kind::Text],
    }
    optional {
        /// The distance between the samples. A file with coordinates needs none.
        spacing: Option<f64> [Kind::Optional(&Kind::Number(Limits::new(LENGTH.least, 1e6, "m")))] = None,
        /// The values that an image's lowest and highest sample map to: by default 0 and 1. Files
        /// that hold metres need none.
        range: Option<[f64; 2]> [Kind::Optional(&Kind::Pair(AMOUNT))] = None,
        /// The position of the raster's centre, as (x, z).
        center: [f64; 2] [Kind::Pair(POSITION)] = [0.0, 0.0],
        /// The samples in one row of an `.r16` or `.r32` file that is not square.
        width: Option<u32> [Kind::Optional(&Kind::Whole(Limits::new(1.0, landform_import::MAX_SIDE as f64, "")))] = None,
        /// The value to add beyond the raster's border. By default the border's samples go on for
        /// ever.
        outside: Option<f64> [Kind::Optional(&Kind::Number(AMOUNT))] = None,
        /// The interpolation between samples.
        filter: Filter [Filter::KIND] = Filter::Smooth,
        /// Turns the raster clockwise about its centre.
        angle: f64 [Kind::Number(ANGLE)] = 0.0,
        /// The sample format of a file with no header, or how heights are packed in a picture's
        /// colours.
        format: Option<SampleFormat> [Kind::Optional(&SampleFormat::KIND)] = None,
        /// The channel to read, by its name or by its number from 1. By default the one that is
        /// called the height, or else the grey or the red.
        channel: Option<String> [Kind::Optional(&Kind::Label)] = None,
        /// The unit of the file's heights. By default what the file says, or else metres.
        unit: Option<HeightUnit> [Kind::Optional(&HeightUnit::KIND)] = None,
        /// The part of the file to read, which then lies at `center`.
        crop: Option<Crop> [Kind::Optional(&Kind::Record(&Crop::DESCRIPTION))] = None,
        /// The value for missing data: a height, or an image's raw sample. By default it is filled
        /// in, or is sea.
        missing: Option<f64> [Kind::Optional(&Kind::Number(HEIGHT))] = None,
        /// Marks the raster as a sketch, painted over other land. From version 3, `Erode` takes
        /// neither its size nor its relief from a sketch.
        sketch: bool [Kind::Flag] = false,
    }
    example r#"World(version: 3, height: [Heightmap(file: "crater.png", spacing: 16, range: (0, 160))])"#
}

impl Heightmap {
    pub(crate) const UNKNOWN_SPACING: &str = "this file does not say how many metres apart its samples are, in any way that is known here; add that, as in `spacing: 30`";

    /// The import request that decodes this step's file.
    pub(crate) fn request(&self, role: Role, version: Version) -> Request {
        Request {
            role,
            rounds_cells: version.rounds_cells(),
            purpose: match self.range {
                None => Purpose::Unstated,
                Some([from, to]) if (to - from).abs() <= 1.0 => Purpose::Mask,
                Some(_) => Purpose::Heights,
            },
            has_spacing: self.spacing.is_some(),
            width: self.width,
            format: self.format.map(SampleFormat::for_import),
            channel: self.channel.clone(),
            unit: self.unit.map(HeightUnit::for_import),
            crop: self.crop.as_ref().map(Crop::for_import),
            missing: self.missing,
        }
    }

    /// A cache key that is equal for steps of one recipe that get the same samples.
    pub(crate) fn raster_key(&self, role: Role) -> (String, Role) {
        (format!("{:?}", (&self.file, self.request(Role::Layer, Version::NEWEST))), role)
    }

    /// The step's raster, given the step's path in the recipe.
    pub(crate) fn raster_at<'a>(&self, assets: &'a Assets, path: &str) -> &'a Raster {
        &assets.rasters[&self.raster_key(assets.roles[path])]
    }

    /// The step's raster in any role, for what all roles share: the size, the spacing and the
    /// position.
    fn raster<'a>(&self, assets: &'a Assets) -> &'a Raster {
        let read = |role| assets.rasters.get(&self.raster_key(role));
        Role::ALL.into_iter().find_map(read).expect("each step's raster is loaded first")
    }

    /// Whether the file has coordinates of its own.
    pub(crate) fn is_georeferenced(&self, assets: &Assets) -> bool {
        self.raster(assets).place().is_some()
    }

    /// The georeference that the file's coordinates would give the world. `None` if the step is
    /// rotated.
    pub(crate) fn georeference(&self, assets: &Assets) -> Option<Georeference> {
        let raster = self.raster(assets);
        Georeference::new(
            raster.place().filter(|_| self.angle == 0.0)?,
            raster.size(),
            self.center,
            self.spacing,
        )
    }

    /// Whether the step sets no spacing, centre or angle, so that the file's coordinates place it.
    fn is_placed_by_file(&self) -> bool {
        self.spacing.is_none() && self.center == [0.0; 2] && self.angle == 0.0
    }

    /// Whether the file's coordinates fail to align it with the recipe's first map.
    pub(crate) fn is_misaligned(&self, assets: &Assets) -> bool {
        let raster = self.raster(assets);
        let pair = assets.georeference.as_ref().zip(raster.place());
        self.is_placed_by_file()
            && pair.is_some_and(|(georeference, place)| {
                georeference.locate(place, raster.size()).is_none()
            })
    }

    /// The spacing and the rotation that the step or else its raster states.
    pub(crate) fn pitch(&self, raster: &Raster) -> Option<Pitch> {
        self.spacing.map(Pitch::square).or(raster.pitch())
    }

    /// The raster's centre, and its sample spacing and rotation. `None` if the spacing is unknown.
    pub(crate) fn layout(&self, assets: &Assets) -> Option<([f64; 2], Pitch)> {
        let raster = self.raster(assets);
        let georeference = assets.georeference.as_ref().filter(|_| self.is_placed_by_file());
        georeference
            .and_then(|georeference| georeference.locate(raster.place()?, raster.size()))
            .or_else(|| {
                let pitch = self.pitch(raster)?;
                Some((self.center, Pitch { angle: pitch.angle + self.angle, ..pitch }))
            })
    }

    /// The centre and the extent of the raster's axis-aligned bounding box.
    fn rectangle(&self, assets: &Assets) -> Option<([f64; 2], [f64; 2])> {
        let (center, pitch) = self.layout(assets)?;
        let [width, depth] = sides(self.raster(assets), pitch);
        let (sin, cos) = libm::sincos(pitch.angle.to_radians());
        Some((
            center,
            [width * cos.abs() + depth * sin.abs(), width * sin.abs() + depth * cos.abs()],
        ))
    }

    /// The north-west and south-east corners of the raster's bounding box.
    pub(crate) fn corners(&self, assets: &Assets) -> Option<[[f64; 2]; 2]> {
        let (center, extent) = self.rectangle(assets)?;
        Some([-0.5, 0.5].map(|side| [0, 1].map(|axis| center[axis] + side * extent[axis])))
    }
}

/// The distances from the first sample to the last.
fn sides(raster: &Raster, pitch: Pitch) -> [f64; 2] {
    [0, 1].map(|axis| (raster.size()[axis] - 1) as f64 * pitch.spacing[axis])
}

impl Lower for Heightmap {
    fn asks_for_jumps(&self) -> bool {
        self.filter == Filter::Nearest
    }

    fn scale(&self, assets: &Assets) -> Option<Scale> {
        let (_, extent) = self.rectangle(assets)?;
        Some(match self.outside {
            None => Scale::Map(self.corners(assets)?),
            Some(_) => Scale::Features(libm::fmax(extent[0], extent[1])),
        })
    }

    fn map(&self, assets: &Assets) -> Option<Map> {
        let [across, down] = self.layout(assets)?.1.spacing;
        let has_outside = self.outside.is_some();
        Some(Map { corners: self.corners(assets)?, spacing: libm::fmin(across, down), has_outside })
    }

    fn is_sketch(&self) -> bool {
        self.sketch
    }

    fn check(&self) -> Check {
        let is_ordered =
            self.crop.as_ref().is_none_or(|crop| crop.west < crop.east && crop.south < crop.north);
        let why = "`west` must be less than `east`, and `south` less than `north`; across the 180th meridian, add 360 to `east`";
        ensure(is_ordered, "crop", why)
    }

    fn lower(&self, cx: &mut Context<'_>, input: Id) -> Lowered<Id> {
        let raster = self.raster_at(cx.assets, &cx.path());
        let frame = cx.frame();
        let (center, pitch) =
            self.layout(cx.assets).ok_or_else(|| cx.error(Self::UNKNOWN_SPACING.into()))?;
        let extent = sides(raster, pitch);
        let origin = [0, 1].map(|axis| ticks(center[axis] - extent[axis] / 2.0));
        let axes = pitch.spacing.map(|spacing| Lattice { origin, spacing, size: raster.size() });
        let reader = cx.reader(|| {
            let reader = RasterReader { raster: raster.clone(), axes, filter: self.filter };
            match Rotation::new(pitch.angle) {
                None => Arc::new(reader),
                Some(turn) => Arc::new(Rotated { reader, pivot: center.map(ticks), turn }),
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
        let (center, extent) = self.rectangle(cx.assets).unwrap_or((self.center, [1.0; 2]));
        Some(Land::Area { center, extent })
    }
}
