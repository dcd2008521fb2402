use super::*;
use crate::app::host::Delivery;
use crate::app::maps::Maps;
use crate::desktop::RecipeFile;
use crate::files::files_for_test;
use crate::sketch;
use crate::values::param;
use std::hash::{DefaultHasher, Hash, Hasher};

const TEXT: &str =
    "World(version: 3, seed: 1, height: [\nNoise(size: 900),\nTerrace(height: 9),\n])";
const GRID: &str = "ncols 2 nrows 2 cellsize 900 5 6 7 8";
const END: StepLocation = StepLocation { stack: None, index: usize::MAX };

fn document() -> Document {
    Document::new(&World::from_ron(TEXT).unwrap(), "mine.ron")
}

fn with_seed(document: &Document, seed: u64) -> Value {
    let mut draft = document.draft().clone();
    *param(&mut draft, "seed").unwrap() = Value::Whole(seed);
    draft
}

fn add_map(document: &mut Document, name: &str) {
    let delivery = Delivery { files: files_for_test(&[(name, GRID)]), ..Delivery::default() };
    Maps::new(delivery, &Loader::new()).add(0, document, END);
}

#[test]
fn a_drag_is_one_step_of_the_history() {
    let mut document = document();
    (2..9).for_each(|seed| assert!(document.change(|recipe| recipe.seed = seed)));
    document.end_gesture();
    document.change(|recipe| recipe.seed = 20);
    let mut seeds = vec![];
    for step in [Document::undo, Document::undo, Document::undo, Document::redo] {
        step(&mut document);
        seeds.push(document.world.recipe().seed);
    }
    assert_eq!(seeds, [8, 1, 1, 8]);
}

#[test]
fn a_text_with_a_mistake_outlasts_every_other_change_and_comes_back_after_an_undo() {
    let mut document = document();
    let wrong = TEXT.replace("Noise", "Nois");
    document.retype(wrong.clone());
    assert_eq!(document.mistake.as_ref().unwrap().lines, [2]);
    document.edit(|recipe| recipe.seed = 5);
    assert!(!document.change(|recipe| recipe.seed = 5) && document.refusal.is_some());
    add_map(&mut document, "a.asc");
    document.refresh();
    assert!(document.text() == wrong && document.world.text() == TEXT && document.is_edited());
    document.undo();
    assert!(!document.is_edited() && document.mistake.is_none());
    document.redo();
    assert_eq!(document.text(), wrong);
}

#[test]
fn a_mistake_that_the_panel_makes_is_in_the_text_that_its_lines_refer_to() {
    let mut document = document();
    document.edit(|recipe| recipe.height[1].mask = Some("nowhere".into()));
    let line = document.mistake.as_ref().unwrap().lines[0];
    assert!(document.text().lines().nth(line - 1).unwrap().contains("nowhere"));
    document.edit(|recipe| recipe.height[1].mask = None);
    assert_eq!((document.text(), &document.mistake), (TEXT, &None));
}

#[test]
fn what_is_half_entered_is_part_of_the_text_and_a_word_stays_a_word() {
    let mut document = document();
    document.propose(with_seed(&document, 47), "47");
    assert!(document.text().contains("seed: 47") && document.is_edited());
    assert_eq!(document.world.recipe().seed, 1);
    document.withdraw();
    assert!(!document.is_edited());

    let seed = landform::schema::parse_seed("Atlantis");
    document.propose(with_seed(&document, seed), "Atlantis");
    document.commit();
    assert_eq!(document.text(), TEXT.replace("seed: 1", "seed: \"Atlantis\""));
    assert_eq!(document.world.recipe().seed, seed);
}

#[test]
fn the_selection_follows_its_step_through_typing_and_undo() {
    let mut document = document();
    let index = |document: &Document| document.selected.as_ref().map(|place| place.index);
    document.selected = Some(StepLocation { stack: None, index: 1 });
    for typed in ["Terr", "Terrace(height: 4),"] {
        document.retype(TEXT.replace("Noise(", &format!("{typed} Noise(")));
    }
    assert_eq!(index(&document), Some(2));
    document.undo();
    assert_eq!(index(&document), Some(1));
    document.retype(TEXT.replace("Terrace(height: 9)", "Power(exponent: 2)"));
    assert_eq!(index(&document), None);
}

#[test]
fn a_damaged_file_replaces_nothing_and_a_sound_one_is_read_again() {
    let mut document = document();
    add_map(&mut document, "a.asc");
    let before = document.to_stored();
    assert!(document.supply(&mut files_for_test(&[("a.asc", &GRID[..30])])).is_err());
    assert!(document.to_stored() == before && document.mistake.is_none());
    let mut files = files_for_test(&[("a.asc", &GRID.replace('5', "500")), ("b.asc", GRID)]);
    assert_eq!(document.supply(&mut files), Ok(vec!["a.asc".into()]));
    assert!(document.world.bounds()[1] > 400.0 && files.len() == 1);
}

#[test]
fn only_the_files_that_the_recipe_reads_are_shared_or_saved() {
    let mut document = document();
    add_map(&mut document, "private.txt");
    let tile = |x: u32| format!("ncols 2 nrows 2 xllcorner {x} yllcorner 0 cellsize 9 5 6 7 8");
    document.retype(
        r#"World(version: 3, height: [Heightmap(file: "tiles/*.asc")]) // "private.txt""#.into(),
    );
    for (name, x) in [("a.asc", 0), ("b.asc", 18)] {
        document.supply(&mut files_for_test(&[(name, &tile(x))])).unwrap();
    }
    assert_eq!(document.mistake, None);
    for files in [document.files_read(), document.files_to_save()] {
        assert_eq!(files.into_keys().collect::<Vec<_>>(), ["tiles/a.asc", "tiles/b.asc"]);
    }
}

#[test]
fn stored_work_that_gives_no_world_still_opens_whole() {
    let text = r#"World(height: [Heightmap(file: "a.asc")])"#;
    let stored = files_for_test(&[("mine.ron", text), ("a.asc", "cut off"), ("/unsaved", "")]);
    let document = Document::from_stored(Loader::new(), stored.clone());
    assert!(document.mistake.is_some() && document.text() == text);
    assert_eq!(document.to_stored(), stored);
}

/// What a user has made, and so expects to see: comments, and the samples of each sketch.
#[derive(Clone, Debug, Default, PartialEq)]
struct Made {
    comments: Vec<String>,
    sketches: Vec<(String, u64)>,
}

fn made(document: &Document) -> Made {
    let comments = document.text().lines().filter(|line| line.starts_with("//")).map(str::to_owned);
    let samples = |name: &str| {
        let mut hasher = DefaultHasher::new();
        let raster = document.sketch(name).unwrap_or_else(|| panic!("{name} is lost"));
        raster.values().iter().step_by(7).for_each(|value| value.to_bits().hash(&mut hasher));
        (name.to_owned(), hasher.finish())
    };
    Made {
        comments: comments.collect(),
        sketches: sketch::names_in(document.text()).map(samples).collect(),
    }
}

/// Typing, breaking, dragging, painting, undoing, dropping, saving, opening and reloading, in any
/// order. Only undo and redo may take anything away, and each of those must be reversible.
#[test]
fn no_typed_text_or_stroke_is_ever_lost_unasked() {
    const TYPO: &str = "height: [[";
    for seed in 0..12 {
        let folder = tempfile::tempdir().unwrap();
        let loader = Loader::new().folder(folder.path());
        let mut document = Document::open(loader.clone(), "mine.ron", TEXT.into(), Files::new());
        let mut file = RecipeFile::within(folder.path().to_owned());
        let mut log = Vec::new();
        for turn in 0..40 {
            let random = landform::schema::parse_seed(&format!("game {seed}, turn {turn}"));
            let action = random % 13;
            let number = (random >> 32) % 1000;
            log.push(action);
            let text = document.text().to_owned();
            let before = made(&document);
            let was_broken = text.contains(TYPO);
            let mut expected = before.clone();
            match action {
                0 => {
                    expected.comments.insert(0, format!("// note {turn}"));
                    document.retype(format!("// note {turn}\n{text}"));
                }
                1 if was_broken => document.retype(text.replace(TYPO, "height: [")),
                1 => document.retype(text.replace("height: [", TYPO)),
                2 => (0..3).for_each(|by| _ = document.change(|recipe| recipe.seed = number + by)),
                3 => {
                    document.raise_for_test([number as f64, 0.0]);
                    expected.sketches = made(&document).sketches;
                    assert_eq!(expected.sketches == before.sketches, was_broken, "{log:?}");
                }
                4 => {
                    document.propose(with_seed(&document, 1000 + turn), "");
                    assert!(
                        was_broken || document.text().contains(&format!("seed: {}", 1000 + turn))
                    );
                }
                5 | 6 if document.can_undo() => {
                    document.undo();
                    if action == 5 {
                        document.redo();
                    } else {
                        expected = made(&document);
                    }
                }
                7 if document.can_redo() && document.entry.is_none() => {
                    document.redo();
                    document.undo();
                }
                8 => add_map(&mut document, &format!("map{turn}.asc")),
                9 => {
                    _ = document
                        .supply(&mut files_for_test(&[(&format!("map{}.asc", number % 40), "cut")]))
                }
                10 | 11 => {
                    let path = folder.path().join(format!("place{}/mine.ron", number % 2));
                    file.save(&mut document, &loader, &path, true).unwrap();
                    assert_eq!(std::fs::read_to_string(&path).unwrap(), document.text());
                    assert!(!document.is_edited());
                    if action == 11 {
                        document = crate::desktop::open_recipe(&loader, &path).unwrap();
                    }
                }
                12 => {
                    let is_edited = document.is_edited();
                    document = Document::from_stored(
                        loader.clone().folder(&file.folder),
                        document.to_stored(),
                    );
                    assert_eq!(document.is_edited(), is_edited);
                }
                _ => {}
            }
            document.end_gesture();
            assert_eq!(made(&document), expected, "seed {seed}: {log:?}");
            if matches!(action, 5 | 7 | 9 | 12) || was_broken && matches!(action, 2 | 3 | 4 | 8) {
                assert_eq!(document.text(), text, "seed {seed}: {log:?}");
            }
            // Every raster that the text names must still be there.
            let mistake = &document.mistake;
            assert_eq!(
                mistake.is_some(),
                document.text().contains(TYPO),
                "seed {seed}: {log:?} {mistake:?}"
            );
        }
    }
}
