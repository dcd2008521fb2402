//! The steps that add a shape.

use crate::build::{Budget, Check, Lower, Pattern, ensure};
use crate::schema::{AMOUNT, ANGLE, FRACTION, Kind, LENGTH, LENGTH_OR_NONE, POSITION, record};
use crate::shapes::Figure;

pub(super) const POINTS: Kind = Kind::List(&Kind::Pair(POSITION));

/// Declares a step with the parameters that all shapes share. Its `outline` method gives its
/// figure.
macro_rules! shape_step {
    ($(#[doc = $help:literal])+ pub struct $name:ident { $($required:tt)* } optional { $($optional:tt)* } example $example:literal) => {
        record! {
            $(#[doc = $help])+
            pub struct $name { $($required)* } optional {
                $($optional)*
                /// The value added inside the shape. In a field, the default makes a mask.
                value: f64 [Kind::Number(AMOUNT)] = 1.0,
                /// The distance outside the shape over which it fades to nothing. 0 is a hard edge.
                blend: f64 [Kind::Number(LENGTH_OR_NONE)] = 0.0,
                /// Cuts bays into the outline and the blend. The shape never grows.
                ragged: f64 [Kind::Number(FRACTION)] = 0.0,
                /// Pins the bays, so that moving the step within its stack does not change them.
                seed: Option<u64> [Kind::Optional(&Kind::Seed)] = None,
            }
            example $example
        }

        impl Lower for $name {
            fn asks_for_jumps(&self) -> bool {
                self.blend == 0.0
            }

            fn pattern(&self) -> Pattern {
                Pattern::pinned(self.seed)
            }

            fn figure(&self) -> Option<Figure> {
                Some(self.outline().ok()?.softened(self.blend, self.ragged))
            }

            fn usage(&self, budget: Budget) -> f64 {
                if budget == Budget::Points { self.point_count() as f64 } else { 0.0 }
            }

            fn check(&self) -> Check {
                self.outline().map(drop)
            }
        }
    };
}

/// A shape's figure, or the parameter at fault and the error message.
type Outline = Result<Figure, (&'static str, String)>;

shape_step! {
    /// Adds a disc: with a wide `blend` a hill or a hollow, and in a field a mask.
    pub struct Circle {
        /// The radius within which the disc has its full value.
        radius: f64 [Kind::Number(LENGTH_OR_NONE)],
    } optional {
        /// The centre, as (x, z).
        center: [f64; 2] [Kind::Pair(POSITION)] = [0.0, 0.0],
    }
    example "World(version: 3, height: [Circle(radius: 90, blend: 480, value: 190, ragged: 0.2), Circle(radius: 40, blend: 80, value: -70)])"
}

impl Circle {
    fn point_count(&self) -> usize {
        1
    }

    fn outline(&self) -> Outline {
        Ok(Figure::circle(self.center, self.radius, self.value))
    }
}

shape_step! {
    /// Adds a rectangle.
    pub struct Rectangle {
        /// The width, or (width, depth).
        extent: [f64; 2] [Kind::PerAxis(LENGTH)],
    } optional {
        /// The centre, as (x, z).
        center: [f64; 2] [Kind::Pair(POSITION)] = [0.0, 0.0],
        /// Turns the rectangle clockwise.
        angle: f64 [Kind::Number(ANGLE)] = 0.0,
    }
    example "World(version: 3, height: [Noise(size: 300, range: (0, 30)), Rectangle(extent: (520, 300), angle: 25, blend: 120, value: 70)])"
}

impl Rectangle {
    fn point_count(&self) -> usize {
        4
    }

    fn outline(&self) -> Outline {
        Ok(Figure::rectangle(self.center, self.extent, self.angle, self.value))
    }
}

shape_step! {
    /// Adds a polygon. Where its sides cross, everything that they enclose is inside.
    pub struct Polygon {
        /// The corners as (x, z), in either direction.
        points: Vec<[f64; 2]> [POINTS],
    } optional {}
    example "World(version: 3, height: [Polygon(points: [(-350, -250), (60, -80), (330, -320), (300, 290), (-230, 240)], blend: 110, value: 80, ragged: 0.15)])"
}

impl Polygon {
    fn point_count(&self) -> usize {
        self.points.len()
    }

    fn outline(&self) -> Outline {
        ensure(
            self.points.len() >= 3,
            "points",
            "a polygon needs three points or more, as in [(0, 0), (100, 0), (0, 100)]",
        )?;
        Ok(Figure::polygon(&self.points, self.value))
    }
}

shape_step! {
    /// Adds a smooth curve through some points, for ridges, canyons and strips of a mask.
    pub struct Line {
        /// The points, each as (x, z). If the last equals the first, the line is a ring.
        points: Vec<[f64; 2]> [POINTS],
    } optional {
        /// The width over which the line has its full value.
        width: f64 [Kind::Number(LENGTH_OR_NONE)] = 0.0,
        /// A value for each point, instead of `value`.
        values: Vec<f64> [Kind::List(&Kind::Number(AMOUNT))] = Vec::new(),
        /// A width for each point, instead of `width`.
        widths: Vec<f64> [Kind::List(&Kind::Number(LENGTH_OR_NONE))] = Vec::new(),
    }
    example "World(version: 3, height: [Line(points: [(-380, 250), (-120, -60), (140, 40), (370, -260)], values: [60, 150, 80, 120], blend: 230, ragged: 0.25)])"
}

impl Line {
    fn point_count(&self) -> usize {
        self.points.len()
    }

    fn outline(&self) -> Outline {
        let count = self.points.len();
        ensure(count >= 2, "points", "a line needs two points or more, as in [(0, 0), (100, 50)]")?;
        for (param, list) in [("values", &self.values), ("widths", &self.widths)] {
            let message = format!(
                "there are {count} points but {} `{param}`; give one for each point",
                list.len()
            );
            ensure(list.is_empty() || list.len() == count, param, &message)?;
        }
        let own =
            |list: &[f64], index: usize, usual: f64| list.get(index).copied().unwrap_or(usual);
        let is_wide =
            self.blend > 0.0 || (0..count).any(|index| own(&self.widths, index, self.width) > 0.0);
        ensure(is_wide, "width", "this line covers nothing; give it a `width` or a `blend`")?;
        let attributes = |index: usize| {
            [own(&self.widths, index, self.width), own(&self.values, index, self.value)]
        };
        Ok(Figure::line(&self.points, attributes, self.blend))
    }
}
