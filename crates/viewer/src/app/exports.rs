//! The export dialog, which edits the recipe's `map` and `exports`.

use super::design::Tool;
use super::gauges::metres;
use super::{Command, Document};
use crate::Here;
use crate::host::Host;
use egui::{DragValue, Ui};
use landform::recipe::{Engine, Export, Map};
use landform::{Recipe, World};
use landform_export::{Exporter, usual_exports};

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
    if !world.recipe().scatter.is_empty() {
        layers.push(("Trees and rocks", Export::new("scatter.csv")));
    }
    if !world.erosion_cells().is_empty() {
        layers.extend(MASKS.map(|mask| ("Mask", picture(&format!("{mask}.png"), mask))));
    }
    layers
}

fn area(ui: &mut Ui, map: &mut Map) -> bool {
    ui.label("Size");
    ui.horizontal(|ui| {
        egui::ComboBox::from_id_salt("size").selected_text(format!("{0} × {0}", map.size)).show_ui(
            ui,
            |ui| {
                for size in SIZES {
                    ui.selectable_value(&mut map.size, size, format!("{size} × {size}"));
                }
            },
        );
        ui.add(DragValue::new(&mut map.size).range(2..=1_000_000).update_while_editing(false));
        ui.label("samples");
    });
    ui.end_row();

    ui.label("Area");
    let speed = map.extent / 300.0;
    let length =
        |value| DragValue::new(value).speed(speed).suffix(" m").update_while_editing(false);
    let [x, z] = &mut map.center;
    let extent = &mut map.extent;
    let is_dragged = ui.horizontal(|ui| {
        ui.add(length(extent).range(1e-3..=1e10).clamp_existing_to_range(false));
        ui.label("wide, around");
        ui.add(length(x).prefix("x "));
        ui.add(length(z).prefix("z "));
        ui.button("Drag it…").on_hover_text("Move its boundary on the land").clicked()
    });
    ui.end_row();
    is_dragged.inner
}

fn engine(ui: &mut Ui, exports: &mut Vec<Export>) {
    ui.label("Engine");
    let before = exports.iter().find_map(|export| export.engine);
    let mut chosen = before;
    ui.horizontal(|ui| {
        ui.radio_value(&mut chosen, None, "None");
        for engine in ENGINES {
            ui.radio_value(&mut chosen, Some(engine), format!("{engine:?}"));
        }
    });
    ui.end_row();
    if chosen != before {
        exports.retain(|export| export.engine != before || before.is_none());
        let set = |engine: Engine| Export::new(format!("{engine:?}").to_lowercase()).engine(engine);
        exports.extend(chosen.map(set));
    }
}

/// The recipe's own files come after those on offer.
fn files(ui: &mut Ui, world: &World, exports: &mut Vec<Export>) {
    ui.label("Layers");
    let mut offered = layers(world);
    let is_own = |export: &&Export| {
        export.engine.is_none() && offered.iter().all(|(_, known)| known.file != export.file)
    };
    let own: Vec<_> =
        exports.iter().filter(is_own).map(|export| ("Yours", export.clone())).collect();
    offered.extend(own);
    egui::Grid::new("layers").show(ui, |ui| {
        for pair in offered.chunks(2) {
            for (what, export) in pair {
                let mut is_on = exports.iter().any(|own| own.file == export.file);
                if ui.checkbox(&mut is_on, format!("{what}: {}", export.file)).changed() {
                    exports.retain(|own| own.file != export.file);
                    exports.extend(is_on.then(|| export.clone()));
                }
            }
            ui.end_row();
        }
    });
    ui.end_row();
}

/// How many files there will be, and how fine the first of each export is.
fn summary(world: &World) -> landform_export::Result<Vec<String>> {
    let exporter = Exporter::new(world, "");
    let exports = usual_exports(world);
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

pub(super) fn show(ui: &mut Ui, document: &mut Document, host: &mut Here) -> Option<Command> {
    ui.heading("Export");
    let world = document.world.clone();
    let usual = usual_exports(&world);
    let mut exports = usual.clone();
    let mut map = world.recipe().map.clone();
    let mut command = None;
    egui::Grid::new("export").spacing([12.0, 10.0]).show(ui, |ui| {
        command = area(ui, &mut map).then_some(Command::Tool(Tool::Boundary));
        engine(ui, &mut exports);
        files(ui, &world, &mut exports);
        host.show_destination(ui, document);
    });
    // With no exports of its own, a recipe would get the usual ones again.
    if map != world.recipe().map || exports != usual && !exports.is_empty() {
        document.change(|recipe: &mut Recipe| {
            recipe.map = map;
            if exports != usual {
                recipe.exports = exports;
            }
        });
    }

    ui.separator();
    let summary = summary(&document.world);
    match &summary {
        Ok(lines) => lines.iter().take(6).for_each(|line| drop(ui.strong(line))),
        Err(error) => drop(ui.colored_label(ui.visuals().error_fg_color, error.to_string())),
    }
    let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter))
        && ui.data(|data| data.get_temp("was typing".into())) != Some(true);
    let is_typing = ui.ctx().text_edit_focused();
    ui.data_mut(|data| data.insert_temp("was typing".into(), is_typing));
    let button = ui.add_enabled(summary.is_ok(), egui::Button::new("Export").selected(true));
    command.or((summary.is_ok() && (button.clicked() || is_entered)).then_some(Command::Export))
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
    fn the_summary_gives_the_spacing_that_an_engine_really_gets() {
        let text = r#"World(map: (extent: 2016, size: 1025), height: [], exports: [(file: "u", engine: Unreal)])"#;
        let lines = summary(&World::from_ron(text).unwrap()).unwrap();
        assert!(lines[0].starts_with("1009 × 1009 samples for Unreal: 2 m for each"), "{lines:?}");
    }
}
