//! The viewer on a desktop: a window, files and threads, and what works with no window.

mod context;
mod file;
mod gpu;
mod sheet;
mod still;
mod window;

#[cfg(test)]
pub(crate) use context::headless_for_test;
pub use gpu::Gpu;
pub use sheet::seed_sheet;
pub use still::Renderer;
pub use window::view;

use crate::app::Document;
use crate::host::{Host, Outcome, Report, Request};
use crate::job::{Job, Worker};
use crate::task::{Reply, Task};
use egui::Ui;
use egui_file_dialog::{DialogState, FileDialog};
use file::{RecipeFile, SaveError};
use landform::World;
use landform_export::{Exporter, usual_exports, write_whole};
use std::path::{Path, PathBuf};

pub(crate) struct Desktop {
    file: RecipeFile,
    picker: Option<(Pick, FileDialog)>,
    /// The file that the user is asked about replacing.
    occupied: Option<PathBuf>,
    /// The folder for exports, if it is not the usual one.
    destination: Option<PathBuf>,
    /// A recipe that has been dropped on the window.
    offered: Option<PathBuf>,
    outcome: Option<Outcome>,
}

#[derive(Clone, Copy)]
enum Pick {
    Recipe,
    NewRecipe,
    Raster,
    Destination,
}

/// Runs on a pool of its own, so that the window's parallel work never queues behind it.
fn spawn<T: Send + 'static>(work: impl FnOnce(&Worker<T>) + Send + 'static) -> Job<T> {
    let (job, worker) = Job::new();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
    std::thread::spawn(move || match pool {
        Ok(pool) => pool.install(move || work(&worker)),
        Err(_) => work(&worker),
    });
    job
}

impl Desktop {
    fn new(path: Option<PathBuf>, document: &mut Document) -> Self {
        let file = RecipeFile::new(path, document);
        Self { file, picker: None, occupied: None, destination: None, offered: None, outcome: None }
    }

    /// Looks at the document's files, and says whether they have changed.
    fn watch(&mut self, document: &mut Document) -> bool {
        self.file.watch(document)
    }

    fn destination(&self, document: &Document) -> PathBuf {
        let usual = || self.file.folder().join(format!("{}-maps", document.stem()));
        self.destination.clone().unwrap_or_else(usual)
    }

    fn pick(&mut self, pick: Pick, document: &Document) {
        let folder = std::path::absolute(self.file.folder().join(".")).unwrap_or_default();
        let dialog = FileDialog::new()
            .initial_directory(folder)
            .anchor(egui::Align2::CENTER_CENTER, egui::Vec2::ZERO);
        let mut dialog = match pick {
            Pick::Recipe => dialog
                .title("Open a recipe")
                .add_file_filter_extensions("Recipes", vec!["ron"])
                .default_file_filter("Recipes"),
            Pick::NewRecipe => {
                dialog.title("Save the recipe").default_file_name(&(document.stem() + ".ron"))
            }
            Pick::Raster => dialog.title("Choose an elevation map or a picture"),
            Pick::Destination => dialog.title("Export into a folder"),
        };
        match pick {
            Pick::Recipe | Pick::Raster => dialog.pick_file(),
            Pick::NewRecipe => dialog.save_file(),
            Pick::Destination => dialog.pick_directory(),
        }
        self.picker = Some((pick, dialog));
    }

    fn picked(&mut self, pick: Pick, path: &Path, document: &mut Document) -> Option<Outcome> {
        match pick {
            Pick::Recipe => Some(match document.world.loader().file(path) {
                Ok(world) => {
                    let mut opened = Document::new(&world, "");
                    *self = Self::new(Some(path.to_owned()), &mut opened);
                    Outcome::Opened(Box::new(opened))
                }
                Err(error) => Outcome::Report(Report::new("It could not be opened", error)),
            }),
            Pick::NewRecipe if path.extension().is_none() => {
                self.save(&path.with_extension("ron"), false, document)
            }
            Pick::NewRecipe => self.save(path, false, document),
            Pick::Raster => Some(Outcome::Imported(self.file.name_of(path))),
            Pick::Destination => {
                self.destination = Some(path.to_owned());
                None
            }
        }
    }

    fn save(&mut self, path: &Path, overwrite: bool, document: &mut Document) -> Option<Outcome> {
        match self.file.save(document, path, overwrite) {
            Ok(()) => Some(Outcome::Saved(path.display().to_string())),
            Err(SaveError::Failed(why)) => {
                Some(Outcome::Report(Report::new("It was not saved", why)))
            }
            Err(SaveError::WouldOverwrite) => {
                self.occupied = Some(path.to_owned());
                None
            }
        }
    }

    fn export(&self, document: &Document) -> Outcome {
        let world = document.world.clone();
        let folder = self.destination(document);
        Outcome::Exporting(spawn(move |worker| {
            let exporter =
                Exporter::new(&world, folder).progress(|share| worker.report(share as f32));
            worker.send(Report::of_export(exporter.run(&usual_exports(&world))));
        }))
    }

    fn screenshot(&self, png: &[u8], document: &Document) -> Outcome {
        let mut paths = (1..)
            .map(|number| self.file.folder().join(format!("{}-{number}.png", document.stem())));
        let path = paths.find(|path| !path.exists()).unwrap_or_default();
        match write_whole(&path, png) {
            Ok(()) => Outcome::Notice(format!("Saved {}", path.display())),
            Err(error) => Outcome::Report(Report::new("The screenshot was not saved", error)),
        }
    }

    fn ask_to_replace(&mut self, ui: &Ui, document: &mut Document) -> Option<Outcome> {
        let path = self.occupied.take()?;
        let modal = egui::Modal::new("replace".into()).show(ui.ctx(), |ui| {
            ui.set_width(400.0);
            ui.heading("Replace the file?");
            ui.label(format!(
                "{} holds something other than what was opened here. Saving would replace that.",
                path.display()
            ));
            let answers = ["Replace it", "Save under another name", "Cancel"];
            ui.horizontal(|ui| answers.map(|answer| ui.button(answer).clicked())).inner
        });
        match modal.inner {
            [true, ..] => return self.save(&path, true, document),
            [_, true, _] => self.pick(Pick::NewRecipe, document),
            [.., cancel] if cancel || modal.should_close() => return Some(Outcome::Cancelled),
            _ => self.occupied = Some(path),
        }
        None
    }

    fn ask_to_reload(&mut self, ui: &Ui, document: &mut Document) {
        let area = egui::Area::new("conflict".into()).anchor(egui::Align2::CENTER_TOP, [0.0, 70.0]);
        area.show(ui.ctx(), |ui| {
            egui::Frame::popup(ui.style()).show(ui, |ui| {
                let warning = "The file has changed on disk, and you have unsaved changes.";
                ui.colored_label(ui.visuals().warn_fg_color, warning);
                ui.horizontal(|ui| {
                    let load = ui.button("Load the file");
                    if load.on_hover_text("Undo brings your changes back").clicked() {
                        self.file.reload(document);
                    }
                    self.file.conflict &= !ui.button("Keep mine").clicked();
                });
            });
        });
    }
}

impl Host for Desktop {
    const CAN_QUIT: bool = true;

    fn start(world: &World, task: Task) -> Job<Reply> {
        let world = world.clone();
        spawn(move |worker| {
            task.run(&world, &|share| worker.report(share), |reply| worker.send(reply))
        })
    }

    fn repeat<T: Send + 'static>(
        mut step: impl FnMut(&Worker<T>) -> bool + Send + 'static,
    ) -> Job<T> {
        spawn(move |worker| while worker.is_wanted() && !step(worker) {})
    }

    fn request(&mut self, request: Request, document: &mut Document) {
        match (request, self.file.path.clone()) {
            (Request::Open, _) => self.pick(Pick::Recipe, document),
            (Request::OpenOffered, _) => {
                self.outcome =
                    self.offered.take().and_then(|path| self.picked(Pick::Recipe, &path, document));
            }
            (Request::Import, _) => self.pick(Pick::Raster, document),
            (Request::Save, Some(path)) => self.outcome = self.save(&path, false, document),
            (Request::Save | Request::SaveAs, _) => self.pick(Pick::NewRecipe, document),
            (Request::Export, _) => self.outcome = Some(self.export(document)),
            (Request::Screenshot(png), _) => self.outcome = Some(self.screenshot(&png, document)),
        }
    }

    fn detach(&mut self) {
        self.file = RecipeFile::default();
        self.destination = None;
    }

    fn is_asking(&self) -> bool {
        self.picker.is_some() || self.occupied.is_some()
    }

    fn show_buttons(&mut self, _: &mut Ui, _: &Document) {}

    fn show_destination(&mut self, ui: &mut Ui, document: &Document) {
        ui.label("Folder");
        ui.horizontal(|ui| {
            if ui.button("Change…").clicked() {
                self.pick(Pick::Destination, document);
            }
            ui.add(egui::Label::new(self.destination(document).display().to_string()).truncate());
        });
        ui.end_row();
    }

    fn show(&mut self, ui: &Ui, document: &mut Document) -> Option<Outcome> {
        if let Some(path) = ui.input(|input| input.raw.dropped_files.first()?.path.clone()) {
            if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ron")) {
                return self.picked(Pick::Raster, &path, document);
            }
            self.offered = Some(path);
            return Some(Outcome::Offered);
        }
        if self.file.conflict {
            self.ask_to_reload(ui, document);
        }
        if let Some((pick, mut dialog)) = self.picker.take() {
            match dialog.update(ui.ctx()).state().clone() {
                DialogState::Open => self.picker = Some((pick, dialog)),
                DialogState::Picked(path) => return self.picked(pick, &path, document),
                _ => return Some(Outcome::Cancelled),
            }
        }
        self.outcome.take().or_else(|| self.ask_to_replace(ui, document))
    }
}
