//! [`Region`]: the area that an edit acts on, and the validation of an edit's numbers.

use crate::shapes::{Figure, Point};
use landform_core::base::Grid;
use serde::{Deserialize, Serialize};

/// The widest that an edit can be, and its widest blend, in metres.
pub(super) const MAX_EXTENT: f64 = 1e5;
const MAX_POINTS: usize = 1024;

/// The result of validating an edit. The error says what is wrong with it.
pub(super) type Check<T = ()> = Result<T, String>;

/// The ground that an [`Edit`](crate::Edit) acts on in full. Positions are (x, z), in metres.
///
/// A region is at most 100 km wide, and has at most 1024 points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Region(Outline);

/// The geometry of a [`Region`].
// The file format numbers the variants in order, so a new one goes last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the parameters of the region's functions")]
pub enum Outline {
    /// From [`Region::circle`].
    Circle { center: [f64; 2], radius: f64 },
    /// From [`Region::rectangle`].
    Rectangle { center: [f64; 2], extent: [f64; 2], angle: f64 },
    /// From [`Region::polygon`].
    Polygon { points: Vec<[f64; 2]> },
    /// From [`Region::line`].
    Line { points: Vec<[f64; 2]>, width: f64 },
}

impl Region {
    /// The disc within `radius` of `center`.
    pub fn circle(center: [f64; 2], radius: f64) -> Self {
        Self(Outline::Circle { center, radius })
    }

    /// A rectangle of a width and a depth, turned clockwise by `angle` degrees.
    pub fn rectangle(center: [f64; 2], extent: [f64; 2], angle: f64) -> Self {
        Self(Outline::Rectangle { center, extent, angle })
    }

    /// The area enclosed by three or more points.
    pub fn polygon(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self(Outline::Polygon { points: points.into_iter().collect() })
    }

    /// A strip with round ends, straight from each point to the next: a brush's stroke.
    pub fn line(points: impl IntoIterator<Item = [f64; 2]>, width: f64) -> Self {
        Self(Outline::Line { points: points.into_iter().collect(), width })
    }

    /// The region's kind and values.
    pub fn outline(&self) -> &Outline {
        &self.0
    }

    /// Validates the region, and returns a figure whose value is 1 inside it.
    pub(crate) fn figure(&self) -> Check<Figure> {
        Ok(match &self.0 {
            Outline::Circle { center, radius } => {
                check_points(&[*center], 1)?;
                check_length("radius", *radius, MAX_EXTENT / 2.0)?;
                Figure::circle(*center, *radius, 1.0)
            }
            Outline::Rectangle { center, extent, angle } => {
                check_points(&[*center], 1)?;
                extent.iter().try_for_each(|&side| check_length("extent", side, MAX_EXTENT))?;
                check_within("angle", *angle, 1e6)?;
                Figure::rectangle(*center, *extent, *angle, 1.0)
            }
            Outline::Polygon { points } => {
                check_points(points, 3)?;
                Figure::polygon(points, 1.0)
            }
            Outline::Line { points, width } => line(points, *width, |_| 1.0)?,
        })
    }
}

/// Validates a polyline, and returns its figure. `value` gives the value at each point's index.
pub(super) fn line(points: &[Point], width: f64, value: impl Fn(usize) -> f64) -> Check<Figure> {
    check_points(points, 1)?;
    check_length("width", width, MAX_EXTENT)?;
    Ok(Figure::straight(points, width, value))
}

pub(super) fn check_points(points: &[Point], fewest: usize) -> Check {
    let count = points.len();
    if !(fewest..=MAX_POINTS).contains(&count) {
        return Err(format!("it must have {fewest} to {MAX_POINTS} points, not {count}"));
    }
    for &[x, z] in points {
        if !(x.abs() <= Grid::REACH && z.abs() <= Grid::REACH) {
            return Err(format!("({x}, {z}) is outside the world, which ends at 1e10 m"));
        }
        if (x - points[0][0]).abs() > MAX_EXTENT || (z - points[0][1]).abs() > MAX_EXTENT {
            return Err(format!("({x}, {z}) is over 100 km from its first point; split it"));
        }
    }
    Ok(())
}

pub(super) fn check_length(name: &str, value: f64, most: f64) -> Check {
    let holds = value > 0.0 && value <= most;
    holds
        .then_some(())
        .ok_or_else(|| format!("its `{name}` must be above 0 and at most {most} m, not {value}"))
}

pub(super) fn check_within(name: &str, value: f64, most: f64) -> Check {
    let holds = value.abs() <= most;
    holds.then_some(()).ok_or_else(|| format!("its `{name}` must be within ±{most}, not {value}"))
}
