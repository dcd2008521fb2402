//! Finding the step behind each finding, by muting steps from the last one up until it is gone.

use super::survey::Probe;
use super::{FaultKind, Finding, World, jumps, lists};
use crate::build::{Role, Version};
use crate::edits::Edits;
use crate::recipe::{Recipe, Step};
use crate::world::Environment;
use landform_core::base::{Error, Progress, Result};
use std::collections::BTreeSet;

/// A finding was there before a step if it had this fraction of its size, since a step can scale it.
const MIN_EARLIER_SHARE: f32 = 0.25;

/// A finding, and the index in `height` of the step at fault. `None` stands for the edits, and the
/// index after the last for the sites and their roads.
pub(super) type Blamed = (Option<usize>, Finding);

/// What can be at fault, from the last applied to the first: the edits as `None`, and the steps
/// from the first that makes water or a road. An exempt `Erode` hides the steps above it.
pub(in crate::world) fn audited_steps(world: &World) -> Vec<Option<usize>> {
    let recipe = world.recipe();
    let role = |index: usize| recipe.height[index].behaviour().role();
    let is_exempt = |index: usize| {
        role(index) == Some(Role::Erosion)
            && !Version::new(recipe.version).is_some_and(Version::erodes_by_the_rules_of_water)
    };
    let mut order = world.0.compiled.order.iter().copied();
    let first = order.find(|&index| {
        !recipe.height[index].muted
            && matches!(role(index), Some(Role::Erosion | Role::Water | Role::Road))
    });
    // The pads and the roads of sites come after all steps.
    let works = (!recipe.sites.is_empty()).then_some(Some(recipe.height.len()));
    let Some(first) = first else { return Vec::from_iter(works) };
    let steps = order.rev().chain([first]).filter(|&index| !recipe.height[index].muted);
    let edits = (!world.edits().is_empty()).then_some(None);
    edits
        .into_iter()
        .chain(works)
        .chain(steps.take_while(|&index| !is_exempt(index)).map(Some))
        .collect()
}

/// Pairs each finding with its step. It leaves out what was there before all of `steps`, and the
/// jumps that a step asks for.
pub(super) fn assign(
    world: &World,
    steps: &[Option<usize>],
    lists: &lists::Check,
    mut findings: Vec<Finding>,
    progress: Progress<'_>,
) -> Result<Vec<Blamed>> {
    let environment = Environment { edits: Edits::new(), ..world.0.environment.clone() };
    let mut recipe = world.recipe().clone();
    let mut after = Probe::new(world);
    let mut blamed = Vec::new();
    for &step in steps {
        if findings.is_empty() {
            break;
        }
        progress(0.0).then_some(()).ok_or(Error::Cancelled)?;
        match step.map(|index| recipe.height.get_mut(index)) {
            Some(Some(step)) => step.muted = true,
            Some(None) => (recipe.sites, recipe.networks) = (vec![], vec![]),
            None => {}
        }
        let earlier = World::build(recipe.clone(), environment.clone())?;
        let before = Probe::new(&earlier);
        let mut remains = remaining(&earlier, &before, lists, &findings, progress)?;
        let role = step.and_then(|index| recipe.height.get(index)?.behaviour().role());
        if !matches!(role, Some(Role::Erosion | Role::Water)) {
            excuse_untouched([&before, &after], &findings, &mut remains)?;
        }
        for (finding, remains) in std::mem::take(&mut findings).into_iter().zip(remains) {
            // The lists are the recipe's, and edits may add water or take it away.
            let is_edited = step.is_none()
                && matches!(
                    finding.kind,
                    FaultKind::UnlistedWater
                        | FaultKind::MissingWater
                        | FaultKind::DeadEnd
                        | FaultKind::RisingRiver
                );
            if remains {
                findings.push(finding);
            } else if !is_edited && !is_asked_for(world.recipe(), step, &finding, &after)? {
                blamed.push((step, finding));
            }
        }
        after = before;
    }
    Ok(blamed)
}

/// Whether each finding is in a world with fewer steps too.
fn remaining(
    earlier: &World,
    probe: &Probe,
    lists: &lists::Check,
    findings: &[Finding],
    progress: Progress<'_>,
) -> Result<Vec<bool>> {
    let key = |finding: &Finding| (finding.kind, finding.at.map(f64::to_bits));
    let mut listed = BTreeSet::new();
    if findings.iter().any(|finding| finding.other.is_none()) {
        listed.extend(lists.run(earlier, progress)?.iter().map(key));
    }
    let pairs = findings.iter().flat_map(|own| [own.at, own.other.unwrap_or(own.at)]);
    let samples = probe.at(&pairs.collect::<Vec<_>>())?;
    let remains = findings.iter().zip(samples.chunks(2)).map(|(finding, pair)| {
        let is_large = |size: f32| size > MIN_EARLIER_SHARE * finding.size;
        match finding.other {
            Some(_) => pair[0].against(pair[1], finding.kind).is_some_and(is_large),
            None => listed.contains(&key(finding)),
        }
    });
    Ok(remains.collect())
}

/// Marks as remaining each disagreement with a list at which a step changes no sample. Any step can
/// shift the points of a list, so that the same fault is found at other positions.
fn excuse_untouched(probes: [&Probe; 2], findings: &[Finding], remains: &mut [bool]) -> Result<()> {
    let places: Vec<_> = findings.iter().map(|finding| finding.at).collect();
    let [before, after] = probes.map(|probe| probe.at(&places));
    for ((finding, remains), (before, after)) in
        findings.iter().zip(remains).zip(before?.into_iter().zip(after?))
    {
        let is_about_list =
            matches!(finding.kind, FaultKind::MissingWater | FaultKind::UnlistedWater);
        *remains |= is_about_list && before == after;
    }
    Ok(())
}

/// Whether a finding is a jump or a cliff in the ground that its step or an edit means to make.
/// `after` reads the world just after that step.
fn is_asked_for(
    recipe: &Recipe,
    step: Option<usize>,
    finding: &Finding,
    after: &Probe,
) -> Result<bool> {
    let (FaultKind::GroundJump, Some(other)) = (finding.kind, finding.other) else {
        return Ok(false);
    };
    let Some(index) = step else { return Ok(true) };
    let Some(step) = recipe.height.get(index) else { return Ok(false) };
    let makes_cliffs = matches!(step.behaviour().role(), None | Some(Role::Surface));
    Ok(asks_for_jumps(recipe, step)
        || makes_cliffs && !jumps::is_sheer(after, [finding.at, other])?)
}

/// Whether a step asks for jumps, itself or through a field that it reads.
fn asks_for_jumps(recipe: &Recipe, step: &Step) -> bool {
    let mut seen = BTreeSet::new();
    let mut pending = vec![step];
    while let Some(step) = pending.pop() {
        if !step.muted && step.behaviour().asks_for_jumps() {
            return true;
        }
        for (_, name) in crate::compile::fields_read(step) {
            pending.extend(
                recipe.fields.get(&name).filter(|_| seen.insert(name)).into_iter().flatten(),
            );
        }
    }
    false
}
