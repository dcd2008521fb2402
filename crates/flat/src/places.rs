//! Sites, roads, and searches for the nearest of something.

use crate::{Index, Point, Vector, converted};
use landform::{Place, RoadCourse, World};

section! {
    /// Something to look for.
    enum Target {
        /// The centre line of a river, at its water's level.
        River = "river",
        /// The shore of a lake.
        Lake = "lake",
        /// The centre line of a road.
        Road = "road",
        /// The shore of the sea.
        Coast = "coast",
        /// A summit that is the highest within an eighth of the search's radius.
        Peak = "peak",
    }

    records {
        /// One site of the recipe's `sites`.
        struct Site {
            /// An id that is the same in every query and on every machine.
            id: u64,
            /// An index into the world's kinds of site.
            kind: Index,
            /// The middle of the pad.
            position: Vector,
            /// The pad's radius.
            radius: f32,
            /// The direction that the site faces, in degrees clockwise from north.
            heading: f32,
            /// How good the place is for its kind, from 0 to 1.
            score: f32,
        }

        /// A gap that a road leaves over water, for a bridge.
        struct Crossing {
            /// Where the road leaves the ground.
            start: Vector,
            /// Where the road rests on the ground again.
            end: Vector,
            /// The middle of the water under the gap, where y is its level.
            water: Vector,
        }

        /// A road.
        struct Road {
            /// The centre line, from start to end.
            points: Vec<Vector>,
            /// The road's width.
            width: f32,
            /// The road's crossings of water, in order from its start.
            crossings: Vec<Crossing>,
            /// The index of the road's network in the recipe, if it belongs to one.
            network: Option<Index>,
            /// The id of the site at the start of a network's road.
            from_site: Option<u64>,
            /// The id of the site at the end of a network's road.
            to_site: Option<u64>,
        }
    }

    options {
        /// What a place to spawn or to build must be like.
        struct SiteOptions {
            /// The radius of the ground that must be flat and dry.
            radius: f64 = 2.0,
            /// The steepest slope, in degrees.
            max_slope: f64 = 10.0,
            /// The least height.
            above: f64 = 0.5,
            /// How far to search.
            within: f64 = 2000.0,
            /// The name of the band that the place must lie on.
            band: Option<String> = None,
            /// The greatest distance to a river, a lake or the sea.
            water_within: Option<f64> = None,
        }

        /// The parameters of the step `Road`.
        struct RoadOptions {
            /// The road's width.
            width: f64 = 6.0,
            /// The steepest slope, in degrees.
            steepest: f64 = 8.0,
            /// The depth of cut or embankment beyond which the road looks for another route.
            cut: f64 = 8.0,
            /// The longest bridge over the sea or a lake.
            bridge: Option<f64> = None,
            /// The least radius of a bend.
            radius: Option<f64> = None,
            /// The extra length of road that is worth building to save one hairpin.
            traverse: Option<f64> = None,
        }
    }

    impl World {
        /// The recipe's sites from a north-west corner up to, but not on, a south-east one. A coarse world lists them
        /// as they are planned, which is far quicker.
        fn sites(world: &World, from: Point, to: Point) -> Vec<Site> {
            Ok(converted(world.sites(from, to)?))
        }

        /// The site that is nearest to a place and within some metres of it, of any kind or of the one that is named.
        fn nearest_site(world: &World, x: f64, z: f64, within: f64, kind: Option<&str> = None) -> Option<Site> {
            Ok(world.nearest_site(kind, x, z, within)?.map(Site::from))
        }

        /// The nearest point of a river, a lake, a road, the coast or a peak, within some metres of a place.
        fn nearest(world: &World, target: Target, x: f64, z: f64, within: f64) -> Option<Vector> {
            let target = match target {
                Target::River => landform::Target::River,
                Target::Lake => landform::Target::Lake,
                Target::Road => landform::Target::Road,
                Target::Coast => landform::Target::Coast,
                Target::Peak => landform::Target::Peak,
            };
            world.nearest(target, x, z, within)
        }

        /// A flat, dry place near another: somewhere to spawn a player or to build.
        fn find_site(world: &World, x: f64, z: f64, options: SiteOptions) -> Option<Vector> {
            world.find_site(x, z, &options.into())
        }

        /// The roads that pass through an area. Those of the networks are cut up to a kilometre outside it.
        fn roads(world: &World, from: Point, to: Point) -> Vec<Road> {
            Ok(converted(world.roads(from, to)?))
        }

        /// Plans a road through some points, as the step `Road` would. The ground stays as it is until an edit lays
        /// a path there.
        fn plan_road(world: &World, points: &[Point], options: RoadOptions) -> Road {
            Ok(world.plan_road(&options.through(points))?.into())
        }
    }
}

impl From<Place> for Site {
    fn from(Place { id, kind, position, radius, heading, score, .. }: Place) -> Self {
        Self { id, kind: kind as Index, position, radius, heading, score }
    }
}

impl From<RoadCourse> for Road {
    fn from(RoadCourse { points, width, crossings, link, .. }: RoadCourse) -> Self {
        let crossing =
            |landform::Crossing { ends: [start, end], water, .. }| Crossing { start, end, water };
        Self {
            points,
            width,
            crossings: crossings.into_iter().map(crossing).collect(),
            network: link.map(|link| link.network as Index),
            from_site: link.map(|link| link.from),
            to_site: link.map(|link| link.to),
        }
    }
}

impl From<SiteOptions> for landform::Site {
    fn from(options: SiteOptions) -> Self {
        Self::new()
            .radius(options.radius)
            .max_slope(options.max_slope)
            .above(options.above)
            .within(options.within)
            .band(options.band)
            .water_within(options.water_within)
    }
}

impl RoadOptions {
    fn through(self, points: &[Point]) -> landform::recipe::Road {
        let mut road = landform::recipe::Road::new(points.to_vec());
        (road.width, road.steepest, road.cut) = (self.width, self.steepest, self.cut);
        (road.bridge, road.radius, road.traverse) = (self.bridge, self.radius, self.traverse);
        road
    }
}

#[test]
fn the_defaults_are_those_of_the_library() {
    assert_eq!(landform::Site::from(SiteOptions::default()), landform::Site::new());
    assert_eq!(
        RoadOptions::default().through(&[]),
        landform::recipe::Road::new(Vec::<Point>::new())
    );
}
