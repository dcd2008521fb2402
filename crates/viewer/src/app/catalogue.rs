//! The menu of step kinds. A new step's parameters are fitted to the land in view, so that its
//! effect shows at once.

use super::Document;
use super::design::{keep_pads_level, show_road};
use super::edits::{
    FINISHING, Stack, StepLocation, insert, new_place, parse_step, unused_name, values_before,
};
use crate::scene::Lens;
use crate::values::round_within;

use landform::recipe::Step;
use landform::schema::Description;

pub(super) const GROUPS: [(&str, &[&str]); 6] = [
    (
        "Patterns",
        &["Noise", "Ridges", "Billows", "Cells", "Dunes", "Plane", "Constant", "Heightmap"],
    ),
    ("Shapes", &["Circle", "Rectangle", "Polygon", "Line", "Island", "Islands"]),
    (
        "Nature and roads",
        &[
            "Plates", "Climate", "Erode", "Like", "Weather", "Gullies", "Strata", "Lake", "River",
            "Road",
        ],
    ),
    ("Heights", &["Terrace", "Curve", "Power", "Remap", "Ramp", "Clamp", "Flatten"]),
    ("Filters", &["Warp", "Blur", "Pixelate"]),
    ("With a field", &["Use", "Mix", "Multiply", "Min", "Max", "Slope"]),
];

pub(super) fn kind(name: &str) -> Option<&'static Description> {
    Step::DESCRIPTIONS.iter().copied().find(|kind| kind.name == name)
}

pub(super) fn needs_file(kind: &Description) -> bool {
    matches!(kind.name, "Heightmap" | "Like")
}

pub(super) fn is_only_for_height(kind: &Description) -> bool {
    FINISHING.contains(&kind.name)
}

/// The measurements of the land that a new step is fitted to.
struct Fit {
    /// The middle and the width of what is in view.
    center: [f64; 2],
    width: f64,
    /// The least and the greatest value of the steps above.
    low: f64,
    high: f64,
    /// The height in the middle of the view.
    ground: f64,
}

impl Fit {
    /// The step as RON, and the steps of the field that it reads, which it calls `FIELD`.
    fn step(&self, name: &str) -> (String, Option<String>) {
        let length = |share: f64| round_within(share * self.width, share * self.width / 20.0);
        let relief = |share: f64| {
            round_within(share * (self.high - self.low), (self.high - self.low) / 200.0)
        };
        let level = |share: f64| {
            round_within(self.low + share * (self.high - self.low), (self.high - self.low) / 200.0)
        };
        let at = |east: f64, south: f64| {
            let [x, z] = [(0, east), (1, south)].map(|(axis, by)| {
                round_within(self.center[axis] + by * self.width, self.width / 200.0)
            });
            format!("({x}, {z})")
        };
        let middle = at(0.0, 0.0);
        let path = format!("points: [{}, {}, {}]", at(-0.15, 0.04), at(0.0, -0.03), at(0.15, 0.04));
        let pattern = format!("size: {}, range: (0, {})", length(0.2), relief(0.3));
        let raised = format!("value: {}, blend: {}", relief(0.4), length(0.08));
        let cuts = format!("size: {}, depth: {}", length(0.04), relief(0.12));
        let noise = |from: f64, to: f64| {
            Some(format!("Noise(size: {}, octaves: 3, range: ({from}, {to}))", length(0.25)))
        };
        let mut field = None;
        let params = match name {
            "Noise" | "Ridges" | "Billows" | "Cells" => pattern,
            "Dunes" => format!("size: {}, height: {}", length(0.05), relief(0.15)),
            "Plane" => {
                format!(
                    "from: {}, to: {}, range: (0, {})",
                    at(-0.3, 0.0),
                    at(0.3, 0.0),
                    relief(0.4)
                )
            }
            "Constant" => format!("value: {}", relief(0.1)),
            "Circle" => format!("center: {middle}, radius: {}, {raised}", length(0.05)),
            "Rectangle" => {
                format!("center: {middle}, extent: ({}, {}), {raised}", length(0.2), length(0.12))
            }
            "Polygon" => format!(
                "points: [{}, {}, {}], {raised}",
                at(-0.1, 0.08),
                at(0.0, -0.1),
                at(0.1, 0.08)
            ),
            "Line" => format!("{path}, {raised}"),
            "Island" => format!(
                "center: {middle}, radius: {}, floor: {}, ragged: 0.2",
                length(0.35),
                level(-0.05).min(relief(-0.05))
            ),
            "Islands" => format!(
                "spacing: {}, radius: ({}, {}), floor: {}, ragged: 0.2",
                length(0.3),
                length(0.1),
                length(0.2),
                level(-0.05).min(relief(-0.05))
            ),
            "Plates" => format!("size: {}", length(0.4).clamp(1e3, 1e7)),
            "Weather" | "Gullies" => cuts,
            "Strata" => format!("thickness: {}", relief(0.15).max(0.1)),
            "Lake" => format!(
                "center: {middle}, radius: {}, level: {}",
                length(0.06),
                self.ground.max(2.0).round()
            ),
            "River" => format!("{path}, width: {}, meander: 0.6", length(0.005)),
            "Road" => format!("{path}, steepest: 12, cut: {}", relief(0.1).clamp(8.0, 500.0)),
            "Terrace" => format!("height: {}, sharpness: 0.85", relief(0.12)),
            "Curve" => {
                let points = [(-0.5, -0.5), (0.0, 0.0), (0.5, 0.3), (1.0, 1.0), (1.5, 1.5)];
                let points =
                    points.map(|(before, after)| format!("({}, {})", level(before), level(after)));
                format!("points: [{}]", points.join(", "))
            }
            "Power" => format!("exponent: {}", if self.high > 2.0 { 1.1 } else { 1.6 }),
            "Remap" => {
                format!("from: ({0}, {1}), to: ({0}, {2})", level(0.0), level(1.0), level(1.4))
            }
            "Ramp" => format!("from: {}, to: {}", level(0.3), level(0.7)),
            "Clamp" => format!("max: {}", level(0.6)),
            "Flatten" => {
                field = Some(format!(
                    "Circle(center: {middle}, radius: {}, blend: {})",
                    length(0.08),
                    length(0.06)
                ));
                format!("height: {}, mask: FIELD", level(0.5))
            }
            "Warp" => format!("size: {}, distance: {}", length(0.2), length(0.04)),
            "Blur" => format!("radius: {}", length(0.04)),
            "Pixelate" => format!("size: {}", length(0.025)),
            "Use" | "Slope" | "Multiply" | "Mix" | "Min" | "Max" => {
                field = match name {
                    "Use" => noise(0.0, relief(0.4)),
                    "Slope" => noise(0.0, length(0.1)),
                    "Multiply" => noise(0.2, 1.4),
                    _ => noise(level(0.0), level(1.0)),
                };
                "field: FIELD".into()
            }
            _ => String::new(),
        };
        (format!("{name}({params})"), field)
    }
}

/// Adds a step that suits the land in view, and returns its location, or `None` if it was refused.
pub(super) fn add(
    document: &mut Document,
    stack: Stack,
    kind: &Description,
    view: &Lens,
) -> Option<StepLocation> {
    let world = &document.world;
    let place = new_place(world, stack, kind.name);
    let width = view.range.clamp(world.recipe().map.extent / 16.0, world.recipe().map.extent);
    let [low, high] = values_before(world, &place, view.focus, width);
    let usual_relief = if place.stack.is_none() { width / 10.0 } else { 1.0 };
    let shape = world.preview(&world.unbaked_shader_data());
    let fit = Fit {
        center: view.focus,
        width,
        low,
        high: if high > low { high } else { low + usual_relief },
        ground: shape.height_at(view.focus[0], view.focus[1]).into(),
    };
    let (step, field) = fit.step(kind.name);
    let world = world.clone();
    let is_added = document.change(|recipe| {
        let name = unused_name(recipe, "field");
        insert(recipe, &place, parse_step(&step.replace("FIELD", &format!("{name:?}"))));
        if kind.name == "Road" {
            show_road(recipe, &world);
        }
        recipe.fields.extend(field.map(|step| (name, vec![parse_step(&step)])));
        if matches!(kind.name, "Erode" | "Weather") {
            keep_pads_level(recipe);
        }
    });
    is_added.then_some(place)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Camera;
    use landform::World;

    fn heights(world: &World) -> Vec<f32> {
        let grid = world.recipe().map.clone().size(257).grid().unwrap();
        let mut heights = vec![0.0; grid.count()];
        world.coarse(grid.spacing()).unwrap().fill_heights(&grid, &mut heights).unwrap();
        heights
    }

    #[test]
    fn each_kind_of_step_is_in_one_group() {
        let mut grouped: Vec<_> = GROUPS.iter().flat_map(|(_, names)| *names).copied().collect();
        let mut all: Vec<_> = Step::DESCRIPTIONS.iter().map(|kind| kind.name).collect();
        grouped.sort();
        all.sort();
        assert_eq!(grouped, all);
    }

    #[test]
    fn each_new_step_shows_on_land_in_metres_and_on_a_stack_from_0_to_1() {
        for (range, is_in_metres) in [("(20, 300)", true), ("(0, 1)", false)] {
            let text = format!(
                "World(version: 3, map: (extent: 2000), height: [Noise(size: 1500, range: {range})])"
            );
            let world = World::from_ron(&text).unwrap();
            let before = heights(&world);
            let least = (world.bounds()[1] - world.bounds()[0]) / 100.0;
            let lens = Lens::new(&Camera::overview(&world), [16, 9], &world, |_, _| 0.0);
            let reads_metres = |kind: &Description| GROUPS[2].1.contains(&kind.name);
            for kind in Step::DESCRIPTIONS
                .iter()
                .filter(|kind| !needs_file(kind) && (is_in_metres || !reads_metres(kind)))
            {
                let mut document = Document::new(&world, "");
                add(&mut document, None, kind, &lens);
                assert_eq!(document.refusal, None, "{}", kind.name);
                if kind.name == "Road" {
                    // A road keeps as near to the ground as it can.
                    assert_eq!(document.world.roads([-1e3; 2], [1e3; 2]).unwrap().len(), 1);
                    continue;
                }
                if kind.name == "Climate" {
                    assert!(document.world.bands().iter().any(|band| band.name == "taiga"));
                    continue;
                }
                let after = heights(&document.world);
                let moved =
                    before.iter().zip(after).filter(|(old, new)| (*old - new).abs() > least);
                assert!(moved.count() > 50, "{} on {range}", kind.name);
            }
        }
    }
}
