//! Elevation maps that the user has dropped or chosen: which files they are, and their recipes.

use super::Document;
use super::document::without_lines;
use super::edits::{StepLocation, insert, slot, steps};
use crate::app::host::Delivery;
use crate::files::{self, Files};
use crate::values::round_within;
use landform::recipe::{Action, Band, Color, Heightmap, Like, Map, Step};
use landform::{Loader, Recipe, World};
use std::collections::{BTreeMap, BTreeSet};

/// The most single files that are probed in one delivery, since each must be read in full.
const MAX_CHOICES: usize = 12;

/// The elevation maps among the files of one delivery.
pub(super) struct Maps {
    pub delivery: Delivery,
    pub choices: Vec<Choice>,
    /// How many files are not among the choices, since there are too many.
    pub omitted: usize,
}

/// What a map is wanted for.
#[derive(Clone, PartialEq)]
pub(super) enum Purpose {
    /// The file of the step at this location. An index past the end of the stack adds a `Heightmap`.
    Step(StepLocation),
    /// The file of a `Like`, which gives the land its style.
    Style,
}

/// A map that can be opened: one file, or several tiles that join.
pub(super) struct Choice {
    /// A path, or a pattern with a `*`.
    pub file: String,
    pub count: usize,
    /// Why the map cannot be read as it is.
    pub error: Option<String>,
    /// A loader that has the map in its cache.
    loader: Loader,
}

/// The `.json` metadata that Landform's exporter writes beside a file.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Sidecar {
    generator: String,
    layer: String,
    first_row: String,
    spacing: f64,
    range: Option<[f64; 2]>,
}

impl Sidecar {
    fn of(delivery: &Delivery, file: &str) -> Option<Self> {
        let sidecar: Self =
            serde_json::from_slice(&delivery.small_file(&format!("{file}.json"))?).ok()?;
        (sidecar.generator == "landform").then_some(sidecar)
    }

    fn holds_heights(&self) -> bool {
        self.layer == "height" && self.first_row == "north"
    }
}

impl Maps {
    /// Finds the maps in a delivery. Leaves out the files that only describe others, and the layers
    /// of an export that are no heights.
    pub fn new(delivery: Delivery, loader: &Loader) -> Self {
        let names: Vec<_> = delivery.files.keys().chain(&delivery.on_disk).cloned().collect();
        let describe = |name: &String| {
            [Loader::companions(name), vec![format!("{name}.json"), format!("{name}.aux.xml")]]
        };
        let described: BTreeSet<_> = names.iter().flat_map(describe).flatten().collect();
        let mut by_ending = BTreeMap::<String, Vec<String>>::new();
        for name in names.into_iter().filter(|name| !described.contains(name)) {
            if Sidecar::of(&delivery, &name).is_none_or(|sidecar| sidecar.holds_heights()) {
                let ending = name.rsplit('.').next().unwrap_or_default().to_lowercase();
                by_ending.entry(ending).or_default().push(name);
            }
        }

        let loader = loader.clone().folder(&delivery.folder);
        let choice = |file: &str, count: usize| {
            let selected = files::select(&delivery.files, &[file.to_owned()]);
            let loader = files::supply(loader.clone(), &selected);
            let probed = probe(&loader, file, &delivery, Map::new().extent).map(|(_, world)| world);
            let error = match &probed {
                Ok(world) if count > 1 && count_maps(world, &selected) > count => Some(
                    "other files in their folder fit this pattern too; move the tiles into a folder of their own".into(),
                ),
                probed => probed.as_ref().err().cloned(),
            };
            let loader = probed.map_or(loader, |world| world.loader());
            Choice { file: file.to_owned(), count, error, loader }
        };
        let mut choices = Vec::new();
        let mut singles = Vec::new();
        for group in by_ending.into_values() {
            let joined = pattern_of(&group).map(|pattern| choice(&pattern, group.len()));
            if joined.as_ref().is_none_or(|joined| joined.error.is_some()) {
                singles.extend(group);
            }
            choices.extend(joined);
        }
        choices.extend(singles.iter().take(MAX_CHOICES).map(|file| choice(file, 1)));
        choices.sort_by_key(|choice| choice.error.is_some());
        Self { choices, omitted: singles.len().saturating_sub(MAX_CHOICES), delivery }
    }

    /// Whether there is exactly one choice and it can be read, so that the user need not be asked.
    pub fn is_plain(&self) -> bool {
        matches!(&self.choices[..], [only] if only.error.is_none())
    }

    fn files_of(&self, choice: &Choice) -> Files {
        files::select(&self.delivery.files, std::slice::from_ref(&choice.file))
    }

    /// A document that shows one choice by itself.
    pub fn open(&self, index: usize) -> Document {
        let choice @ Choice { file, loader, .. } = &self.choices[index];
        let text = match probe(loader, file, &self.delivery, Map::new().extent) {
            Ok((step, world)) => recipe_for(step, &world),
            Err(_) => alone(Heightmap::new(&**file)).to_ron(),
        };
        let name = if choice.count > 1 { "tiles" } else { files::split(file).1 };
        Document::open(loader.clone(), name, text, self.files_of(choice))
    }

    /// The document's recipe, and the name under which it can read a choice. `None` if it has a mistake.
    fn attach(&self, choice: &Choice, document: &mut Document) -> Option<(Recipe, String)> {
        let recipe = Recipe::from_value(document.draft().clone())?;
        if !document.is_parsed() {
            document.refuse_for_mistake();
            return None;
        }
        let in_memory = self.files_of(choice);
        let prefix = match in_memory.is_empty() {
            true => self.delivery.prefix.clone(),
            false => document.hold(&choice.file, &in_memory),
        };
        Some((recipe, prefix + &choice.file))
    }

    /// Makes one choice the style of the land. It replaces the file of a `Like` with no mask, or else gets
    /// a new one.
    pub fn add_style(&self, index: usize, document: &mut Document) {
        let choice = &self.choices[index];
        let Some((recipe, file)) = self.attach(choice, document) else { return };
        let mut like = Like::new(file);
        if let Ok((step, _)) =
            probe(&choice.loader, &choice.file, &self.delivery, recipe.map.extent)
        {
            (like.spacing, like.range) = (step.spacing, step.range);
        }
        let is_style = |step: &Step| matches!(step.action, Action::Like(_)) && step.mask.is_none();
        let earlier = recipe.height.iter().rposition(is_style);
        let place =
            StepLocation { stack: None, index: earlier.unwrap_or(slot(&recipe, &None, "Like")) };
        document.edit(|recipe| match earlier {
            Some(index) => recipe.height[index] = like.into(),
            None => insert(recipe, &place, like.into()),
        });
        document.selected = Some(place);
    }

    /// Gives one choice to the step at `place`, or else adds a `Heightmap` for it to that stack.
    pub fn add(&self, index: usize, document: &mut Document, mut place: StepLocation) {
        let choice = &self.choices[index];
        let Some((recipe, file)) = self.attach(choice, document) else { return };
        let neighbour = || joined_with(document, &recipe, &place, &file);
        let existing = place.step(&recipe).map(|_| (place.clone(), file.clone(), None));
        if let Some((place, file, map)) = existing.or_else(neighbour) {
            document.edit(|recipe| {
                if let Some(Map { center, extent, .. }) = map.filter(|_| place.stack.is_none()) {
                    recipe.map.center = center;
                    recipe.map.extent = extent;
                }
                if let Some(own) = place.step_mut(recipe).and_then(files::file_of) {
                    *own = file;
                }
            });
            document.selected = Some(place);
            return;
        }

        let probed = probe(&choice.loader, &choice.file, &self.delivery, recipe.map.extent);
        let mut step = probed.map_or(Heightmap::new(""), |(step, _)| step);
        step.file = file;
        if step.spacing.is_some() {
            step.center = recipe.map.center;
        }
        // In a field a picture is a mask.
        step.range.take_if(|_| place.stack.is_some());
        place.index = slot(&recipe, &place.stack, "Heightmap");
        document.edit(|recipe| {
            insert(recipe, &place, step.into());
            if place == (StepLocation { stack: None, index: 0 })
                && recipe.version == Recipe::VERSION
            {
                soften_erosion(recipe);
            }
        });
        document.selected = Some(place);
    }
}

/// Leaves the depth of erosion to `Erode`, which is gentle on land that starts from an imported map.
fn soften_erosion(recipe: &mut Recipe) {
    for step in &mut recipe.height {
        if let Action::Erode(erode) = &mut step.action {
            erode.amount = None;
        }
    }
}

fn alone(step: Heightmap) -> Recipe {
    Recipe::new([step])
}

/// How many elevation files a world has read, from the disk and from memory, without their companions.
fn count_maps(world: &World, in_memory: &Files) -> usize {
    let on_disk = world.files().into_iter().map(|path| path.to_string_lossy().into_owned());
    let on_disk = on_disk.filter(|path| !files::has_ending(path, "ron"));
    let names: Vec<_> = on_disk.chain(in_memory.keys().cloned()).collect();
    let companions: BTreeSet<_> = names.iter().flat_map(|name| Loader::companions(name)).collect();
    names.iter().filter(|name| !companions.contains(*name)).count()
}

/// Reads a file, and returns a step for it with the world of that step alone. A file with no stated
/// size is scaled to `extent`, and a picture is made a tenth as high as that.
fn probe(
    loader: &Loader,
    file: &str,
    delivery: &Delivery,
    extent: f64,
) -> Result<(Heightmap, World), String> {
    let read = |loader: &Loader, step: &Heightmap| loader.recipe(&alone(step.clone()));
    let mut step = Heightmap::new(file);
    let sidecar = Sidecar::of(delivery, file);
    let mut world = match read(loader, &step) {
        Ok(world) => world,
        Err(error) => {
            let unit =
                read(loader, &step.clone().spacing(1.0)).map_err(|_| without_lines(error))?;
            let spacing = extent / unit.imported_map().map_or(1.0, |map| map.extent);
            let stated = sidecar.as_ref().map(|sidecar| sidecar.spacing);
            step.spacing = Some(stated.unwrap_or(round_within(spacing, spacing / 1000.0)));
            read(&unit.loader(), &step).map_err(without_lines)?
        }
    };
    let [low, high] = world.bounds();
    if low >= 0.0 && high <= 1.0 && world.georeference().is_none() {
        let stated = sidecar.map(|sidecar| sidecar.range);
        step.range = stated.unwrap_or(Some([0.0, round_within(extent / 10.0, extent / 100.0)]));
        world = read(&world.loader(), &step).map_err(without_lines)?;
    }
    Ok((step, world))
}

/// The text of a recipe that shows a map whole and unchanged, coloured by its own heights.
fn recipe_for(step: Heightmap, world: &World) -> String {
    let [low, high] = world.bounds().map(f64::from);
    let shore = low.max(0.0).min(high);
    let relief = (high - shore).max(1.0);
    let round = |metres: f64| round_within(metres, relief / 200.0);
    let level = |share: f64| round(shore + share * relief);
    let band = |name: &str, color: u32| Band::new(name, Color::rgb(color));
    let mut bands = Vec::new();
    let table = round(low - 0.04 * relief);
    match table > 0.0 {
        true => bands.push(band("outside", 0x6b6f75).below(level(-0.02))),
        false => bands.push(band("sea", 0x2a7fa0).below(0.0)),
    }
    bands.extend([
        band("rock", 0x8a8175).steeper_than(42.0).slope_blend(12.0),
        band("heights", 0xb9ab8e).above(level(0.72)).blend(round(0.25 * relief)),
        band("upland", 0x96905e).above(level(0.4)).blend(round(0.3 * relief)),
        band("lowland", 0x5f7f45),
    ]);
    let step = step.outside(table);
    let map = map_within(&step, world);
    let slope_step = round_within(map.extent / 1000.0, map.extent / 10_000.0).clamp(0.01, 1e5);
    let advice = match step.spacing {
        Some(_) => "// Check `spacing` and `range`, which the file itself does not state.\n",
        None => "",
    };
    let recipe = alone(step).map(map).slope_step(slope_step).bands(bands);
    format!(
        "// An elevation map, on level ground at the height `outside`.\n{advice}{}",
        recipe.to_ron()
    )
}

/// The map that shows all of an import. The import's default map is rounded outwards, so the first
/// and last samples of an export could lie on the ground outside.
fn map_within(step: &Heightmap, world: &World) -> Map {
    let rounded = world.imported_map().unwrap_or_else(Map::new);
    let Ok(bounded) = world.loader().recipe(&alone(step.clone())) else { return rounded };
    let [x, z] = rounded.center;
    let is_inside = |[x, z]: [f64; 2]| bounded.height_at(x, z) == world.height_at(x, z);
    let fits = |half: f64| {
        let axes = [[[x - half, z], [x + half, z]], [[x, z - half], [x, z + half]]];
        axes.into_iter().any(|ends| ends.into_iter().all(is_inside))
    };
    let mut extents = [0.0, 1.0, 2.0].into_iter().map(|cut| rounded.extent - cut);
    let extent = extents.find(|&extent| extent > 0.0 && fits(extent / 2.0));
    rounded.clone().extent(extent.unwrap_or(rounded.extent))
}

/// If `file` is a further tile of an import in `place`'s stack, returns that import's location, a
/// pattern that reads all the tiles, and the map that shows them.
fn joined_with(
    document: &Document,
    recipe: &Recipe,
    place: &StepLocation,
    file: &str,
) -> Option<(StepLocation, String, Option<Map>)> {
    steps(recipe, &place.stack)?.iter().enumerate().find_map(|(index, step)| {
        let Action::Heightmap(step) = &step.action else { return None };
        let pattern = pattern_of(&[step.file.clone(), file.to_owned()])?;
        let read = |file: &String| {
            let mut step = step.clone();
            step.file = file.clone();
            step.outside = None;
            let names = std::slice::from_ref(file);
            let world = document.loader_for(names).recipe(&alone(step)).ok()?;
            world.georeference()?;
            Some((count_maps(&world, &document.files_for(file)), world))
        };
        let apart = read(&step.file)?.0 + read(&file.to_owned())?.0;
        let (_, world) = read(&pattern).filter(|(together, _)| *together == apart)?;
        let mut joined = step.clone();
        joined.file.clone_from(&pattern);
        let map = Some(map_within(&joined, &world));
        Some((StepLocation { stack: place.stack.clone(), index }, pattern, map))
    })
}

/// The narrowest pattern that fits each of several paths, with at most one `*` in each part.
fn pattern_of(paths: &[String]) -> Option<String> {
    let parts: Vec<Vec<&str>> = paths.iter().map(|path| path.split('/').collect()).collect();
    let [first, others @ ..] = &parts[..] else { return None };
    if others.iter().all(|other| other == first)
        || others.iter().any(|other| other.len() != first.len())
    {
        return None;
    }
    let part = |index: usize| {
        let own = first[index];
        let all = || parts.iter().map(move |path| path[index]);
        if all().all(|other| other == own) {
            return own.to_owned();
        }
        let cuts = || (0..=own.len()).filter(|&at| own.is_char_boundary(at));
        let head =
            cuts().rfind(|&at| all().all(|other| other.starts_with(&own[..at]))).unwrap_or(0);
        let fits = |at: usize| all().all(|other| other[head..].ends_with(&own[at..]));
        let tail = cuts().find(|&at| at >= head && fits(at)).unwrap_or(own.len());
        format!("{}*{}", &own[..head], &own[tail..])
    };
    Some((0..first.len()).map(part).collect::<Vec<_>>().join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::files_for_test;
    use landform_export::{Exporter, usual_exports};

    /// An ASCII grid that is 9 km wide.
    fn tile(south: u32, height: u32) -> String {
        let row = format!("{height} {height} {height} {}\n", height + 300);
        format!("ncols 4\nnrows 2\nxllcorner 400000\nyllcorner {south}\ncellsize 3000\n{row}{row}")
    }

    fn maps(files: Files) -> Maps {
        Maps::new(Delivery { files, ..Delivery::default() }, &Loader::new())
    }

    #[test]
    fn a_map_opens_by_itself_whole_true_and_in_several_colours() {
        let maps = maps(files_for_test(&[("alps.asc", &tile(5_000_000, 2500))]));
        assert!(maps.is_plain());
        let world = maps.open(0).world;
        assert_eq!(world.recipe().map.extent, 9000.0);
        assert_eq!([-4500.0, 4500.0].map(|x| world.height_at(x, 1500.0)), [2500.0, 2800.0]);
        let bands = [-4400.0, 4400.0, 9000.0].map(|x| world.band_at(x, 0.0).unwrap().name.clone());
        assert_eq!(bands, ["lowland", "heights", "outside"]);
        assert_eq!(world.warnings(), []);
    }

    #[test]
    fn the_edges_of_its_map_lie_on_it_whatever_its_width() {
        let text = tile(0, 2500).replace("cellsize 3000", "cellsize 30.1");
        let world = maps(files_for_test(&[("alps.asc", &text)])).open(0).world;
        let half = world.recipe().map.extent / 2.0;
        assert!(half > 44.0 && [-half, half].iter().all(|&x| world.height_at(x, 0.0) >= 2500.0));
    }

    #[test]
    fn tiles_join_whether_they_come_together_or_one_after_the_other() {
        let [south, north] = [tile(5_000_000, 100), tile(5_006_000, 700)];
        let [south, north] = [("dem.asc", &*south), ("north_dem.asc", &*north)];
        let together = maps(files_for_test(&[south, north])).open(0);
        let mut in_turn = maps(files_for_test(&[north])).open(0);
        let mut later = files_for_test(&[south]);
        assert_eq!(in_turn.supply(&mut later), Ok(vec![]));
        maps(later).add(0, &mut in_turn, StepLocation { stack: None, index: usize::MAX });
        for document in [together, in_turn] {
            let heights = [-4500.0, 4500.0].map(|z| document.world.height_at(-4500.0, z));
            assert_eq!(heights, [700.0, 100.0], "{}", document.text());
            assert_eq!(document.files_read().len(), 2);
        }
    }

    #[test]
    fn a_map_that_is_chosen_for_a_step_replaces_no_earlier_one_of_its_name() {
        let mut document = maps(files_for_test(&[("dem.asc", &tile(0, 100))])).open(0);
        let first = StepLocation { stack: None, index: 0 };
        maps(files_for_test(&[("dem.asc", &tile(0, 700))])).add(0, &mut document, first);
        assert_eq!(document.world.height_at(-4500.0, 0.0), 700.0);
        document.undo();
        assert_eq!(document.world.height_at(-4500.0, 0.0), 100.0);
    }

    #[test]
    fn the_pattern_of_new_tiles_does_not_take_in_a_file_that_was_added_earlier() {
        let mut document = maps(files_for_test(&[("private.asc", &tile(12_000, 9))])).open(0);
        document.retype("World(version: 3, height: [])".into());
        let tiles = files_for_test(&[("a.asc", &tile(0, 100)), ("b.asc", &tile(6000, 700))]);
        maps(tiles).add(0, &mut document, StepLocation { stack: None, index: usize::MAX });
        assert_eq!(document.files_read().into_keys().collect::<Vec<_>>(), ["2/a.asc", "2/b.asc"]);
    }

    #[test]
    fn a_map_that_the_land_starts_from_takes_the_amount_of_erode_away() {
        let text = "World(version: 3, height: [Erode(amount: 0.9, cell: 500)])";
        let mut document = Document::open(Loader::new(), "", text.into(), Files::new());
        let end = StepLocation { stack: None, index: usize::MAX };
        maps(files_for_test(&[("dem.asc", &tile(0, 700))])).add(0, &mut document, end);
        let text = document.text();
        assert!(text.contains("dem.asc") && text.ends_with("Erode(cell: 500)])"), "{text}");
    }

    #[test]
    fn each_file_that_is_no_map_says_why() {
        let maps = maps(files_for_test(&[
            ("a.asc", &tile(0, 9)),
            ("cut.asc", &tile(0, 9)[..70]),
            ("notes.pdf", "%PDF"),
        ]));
        let listed: Vec<_> =
            maps.choices.iter().map(|own| (&*own.file, own.error.is_some())).collect();
        assert_eq!(
            listed,
            [("a.asc", false), ("*.asc", true), ("cut.asc", true), ("notes.pdf", true)]
        );
    }

    #[test]
    fn an_export_opens_as_its_heights_at_their_true_size() {
        let text = "World(version: 3, map: (extent: 640, size: 65), height: [Noise(size: 500, range: (100, 300))])";
        let world = World::from_ron(text).unwrap();
        let report =
            Exporter::new(&world, "").in_memory(1 << 28).run(&usual_exports(&world)).unwrap();
        let file = |(path, bytes): (std::path::PathBuf, Vec<u8>)| {
            (path.display().to_string(), bytes.into())
        };
        let maps = maps(report.contents.into_iter().map(file).collect());
        assert!(maps.is_plain());
        let opened = maps.open(0).world;
        for [x, z] in [[-320.0, -320.0], [50.0, 120.0], [320.0, 0.0]] {
            assert!((opened.height_at(x, z) - world.height_at(x, z)).abs() < 0.01);
        }
    }

    #[test]
    fn a_picture_that_says_nothing_of_its_size_covers_the_map_that_it_is_added_to() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("ramp.png");
        image::GrayImage::from_fn(5, 5, |x, _| [x as u8 * 60].into()).save(&path).unwrap();
        let loader = Loader::new().folder(folder.path());
        let text = "World(version: 3, map: (extent: 2000), height: [])";
        let mut document = Document::open(loader.clone(), "", text.into(), Files::new());
        let on_disk = vec!["ramp.png".into()];
        let delivery = Delivery { on_disk, folder: folder.path().into(), ..Delivery::default() };
        Maps::new(delivery, &loader).add(
            0,
            &mut document,
            StepLocation { stack: None, index: usize::MAX },
        );
        assert_eq!(document.mistake, None);
        let [west, east] = [-1000.0, 1000.0].map(|x| document.world.height_at(x, 0.0));
        assert!(west == 0.0 && (east - 200.0 * 240.0 / 255.0).abs() < 0.01, "{west} {east}");
    }

    #[test]
    fn a_pattern_keeps_what_its_paths_have_in_common() {
        let pattern =
            |paths: &[&str]| pattern_of(&paths.iter().map(|&path| path.into()).collect::<Vec<_>>());
        assert_eq!(pattern(&["N34W118.hgt", "N34W119.hgt"]).unwrap(), "N34W11*.hgt");
        assert_eq!(pattern(&["12/2138/1.png", "12/2139/1.png"]).unwrap(), "12/213*/1.png");
        assert_eq!(pattern(&["é.tif", "éé.tif"]).unwrap(), "é*.tif");
        assert_eq!(pattern(&["a.tif", "b/a.tif"]), None);
    }
}
