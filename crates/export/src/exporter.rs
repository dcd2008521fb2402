//! Running exports.

use crate::draft::{Draft, folder_of, sweep};
use crate::error::refuse;
use crate::format::Format;
use crate::guard::{Names, check_disk};
use crate::layer::Layer;
use crate::output::Output;
use crate::sidecar::Sidecars;
use crate::strips::{Rows, Strip};
use crate::{Error, Result, plan, writers};
use landform::recipe::Export;
use landform::{Channel, Grid, World};
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};

/// Each writer is a thread and an open file.
const MOST_WRITERS: usize = 32;

/// Something other than the CPU that works out samples, such as a GPU.
pub trait Evaluator {
    /// Fills one buffer for each channel, as [`landform::Sampler::fill`] does.
    ///
    /// # Errors
    /// With a message for the user.
    fn fill(
        &mut self,
        world: &World,
        channels: &[Channel],
        grid: &Grid,
        buffers: &mut [&mut [f32]],
    ) -> Result<(), String>;
}

/// What a run did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The files that it wrote, without the JSON beside each.
    pub written: Vec<PathBuf>,
    /// The tiles that were finished already.
    pub skipped: Vec<PathBuf>,
    /// What the user should know, such as how many samples were clipped.
    pub warnings: Vec<String>,
    /// The numbers for each engine's import dialog.
    pub notes: Vec<String>,
}

/// Writes files of one world into one folder.
pub struct Exporter<'a> {
    world: &'a World,
    folder: PathBuf,
    progress: Box<dyn Fn(f64) -> bool + Sync + 'a>,
    evaluator: Option<&'a mut dyn Evaluator>,
    /// In samples.
    done: f64,
    total: f64,
}

impl<'a> Exporter<'a> {
    /// The folder is made when the first file is written.
    pub fn new(world: &'a World, folder: impl AsRef<Path>) -> Self {
        let folder = folder.as_ref().to_owned();
        Self { world, folder, progress: Box::new(|_| true), evaluator: None, done: 0.0, total: 1.0 }
    }

    /// `progress` hears the share that is done, from 0 to 1, and cancels by returning `false`.
    #[must_use]
    pub fn progress(self, progress: impl Fn(f64) -> bool + Sync + 'a) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    /// Takes the samples from `evaluator`, which is called on this thread.
    #[must_use]
    pub fn evaluator(self, evaluator: &'a mut dyn Evaluator) -> Self {
        Self { evaluator: Some(evaluator), ..self }
    }

    /// Finds the mistakes in some exports, without looking at the disk.
    ///
    /// # Errors
    /// With each of them. One in the recipe's own `exports` is shown with its line.
    pub fn check(&self, exports: &[Export]) -> Result<()> {
        self.plan(exports).map(drop)
    }

    fn plan(&self, exports: &[Export]) -> Result<Vec<Output>> {
        let (mut outputs, mut names, mut problems) = (Vec::new(), Names::new(), Vec::new());
        let own = &self.world.recipe().exports;
        for (index, export) in exports.iter().enumerate() {
            let planned = plan::outputs(self.world, export, &self.folder).and_then(|own| {
                own.iter().try_for_each(|output| names.claim(output)).map(|()| own)
            });
            match planned {
                Ok(own) => outputs.extend(own),
                Err(error)
                    if own.get(index).is_some_and(|own| own.file == export.file)
                        && own.len() == exports.len() =>
                {
                    problems
                        .push(self.world.problem(&format!("/exports/{index}"), &error.to_string()));
                }
                Err(error) => return Err(error),
            }
            if outputs.len() > plan::MOST_FILES {
                refuse!(
                    "these exports are more than {} files; use larger tiles, or --shard",
                    plan::MOST_FILES
                );
            }
        }
        if problems.is_empty() {
            Ok(outputs)
        } else {
            Err(Error::World(landform::Error::Recipe(problems)))
        }
    }

    /// Writes the files. Those over the same samples share one evaluation.
    ///
    /// # Errors
    /// Mistakes, and sizes that fit neither the format nor the disk, are refused before anything is
    /// written. After any error, each file is either whole or as it was.
    pub fn run(mut self, exports: &[Export]) -> Result<Report> {
        let (mut report, sidecars) =
            (Report::default(), Sidecars::new(self.world, self.evaluator.is_some()));
        let (skipped, outputs): (Vec<_>, Vec<_>) =
            self.plan(exports)?.into_iter().partition(|output| sidecars.is_done(output));
        let strays = skipped
            .iter()
            .chain(&outputs)
            .filter_map(|output| plan::stray_tile(self.world, output));
        report.warnings.extend(strays.map(|path| {
            format!("{} and its like are left from an earlier export; remove them", path.display())
        }));
        report.skipped = skipped.into_iter().map(|output| output.path).collect();
        check_disk(self.world, &outputs, &self.folder)?;
        outputs
            .iter()
            .map(|output| folder_of(&output.path))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .for_each(sweep);
        if outputs.iter().any(|output| output.export.frames.is_some() || output.times.len() > 1) {
            report.warnings.extend(self.world.loop_warnings().iter().map(ToString::to_string));
        }

        let (passes, mut clipped) = (passes(&outputs), Vec::<(&Output, u64)>::new());
        self.total = passes.iter().map(|pass| pass[0].samples()).sum();
        for pass in passes {
            for (&output, (mut draft, count)) in pass.iter().zip(self.write(&pass)?) {
                let mut commit = || {
                    let Some(path) = output.sidecar_path() else { return Ok(None) };
                    let mut sidecar = Draft::new(&path)?;
                    sidecar.write_all(sidecars.text(output, count, draft.finish()?)?.as_bytes())?;
                    sidecar.finish()?;
                    Ok(Some(sidecar))
                };
                commit()
                    .and_then(|sidecar| {
                        draft.commit().and_then(|()| sidecar.map_or(Ok(()), Draft::commit))
                    })
                    .map_err(Error::writing(&output.path))?;
                report.written.push(output.path.clone());
                report.notes.extend((output.format == Format::Note).then(|| output.text.clone()));
                match clipped
                    .iter_mut()
                    .find(|(first, _)| Arc::ptr_eq(&first.export, &output.export))
                {
                    Some((_, total)) => *total += count,
                    None => clipped.push((output, count)),
                }
            }
        }
        report.warnings.extend(clipped.into_iter().filter(|(_, count)| *count > 0).map(
            |(output, count)| {
                let [low, high] = output
                    .range
                    .filter(|_| output.layer != Layer::Terrarium)
                    .unwrap_or([-32768.0, 32768.0]);
                format!(
                    "{}: {count} samples lie outside {low} to {high}, and were clipped",
                    output.export.file
                )
            },
        ));
        Ok(report)
    }

    fn proceed(&self, samples: f64) -> Result<()> {
        (self.progress)((self.done + samples) / self.total).then_some(()).ok_or(Error::Cancelled)
    }

    /// Each output's draft, and how many of its samples were clipped.
    fn write(&mut self, pass: &[&Output]) -> Result<Vec<(Draft, u64)>> {
        let (first, world) = (pass[0], &at_time(self.world, pass[0].times[0])?);
        let open = |output: &Output| Draft::new(&output.path).map_err(Error::writing(&output.path));
        if !first.format.is_sampled() {
            let mut draft = open(first)?;
            let result = writers::write_area(world, first, &mut draft, &|share| {
                self.proceed(share * first.samples())
            });
            self.done += first.samples();
            return result.map(|()| vec![(draft, 0)]);
        }
        let mut channels = Vec::new();
        std::thread::scope(|scope| {
            let (mut senders, mut writers) = (Vec::new(), Vec::new());
            for &output in pass {
                let planes = output.channels(world).into_iter().map(|channel| {
                    channels.iter().position(|known| *known == channel).unwrap_or_else(|| {
                        channels.push(channel);
                        channels.len() - 1
                    })
                });
                let ((sender, receiver), mut draft) = (sync_channel(1), open(output)?);
                let rows = Rows::new(receiver, planes.collect(), first.grid.size()[0]);
                senders.push(sender);
                let writer = std::thread::Builder::new().spawn_scoped(scope, move || {
                    match writers::write_samples(world, output, &mut draft, rows) {
                        Ok(clipped) => Ok((draft, clipped)),
                        Err(error) => Err(draft.explain(error)),
                    }
                });
                writers.push(writer.map_err(Error::writing(&output.path))?);
            }
            let border = pass.iter().any(|output| output.needs_border());
            let stopped = self.evaluate(first, &channels, border, senders)?;
            let mut results: Vec<_> = (pass.iter().zip(writers))
                .map(|(output, writer)| {
                    let result =
                        writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                    result.map_err(Error::writing(&output.path))
                })
                .collect();
            // The others failed only because this one did.
            results.swap(0, stopped.unwrap_or(0));
            results.into_iter().collect()
        })
    }

    /// Sends every strip to every writer. If one of them stops listening, it says which.
    fn evaluate(
        &mut self,
        first: &Output,
        channels: &[Channel],
        border: bool,
        senders: Vec<SyncSender<Arc<Strip>>>,
    ) -> Result<Option<usize>> {
        let ([width, height], step) =
            (first.grid.size(), Strip::rows_for(&first.grid, channels.len()));
        let mut sent = VecDeque::<Arc<Strip>>::new();
        for &time in &first.times {
            let world = at_time(self.world, time)?;
            let sampler = world.sampler(channels)?;
            for top in (0..height).step_by(step) {
                let rows = step.min(height - top);
                let window = first.grid.window([0, top as i64], [width, rows])?;
                let (progress, share) = (&self.progress, self.done / self.total);
                world.prepare(window.corners()[0], window.corners()[1], |_| progress(share))?;
                self.proceed(0.0)?;

                let spare = sent
                    .pop_front_if(|strip| Arc::strong_count(strip) == 1)
                    .and_then(Arc::into_inner);
                let mut strip = Strip { rows, border: border.into(), ..spare.unwrap_or_default() };
                let grid = if border { window.bordered() } else { window };
                strip.planes.resize(channels.len(), Vec::new());
                strip.planes.iter_mut().for_each(|plane| plane.resize(grid.count(), 0.0));
                let mut buffers: Vec<_> = strip.planes.iter_mut().map(Vec::as_mut_slice).collect();
                if let Some(evaluator) = &mut self.evaluator {
                    evaluator
                        .fill(&world, channels, &grid, &mut buffers)
                        .map_err(Error::Request)?;
                    if !buffers.iter().all(|buffer| buffer.iter().all(|value| value.is_finite())) {
                        refuse!("the GPU gave values that are not finite; export without --gpu");
                    }
                } else {
                    sampler.par_fill(&grid, &mut buffers)?;
                }
                let strip = Arc::new(strip);
                if let Some(stopped) =
                    senders.iter().position(|sender| sender.send(Arc::clone(&strip)).is_err())
                {
                    return Ok(Some(stopped));
                }
                sent.push_back(strip);
                self.done += window.count() as f64;
            }
        }
        self.proceed(0.0).map(|()| None)
    }
}

fn at_time(world: &World, time: f64) -> Result<World> {
    Ok(if time == world.recipe().time { world.clone() } else { world.at_time(time)? })
}

/// Groups the outputs that can share one evaluation, in the order in which they were asked for.
fn passes(outputs: &[Output]) -> Vec<Vec<&Output>> {
    let (mut passes, mut open) = (Vec::<Vec<_>>::new(), HashMap::<_, usize>::new());
    for output in outputs {
        let key = output.format.is_sampled().then(|| format!("{:?}", (output.grid, &output.times)));
        match key.as_ref().and_then(|key| open.get(key)) {
            Some(&index) if passes[index].len() < MOST_WRITERS => passes[index].push(output),
            _ => {
                open.extend(key.map(|key| (key, passes.len())));
                passes.push(vec![output]);
            }
        }
    }
    passes
}
