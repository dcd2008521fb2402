//! Small displays: the histogram, the scale bar, the compass, the legend and the read-out.

use crate::land::Land;
use crate::scene::Palette;
use crate::{Camera, Mode, View};
use egui::{Align2, Color32, FontId, Painter, Rect, Stroke, Ui, pos2, vec2};
use landform::Channel;

const BINS: usize = 60;
const SIDE: usize = 128;

/// How many samples of the map each band has at each height.
pub(super) struct Histogram {
    pub revision: u64,
    range: [f32; 2],
    /// For each bin, a count for each band.
    counts: Vec<Vec<u32>>,
}

pub(super) fn metres(value: f64) -> String {
    match value.abs() {
        10_000.0.. => format!("{:.1} km", value / 1000.0),
        100.0.. | 0.0 => format!("{:.0} m", value + 0.0),
        1.0.. => format!("{value:.1} m"),
        _ => format!("{} m", format!("{value:.1e}").parse().unwrap_or(value)),
    }
}

impl Histogram {
    pub fn new(land: &Land) -> Self {
        let world = &land.preview;
        let map = &land.world.recipe().map;
        let [mut heights, mut bands] = [(); 2].map(|()| vec![0.0; SIDE * SIDE]);
        let grid = map.clone().size(SIDE as u32).grid();
        let _ = grid.and_then(|grid| {
            world
                .sampler(&[Channel::Height, Channel::Band])?
                .par_fill(&grid, &mut [&mut heights, &mut bands])
        });
        let range = [f32::min, f32::max].map(|pick| heights.iter().copied().fold(heights[0], pick));
        let mut counts = vec![vec![0; world.bands().len()]; BINS];
        for (height, band) in heights.into_iter().zip(bands) {
            counts[(((height - range[0]) / (range[1] - range[0]) * BINS as f32) as usize)
                .min(BINS - 1)][band as usize] += 1;
        }
        Self { revision: land.revision, range, counts }
    }

    /// Whether the histogram still has as many bands as the land.
    pub fn fits(&self, land: &Land) -> bool {
        self.counts[0].len() == land.world.bands().len()
    }

    pub fn show(&self, ui: &mut Ui, land: &Land) {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 64.0), egui::Sense::hover());
        let bands = land.world.bands();
        let width = rect.width() / BINS as f32;
        // Bars show the cube root of their count, or the sea would dwarf the peaks.
        let tall = |counts: &Vec<u32>| (counts.iter().sum::<u32>() as f32).cbrt();
        let tallest = self.counts.iter().map(tall).fold(1.0, f32::max);
        for (bin, counts) in self.counts.iter().enumerate() {
            let left = rect.left() + bin as f32 * width;
            let mut bottom = rect.bottom() - 14.0;
            let each = 48.0 * tall(counts) / tallest / counts.iter().sum::<u32>().max(1) as f32;
            for (band, &count) in bands.iter().zip(counts).filter(|(_, count)| **count > 0) {
                let [red, green, blue, _] = band.color.0;
                let top = bottom - each * count as f32;
                ui.painter().rect_filled(
                    Rect::from_min_max(pos2(left, top), pos2(left + width - 1.0, bottom)),
                    0,
                    Color32::from_rgb(red, green, blue),
                );
                bottom = top;
            }
        }
        for (at, align, height) in [
            (rect.left_bottom(), Align2::LEFT_BOTTOM, self.range[0]),
            (rect.right_bottom(), Align2::RIGHT_BOTTOM, self.range[1]),
        ] {
            ui.painter().text(
                at,
                align,
                metres(height.into()),
                FontId::proportional(11.0),
                ui.visuals().weak_text_color(),
            );
        }
        response.on_hover_ui(|ui| {
            ui.label("The heights of the map, and each band's share of it");
            for (index, band) in bands.iter().enumerate().take(24) {
                let count: u32 = self.counts.iter().filter_map(|counts| counts.get(index)).sum();
                ui.label(format!(
                    "{:5.1}%  {}",
                    100.0 * count as f32 / (SIDE * SIDE) as f32,
                    band.name
                ));
            }
        });
    }
}

pub(super) fn caption(painter: &Painter, at: egui::Pos2, align: Align2, text: String) {
    let galley = painter.layout_no_wrap(text, FontId::proportional(13.0), Color32::WHITE);
    let rect = align.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand(4.0), 3, Color32::from_black_alpha(150));
    painter.galley(rect.min, galley, Color32::WHITE);
}

/// A bar of a round length, for a map that shows `span` metres from top to bottom.
pub(super) fn scale_bar(painter: &Painter, rect: Rect, span: f64) {
    let per_point = span / f64::from(rect.height());
    let power = 10f64.powf((160.0 * per_point).log10().floor());
    let length =
        [5.0, 2.0].into_iter().find(|step| step * power <= 160.0 * per_point).unwrap_or(1.0)
            * power;
    let start = rect.left_bottom() + vec2(18.0, -18.0);
    let end = start + vec2((length / per_point) as f32, 0.0);
    for stroke in [Stroke::new(4.0, Color32::BLACK), Stroke::new(2.0, Color32::WHITE)] {
        painter.line(vec![start - vec2(0.0, 6.0), start, end, end - vec2(0.0, 6.0)], stroke);
    }
    caption(painter, start.lerp(end, 0.5) - vec2(0.0, 12.0), Align2::CENTER_BOTTOM, metres(length));
}

/// Draws the compass. A click on it turns the camera to the north.
pub(super) fn compass(ui: &Ui, over: Rect, camera: &mut Camera) {
    const RADIUS: f32 = 24.0;
    let middle = over.right_top() + vec2(-RADIUS - 14.0, RADIUS + 14.0);
    let square = Rect::from_center_size(middle, egui::Vec2::splat(2.0 * RADIUS));
    let heading = if camera.mode == Mode::Map { 0.0 } else { camera.heading };
    let response = ui.interact(square, "compass".into(), egui::Sense::CLICK);
    if response.on_hover_text(format!("Heading {heading:.0}°. Click to face north.")).clicked() {
        camera.heading = 0.0;
    }
    let north = egui::Vec2::angled(-(heading as f32 + 90.0).to_radians());
    let painter = ui.painter_at(over);
    painter.circle(middle, RADIUS, Color32::from_black_alpha(140), Stroke::new(1.0, Color32::GRAY));
    for (tip, color) in [(north, Color32::from_rgb(235, 90, 75)), (-north, Color32::WHITE)] {
        let corners = [tip * 11.0, tip.rot90() * 4.0, tip.rot90() * -4.0].map(|by| middle + by);
        painter.add(egui::Shape::convex_polygon(corners.into(), color, Stroke::NONE));
    }
    let font = FontId::proportional(11.0);
    painter.text(middle + north * 17.0, Align2::CENTER_CENTER, "N", font, Color32::WHITE);
}

/// Draws the legend, which gives the values at the ends of the view's colours.
pub(super) fn legend(painter: &Painter, over: Rect, view: &View, [low, high]: [f32; 2]) {
    if matches!(
        view,
        View::Height | View::Slope | View::Discharge | View::Field(_) | View::Step(..)
    ) {
        let [least, most] = match view.palette() {
            Some(Palette::Warmth) => ["blue", "red"],
            Some(Palette::Rain) => ["brown", "blue"],
            None => ["dark", "light"],
        };
        let text = format!("{}: {least} {low:.2}, {most} {high:.2}", view.label());
        caption(painter, over.right_bottom() - vec2(14.0, 14.0), Align2::RIGHT_BOTTOM, text);
    }
}

/// The status bar's description of the ground at a point.
pub(super) fn read_out(land: &Land, view: &View, [x, _, z]: [f64; 3]) -> String {
    let world = &land.preview;
    let height = world.height_at(x, z);
    let slope = world.slope_at(x, z);
    let band = world.band_at(x, z).map_or("", |band| &band.name);
    let mut text = format!(
        "x {x:.1}   z {z:.1}   height {}   slope {slope:.0}°   {band}",
        metres(height.into())
    );
    let field = match view {
        View::Field(name) => name,
        View::Discharge => "discharge",
        _ => return text,
    };
    text.extend(world.field_at(field, x, z).map(|value| format!("   {field} {value:.3}")));
    text
}
