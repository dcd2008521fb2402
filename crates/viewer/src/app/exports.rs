//! The export dialog, which edits the recipe's `map` and `exports`.

use super::entry::{self, NumberBox};
use super::gauges::metres;
use super::tools::Tool;
use super::{Command, Document};
use crate::app::host::Host;
use egui::Ui;
use landform::internal::WorldExt;
use landform::recipe::{Engine, Export, Map};
use landform::schema::{Kind, Limits};
use landform::{Recipe, World};
use landform_export::{Error, Exporter, usual_exports};

const SIZES: [u32; 6] = [257, 513, 1025, 2049, 4097, 8193];
const ENGINES: [Engine; 4] = [Engine::Unreal, Engine::Unity, Engine::Godot, Engine::Blender];
/// The fields that `Erode` fills, which texture artists ask for.
const MASKS: [&str; 3] = ["flow", "wear", "deposits"];

/// The files on offer, with what they hold.
fn layers(world: &World) -> Vec<(&'static str, Export)> {
    let picture = |file: &str, layer: &str| Export::new(file).layer(layer);
    let mesh = Export::new("terrain.glb").max_error(world.recipe().map.extent / 4096.0);
    let mut layers = vec![
        ("Heights, 16 bits", Export::new("height.png")),
        ("Heights in metres", Export::new("height.exr")),
        ("Colours", picture("color.png", "Color")),
        ("Normals", picture("normal.png", "Normal")),
        ("Shaded map", picture("shaded.png", "Shaded")),
        ("Splat maps", picture("splat.png", "GroundSplat")),
        ("Mesh", mesh),
        ("Water and roads", Export::new("features.geojson")),
    ];
    if !world.scatter_kinds().is_empty() {
        layers.push(("Trees and rocks", Export::new("scatter.csv")));
    }
    if !world.erosion_cells().is_empty() {
        layers.extend(MASKS.map(|mask| ("Mask", picture(&format!("{mask}.png"), mask))));
    }
    layers
}

/// A title, with its widgets beside it or on a narrow screen below it.
fn row<T>(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
    const TITLE_WIDTH: f32 = 64.0;
    let wrapped = |ui: &mut Ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.horizontal_wrapped(contents).inner
    };
    ui.add_space(6.0);
    if ui.available_width() < 480.0 {
        ui.strong(title);
        return ui.scope(wrapped).inner;
    }
    let beside = |ui: &mut Ui| {
        let title = ui.strong(title);
        ui.add_space(TITLE_WIDTH - title.rect.width());
        ui.vertical(wrapped).inner
    };
    ui.horizontal_top(beside).inner
}

/// The limits of one of the parameters of a recipe's `map`.
fn limits_of(name: &str) -> Limits {
    let map = Recipe::description().params().find_map(|param| match param.kind {
        Kind::Record(map) if param.name == "map" => Some(map),
        _ => None,
    });
    match map.and_then(|map| map.params().find(|param| param.name == name)).map(|own| &own.kind) {
        Some(Kind::Number(limits) | Kind::Whole(limits) | Kind::Pair(limits)) => *limits,
        _ => unreachable!("a map has a size, an extent and a center"),
    }
}

fn size(ui: &mut Ui, map: &mut Map) {
    let choice = egui::ComboBox::from_id_salt("size").selected_text(format!("{0} × {0}", map.size));
    choice.show_ui(ui, |ui| {
        for size in SIZES {
            ui.selectable_value(&mut map.size, size, format!("{size} × {size}"));
        }
    });
    let mut size = f64::from(map.size);
    NumberBox { is_whole: true, ..NumberBox::new(limits_of("size"), 1.0) }.show(ui, &mut size);
    map.size = size as u32;
    ui.label("samples");
}

/// Shows the map's extent and centre. Returns whether the user wants to drag them on the land.
fn area(ui: &mut Ui, map: &mut Map) -> bool {
    let speed = map.extent / 300.0;
    NumberBox::new(limits_of("extent"), speed).show(ui, &mut map.extent);
    ui.label("wide, around");
    for (prefix, number) in ["x ", "z "].into_iter().zip(&mut map.center) {
        NumberBox { prefix, ..NumberBox::new(limits_of("center"), speed) }.show(ui, number);
    }
    ui.button("Drag it…").on_hover_text("Move its boundary on the land").clicked()
}

fn engine(ui: &mut Ui, exports: &mut Vec<Export>) {
    let before = exports.iter().find_map(|export| export.engine);
    let mut chosen = before;
    ui.radio_value(&mut chosen, None, "None");
    for engine in ENGINES {
        ui.radio_value(&mut chosen, Some(engine), format!("{engine:?}"));
    }
    if chosen != before {
        exports.retain(|export| export.engine != before || before.is_none());
        let set = |engine: Engine| Export::new(format!("{engine:?}").to_lowercase()).engine(engine);
        exports.extend(chosen.map(set));
    }
}

/// The exports that the dialog starts from. The usual ones state no size that the map gives them
/// anyway, so that they follow it after they have been written into the recipe.
fn present_exports(world: &World) -> Vec<Export> {
    let recipe = world.recipe();
    let mut exports = usual_exports(world);
    for export in exports.iter_mut().filter(|_| recipe.exports.is_empty()) {
        export.size.take_if(|size| *size == [f64::from(recipe.map.size); 2]);
    }
    exports
}

/// Shows a checkbox for each file. The recipe's own files come after the standard ones.
fn files(ui: &mut Ui, world: &World, exports: &mut Vec<Export>) {
    let mut offered = layers(world);
    let is_own = |export: &&Export| {
        export.engine.is_none() && offered.iter().all(|(_, known)| known.file != export.file)
    };
    let own: Vec<_> =
        exports.iter().filter(is_own).map(|export| ("Yours", export.clone())).collect();
    offered.extend(own);
    ui.spacing_mut().interact_size.y = ui.spacing().interact_size.y.min(24.0);
    let columns = if ui.available_width() < 400.0 { 1 } else { 2 };
    egui::Grid::new("layers").show(ui, |ui| {
        for line in offered.chunks(columns) {
            for (what, export) in line {
                let mut is_on = exports.iter().any(|own| own.file == export.file);
                if ui.checkbox(&mut is_on, format!("{what}: {}", export.file)).changed() {
                    exports.retain(|own| own.file != export.file);
                    exports.extend(is_on.then(|| export.clone()));
                }
            }
            ui.end_row();
        }
    });
}

/// How many files there will be, and how fine the first of each export is. An error says why the
/// export would be refused.
fn summary(world: &World, exporter: &Exporter) -> landform_export::Result<Vec<String>> {
    let exports = usual_exports(world);
    match exporter.preflight(&exports) {
        // The export itself asks before it replaces files.
        Ok(()) | Err(Error::WouldReplace { .. }) => {}
        Err(error) => return Err(error),
    }
    let count = exporter.files(&exports)?.len();
    let mut lines = Vec::new();
    for export in &exports {
        let Some((_, grid)) = exporter.files(std::slice::from_ref(export))?.into_iter().next()
        else {
            continue;
        };
        let [across, down] = grid.size();
        let whose = export.engine.map_or(String::new(), |engine| format!(" for {engine:?}"));
        let spacing = format!("{:.3e}", grid.spacing()).parse().unwrap_or(grid.spacing());
        let width = metres(grid.spacing() * (across - 1) as f64);
        let line = format!("{across} × {down} samples{whose}: {spacing} m for each, over {width}");
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines.push(format!("{count} file{}", if count == 1 { "" } else { "s" }));
    Ok(lines)
}

pub(super) fn show(
    ui: &mut Ui,
    document: &mut Document,
    host: &mut dyn Host,
    messages: &mut Vec<String>,
) -> Option<Command> {
    let mut recipe = Recipe::from_value(document.draft().clone())?;
    let before = present_exports(&document.world);
    let before = if recipe.exports.is_empty() { before } else { recipe.exports.clone() };
    let mut exports = before.clone();
    row(ui, "Size", |ui| size(ui, &mut recipe.map));
    let command = row(ui, "Area", |ui| area(ui, &mut recipe.map));
    let command = command.then_some(Command::Tool(Tool::Boundary));
    row(ui, "Engine", |ui| engine(ui, &mut exports));
    row(ui, "Layers", |ui| files(ui, &document.world, &mut exports));
    row(ui, "To", |ui| host.show_destination(ui, document));
    // With no exports of its own, a recipe would get the usual ones again.
    if exports != before && !exports.is_empty() {
        recipe.exports = exports;
    }
    entry::deliver(ui.ctx(), document, recipe.to_value());

    ui.separator();
    let summary = match &document.mistake {
        Some(mistake) => Err(mistake.message.clone()),
        None => cached_summary(ui, document, host),
    };
    match &summary {
        Ok(lines) => lines.iter().take(6).for_each(|line| drop(ui.strong(line))),
        Err(why) => drop(ui.colored_label(ui.visuals().error_fg_color, why)),
    }
    messages.extend(summary.clone().unwrap_or_else(|why| vec![why]));
    let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter))
        && ui.data(|data| data.get_temp("was typing".into())) != Some(true);
    let is_typing = ui.ctx().text_edit_focused();
    ui.data_mut(|data| data.insert_temp("was typing".into(), is_typing));
    let button = ui.add_enabled(summary.is_ok(), egui::Button::new("Export").selected(true));
    command.or((summary.is_ok() && (button.clicked() || is_entered))
        .then_some(Command::Export { forces: false }))
}

/// The cached [`summary`]. Its checks can read the disk, so it is refreshed only after a change or
/// a few seconds.
fn cached_summary(ui: &Ui, document: &Document, host: &dyn Host) -> Result<Vec<String>, String> {
    const SECONDS: f64 = 3.0;
    let id = egui::Id::new("summary");
    let key = (document.text().to_owned(), (ui.input(|input| input.time) / SECONDS) as u64);
    let known =
        ui.data(|data| data.get_temp(id)).filter(|(known, _): &((String, u64), _)| *known == key);
    let made =
        || summary(&document.world, &host.exporter(document)).map_err(|error| error.to_string());
    let summary = known.map_or_else(made, |(_, summary)| summary);
    ui.data_mut(|data| data.insert_temp(id, (key, summary.clone())));
    summary
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layer_on_offer_can_be_written_beside_each_engine_s_set() {
        let world = World::preset("level").unwrap();
        let mut exports: Vec<_> = layers(&world).into_iter().map(|(_, export)| export).collect();
        exports.extend(ENGINES.map(|engine| Export::new(format!("{engine:?}")).engine(engine)));
        Exporter::new(&world, "").check(&exports).unwrap();
    }

    #[test]
    fn the_mesh_follows_the_size_after_the_usual_exports_have_been_written_into_the_recipe() {
        let small = World::from_ron("World(map: (size: 129), height: [])").unwrap();
        let mut recipe = small.recipe().clone().exports(present_exports(&small));
        recipe.map.size = 513;
        let world = World::new(&recipe).unwrap();
        let files = Exporter::new(&world, "").files(&recipe.exports).unwrap();
        assert!(files.iter().any(|(path, _)| path.ends_with("terrain.glb")));
        assert!(files.iter().all(|(_, grid)| grid.size() == [513; 2]));
    }

    #[test]
    fn a_size_that_is_too_large_is_refused_before_the_export_starts() {
        let world = World::from_ron("World(map: (size: 16385), height: [])").unwrap();
        let refusal =
            summary(&world, &Exporter::new(&world, "").in_memory(400_000_000)).unwrap_err();
        assert!(
            refusal.to_string().contains("smaller size") && !refusal.to_string().contains("--")
        );
    }

    #[test]
    fn the_summary_gives_the_spacing_that_an_engine_really_gets() {
        let text = r#"World(map: (extent: 2016, size: 1025), height: [], exports: [(file: "u", engine: Unreal)])"#;
        let world = World::from_ron(text).unwrap();
        let lines = summary(&world, &Exporter::new(&world, "").in_memory(1 << 30)).unwrap();
        assert!(lines[0].starts_with("1009 × 1009 samples for Unreal: 2 m for each"), "{lines:?}");
    }
}
