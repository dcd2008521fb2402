//! Choosing a file or a folder.

use std::path::{Path, PathBuf};
use three_d::egui::{self, Ui};

const MOST_LISTED: usize = 2000;

pub(super) struct Browser {
    folder: PathBuf,
    /// What is typed: a name within the folder, or a whole path.
    name: String,
    /// Each folder and recipe, and whether it is a file.
    entries: Vec<(bool, String)>,
    is_fresh: bool,
}

impl Browser {
    pub fn new(folder: &Path, name: &str) -> Self {
        let folder = std::path::absolute(folder.join(".")).unwrap_or_default();
        let entry = |entry: std::fs::DirEntry| {
            let (name, is_file) = (entry.file_name().into_string().ok()?, !entry.path().is_dir());
            (!name.starts_with('.') && (!is_file || name.to_lowercase().ends_with(".ron")))
                .then_some((is_file, name))
        };
        let mut entries: Vec<_> = folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(entry)
            .take(MOST_LISTED)
            .collect();
        entries.sort_by_key(|(is_file, name)| (*is_file, name.to_lowercase()));
        Self { folder, name: name.to_owned(), entries, is_fresh: true }
    }

    /// The path, once the button called `action` or Enter has been pressed.
    pub fn show(&mut self, ui: &mut Ui, action: &str) -> Option<PathBuf> {
        let (mut entered, mut accepted) = (None, false);
        ui.horizontal(|ui| {
            if ui.button("⬆").on_hover_text("The folder above").clicked() {
                entered = self.folder.parent().map(Path::to_owned);
            }
            ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
        });
        egui::ScrollArea::vertical().max_height(200.0).auto_shrink(false).show(ui, |ui| {
            for (is_file, name) in &self.entries {
                let row = ui.selectable_label(
                    *name == self.name,
                    format!("{} {name}", if *is_file { "🗋" } else { "🗀" }),
                );
                accepted |= *is_file && row.double_clicked();
                match (row.clicked(), is_file) {
                    (true, true) => self.name.clone_from(name),
                    (true, false) => entered = Some(self.folder.join(name)),
                    _ => {}
                }
            }
        });
        ui.horizontal(|ui| {
            let line = ui.add(egui::TextEdit::singleline(&mut self.name).desired_width(280.0));
            accepted |= line.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            accepted |= ui.button(action).clicked();
            if std::mem::take(&mut self.is_fresh) {
                line.request_focus();
            }
        });
        if let Some(folder) = entered {
            *self = Self::new(&folder, &self.name);
        }
        (accepted && !self.name.trim().is_empty()).then(|| self.folder.join(self.name.trim()))
    }
}
