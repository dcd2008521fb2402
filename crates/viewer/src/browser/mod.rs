//! The viewer in a browser: a canvas, downloads and web workers.

mod bundle;
mod canvas;
mod page;
mod shelf;
mod work;

use crate::app::Document;
use crate::host::{Host, Outcome, Report, Request};
use crate::job::{Job, Worker};
use crate::task::{Reply, Task};
use egui::Ui;
use landform::{Loader, World};
use page::Files;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::Duration;
use web_time::Instant;

/// How long each frame works on chores.
const CHORES: Duration = Duration::from_millis(8);
/// Names that no real file has, for what else is remembered.
const TYPED: &str = "/typed";
const UNSAVED: &str = "/unsaved";

thread_local! {
    /// Each says when it has finished.
    static TO_DO: RefCell<VecDeque<Box<dyn FnMut() -> bool>>> = RefCell::default();
    /// The rasters of the document.
    static RASTERS: RefCell<Files> = RefCell::default();
}

fn has_chores() -> bool {
    TO_DO.with_borrow(|chores| !chores.is_empty())
}

fn do_chores() {
    let start = Instant::now();
    while start.elapsed() < CHORES
        && let Some(mut chore) = TO_DO.with_borrow_mut(VecDeque::pop_front)
    {
        if !chore() {
            TO_DO.with_borrow_mut(|chores| chores.push_back(chore));
        }
    }
}

#[derive(Default)]
pub(crate) struct Browser {
    /// Every raster that the user has given.
    given: Files,
    /// A recipe that waits for its rasters, or for the document to be given up, and those that came with it.
    offered: Files,
    /// The user is choosing a recipe, and has given up the document for it.
    is_opening: bool,
    /// The text for which `RASTERS` holds, and the state that is remembered.
    shelved: String,
    remembered: Option<(String, Option<String>, bool)>,
    outcome: Option<Outcome>,
}

fn problem(title: &'static str, text: impl ToString) -> Outcome {
    Outcome::Report(Report::new(title, text))
}

impl Browser {
    /// The document's recipe and its rasters.
    fn files(document: &Document) -> Files {
        let mut files = RASTERS.with_borrow(Files::clone);
        files.insert(document.stem() + ".ron", document.world.text().as_bytes().into());
        files
    }

    fn open(&mut self) -> Outcome {
        const TITLE: &str = "It could not be opened";
        let (recipes, rasters): (Files, Files) =
            self.offered.clone().into_iter().partition(|(name, _)| shelf::is_recipe(name));
        let Some((name, recipe)) = recipes.first_key_value().filter(|_| recipes.len() == 1) else {
            self.offered.clear();
            return problem(TITLE, "Give one recipe, whose name ends in .ron, with its rasters.");
        };
        let missing = shelf::missing(recipe, &rasters);
        if !missing.is_empty() {
            return problem(
                TITLE,
                format!(
                    "{name} also needs these files. Drop them on this page:\n{}",
                    missing.join("\n")
                ),
            );
        }
        self.offered.clear();
        match shelf::supply(Loader::new().name(name), recipe, &rasters).ron_bytes(recipe) {
            Ok(world) => {
                self.given.extend(rasters);
                Outcome::Opened(Box::new(Document::new(&world, name)))
            }
            Err(error) => problem(TITLE, error),
        }
    }

    fn receive(&mut self, files: Files, document: &mut Document) -> Outcome {
        let is_opening = std::mem::take(&mut self.is_opening);
        if files.keys().any(|name| shelf::is_recipe(name)) {
            self.offered = files;
            return if is_opening { self.open() } else { Outcome::Offered };
        }
        let wanted = self.offered.iter().filter(|(name, _)| shelf::is_recipe(name));
        if wanted
            .flat_map(|(_, recipe)| Loader::imports(recipe))
            .any(|file| files.keys().any(|name| file.contains('*') || file.ends_with(name)))
        {
            self.offered.extend(files);
            return Outcome::Offered;
        }
        let companions: Vec<_> = files.keys().flat_map(|name| Loader::companions(name)).collect();
        let first = files.keys().find(|name| !companions.contains(name)).cloned();
        let text = document.world.text().to_owned();
        document.set_loader(|loader| shelf::supply(loader, text.as_bytes(), &files));
        self.given.extend(files);
        self.shelved.clear();
        self.remembered = None;
        match first {
            Some(name)
                if Loader::imports(text.as_bytes()).iter().any(|file| file.ends_with(&name)) =>
            {
                Outcome::Notice(format!("Read {name} again"))
            }
            Some(name) => Outcome::Imported(name),
            None => Outcome::Cancelled,
        }
    }

    /// Goes on with the work from before a reload.
    fn resume(&mut self, mut files: Files) -> Outcome {
        let [typed, unsaved] = [TYPED, UNSAVED].map(|name| files.remove(name));
        self.offered = files;
        let mut outcome = self.open();
        if let Outcome::Opened(document) = &mut outcome {
            unsaved.into_iter().for_each(|_| document.mark_unsaved());
            typed
                .into_iter()
                .for_each(|text| document.retype(String::from_utf8_lossy(&text).into()));
        }
        outcome
    }

    fn hear(&mut self, document: &mut Document) -> Option<Outcome> {
        let news = page::take()?;
        let (kind, value) = (news.get(0).as_string()?, news.get(1));
        Some(match &*kind {
            "work" => self.resume(page::from_js(&value)),
            "files" => match bundle::unpack(page::from_js(&value)) {
                Ok(files) => self.receive(files, document),
                Err(error) => problem("The zip could not be opened", error),
            },
            "link" => match bundle::from_link(&value.as_string()?) {
                Ok(files) => {
                    self.offered = files;
                    Outcome::Offered
                }
                Err(error) => problem(
                    "The link is damaged",
                    format!(
                        "It may have been cut short. Ask for it again, or for the recipe's file.\n({error})"
                    ),
                ),
            },
            _ => problem("The browser has refused", value.as_string()?),
        })
    }

    fn remember(&mut self, document: &Document) {
        let typed = document.typed.as_ref().map(|(text, _)| text.clone());
        let state = Some((document.world.text().to_owned(), typed.clone(), document.is_edited()));
        if self.remembered != state {
            self.remembered = state;
            let mut files = Self::files(document);
            files.extend(typed.map(|text| (TYPED.into(), text.as_bytes().into())));
            files.extend(document.is_edited().then(|| (UNSAVED.into(), [].into())));
            page::remember(page::to_js(&files));
        }
    }

    fn save(document: &mut Document) -> Outcome {
        let files = Self::files(document);
        let (ending, bytes) = match files.len() {
            1 => (".ron", Ok(document.world.text().into())),
            _ => (".zip", bundle::pack(&files)),
        };
        let name = document.stem() + ending;
        match bytes {
            Ok(bytes) => page::download(&name, bytes),
            Err(error) => return problem("It was not saved", error),
        }
        document.mark_saved();
        Outcome::Saved(name + " among your downloads")
    }
}

impl Host for Browser {
    const CAN_QUIT: bool = false;

    fn start(world: &World, task: Task) -> Job<Reply> {
        RASTERS.with_borrow(|files| work::start(world, task, files))
    }

    fn repeat<T: Send + 'static>(
        mut step: impl FnMut(&Worker<T>) -> bool + Send + 'static,
    ) -> Job<T> {
        let (job, worker) = Job::new();
        TO_DO.with_borrow_mut(|chores| {
            chores.push_back(Box::new(move || !worker.is_wanted() || step(&worker)))
        });
        job
    }

    fn request(&mut self, request: Request, document: &mut Document) {
        self.is_opening = matches!(request, Request::Open);
        self.outcome = match request {
            Request::Open | Request::Import => return page::pick(),
            Request::OpenOffered => Some(self.open()),
            Request::Save | Request::SaveAs => Some(Self::save(document)),
            Request::Export => {
                let start = |files: &Files| {
                    work::start_export(&document.world, files, document.stem() + "-maps.zip")
                };
                Some(Outcome::Exporting(RASTERS.with_borrow(start)))
            }
            Request::Screenshot(png) => {
                page::download(&(document.stem() + ".png"), png);
                None
            }
        };
    }

    fn detach(&mut self) {
        self.offered.clear();
    }

    fn is_asking(&self) -> bool {
        false
    }

    fn show_buttons(&mut self, ui: &mut Ui, document: &Document) {
        const LONGEST_SHOWN: usize = 3000;
        if !ui.button("Share").on_hover_text("Copies a link that holds this world").clicked() {
            return;
        }
        self.outcome = Some(
            match bundle::to_link(&Self::files(document)).map(|payload| page::link(&payload)) {
                Ok(link) => {
                    ui.ctx().copy_text(link.clone());
                    let long = format!(
                        "With its rasters it has {} characters, which not every app takes.",
                        link.len()
                    );
                    problem(
                        "The link is on the clipboard",
                        if link.len() > LONGEST_SHOWN { long } else { link },
                    )
                }
                Err(error) => problem("There can be no link", error),
            },
        );
    }

    fn show_destination(&mut self, ui: &mut Ui, document: &Document) {
        ui.label("Download");
        ui.label(document.stem() + "-maps.zip");
        ui.end_row();
    }

    fn show(&mut self, ui: &Ui, document: &mut Document) -> Option<Outcome> {
        work::watch();
        do_chores();
        let outcome = self.outcome.take().or_else(|| self.hear(document));
        let shown = if let Some(Outcome::Opened(opened)) = &outcome { opened } else { &*document };
        if self.shelved != shown.world.text() {
            shown.world.text().clone_into(&mut self.shelved);
            RASTERS.set(shelf::needed(shown, &self.given));
        }
        if outcome.is_none() && !ui.input(|input| input.pointer.any_down()) {
            self.remember(document);
        }
        outcome
    }
}
