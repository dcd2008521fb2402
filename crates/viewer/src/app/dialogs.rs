//! Questions that wait for an answer.

use super::browser::Browser;
use super::{App, Command, controls};
use crate::job::Job;
use crate::seeds::thumbnail;
use landform::World;
use landform::recipe::Engine;
use std::path::PathBuf;
use three_d::egui::{self, ColorImage, TextureHandle, Ui};

const THUMBNAILS: u64 = 12;
const THUMBNAIL_SIDE: u32 = 132;

pub(super) enum Dialog {
    Help,
    Open(Browser),
    /// Each of these goes on with the command that needed the saving.
    SaveAs(Browser, Option<Box<Command>>),
    Overwrite(PathBuf, Option<Box<Command>>),
    Unsaved(Box<Command>),
    Export(Browser, Option<Engine>),
    Seeds(Seeds),
    /// A title and a text.
    Report(&'static str, String),
}

pub(super) struct Seeds {
    first: u64,
    job: Job<crate::Result<image::RgbImage>>,
    pictures: Vec<TextureHandle>,
}

impl Seeds {
    /// They show the land before erosion, which takes no time.
    pub fn new(world: &World, first: u64) -> Self {
        let world = world.preview(&world.unbaked_shader_data());
        let job = Job::start(move |worker| {
            let seeds = (0..THUMBNAILS)
                .map(|index| first.wrapping_add(index))
                .take_while(|_| worker.report(0.0));
            seeds.for_each(|seed| worker.send(thumbnail(&world.with_seed(seed), THUMBNAIL_SIDE)));
        });
        Self { first, job, pictures: Vec::new() }
    }

    fn show(&mut self, ui: &mut Ui, world: &World) -> Option<Command> {
        while let Some(Ok(picture)) = self.job.poll() {
            let picture = ColorImage::from_rgb([THUMBNAIL_SIDE as usize; 2], &picture);
            self.pictures.push(ui.ctx().load_texture("seed", picture, Default::default()));
        }
        if !self.job.is_done() {
            ui.ctx().request_repaint_after_secs(0.05);
        }
        let (mut chosen, size) = (None, egui::Vec2::splat(THUMBNAIL_SIDE as f32));
        egui::Grid::new("seeds").min_col_width(size.x + 8.0).min_row_height(size.y + 26.0).show(
            ui,
            |ui| {
                for index in 0..THUMBNAILS {
                    let seed = self.first.wrapping_add(index);
                    ui.vertical(|ui| {
                        if self.pictures.get(index as usize).is_some_and(|picture| {
                            ui.add(egui::Button::image((picture.id(), size))).clicked()
                        }) {
                            chosen = Some(Command::Seed(seed));
                        }
                        ui.small(format!("seed {seed}"));
                    });
                    if index % 4 == 3 {
                        ui.end_row();
                    }
                }
            },
        );
        if ui.button("More seeds").clicked() {
            *self = Self::new(world, self.first.wrapping_add(THUMBNAILS));
        }
        chosen
    }
}

impl App {
    pub(super) fn show_dialog(&mut self, ui: &Ui) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let (mut answer, mut is_closed) = (None, false);
        let modal = egui::Modal::new("dialog".into()).show(ui.ctx(), |ui| {
            ui.set_width(if matches!(dialog, Dialog::Seeds(_) | Dialog::Report(..)) {
                590.0
            } else {
                400.0
            });
            answer = self.contents(ui, &mut dialog);
            ui.separator();
            let is_question = !matches!(dialog, Dialog::Help | Dialog::Report(..));
            is_closed = ui.button(if is_question { "Cancel" } else { "Close" }).clicked();
        });
        match answer {
            Some(command) => self.run(command),
            None if is_closed || modal.should_close() => {}
            None => self.dialog = Some(dialog),
        }
    }

    fn contents(&self, ui: &mut Ui, dialog: &mut Dialog) -> Option<Command> {
        match dialog {
            Dialog::Help => {
                ui.heading("Controls");
                egui::Grid::new("help").striped(true).show(ui, |ui| {
                    for (keys, effect) in controls::HELP {
                        ui.strong(keys);
                        ui.label(effect);
                        ui.end_row();
                    }
                });
                ui.weak(
                    "Point at a parameter for its help. Right-click a size to set x and z apart.",
                );
                None
            }
            Dialog::Report(title, text) => {
                ui.heading(*title);
                egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| ui.monospace(&*text));
                None
            }
            Dialog::Open(browser) => {
                ui.heading("Open a recipe");
                browser.show(ui, "Open").map(Command::Open)
            }
            Dialog::SaveAs(browser, then) => {
                ui.heading("Save the recipe");
                let path = browser.show(ui, "Save")?;
                let path =
                    if path.extension().is_none() { path.with_extension("ron") } else { path };
                Some(Command::SaveTo { path, overwrite: false, then: then.take() })
            }
            Dialog::Overwrite(path, then) => {
                ui.heading("Replace the file?");
                ui.label(format!("{} holds something other than what was opened here. Saving would replace that.", path.display()));
                ui.horizontal(|ui| {
                    match [
                        ui.button("Replace it").clicked(),
                        ui.button("Save under another name").clicked(),
                    ] {
                        [true, _] => Some(Command::SaveTo {
                            path: path.clone(),
                            overwrite: true,
                            then: then.take(),
                        }),
                        [_, other] => other.then(|| Command::SaveAs(then.take())),
                    }
                })
                .inner
            }
            Dialog::Unsaved(then) => {
                ui.heading("Save your changes?");
                ui.label(format!("{} has changes that are not saved.", self.document.title()));
                ui.horizontal(|ui| {
                    match [ui.button("Save").clicked(), ui.button("Discard them").clicked()] {
                        [true, _] => Some(Command::Save(Some(then.clone()))),
                        [_, discard] => discard.then(|| Command::Discard(then.clone())),
                    }
                })
                .inner
            }
            Dialog::Export(browser, engine) => {
                ui.heading("Export into a folder");
                ui.horizontal_wrapped(|ui| {
                    let own = if self.document.world.recipe().exports.is_empty() {
                        "Maps and mesh"
                    } else {
                        "The recipe's exports"
                    };
                    ui.radio_value(engine, None, own);
                    for known in [Engine::Unreal, Engine::Unity, Engine::Godot, Engine::Blender] {
                        ui.radio_value(engine, Some(known), format!("{known:?}"));
                    }
                });
                browser.show(ui, "Export").map(|folder| Command::Export(folder, *engine))
            }
            Dialog::Seeds(seeds) => {
                ui.heading("Pick a seed");
                seeds.show(ui, &self.document.world)
            }
        }
    }
}
