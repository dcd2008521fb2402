//! From the samples as a file holds them to metres on the ground.

use super::{Reading, Request, Rules, window};
use crate::raster::earth::{Name, Pitch, Projection, System};
use crate::raster::{Decoding, Sheet, Unit, gaps};

pub(super) fn follow(mut sheet: Sheet, reading: &mut Reading<'_>) -> Decoding {
    sheet.place.take_if(|place| {
        !place.area().is_normal() || !(place.first[0] + place.first[1]).is_finite()
    });
    window::crop(&mut sheet, reading)?;
    take_shares(&mut sheet, reading);
    if sheet.unit.highest_code(reading.request.has_range()).is_none() {
        drop_marks(&mut sheet, reading);
        convert_heights(&mut sheet, reading);
    } else if reading.request.unit.is_some() {
        return Err("its `range` is in metres, so `unit` would do nothing; remove that".into());
    }
    lay_out(&mut sheet, reading)?;
    Ok(sheet)
}

/// Gaea, World Machine and image editors write floats from 0 to 1, which `range` then stretches.
fn take_shares(sheet: &mut Sheet, reading: &mut Reading<'_>) {
    if sheet.unit == Unit::Metres
        && reading.request.has_range()
        && are_shares(sheet.extremes())
        && reading.corrects("takes these values from 0 to 1 as metres, whatever `range` says")
    {
        sheet.unit = Unit::Either(1.0);
    }
}

/// Whether they lie from 0 to 1, or overshoot that as a filter does.
pub(crate) fn are_shares([least, most]: [f32; 2]) -> bool {
    least >= -0.05 && most <= 1.05
}

fn drop_marks(sheet: &mut Sheet, reading: &mut Reading<'_>) {
    for mark in gaps::undeclared_marks(&sheet.values) {
        if reading.corrects(format_args!(
            "takes {mark} as a height, though it marks missing data in this file"
        )) {
            sheet
                .values
                .iter_mut()
                .filter(|value| **value == mark)
                .for_each(|value| *value = f32::NAN);
        }
    }
}

fn convert_heights(sheet: &mut Sheet, reading: &mut Reading<'_>) {
    let is_in_feet = |unit: f64| (0.3..0.31).contains(&unit);
    let metres = match (reading.request.unit, reading.height_unit) {
        (Some(unit), _) => unit.metres(),
        (None, Some(1.0)) => 1.0,
        (None, Some(metres)) => {
            let unit =
                if is_in_feet(metres) { "feet".to_owned() } else { format!("units of {metres} m") };
            let fault = format!("takes this file's heights as metres, though they are in {unit}");
            if reading.corrects(fault) { metres } else { 1.0 }
        }
        (None, None) => {
            if sheet.place.as_ref().is_some_and(|place| is_in_feet(place.system.unit)) {
                reading.warn("this file's cells are in feet, and it does not say what its heights are in, so they are taken as metres; add `unit: SurveyFeet`, or `unit: Metres`".into());
            }
            1.0
        }
    };
    if metres != 1.0 {
        // What marks missing data by its size has to stay that large.
        let heights = sheet.values.iter_mut().filter(|value| gaps::is_there(**value));
        heights.for_each(|value| *value = (f64::from(*value) * metres) as f32);
        sheet.unit = Unit::Metres;
    }
}

/// Finds the pitch, and puts the rows in the order that does not mirror the land.
fn lay_out(sheet: &mut Sheet, reading: &mut Reading<'_>) -> Decoding<()> {
    let first = reading.first_spacing.filter(|spacing| (1e-2..=1e6).contains(spacing));
    let has_spacing = reading.request.has_spacing;
    let is_as_first = reading.rules == Rules::First && (first.is_some() || has_spacing);
    sheet.pitch = first.filter(|_| is_as_first).map(Pitch::square);
    let Some(place) = &mut sheet.place else { return Ok(()) };
    if if is_as_first { place.steps[1][1] > 0.0 } else { place.area() > 0.0 } {
        sheet.values.reverse();
        sheet.values.chunks_mut(sheet.size[0]).for_each(<[f32]>::reverse);
        place.first = place.at([0.0, (sheet.size[1] - 1) as f64]);
        place.steps[1] = place.steps[1].map(|part| 0.0 - part);
    }
    let scale = place.system.metres_per_unit(place.middle(sheet.size)[1]);
    let pitch = scale.and_then(|scale| place.pitch(scale));
    let differs = |a: f64, b: f64| (a / b - 1.0).abs() > 0.01;
    let Some(Pitch { spacing: [across, down], angle }) = pitch else {
        if scale.is_some() && !place.is_upright() && !is_as_first && !has_spacing {
            return Err(
                "its cells are no rectangles on the ground; resample it with `gdalwarp`".into()
            );
        }
        return Ok(());
    };
    let turned = if angle == 0.0 { String::new() } else { format!(", turned by {angle:.1}°") };
    let truth = format!("{across:.3} by {down:.3} m on the ground{turned}");
    if !is_as_first {
        sheet.pitch = pitch;
    }
    if has_spacing && (differs(across, down) || angle != 0.0) {
        let version = if first.is_some() && is_as_first { ", and write `version: 2`" } else { "" };
        reading.warn(format!(
            "`spacing` makes this file's cells square, though they are {truth}; remove it{version}"
        ));
    } else if let Some(side) = first.filter(|_| is_as_first && !has_spacing)
        && (differs(side, across) || differs(side, down) || angle != 0.0)
    {
        let unit = match (place.system.projection, place.system.unit) {
            (Projection::Degrees, _) => "in degrees, and ",
            (Projection::True, 1.0) => "",
            (Projection::True, _) => "in feet, and ",
            _ => "on a Mercator or other cylindrical map, and ",
        };
        reading.corrects(format_args!(
            "takes this file's cells as squares of {side} m, though they are {unit}{truth}"
        ));
    }
    Ok(())
}

/// What is suspicious about the whole.
pub(super) fn doubts(sheet: &Sheet, request: &Request, rules: Rules) -> Vec<String> {
    /// In metres, with room for the deepest trench and the highest peak.
    const EARTH: std::ops::RangeInclusive<f32> = -11_500.0..=9000.0;
    let Some(place) = &sheet.place else { return vec![] };
    let mut doubts = Vec::new();
    let [least, most] = sheet.extremes();
    if rules == Rules::Ground
        && sheet.unit.highest_code(request.has_range()).is_none()
        && place.system.name != Name::Unknown
        && request.unit.is_none()
        && !(EARTH.contains(&least) && EARTH.contains(&most))
    {
        doubts.push(format!("this file's heights go from {least} to {most} m, which no land on Earth does; add `unit: Feet`, or `range` if they are codes, or `unit: Metres` if they are right"));
    }
    if let Some(stretch) = stretch(sheet).filter(|_| !request.has_spacing) {
        doubts.push(format!("this file's projection is off by up to {:.0}% on its ground; choose a smaller piece with `crop`, or reproject it to UTM with `gdalwarp`", 100.0 * stretch));
    }
    doubts
}

/// The share by which lengths are wrong at the northern or the southern edge, if that would show.
fn stretch(sheet: &Sheet) -> Option<f64> {
    const TOLERATED: f64 = 0.03;
    let place = sheet.place.as_ref()?;
    let [easting, northing] = place.middle(sheet.size);
    let taken = place.system.metres_per_unit(northing)?;
    let error = |[_, northing]: [f64; 2]| {
        let truth = true_scale(&place.system, [easting, northing]).unwrap_or(taken);
        let [east, north] = [0, 1].map(|axis| (taken[axis] / truth[axis] - 1.0).abs());
        libm::fmax(east, north)
    };
    place
        .bounds(sheet.size)
        .map(error)
        .into_iter()
        .reduce(libm::fmax)
        .filter(|error| *error > TOLERATED)
}

fn true_scale(system: &System, at: [f64; 2]) -> Option<[f64; 2]> {
    #[cfg(feature = "import")]
    if system.projection == Projection::True {
        return super::epsg::measure(system, at);
    }
    system.metres_per_unit(at[1])
}
