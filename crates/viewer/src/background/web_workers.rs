//! Running tasks in a web worker, which shares no memory with the page. This file has both the
//! page's end and the worker's.

use super::helpers::Simulation;
use crate::bundle;
use crate::files::{self, Files};
use crate::job::{Job, Worker};
use crate::page;
use crate::report::Report;
use crate::task::{Reply, Task};
use image::RgbImage;
use js_sys::{Array, Uint8Array};
use landform::internal::{ShaderDataExt, WorldExt};
use landform::{Loader, TileId, World};
use landform_export::{Exporter, usual_exports};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// The memory limit for an export's files, and for its samples.
pub(crate) const MAX_EXPORT_BYTES: usize = 400_000_000;

#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    recipe: String,
    time: f64,
    /// The task, or `None` to run the recipe's exports.
    task: Option<Task>,
    /// The tiles that the page has already.
    known: Vec<String>,
}

/// A message from a worker. Each comes with a list of byte buffers.
#[derive(Serialize, Deserialize)]
enum Message {
    Share(f32),
    /// All the tiles so far. Those that the page lacks are in the bytes.
    Tiles(Vec<String>),
    Mistakes(Vec<(usize, String)>),
    Picture([u32; 2]),
    /// The export's report. The buffer is a zip of its files.
    Exported(String),
    Failed(String),
    Done,
}

#[wasm_bindgen(js_namespace = worker)]
extern "C" {
    fn post(message: &str, runs: Array);
    #[wasm_bindgen(js_name = isWanted)]
    fn is_wanted() -> bool;
}

thread_local! {
    /// In a worker, the loader that caches tiles from one order to the next.
    static LOADER: RefCell<Loader> = RefCell::default();
    /// The files that the document's world reads, for the workers.
    static RASTERS: RefCell<Files> = RefCell::default();
    /// On the page, the tiles that came last.
    static LATEST: RefCell<Vec<TileId>> = RefCell::default();
    /// On the page, a function for each order, which cancels it if its job was dropped and returns
    /// whether it has ended.
    static WATCHES: RefCell<Vec<Box<dyn Fn() -> bool>>> = RefCell::default();
}

fn say(message: &Message, runs: impl IntoIterator<Item = Vec<u8>>) {
    let runs = runs.into_iter().map(|run| Uint8Array::from(&*run));
    post(&serde_json::to_string(message).unwrap_or_default(), runs.collect());
}

pub(super) fn report(share: f32) -> bool {
    thread_local!(static SAID: std::cell::Cell<f32> = const { std::cell::Cell::new(0.0) });
    if (share - SAID.get()).abs() >= 0.02 {
        SAID.set(share);
        say(&Message::Share(share), []);
    }
    is_wanted()
}

/// Carries out an order, in a worker. A simulation is only begun, and returned for the worker to run.
#[wasm_bindgen]
pub fn work(order: &str, files: &JsValue) -> Option<Simulation> {
    let simulation = carry_out(order, &page::from_js(files)).unwrap_or_else(|error| {
        say(&Message::Failed(error.to_string()), []);
        None
    });
    if simulation.is_none() {
        say_done();
    }
    simulation
}

pub(super) fn say_done() {
    say(&Message::Done, []);
}

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

impl Order {
    pub fn world(&self, loader: Loader, files: &Files) -> Outcome<World> {
        let world = files::supply(loader, files).ron(&self.recipe)?;
        Ok(if self.time == world.recipe().time { world } else { world.at_time(self.time)? })
    }
}

fn carry_out(order: &str, files: &Files) -> Outcome<Option<Simulation>> {
    let order: Order = serde_json::from_str(order)?;
    let world = order.world(LOADER.with_borrow(Loader::clone), files)?;
    let replies =
        Replies { world: world.clone(), sent: RefCell::new(order.known.into_iter().collect()) };
    match order.task {
        None => export(&world)?,
        Some(Task::Simulate(rings)) => return Ok(Some(Simulation::new(world, rings, replies))),
        Some(task) => task.run(&world, &report, |reply| replies.send(reply)),
    }
    Ok(None)
}

/// Sends the results of one order to the page.
pub(super) struct Replies {
    world: World,
    /// The tiles that the page has.
    sent: RefCell<HashSet<String>>,
}

impl Replies {
    pub fn send(&self, reply: Reply) {
        match reply {
            Reply::Picture(picture) => {
                say(&Message::Picture(picture.dimensions().into()), [picture.into_raw()]);
            }
            Reply::Mistakes(mistakes) => say(&Message::Mistakes(mistakes), []),
            Reply::Tiles(data) => {
                let fresh = data.tiles().filter(|id| self.sent.borrow_mut().insert(id.to_string()));
                say(
                    &Message::Tiles(data.tiles().map(|id| id.to_string()).collect()),
                    fresh.flat_map(|id| self.world.tile_bytes(id)),
                );
            }
        }
    }
}

fn export(world: &World) -> Outcome<()> {
    let exporter =
        Exporter::new(world, "").in_memory(MAX_EXPORT_BYTES).progress(|share| report(share as f32));
    let mut done = exporter.run(&usual_exports(world))?;
    let files = std::mem::take(&mut done.contents);
    let zip =
        bundle::zip(files.iter().filter_map(|(path, bytes)| Some((path.to_str()?, &**bytes))))?;
    say(&Message::Exported(Report::of_export(Ok(done)).text), [zip]);
    Ok(())
}

/// Cancels the orders that nobody waits for.
pub(crate) fn watch() {
    WATCHES.with_borrow_mut(|watches| watches.retain(|has_ended| !has_ended()));
}

fn place<T: 'static>(
    order: &Order,
    files: &Files,
    mut hear: impl FnMut(Message, Vec<Vec<u8>>, &Worker<T>) + 'static,
) -> Job<T> {
    watch();
    let (job, worker) = Job::new();
    let worker = Rc::new(RefCell::new(Some(worker)));
    let own = Rc::clone(&worker);
    let listener = Closure::<dyn FnMut(String, Array)>::new(move |message: String, runs: Array| {
        let runs = runs.iter().map(|run| Uint8Array::new(&run).to_vec());
        match (serde_json::from_str(&message), &mut *own.borrow_mut()) {
            (Ok(Message::Done) | Err(_), worker) => *worker = None,
            (Ok(Message::Share(share)), Some(worker)) => _ = worker.report(share),
            (Ok(message), Some(worker)) => hear(message, runs.collect(), worker),
            (Ok(_), None) => {}
        }
    });
    // Neither a sheet of seeds nor an export holds the land's tiles up.
    let lane = match order.task {
        Some(Task::Simulate(_) | Task::Audit(_)) => "tiles",
        Some(_) => "pictures",
        None => "exports",
    };
    let text = serde_json::to_string(order).unwrap_or_default();
    let cancel = page::order(lane, &text, page::to_js(files), listener.as_ref());
    let has_ended = move || {
        let _alive = &listener;
        let has_ended = !worker.borrow().as_ref().is_some_and(Worker::is_wanted);
        if has_ended {
            let _ = cancel.call0(&JsValue::NULL);
        }
        has_ended
    };
    WATCHES.with_borrow_mut(|watches| watches.push(Box::new(has_ended)));
    job
}

fn order(world: &World, task: Option<Task>) -> Order {
    let known = LATEST.with_borrow(|latest| world.shader_data_of(latest.iter().copied()));
    Order {
        recipe: world.text().into(),
        time: world.recipe().time,
        task,
        known: known.tiles().map(|id| id.to_string()).collect(),
    }
}

/// Sets the files that later tasks can read.
pub(crate) fn set_files(files: Files) {
    RASTERS.set(files);
}

/// Runs a task on a world.
pub(crate) fn start(world: &World, task: Task) -> Job<Reply> {
    let files = &RASTERS.with_borrow(Files::clone);
    let own = world.clone();
    place(&order(world, Some(task)), files, move |message, mut runs, worker| match message {
        Message::Tiles(ids) => {
            // A tile that is refused is simply left out of the picture.
            runs.iter().for_each(|bytes| drop(own.insert_tile(bytes)));
            let data = own.shader_data_of(ids.iter().flat_map(|id| id.parse()));
            LATEST.set(data.tiles().collect());
            worker.send(Reply::Tiles(data));
        }
        Message::Mistakes(mistakes) => worker.send(Reply::Mistakes(mistakes)),
        Message::Picture([width, height]) => {
            let picture = runs.pop().and_then(|bytes| RgbImage::from_raw(width, height, bytes));
            worker.send(Reply::Picture(picture.unwrap_or_default()));
        }
        _ => {}
    })
}

pub(crate) fn start_export(world: &World, files: &Files, name: String) -> Job<Report> {
    place(&order(world, None), files, move |message, mut runs, worker| match message {
        Message::Exported(text) => {
            page::download(&name, runs.pop().unwrap_or_default());
            worker.send(Report::new("Exported", format!("{name} holds:\n{text}")));
        }
        Message::Failed(why) => worker.send(Report::new("The export failed", why)),
        _ => {}
    })
}
