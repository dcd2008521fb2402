//! The handles that a step has, and what dragging them does to it.

use super::canvas::{Point, between, distance, ring, turned};
use crate::values::round_within;
use landform::recipe::{Action, Map};

/// The role of one handle of a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum HandleKind {
    /// Moves the whole shape.
    Center,
    Radius,
    Blend,
    /// A corner, by the signs of its x and z.
    Corner([f64; 2]),
    /// The end of an axis, which also rotates the shape.
    Axis(usize),
    Point(usize),
    /// The middle of a segment. Dragging it inserts a point with this index.
    Gap(usize),
}

impl HandleKind {
    pub fn help(self) -> &'static str {
        match self {
            Self::Center => "Drag to move it",
            Self::Radius | Self::Corner(_) => "Drag to change its size",
            Self::Blend => "Drag to change how far it fades out",
            Self::Axis(_) => "Drag to stretch and turn it",
            Self::Point(_) => "Drag to move this point, or right click to remove it",
            Self::Gap(_) => "Drag to add a point",
        }
    }
}

/// The outline and the handles that are drawn over the land for one shape.
#[derive(Default)]
pub(super) struct Gizmo {
    pub outline: Vec<Point>,
    /// The outline at which the shape has faded out.
    pub fringe: Vec<Point>,
    /// The handles and their positions. The first is used as the position of the whole shape.
    pub grips: Vec<(HandleKind, Point)>,
}

fn points_of(action: &mut Action) -> Option<&mut Vec<Point>> {
    match action {
        Action::Polygon(step) => Some(&mut step.points),
        Action::Line(step) => Some(&mut step.points),
        Action::Road(step) => Some(&mut step.points),
        Action::RiverStep(step) => Some(&mut step.points),
        Action::LakeStep(step) if step.radius.is_none() => Some(&mut step.points),
        _ => None,
    }
}

fn center_of(action: &mut Action) -> Option<&mut Point> {
    match action {
        Action::Circle(step) => Some(&mut step.center),
        Action::Rectangle(step) => Some(&mut step.center),
        Action::Island(step) => Some(&mut step.center),
        Action::LakeStep(step) if step.radius.is_some() => Some(&mut step.center),
        _ => None,
    }
}

fn is_area(action: &Action) -> bool {
    matches!(action, Action::Polygon(_) | Action::LakeStep(_))
}

fn is_ring(points: &[Point]) -> bool {
    points.len() > 2 && points.first() == points.last()
}

const CORNERS: [[f64; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];

impl Gizmo {
    /// The gizmo of a step, if it has one. `least` gives the smallest distance between handles that
    /// the pointer can resolve at a point.
    pub fn of(action: &Action, least: impl Fn(Point) -> f64) -> Option<Self> {
        Some(match action {
            Action::Circle(step) => {
                Self::round(step.center, step.radius, Some(step.blend), least(step.center))
            }
            Action::LakeStep(step) => match step.radius {
                Some(radius) => Self::round(step.center, radius, None, least(step.center)),
                None => Self::path(&step.points, true)?,
            },
            Action::Island(step) => Self {
                outline: ring(step.center, step.radius, step.angle),
                fringe: ring(
                    step.center,
                    step.radius.map(|radius| radius * step.inner),
                    step.angle,
                ),
                grips: vec![
                    (HandleKind::Center, step.center),
                    (HandleKind::Axis(0), turned(step.center, [step.radius[0], 0.0], step.angle)),
                    (HandleKind::Axis(1), turned(step.center, [0.0, step.radius[1]], step.angle)),
                ],
            },
            Action::Rectangle(step) => {
                let mut gizmo = Self::rectangle(step.center, step.extent, step.angle);
                gizmo.grips.push((
                    HandleKind::Axis(0),
                    turned(step.center, [step.extent[0] / 2.0, 0.0], step.angle),
                ));
                gizmo
            }
            Action::Polygon(step) => Self::path(&step.points, true)?,
            Action::Line(step) => Self::path(&step.points, false)?,
            Action::Road(step) => Self::path(&step.points, false)?,
            Action::RiverStep(step) => Self::path(&step.points, false)?,
            _ => return None,
        })
    }

    pub fn of_map(map: &Map) -> Self {
        Self::rectangle(map.center, [map.extent; 2], 0.0)
    }

    /// Handles for points that no line joins.
    pub fn of_points(points: &[Point]) -> Self {
        let grips = points.iter().enumerate().map(|(index, &at)| (HandleKind::Point(index), at));
        Self { grips: grips.collect(), ..Self::default() }
    }

    fn round(center: Point, radius: f64, blend: Option<f64>, least: f64) -> Self {
        let out = |length: f64, angle: f64| turned(center, [length.max(least), 0.0], angle);
        let mut grips = vec![(HandleKind::Center, center), (HandleKind::Radius, out(radius, 0.0))];
        grips.extend(blend.map(|blend| (HandleKind::Blend, out(radius + blend, 45.0))));
        let outline = ring(center, [radius; 2], 0.0);
        let fringe = blend.map(|blend| ring(center, [radius + blend; 2], 0.0)).unwrap_or_default();
        Self { outline, fringe, grips }
    }

    fn rectangle(center: Point, extent: [f64; 2], angle: f64) -> Self {
        let corner = |signs: [f64; 2]| {
            turned(center, [0, 1].map(|axis| signs[axis] * extent[axis] / 2.0), angle)
        };
        let corners = CORNERS.map(|signs| (HandleKind::Corner(signs), corner(signs)));
        Self {
            outline: corners.iter().chain(&corners[..1]).map(|&(_, at)| at).collect(),
            grips: [(HandleKind::Center, center)].into_iter().chain(corners).collect(),
            ..Self::default()
        }
    }

    fn path(points: &[Point], is_area: bool) -> Option<Self> {
        let first = *points.first()?;
        let own = &points[..points.len() - usize::from(is_ring(points))];
        let closing = (is_area && !is_ring(points)).then_some(first);
        let outline: Vec<_> = points.iter().copied().chain(closing).collect();
        let middle =
            [0, 1].map(|axis| own.iter().map(|at| at[axis]).sum::<f64>() / own.len() as f64);
        let mut grips: Vec<_> =
            is_area.then_some((HandleKind::Center, middle)).into_iter().collect();
        grips.extend(own.iter().enumerate().map(|(index, &at)| (HandleKind::Point(index), at)));
        let gaps = outline.windows(2).enumerate();
        grips.extend(
            gaps.map(|(index, ends)| (HandleKind::Gap(index + 1), between(ends[0], ends[1], 0.5))),
        );
        Some(Self { outline, grips, ..Self::default() })
    }
}

/// The movement of one handle since the drag began.
#[derive(Clone, Copy)]
pub(super) struct HandleMove {
    pub grip: HandleKind,
    pub from: Point,
    pub to: Point,
    /// The metres that one screen point spans. Results are rounded to about this precision.
    pub slack: f64,
}

impl HandleMove {
    pub fn place(&self, at: Point) -> Point {
        at.map(|part| round_within(part, self.slack))
    }

    fn length(&self, length: f64) -> f64 {
        round_within(length.max(self.slack), self.slack)
    }

    fn shifted(&self, at: Point) -> Point {
        self.place([0, 1].map(|axis| at[axis] + self.to[axis] - self.from[axis]))
    }

    /// The degrees by which a shape is turned if the axis points at the pointer.
    fn angle(&self, center: Point, axis: usize) -> f64 {
        let degrees = (self.to[1] - center[1]).atan2(self.to[0] - center[0]).to_degrees();
        round_within(degrees - 90.0 * axis as f64, 1.0)
    }

    /// Changes a step from what it was when the drag began.
    pub fn apply(&self, action: &mut Action) {
        let reach = center_of(action).map_or(0.0, |center| distance(*center, self.to));
        match (self.grip, action) {
            (HandleKind::Center, action) => {
                center_of(action).into_iter().for_each(|center| *center = self.shifted(*center));
                points_of(action).into_iter().flatten().for_each(|at| *at = self.shifted(*at));
            }
            (HandleKind::Radius, Action::Circle(step)) => step.radius = self.length(reach),
            (HandleKind::Radius, Action::LakeStep(step)) => step.radius = Some(self.length(reach)),
            (HandleKind::Blend, Action::Circle(step)) => {
                step.blend = self.length(reach - step.radius)
            }
            (HandleKind::Axis(axis), Action::Island(step)) => {
                step.radius[axis] = self.length(reach);
                step.angle = self.angle(step.center, axis);
            }
            (HandleKind::Axis(axis), Action::Rectangle(step)) => {
                step.extent[axis] = self.length(2.0 * reach);
                step.angle = self.angle(step.center, axis);
            }
            (HandleKind::Corner(_), Action::Rectangle(step)) => {
                let offset = [0, 1].map(|axis| self.to[axis] - step.center[axis]);
                step.extent =
                    turned([0.0; 2], offset, -step.angle).map(|half| self.length(2.0 * half.abs()));
            }
            (HandleKind::Point(index), action) => self.move_point(action, index),
            (HandleKind::Gap(index), action) => self.add_point(action, index),
            _ => {}
        }
    }

    fn move_point(&self, action: &mut Action, index: usize) {
        let Some(points) = points_of(action).filter(|points| index < points.len()) else { return };
        let twin = if index == 0 && is_ring(points) { points.len() - 1 } else { index };
        for index in [index, twin] {
            points[index] = self.place(self.to);
        }
    }

    fn add_point(&self, action: &mut Action, index: usize) {
        if let Action::Line(step) = action {
            for list in
                [&mut step.values, &mut step.widths].into_iter().filter(|list| index < list.len())
            {
                list.insert(index, list[index - 1].midpoint(list[index]));
            }
        }
        points_of(action).into_iter().for_each(|points| points.insert(index, self.place(self.to)));
    }

    /// Moves or resizes the map. When a corner is dragged, the opposite one stays where it is.
    pub fn apply_to_map(&self, map: &mut Map) {
        let HandleKind::Corner(signs) = self.grip else {
            return map.center = self.shifted(map.center);
        };
        let anchor = [0, 1].map(|axis| map.center[axis] - signs[axis] * map.extent / 2.0);
        let sides = [0, 1].map(|axis| signs[axis] * (self.to[axis] - anchor[axis]));
        map.extent = self.length(sides[0].max(sides[1]));
        map.center = [0, 1].map(|axis| anchor[axis] + signs[axis] * map.extent / 2.0);
    }
}

/// Removes a point from a path, and returns `false` if the path has none to spare.
pub(super) fn remove_point(action: &mut Action, index: usize) -> bool {
    let fewest = if is_area(action) { 3 } else { 2 };
    let Some(points) = points_of(action) else { return false };
    let was_ring = is_ring(points);
    if index >= points.len() || points.len() <= if was_ring { 4 } else { fewest } {
        return false;
    }
    fn remove<T: Copy>(list: &mut Vec<T>, index: usize, is_ring: bool) {
        list.remove(index);
        if is_ring && index == 0 {
            list.pop();
            list.push(list[0]);
        }
    }
    remove(points, index, was_ring);
    if let Action::Line(step) = action {
        let lists = [&mut step.values, &mut step.widths].into_iter();
        lists.filter(|list| !list.is_empty()).for_each(|list| remove(list, index, was_ring));
    }
    true
}

/// Scales what a shape adds: for a line, at one of its points. Returns `false` if there is no such
/// value.
pub(super) fn scale_value(action: &mut Action, grip: HandleKind, factor: f64) -> bool {
    let value = match (action, grip) {
        // An undo can take the point away while its menu is open.
        (Action::Line(step), HandleKind::Point(index)) if index < step.points.len() => {
            step.values.resize(step.points.len(), step.value);
            &mut step.values[index]
        }
        (Action::Circle(step), _) => &mut step.value,
        (Action::Rectangle(step), _) => &mut step.value,
        (Action::Polygon(step), _) => &mut step.value,
        _ => return false,
    };
    let scaled = *value * factor.powf(value.signum());
    *value = round_within(scaled, scaled / 50.0);
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::edits::parse_step;
    use landform::{Recipe, World};

    const STEPS: [&str; 9] = [
        "Circle(center: (10, 20), radius: 100, blend: 300)",
        "Rectangle(center: (10, 20), extent: (200, 100), angle: 30)",
        "Island(radius: (500, 300), angle: 20)",
        "Lake(radius: 200, level: 5)",
        "Lake(points: [(0, 0), (300, 0), (0, 300)], level: 5)",
        "Polygon(points: [(0, 0), (300, 0), (0, 300)])",
        "Line(points: [(0, 0), (300, 0), (300, 300), (0, 300), (0, 0)], width: 9, values: [1, 2, 3, 4, 1])",
        "Road(points: [(0, 0), (300, 0)])",
        "River(points: [(0, 0), (300, 0), (500, 200)])",
    ];

    fn grips(action: &Action) -> Vec<(HandleKind, Point)> {
        Gizmo::of(action, |_| 0.0).unwrap().grips
    }

    #[test]
    fn each_handle_goes_where_it_is_dragged_and_leaves_a_sound_step() {
        for text in STEPS {
            let step = parse_step(text);
            let center = grips(&step.action)[0].1;
            for (grip, from) in grips(&step.action) {
                let to = match grip {
                    HandleKind::Radius | HandleKind::Blend => between(center, from, 1.5),
                    _ => [from[0] + 17.0, from[1] - 23.0],
                };
                let mut moved = step.clone();
                HandleMove { grip, from, to, slack: 0.01 }.apply(&mut moved.action);
                let now =
                    if let HandleKind::Gap(index) = grip { HandleKind::Point(index) } else { grip };
                let (_, at) =
                    grips(&moved.action).into_iter().find(|(own, _)| *own == now).unwrap();
                // Angles are whole degrees.
                let slack = if matches!(grip, HandleKind::Axis(_)) { 5.0 } else { 0.05 };
                assert!(distance(at, to) < slack, "{text}: {grip:?} is at {at:?}, not {to:?}");
                World::new(&Recipe::new([moved]).version(3)).unwrap();
            }
        }
    }

    #[test]
    fn a_ring_stays_closed_and_keeps_its_values_until_it_has_no_point_to_spare() {
        let mut action = parse_step(STEPS[6]).action;
        assert!(remove_point(&mut action, 0));
        let left = "Line(points: [(300, 0), (300, 300), (0, 300), (300, 0)], width: 9, values: [2, 3, 4, 2])";
        assert_eq!(action, parse_step(left).action);
        assert!(!remove_point(&mut action, 1));
    }

    #[test]
    fn scaling_a_point_that_has_gone_changes_nothing() {
        let mut action = parse_step(STEPS[6]).action;
        assert!(!scale_value(&mut action, HandleKind::Point(5), 2.0));
        assert_eq!(action, parse_step(STEPS[6]).action);
    }

    #[test]
    fn dragging_a_corner_of_the_map_keeps_the_opposite_one() {
        let mut map = Map::new().extent(1000.0);
        HandleMove {
            grip: HandleKind::Corner([1.0, -1.0]),
            from: [500.0, -500.0],
            to: [100.0, 0.0],
            slack: 1.0,
        }
        .apply_to_map(&mut map);
        assert_eq!((map.extent, map.center), (600.0, [-200.0, 200.0]));
    }
}
