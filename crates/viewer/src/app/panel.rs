//! The side panel, in which the recipe is edited.

use super::edits::{Edit, Stack, param};
use super::form::{Form, Reorder, at_right, card, plain, reorder_buttons, text_line};
use crate::View;
use landform::recipe::Step;
use landform::schema::{Kind, Value};
use landform::{Recipe, World};
use three_d::egui::{self, RichText, Ui};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Tab {
    #[default]
    Terrain,
    Fields,
    Bands,
    Scatter,
    World,
}

struct Panel<'a> {
    form: Form,
    view: &'a mut View,
    edit: Option<Edit>,
}

pub(super) fn show(ui: &mut Ui, tab: &mut Tab, draft: &mut Value, world: &World, view: &mut View) {
    let tabs = [
        (Tab::Terrain, "Terrain"),
        (Tab::Fields, "Fields"),
        (Tab::Bands, "Bands"),
        (Tab::Scatter, "Scatter"),
        (Tab::World, "World"),
    ];
    ui.horizontal(|ui| {
        tabs.into_iter().for_each(|(own, name)| drop(ui.selectable_value(tab, own, name)))
    });
    ui.separator();
    let own = world.recipe().fields.keys().map(String::as_str);
    let form = Form {
        fields: own
            .chain(world.fields().filter(|name| !world.recipe().fields.contains_key(*name)))
            .map(str::to_owned)
            .collect(),
        bands: world.bands().iter().map(|band| band.name.clone()).collect(),
        extent: world.recipe().map.extent,
        heights: world.bounds().map(f64::from),
    };
    let mut panel = Panel { form, view, edit: None };
    egui::ScrollArea::vertical().id_salt(*tab as u8).auto_shrink(false).show(ui, |ui| match tab {
        Tab::Terrain => {
            param(draft, "height").into_iter().for_each(|steps| panel.steps(ui, None, steps))
        }
        Tab::Fields => panel.fields(ui, draft),
        Tab::Bands => {
            panel.records(ui, draft, "bands", "band");
            ui.add_space(8.0);
            panel.params(ui, draft, &["gradient"]);
        }
        Tab::Scatter => panel.records(ui, draft, "scatter", "tree or rock"),
        Tab::World => panel.params(ui, draft, &["map", "slope_step", "time", "duration"]),
    });
    panel.edit.into_iter().for_each(|edit| edit.apply(draft));
}

impl Panel<'_> {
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
            let (mut is_on, mut asked) =
                (param(step, "muted").is_some_and(|muted| *muted == Value::Flag(false)), None);
            let (was_on, mut eye) = (is_on, None);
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
            let body = |ui: &mut Ui| {
                drop(ui.add_enabled_ui(was_on, |ui| self.form.record(ui, step, &["muted"])))
            };
            ui.push_id((index, description.name), |ui| card(ui, true, header, body));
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
        ui.menu_button("➕ Add a step", |ui| {
            egui::Grid::new("steps").show(ui, |ui| {
                for row in Step::DESCRIPTIONS.chunks(3) {
                    for description in row {
                        if ui
                            .button(description.name)
                            .on_hover_text(plain(description.help))
                            .clicked()
                        {
                            self.edit = Some(Edit::AddStep(stack.clone(), description));
                        }
                    }
                    ui.end_row();
                }
            });
        });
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
                    if let Some(typed) = text_line(ui, name, 160.0) {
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
        ui.separator();
        if ui.button("➕ Add a field").clicked() {
            self.edit = Some(Edit::AddField);
        }
    }

    /// A list of things that have a name: the bands or the scatter.
    fn records(&mut self, ui: &mut Ui, draft: &mut Value, list: &str, noun: &str) {
        let Some(described) = Recipe::description().params().find(|param| param.name == list)
        else {
            return;
        };
        let (Kind::List(kind), Some(Value::List(items))) = (&described.kind, param(draft, list))
        else {
            return;
        };
        ui.label(RichText::new(plain(described.help)).weak());
        let (count, mut asked, is_band) = (items.len(), None, list == "bands");
        for (index, item) in items.iter_mut().enumerate() {
            let [mut name, mut color] = ["name", "color"]
                .map(|key| param(item, key).map_or(Value::None, |value| value.clone()));
            let header = |ui: &mut Ui| {
                if is_band {
                    self.form.value(ui, &Kind::Color, &mut color);
                }
                if let Value::Text(name) = &mut name
                    && let Some(typed) = text_line(ui, name, 130.0)
                {
                    self.edit = is_band.then(|| Edit::RenameBand(name.clone(), typed.clone()));
                    *name = typed;
                }
                at_right(ui, |ui| asked = asked.take().or(reorder_buttons(ui, index, count)));
            };
            let hidden = &["name", "color"][..1 + usize::from(is_band)];
            ui.push_id(index, |ui| {
                card(ui, count < 6, header, |ui| self.form.record(ui, item, hidden))
            });
            hidden.iter().zip([name, color]).for_each(|(key, value)| {
                param(item, key).into_iter().for_each(|own| *own = value.clone())
            });
        }
        match asked {
            Some(Reorder::Swap(a, b)) => items.swap(a, b),
            Some(Reorder::Remove(index)) => drop(items.remove(index)),
            None => {}
        }
        if ui.button(format!("➕ Add a {noun}")).clicked() {
            let mut item = self.form.blank(kind);
            let mut names = (1..).map(|number| {
                Value::Text(format!("{} {number}", if is_band { "band" } else { "tree" }))
            });
            let name = names.find(|name| {
                !items.iter_mut().any(|item| param(item, "name").is_some_and(|own| own == name))
            });
            param(&mut item, "name").zip(name).into_iter().for_each(|(own, name)| *own = name);
            // The last band takes what is left, so a new one goes before it.
            items.insert(items.len().saturating_sub(usize::from(is_band)), item);
        }
    }
}
