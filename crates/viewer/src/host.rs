//! All that the viewer needs of the place where it runs: a desktop, or a browser.
//!
//! The clipboard and the input reach it through `egui`, and the clock through `web-time`.

use crate::app::Document;
use crate::job::{Job, Worker};
use crate::task::{Reply, Task};
use landform::World;

/// What the user wants done with files.
pub(crate) enum Request {
    Open,
    /// Opening what was [offered](Outcome::Offered).
    OpenOffered,
    Save,
    SaveAs,
    /// Choosing a raster for a `Heightmap`.
    Import,
    /// Writing the recipe's exports.
    Export,
    /// Keeping the bytes of a PNG.
    Screenshot(Vec<u8>),
}

/// What came of a request.
pub(crate) enum Outcome {
    Opened(Box<Document>),
    /// A recipe has come unasked, by a drop or a link, and waits for the document to be given up.
    Offered,
    /// With what to call the place.
    Saved(String),
    /// What a `Heightmap` of this document should call the raster.
    Imported(String),
    Exporting(Job<Report>),
    Notice(String),
    Report(Report),
    Cancelled,
}

/// A text that the user must see.
pub(crate) struct Report {
    pub title: &'static str,
    pub text: String,
}

impl Report {
    pub fn new(title: &'static str, text: impl ToString) -> Self {
        Self { title, text: text.to_string() }
    }

    pub fn of_export(run: landform_export::Result<landform_export::Report>) -> Self {
        match run {
            Ok(report) => {
                let files = report.written.iter().map(|path| path.display().to_string());
                let lines: Vec<_> =
                    report.warnings.into_iter().chain(report.notes).chain(files).collect();
                Self::new("Exported", lines.join("\n"))
            }
            Err(error) => Self::new("The export failed", error),
        }
    }
}

pub(crate) trait Host {
    const CAN_QUIT: bool;

    /// Does long work, which may share no memory with the caller.
    fn start(world: &World, task: Task) -> Job<Reply>;

    /// Calls `step`, which takes a few milliseconds, until it says that it has finished.
    fn repeat<T: Send + 'static>(step: impl FnMut(&Worker<T>) -> bool + Send + 'static) -> Job<T>;

    /// The outcome comes from a later [`Self::show`].
    fn request(&mut self, request: Request, document: &mut Document);

    /// The document is now one that has no file.
    fn detach(&mut self);

    /// Whether it waits for the user's answer, so that keys are its own.
    fn is_asking(&self) -> bool;

    /// Its part of the top bar.
    fn show_buttons(&mut self, ui: &mut egui::Ui, document: &Document);

    /// Its part of the export dialog, which says where the files go.
    fn show_destination(&mut self, ui: &mut egui::Ui, document: &Document);

    /// Its part of each frame.
    fn show(&mut self, ui: &egui::Ui, document: &mut Document) -> Option<Outcome>;
}
