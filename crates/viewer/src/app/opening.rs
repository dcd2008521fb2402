//! Replacing the open document, and handling files that were dropped or picked.

use super::commands::BLANK;
use super::dialogs::Dialog;
use super::edits::StepLocation;
use super::maps::{Maps, Purpose};
use super::tools::{Piece, Tool};
use super::{App, Command, Document, entry};
use crate::app::host::{Delivery, Offer, Origin};
use crate::bundle::Bundle;
use crate::files::Files;
use crate::report::Report;
use crate::scene::Settings;

impl App {
    /// Opens a text that has no file, such as a preset.
    pub(super) fn open_text(&mut self, name: &str, text: &str) {
        let document = Document::open(self.loader.clone(), name, text.into(), Files::new());
        self.offer(Offer::new(document, Origin::Nowhere));
    }

    /// Opens a document, but asks first if that would lose work.
    pub(super) fn offer(&mut self, offer: Offer) {
        entry::close(&self.gui, &mut self.document);
        let is_safe = !self.document.is_edited() || offer.is_aside && self.host.is_keeping_work();
        self.offered = Some(offer);
        self.run(if is_safe {
            Command::Replace { discards: false }
        } else {
            Command::AskToReplace
        });
    }

    pub(super) fn replace(&mut self, discards: bool) {
        let Some(Offer { mut document, origin, .. }) = self.offered.take() else { return };
        if self.document.is_edited() && !discards && self.host.is_keeping_work() {
            self.notice = format!("{} is kept under File, Recent work", self.document.name);
        }
        self.host.attach(origin, &mut document, discards);
        self.designer = Default::default();
        self.offers_version = true;
        self.importing = None;
        self.dialog = None;
        self.document = document;
        self.shown = None;
        self.seconds = 0.0;
        self.reset_view();
        if self.document.text() == BLANK {
            self.designer.choose(Tool::Place(Piece::Island));
        }
    }

    /// Resets the view and the camera for a document's first world.
    pub(super) fn reset_view(&mut self) {
        let world = &self.document.world;
        self.settings.view = Settings::new(world).view;
        self.is_playing = !self.scene.is_software || world.recipe().is_animated();
        self.wants_overview = true;
        self.had_world = self.document.has_world();
        if !self.had_world {
            self.panel.turn_to_text();
        }
    }

    /// Handles delivered files. A recipe is opened, files that the text already names are read, and
    /// the rest are treated as elevation maps.
    pub(super) fn receive(&mut self, mut delivery: Delivery) {
        let purpose = self.importing.take().filter(|_| delivery.is_picked);
        match Bundle::new(&delivery.files) {
            Ok(None) => {}
            Ok(Some(Bundle { name, text, files })) => {
                let loader = self.loader.clone().folder(&delivery.folder);
                let document = Document::open(loader, &name, text, files);
                return self.offer(Offer::new(document, Origin::Folder(delivery.folder)));
            }
            Err(error) => return self.report(Report::new("It could not be opened", error)),
        }
        let is_for_a_step = match &purpose {
            Some(Purpose::Step(place)) => place.index != usize::MAX,
            Some(Purpose::Style) => true,
            None => false,
        };
        if !is_for_a_step {
            match self.document.supply(&mut delivery.files) {
                Ok(taken) if taken.is_empty() => {}
                Ok(taken) => {
                    self.notice = format!("Read {}", taken.join(", "));
                    if delivery.files.is_empty() && delivery.on_disk.is_empty() {
                        return;
                    }
                }
                Err(why) => return self.report(Report::new("Nothing was replaced", why)),
            }
        }

        let maps = Maps::new(delivery, &self.loader);
        if maps.choices.is_empty() {
            let advice =
                "Give a recipe, whose name ends in .ron, or a file of heights, such as a GeoTIFF.";
            return self.report(Report::new("There is nothing to open in that", advice));
        }
        let is_plain = maps.is_plain();
        self.maps = Some((maps, purpose.clone()));
        match purpose {
            Some(Purpose::Step(_)) if is_plain => self.run(Command::AddMap(0)),
            Some(Purpose::Style) if is_plain => self.run(Command::StyleWithMap(0)),
            _ => self.dialog = Some(Dialog::Maps),
        }
    }

    pub(super) fn open_map(&mut self, index: usize) {
        let Some((maps, _)) = self.maps.take() else { return };
        self.offer(Offer::new(maps.open(index), Origin::Folder(maps.delivery.folder)));
    }

    pub(super) fn add_map(&mut self, index: usize) {
        let Some((maps, purpose)) = self.maps.take() else { return };
        let place = match purpose {
            Some(Purpose::Step(place)) => place,
            Some(Purpose::Style) | None => StepLocation { stack: None, index: usize::MAX },
        };
        maps.add(index, &mut self.document, place);
        self.reveal_selection();
    }

    pub(super) fn style_with_map(&mut self, index: usize) {
        let Some((maps, _)) = self.maps.take() else { return };
        maps.add_style(index, &mut self.document);
        self.reveal_selection();
    }
}
