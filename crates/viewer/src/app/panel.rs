//! The side panel, in which the recipe is edited.

use super::edits::{Stack, StepLocation};
use super::form::{Card, Form, Reorder, at_right, card, plain, reorder_buttons};
use super::maps::Purpose;
use super::restructure::Edit;
use super::{Command, Document, catalogue, entry, text};
use crate::View;
use crate::values::param;
use egui::{RichText, Ui};
use landform::recipe::{Band, Color, Network, Scatter, SiteKind};
use landform::schema::{Kind, Value};
use landform::{Recipe, World};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tab {
    #[default]
    Terrain,
    Fields,
    Bands,
    Scatter,
    Sites,
    World,
    Text,
}

#[derive(Default)]
pub(super) struct State {
    tab: Tab,
    /// The step, or else the band or the kind of scatter, that the next frame scrolls to.
    step_to_reveal: Option<StepLocation>,
    item_to_reveal: Option<usize>,
}

struct Panel<'a> {
    form: Form,
    view: &'a mut View,
    selected: Option<StepLocation>,
    state: &'a mut State,
    edit: Option<Edit>,
    command: Option<Command>,
}

impl State {
    pub fn width(&self) -> f32 {
        if self.tab == Tab::Text { 540.0 } else { 340.0 }
    }

    pub fn shows_bands(&self) -> bool {
        matches!(self.tab, Tab::Bands | Tab::Text)
    }

    pub fn shows_text(&self) -> bool {
        self.tab == Tab::Text
    }

    pub fn turn_to_text(&mut self) {
        self.tab = Tab::Text;
    }

    pub fn reveal(&mut self, step: Option<StepLocation>) {
        if let Some(step) = step.filter(|_| self.tab != Tab::Text) {
            self.tab = if step.stack.is_some() { Tab::Fields } else { Tab::Terrain };
            self.step_to_reveal = Some(step);
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        view: &mut View,
    ) -> Option<Command> {
        ui.horizontal_wrapped(|ui| {
            // The tabs then fit on one row.
            ui.spacing_mut().item_spacing.x = 1.0;
            for tab in [
                Tab::Terrain,
                Tab::Fields,
                Tab::Bands,
                Tab::Scatter,
                Tab::Sites,
                Tab::World,
                Tab::Text,
            ] {
                ui.selectable_value(&mut self.tab, tab, format!("{tab:?}"));
            }
        });
        ui.separator();
        let tab = self.tab;
        if tab == Tab::Text {
            text::show(ui, document);
            return None;
        }
        if !document.is_parsed() {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "The text has a mistake. Mend that first.",
            );
            ui.disable();
        }
        let form = form_of(&document.world);
        let selected = document.selected.clone();
        let mut panel = Panel { form, view, selected, state: self, edit: None, command: None };
        let mut changed = document.draft().clone();
        let draft = &mut changed;
        // A scroll bar that floats would cover the buttons at the right.
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        panel.add_button(ui, tab, draft);
        egui::ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false).show(
            ui,
            |ui| match tab {
                Tab::Terrain => param(draft, "height")
                    .into_iter()
                    .for_each(|steps| panel.steps(ui, None, steps)),
                Tab::Fields => panel.fields(ui, draft),
                Tab::Bands => {
                    panel.records(ui, draft, "bands");
                    ui.add_space(8.0);
                    panel.params(ui, draft, &["gradient"]);
                }
                Tab::Scatter => panel.records(ui, draft, "scatter"),
                Tab::Sites => {
                    panel.records(ui, draft, "sites");
                    ui.add_space(8.0);
                    panel.params(ui, draft, &["networks"]);
                }
                Tab::World | Tab::Text => {
                    panel.params(ui, draft, &["map", "sea", "slope_step", "time", "duration"])
                }
            },
        );
        if let Some(edit) = panel.edit {
            edit.apply(draft);
        }
        let command = panel.command;
        entry::deliver(ui.ctx(), document, changed);
        command
    }
}

fn form_of(world: &World) -> Form {
    let own = &world.recipe().fields;
    let built_in = world.fields().filter(|name| !own.contains_key(*name));
    Form {
        fields: own.keys().map(String::as_str).chain(built_in).map(str::to_owned).collect(),
        bands: world.bands().iter().map(|band| band.name.clone()).collect(),
        extent: world.recipe().map.extent,
        heights: world.bounds().map(f64::from),
        world: world.clone(),
        step: None,
    }
}

fn unused_name<'a>(stem: &str, taken: impl Iterator<Item = &'a String> + Clone) -> String {
    let mut names = (1..).map(|number| format!("{stem} {number}"));
    names.find(|name| taken.clone().all(|own| own != name)).unwrap_or_default()
}

/// Adds a band for a range of heights that covers about a fifth of the land, and returns its index.
/// It comes before the other bands of ground, so that none hides it, and it hides none altogether.
fn add_band(world: &World, recipe: &mut Recipe) -> usize {
    const SIDE: u32 = 48;
    if recipe.bands.is_empty() {
        recipe.bands = world.bands().to_vec();
    }
    let mut heights = vec![0.0; (SIDE * SIDE) as usize];
    let shape = world.preview(&world.unbaked_shader_data());
    // Outside the world they stay 0.
    let _ = recipe
        .map
        .clone()
        .size(SIDE)
        .grid()
        .and_then(|grid| shape.fill_heights(&grid, &mut heights));
    if heights.iter().any(|&height| height > 0.0) {
        heights.retain(|&height| height > 0.0);
    }
    heights.sort_by(f32::total_cmp);
    let [low, high] =
        [0.6, 0.8].map(|share| f64::from(heights[(share * heights.len() as f64) as usize]));
    let depth = (high - low).max(1e-3);
    let [above, below, blend] = [low, low + depth, depth / 5.0]
        .map(|value| crate::values::round_within(value, depth / 20.0));
    let name = unused_name("band", recipe.bands.iter().map(|band| &band.name));
    let index = world.ground_bands().first().map_or(0, |&first| first.min(recipe.bands.len() - 1));
    let band = Band::new(name, Color::rgb(0xc0703f)).above(above).below(below).blend(blend);
    recipe.bands.insert(index, band);
    index
}

/// Adds a kind of site, of which a few fit the map, and returns its index. The first kind gets roads.
fn add_sites(recipe: &mut Recipe) -> usize {
    let name = unused_name("village", recipe.sites.iter().map(|kind| &kind.name));
    let spacing = (recipe.map.extent / 4.0).clamp(400.0, 4000.0).round();
    if recipe.sites.is_empty() && recipe.networks.is_empty() {
        recipe.networks.push(Network::new(name.as_str()));
    }
    recipe.sites.push(SiteKind::new(name, spacing));
    recipe.sites.len() - 1
}

impl Panel<'_> {
    /// Shows the tab's Add button, which stays above the list however long that is.
    fn add_button(&mut self, ui: &mut Ui, tab: Tab, draft: &mut Value) {
        let noun = match tab {
            Tab::Terrain => "step",
            Tab::Fields => "field",
            Tab::Bands => "band",
            Tab::Scatter => "tree or rock",
            Tab::Sites => "kind of site",
            Tab::World | Tab::Text => return,
        };
        if !ui
            .add_sized([ui.available_width(), 22.0], egui::Button::new(format!("✚ Add a {noun}")))
            .clicked()
        {
            return;
        }
        let Some(mut recipe) = Recipe::from_value(draft.clone()) else { return };
        match tab {
            Tab::Terrain => self.command = Some(Command::AskStep(None)),
            Tab::Fields => self.edit = Some(Edit::AddField),
            Tab::Bands => self.state.item_to_reveal = Some(add_band(&self.form.world, &mut recipe)),
            Tab::Sites => self.state.item_to_reveal = Some(add_sites(&mut recipe)),
            _ => {
                if recipe.scatter.is_empty() {
                    recipe.scatter = self.form.world.scatter_kinds().to_vec();
                }
                let name = unused_name("tree", recipe.scatter.iter().map(|kind| &kind.name));
                self.state.item_to_reveal = Some(recipe.scatter.len());
                recipe.scatter.push(Scatter::new(name, 20.0).flatter_than(30.0));
            }
        }
        *draft = recipe.to_value();
    }

    fn params(&self, ui: &mut Ui, draft: &mut Value, names: &[&str]) {
        for described in Recipe::description().params().filter(|param| names.contains(&param.name))
        {
            if let Some(value) = param(draft, described.name) {
                ui.push_id(described.name, |ui| self.form.param(ui, described, value));
            }
        }
    }

    /// A button that shows one value on the terrain, or goes back.
    fn eye(&mut self, ui: &mut Ui, view: View, help: &str) {
        let is_shown = *self.view == view;
        if ui
            .add(egui::Button::new("👁").frame(is_shown).selected(is_shown))
            .on_hover_text(help)
            .clicked()
        {
            *self.view = if is_shown { View::Shaded } else { view };
        }
    }

    fn steps(&mut self, ui: &mut Ui, stack: Stack, steps: &mut Value) {
        let Value::List(steps) = steps else { return };
        let count = steps.len();
        for (index, step) in steps.iter_mut().enumerate() {
            let Value::Record(description, _) = *step else { continue };
            let place = StepLocation { stack: stack.clone(), index };
            let was_on = param(step, "muted").is_some_and(|muted| *muted == Value::Flag(false));
            let mut is_on = was_on;
            let mut asked = None;
            let mut eye = None;
            let is_shown = *self.view == View::Step(stack.clone(), index);
            let header = |ui: &mut Ui| {
                ui.checkbox(&mut is_on, RichText::new(description.name).strong())
                    .on_hover_text(plain(description.help));
                at_right(ui, |ui| {
                    asked = reorder_buttons(ui, index, count);
                    eye = Some(
                        ui.add(egui::Button::new("👁").frame(is_shown).selected(is_shown))
                            .on_hover_text("Show the value after this step"),
                    );
                });
            };
            let look = Card {
                starts_open: true,
                is_selected: self.selected.as_ref() == Some(&place),
                is_revealed: self.state.step_to_reveal.take_if(|own| *own == place).is_some(),
            };
            self.form.step = Some(place.clone());
            let body = |ui: &mut Ui| {
                ui.add_enabled_ui(was_on, |ui| self.form.record(ui, step, &["muted"]));
                if catalogue::needs_file(description) && ui.button("Choose a file…").clicked() {
                    self.command = Some(Command::Import(Purpose::Step(place)));
                }
            };
            ui.push_id((index, description.name), |ui| card(ui, look, header, body));
            param(step, "muted").into_iter().for_each(|muted| *muted = Value::Flag(!is_on));
            if eye.is_some_and(|eye| eye.clicked()) {
                *self.view = if is_shown { View::Shaded } else { View::Step(stack.clone(), index) };
            }
            match asked {
                Some(Reorder::Swap(a, b)) => self.edit = Some(Edit::SwapSteps(stack.clone(), a, b)),
                Some(Reorder::Remove(index)) => {
                    self.edit = Some(Edit::RemoveStep(stack.clone(), index))
                }
                None => {}
            }
        }
        if stack.is_some() && ui.button("✚ Add a step").clicked() {
            self.command = Some(Command::AskStep(stack));
        }
    }

    fn fields(&mut self, ui: &mut Ui, draft: &mut Value) {
        let Some(Value::Named(fields)) = param(draft, "fields") else { return };
        ui.label(
            RichText::new(
                "A field is a named stack of steps, for masks, bands and scatter to read.",
            )
            .weak(),
        );
        for (name, steps) in fields {
            ui.push_id(&*name, |ui| {
                ui.separator();
                ui.horizontal(|ui| {
                    if let Some(typed) = entry::text_box(ui, name, 160.0) {
                        self.edit = Some(Edit::RenameField(name.clone(), typed));
                    }
                    at_right(ui, |ui| {
                        if ui
                            .add(egui::Button::new("🗑").frame(false))
                            .on_hover_text("Remove this field")
                            .clicked()
                        {
                            self.edit = Some(Edit::RemoveField(name.clone()));
                        }
                        self.eye(ui, View::Field(name.clone()), "Show this field");
                    });
                });
                self.steps(ui, Some(name.clone()), steps);
            });
        }
    }

    /// Shows a list of named records: the bands, the scatter or the sites.
    fn records(&mut self, ui: &mut Ui, draft: &mut Value, list: &str) {
        let Some(described) = Recipe::description().params().find(|param| param.name == list)
        else {
            return;
        };
        let Some(Value::List(items)) = param(draft, list) else {
            return;
        };
        ui.label(RichText::new(plain(described.help)).weak());
        let count = items.len();
        let mut asked = None;
        let is_band = list == "bands";
        for (index, item) in items.iter_mut().enumerate() {
            let [mut name, mut color] = ["name", "color"]
                .map(|key| param(item, key).map_or(Value::None, |value| value.clone()));
            let header = |ui: &mut Ui| {
                if is_band {
                    self.form.value(ui, &Kind::Color, &mut color);
                }
                if let Value::Text(name) = &mut name
                    && let Some(typed) = entry::text_box(ui, name, 130.0)
                {
                    self.edit = is_band.then(|| Edit::RenameBand(name.clone(), typed.clone()));
                    *name = typed;
                }
                at_right(ui, |ui| asked = asked.take().or(reorder_buttons(ui, index, count)));
            };
            let hidden = &["name", "color"][..1 + usize::from(is_band)];
            let is_revealed = self.state.item_to_reveal.take_if(|own| *own == index).is_some();
            let look = Card { starts_open: count < 6, is_selected: false, is_revealed };
            ui.push_id(index, |ui| card(ui, look, header, |ui| self.form.record(ui, item, hidden)));
            hidden.iter().zip([name, color]).for_each(|(key, value)| {
                param(item, key).into_iter().for_each(|own| *own = value.clone())
            });
        }
        match asked {
            Some(Reorder::Swap(a, b)) => items.swap(a, b),
            Some(Reorder::Remove(index)) => drop(items.remove(index)),
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_band_shows_hides_no_other_and_gets_no_warning() {
        let plain =
            World::from_ron("World(height: [Noise(size: 900, range: (-50, 200))])").unwrap();
        for world in [plain, World::preset("level").unwrap()] {
            let mut recipe = world.recipe().clone();
            let index = add_band(&world, &mut recipe);
            let world = World::new(&recipe).unwrap();
            assert!(world.warnings().is_empty(), "{:?}", world.warnings());
            let grid = recipe.map.size(64u32).grid().unwrap();
            let mut bands = vec![0.0; grid.count()];
            let shape = world.preview(&world.unbaked_shader_data());
            shape
                .sampler(&[landform::Channel::Band])
                .unwrap()
                .fill(&grid, &mut [&mut bands])
                .unwrap();
            let count = |band: usize| bands.iter().filter(|&&own| own == band as f32).count();
            assert!(count(index) > 200 && count(world.bands().len() - 1) > 200);
        }
    }
}
