//! Pads: level ground for a village.
//!
//! A pad is a field that holds its outline, and each `Flatten` of the height that has that field as
//! its mask. One `Flatten` comes before `Erode`, whose `keep` protects the pad, and another follows
//! any step that would still roughen it.

use crate::app::edits::{StepLocation, is_read, slot, steps_mut, unused_name};
use landform::Recipe;
use landform::recipe::{Action, Flatten, Step, Use};

/// The field that holds the pads, for `Erode` to keep.
const KEPT: &str = "kept";

fn levels(step: &Step, field: &str) -> bool {
    matches!(step.action, Action::Flatten(_)) && step.mask.as_deref() == Some(field)
}

fn uses(step: &Step, field: &str) -> bool {
    matches!(&step.action, Action::Use(own) if own.field == field)
}

/// The height of the pad whose outline a step belongs to, if it does.
pub(super) fn height(recipe: &Recipe, place: &StepLocation) -> Option<f64> {
    let field = place.stack.as_deref()?;
    recipe.height.iter().rev().find_map(|step| match &step.action {
        Action::Flatten(flatten) if levels(step, field) => Some(flatten.height),
        _ => None,
    })
}

pub(super) fn set_height(recipe: &mut Recipe, place: &StepLocation, height: f64) {
    let Some(field) = &place.stack else { return };
    for step in recipe.height.iter_mut().filter(|step| levels(step, field)) {
        step.action = Step::from(Flatten::new(height)).action;
    }
}

/// Adds a pad, and returns the location of its outline.
pub(super) fn add(recipe: &mut Recipe, outline: Step, height: f64) -> StepLocation {
    let name = unused_name(recipe, "pad");
    recipe.fields.insert(name.clone(), vec![outline]);
    recipe.height.insert(slot(recipe, &None, "Flatten"), Flatten::new(height).mask(&name));
    keep_level(recipe, &name);
    StepLocation { stack: Some(name), index: 0 }
}

/// Protects every pad from the erosion and the weather that follow it.
pub(in crate::app) fn keep_pads_level(recipe: &mut Recipe) {
    let fields: Vec<_> = recipe.fields.keys().cloned().collect();
    fields.iter().for_each(|field| keep_level(recipe, field));
}

fn keep_level(recipe: &mut Recipe, field: &str) {
    let Some(last) = recipe.height.iter().rposition(|step| levels(step, field)) else { return };
    let can_keep = landform::internal::erosion_can_keep(recipe);
    for step in recipe.height[last..].iter_mut().filter(|_| can_keep) {
        if let Action::Erode(erode) = &mut step.action {
            let before = erode.keep.replace(KEPT.into()).filter(|own| own != KEPT);
            let kept = recipe.fields.entry(KEPT.into()).or_default();
            for field in before.as_deref().into_iter().chain([field]) {
                if !kept.iter().any(|step| uses(step, field)) {
                    kept.push(Use::new(field).into());
                }
            }
        }
    }
    let roughens = |step: &Step| match step.action {
        Action::Weather(_) => true,
        Action::Erode(_) => !can_keep,
        _ => false,
    };
    if let Some(rough) = recipe.height.iter().rposition(roughens).filter(|&rough| rough > last) {
        recipe.height.insert(rough + 1, recipe.height[last].clone());
    }
}

/// Removes a step. Removing the last step of a pad's outline removes the whole pad.
pub(in crate::app) fn remove_step(recipe: &mut Recipe, place: &StepLocation) {
    let is_pad = height(recipe, place).is_some();
    let Some(steps) = steps_mut(recipe, &place.stack).filter(|steps| place.index < steps.len())
    else {
        return;
    };
    steps.remove(place.index);
    if let Some(field) = place.stack.as_ref().filter(|_| is_pad && steps.is_empty()) {
        remove_field(recipe, field);
    }
}

/// Removes a field, and if it is a pad all that was added for it. A pad that a band or another step
/// still reads stays as an empty field.
pub(in crate::app) fn remove_field(recipe: &mut Recipe, field: &str) {
    recipe.fields.remove(field);
    if !recipe.height.iter().any(|step| levels(step, field)) {
        return;
    }
    recipe.height.retain(|step| !levels(step, field));
    if let Some(kept) = recipe.fields.get_mut(KEPT) {
        kept.retain(|step| !uses(step, field));
    }
    if recipe.fields.get(KEPT).is_some_and(Vec::is_empty) {
        recipe.fields.remove(KEPT);
        for step in &mut recipe.height {
            if let Action::Erode(erode) = &mut step.action {
                erode.keep.take_if(|own| own == KEPT);
            }
        }
    }
    if is_read(recipe, field) {
        recipe.fields.insert(field.to_owned(), Vec::new());
    }
}

#[cfg(test)]
mod tests {
    use super::super::pieces::Placement;
    use super::*;
    use crate::app::restructure::Edit;
    use crate::app::tools::Piece;
    use crate::app::{Document, catalogue};
    use crate::scene::{Camera, Lens};
    use landform::World;

    const TEXT: &str =
        "World(version: 3, map: (extent: 1000), height: [Noise(size: 900, range: (40, 60))])";

    fn with_pad(text: &str) -> (Document, StepLocation) {
        let mut document = Document::new(&World::from_ron(text).unwrap(), "");
        let placement = Placement { points: vec![[0.0; 2]], size: 60.0, ground: 46.0 };
        let place = Piece::Pad.place(&mut document, &placement).unwrap();
        (document, place)
    }

    fn heights(document: &Document) -> [f32; 4] {
        [[0.0, 0.0], [25.0, 0.0], [-25.0, 0.0], [0.0, 25.0]]
            .map(|[x, z]| document.world.height_at(x, z))
    }

    #[test]
    fn a_pad_stays_level_whatever_is_added_after_it() {
        for version in ["version: 1", "version: 2", "version: 3"] {
            let (mut document, place) = with_pad(&TEXT.replace("version: 3", version));
            let placement = Placement { points: vec![[150.0, 0.0]], size: 400.0, ground: 50.0 };
            Piece::Mountain.place(&mut document, &placement).unwrap();
            document.raise_for_test([40.0, 0.0]);
            let world = document.world.clone();
            let lens = Lens::new(&Camera::overview(&world), [16, 9], &world, |_, _| 0.0);
            let erode = (version != "version: 1").then_some("Erode");
            for name in erode.into_iter().chain(["Ridges", "Weather"]) {
                catalogue::add(&mut document, None, catalogue::kind(name).unwrap(), &lens).unwrap();
                assert_eq!(heights(&document), [46.0; 4], "{version} {name}");
            }
            document.change(|recipe| set_height(recipe, &place, 70.0));
            assert_eq!(heights(&document), [70.0; 4], "{version}");
        }
    }

    #[test]
    fn the_bin_of_a_pad_s_field_or_outline_removes_the_whole_pad() {
        let text = TEXT.replace("])", ", Erode(cell: 32)])");
        for edit in [Edit::RemoveField("pad1".into()), Edit::RemoveStep(Some("pad1".into()), 0)] {
            let (mut document, _) = with_pad(&text);
            let mut draft = document.draft().clone();
            edit.apply(&mut draft);
            document.apply(draft);
            assert_eq!(document.mistake, None);
            assert_eq!(document.world.recipe(), &Recipe::from_ron(&text).unwrap());
        }
    }
}
