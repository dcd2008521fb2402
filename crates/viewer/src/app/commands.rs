//! The commands that menus, buttons and keys give, and their shortcuts.

use super::edits::Stack;
use super::maps::Purpose;
use super::tools::{Brush, Piece, Tool};
use crate::scene::Mode;
use egui::{Context, Key, KeyboardShortcut, Modifiers};
use landform::schema::Description;

/// The recipe of a new world: open sea, with the erosion and the bands that land will need.
pub(super) const BLANK: &str = include_str!("blank.ron");

/// An action that a menu, a button or a key asks for.
#[derive(Clone, PartialEq)]
pub(super) enum Command {
    Quit,
    /// Quits without asking about unsaved changes.
    Close,
    New,
    Open,
    Recent,
    AskToReplace,
    /// Opens the offered document. With `discards`, the host need not keep the present one.
    Replace {
        discards: bool,
    },
    /// Opens the delivered elevation map with this index by itself.
    OpenMap(usize),
    /// Adds the delivered elevation map with this index to the open document.
    AddMap(usize),
    /// Makes the delivered elevation map with this index the style of the open document's land.
    StyleWithMap(usize),
    Preset(&'static str),
    /// Saves, and then runs the given command.
    Save(Option<Box<Self>>),
    SaveAs,
    Share,
    AskExport,
    Export {
        forces: bool,
    },
    Screenshot,
    Undo,
    Redo,
    NewSeed,
    AskSeed,
    Seed(u64),
    AskStep(Stack),
    AddStep(Stack, &'static Description),
    /// Asks for an elevation map.
    Import(Purpose),
    NewestVersion,
    KeepVersion,
    ShowText,
    /// Takes the last refusal off the banner.
    Dismiss,
    Tool(Tool),
    Mode(Mode),
    /// Starts walking at a point, or along a road that is within the given metres of it.
    WalkFrom([f64; 2], f64),
    Overview,
    Play,
    Panel,
    Help,
}

/// The keyboard shortcuts. Those with more modifiers come first, so that they match first.
fn keys() -> Vec<(Modifiers, Key, Command)> {
    let command = Modifiers::COMMAND;
    let shifted = Modifiers::COMMAND | Modifiers::SHIFT;
    let bare = Modifiers::NONE;
    vec![
        (shifted, Key::S, Command::SaveAs),
        (shifted, Key::Z, Command::Redo),
        (command, Key::S, Command::Save(None)),
        (command, Key::N, Command::New),
        (command, Key::O, Command::Open),
        (command, Key::E, Command::AskExport),
        (command, Key::Z, Command::Undo),
        (command, Key::Y, Command::Redo),
        (command, Key::Q, Command::Quit),
        (bare, Key::F12, Command::Screenshot),
        (bare, Key::H, Command::Help),
        (bare, Key::F1, Command::Help),
        (bare, Key::N, Command::NewSeed),
        (bare, Key::P, Command::Panel),
        (bare, Key::Space, Command::Play),
        (bare, Key::Home, Command::Overview),
        (bare, Key::Num1, Command::Mode(Mode::Orbit)),
        (bare, Key::Num2, Command::Mode(Mode::Fly)),
        (bare, Key::Num3, Command::Mode(Mode::Walk)),
        (bare, Key::Num4, Command::Mode(Mode::Map)),
        (bare, Key::V, Command::Tool(Tool::Look)),
        (bare, Key::T, Command::Tool(Tool::Handles)),
        (bare, Key::R, Command::Tool(Tool::Place(Piece::Road))),
        (bare, Key::B, Command::Tool(Tool::Brush(Brush::Raise))),
        (bare, Key::M, Command::Tool(Tool::Ruler)),
    ]
}

/// The commands whose keys were pressed. A text box keeps the bare keys. It never gets undo, since
/// its own history could bring back the text of another document.
pub(super) fn shortcuts(context: &Context, is_typing: bool) -> Vec<Command> {
    let pressed = keys().into_iter().filter(|(modifiers, key, _)| {
        !(is_typing && modifiers.is_none())
            && context.input_mut(|input| input.consume_key(*modifiers, *key))
    });
    let taken = pressed.map(|(_, key, command)| {
        // If Ctrl is let go before S, that must not move the camera.
        context.input_mut(|input| input.keys_down.remove(&key));
        command
    });
    taken.collect()
}

impl Command {
    /// The command's shortcut, in this operating system's names for the keys.
    pub fn keys(&self, context: &Context) -> String {
        let own = keys().into_iter().find(|(.., command)| command == self);
        let is_mac = context.os().is_mac();
        let name = |(modifiers, key, _)| {
            KeyboardShortcut::new(modifiers, key).format(&egui::ModifierNames::NAMES, is_mac)
        };
        own.map(name).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use egui::os::OperatingSystem;

    #[test]
    fn keys_have_the_system_s_own_names() {
        let context = Context::default();
        for (system, name) in [(OperatingSystem::Mac, "Cmd+S"), (OperatingSystem::Nix, "Ctrl+S")] {
            context.set_os(system);
            assert_eq!(Command::Save(None).keys(&context), name);
        }
    }

    #[test]
    fn the_blank_world_is_all_sea_and_has_no_warning_once_it_has_a_mountain() {
        let world = landform::World::from_ron(BLANK).unwrap();
        assert!((0..40).all(|step| world.height_at(f64::from(step) * 50.0, 0.0) < 0.0));
        let peak = "Circle(radius: 9, blend: 2000, value: 700), Erode(cell";
        let world = landform::World::from_ron(&BLANK.replace("Erode(cell", peak)).unwrap();
        assert_eq!(world.warnings(), []);
    }
}
