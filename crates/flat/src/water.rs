//! Rivers and lakes.

use crate::{Area, Point, Proceed, Vector, converted};
use landform::internal::WorldExt;
use landform::{RiverPoint, World};

section! {
    /// Where a piece of a river ends.
    enum Mouth {
        /// In the sea.
        Sea = "sea",
        /// In a lake.
        Lake = "lake",
        /// On dry land.
        Border = "border",
        /// In a larger river.
        River = "river",
        /// Beyond the area.
        Beyond = "beyond",
    }

    records {
        /// One piece of a river, from its source down.
        struct River {
            /// The id of the river, which its pieces share. It is the same in every query, anywhere.
            id: u64,
            /// The centre line, where y is the water's level.
            points: Vec<Vector>,
            /// The width from bank to bank, at each point.
            widths: Vec<f32>,
            /// The discharge in cubic metres a second, at each point.
            discharges: Vec<f32>,
            /// The depth in the middle, at each point.
            depths: Vec<f32>,
            /// The mean speed in metres a second, at each point.
            speeds: Vec<f32>,
            /// Where the piece ends.
            mouth: Mouth,
        }

        /// Standing water above the sea.
        struct Lake {
            /// The height of the surface.
            level: f32,
            /// The area of the surface, in square metres.
            area: f64,
            /// The deepest point.
            deepest: Point,
            /// Where the lake overflows, or for a terminal lake the lowest point of its rim.
            outlet: Point,
            /// A rectangle that holds the lake.
            corners: Area,
            /// Whether no river leaves the lake.
            is_terminal: bool,
            /// The outer shore, clockwise on a map. With recipe version 1 it is empty.
            outline: Vec<Point>,
        }
    }

    impl World {
        /// The pieces of the rivers that lie within an area.
        [c_name = "river_pieces", own_js]
        fn rivers(world: &World, from: Point, to: Point, proceed: Proceed) -> Vec<River> {
            Ok(converted(world.rivers_within(from, to, |_| proceed())?))
        }

        /// The lakes that reach into an area, each of them whole.
        fn lakes(world: &World, from: Point, to: Point, proceed: Proceed) -> Vec<Lake> {
            Ok(converted(world.waters_within(from, to, |_| proceed())?.lakes))
        }
    }
}

impl From<landform::River> for River {
    fn from(river: landform::River) -> Self {
        let each = |value: fn(&RiverPoint) -> f32| river.points.iter().map(value).collect();
        Self {
            id: river.id,
            points: river.points.iter().map(|point| point.position).collect(),
            widths: each(|point| point.width),
            discharges: each(|point| point.discharge),
            depths: each(|point| point.depth),
            speeds: each(|point| point.speed),
            mouth: match river.mouth {
                landform::Mouth::Sea => Mouth::Sea,
                landform::Mouth::Lake => Mouth::Lake,
                landform::Mouth::River => Mouth::River,
                landform::Mouth::Beyond => Mouth::Beyond,
                _ => Mouth::Border,
            },
        }
    }
}

impl From<landform::Lake> for Lake {
    fn from(lake: landform::Lake) -> Self {
        let landform::Lake { level, area, deepest, outlet, corners, is_terminal, outline, .. } =
            lake;
        Self { level, area, deepest, outlet, corners, is_terminal, outline }
    }
}
