//! Sharing a simulation among web workers, which have no memory in common.
//!
//! The worker that has the order makes tiles itself, and hands others to its *helpers*, with the tiles that they
//! are made from. `worker.js` carries the messages.

use super::web_workers::{Order, Replies, report, say_done};
use crate::page;
use crate::rings::{Pass, Passes, Rings};
use crate::task::{Reply, stuck_roads};
use js_sys::{Array, Uint8Array};
use landform::{Job, Jobs, Loader, TileId, World};
use std::collections::{BTreeMap, BTreeSet};
use wasm_bindgen::prelude::*;

/// The memory in which a helper keeps tiles.
const HELPER_MIB: u32 = 128;

thread_local! {
    /// In a helper, the loader that caches tiles from one order to the next.
    static LOADER: Loader = Loader::new().bake_memory_mib(HELPER_MIB);
}

/// The simulation of one order's rings.
#[wasm_bindgen]
pub struct Simulation {
    world: World,
    rings: Rings,
    replies: Replies,
    passes: Passes,
    current: Option<(Pass, Jobs)>,
    /// The jobs that helpers have.
    lent: BTreeMap<TileId, Job>,
    /// The tiles that each helper has been given or has made.
    known: BTreeSet<(u32, TileId)>,
}

/// What a step of a [`Simulation`] came to.
#[wasm_bindgen]
pub enum Step {
    Advanced,
    /// Every job that is left needs one that a helper has.
    Waiting,
    Ended,
}

impl Simulation {
    pub(super) fn new(world: World, rings: Rings, replies: Replies) -> Self {
        let passes = Passes::new(&rings, &world);
        let current = begin(&passes);
        Self {
            world,
            rings,
            replies,
            passes,
            current,
            lent: BTreeMap::new(),
            known: BTreeSet::new(),
        }
    }
}

fn begin(passes: &Passes) -> Option<(Pass, Jobs)> {
    let pass = passes.next()?;
    let jobs = pass.world.jobs(pass.corners[0], pass.corners[1]).ok()?;
    Some((pass, jobs))
}

#[wasm_bindgen]
impl Simulation {
    /// Makes one tile, or sends the page the tiles of a pass that is done.
    pub fn step(&mut self) -> Step {
        let is_wanted = |(pass, jobs): &&(Pass, Jobs)| report(pass.progress(jobs.progress()));
        let Some((pass, jobs)) = self.current.as_ref().filter(is_wanted) else {
            let stuck = report(1.0).then(|| stuck_roads(&self.world, &self.rings)).flatten();
            stuck.into_iter().for_each(|reply| self.replies.send(reply));
            say_done();
            return Step::Ended;
        };
        if let Some(job) = jobs.next_job() {
            _ = job.run();
        } else if !jobs.is_done() {
            return Step::Waiting;
        } else {
            let data = self.passes.finish(pass).cloned();
            self.current = data.as_ref().and_then(|_| begin(&self.passes));
            data.into_iter().for_each(|data| self.replies.send(Reply::Tiles(data)));
        }
        Step::Advanced
    }

    /// A job for a helper: the id of its tile, and then the bytes of each tile that the helper lacks for it.
    pub fn lend(&mut self, helper: u32) -> Option<Array> {
        let (pass, jobs) = self.current.as_ref()?;
        let job = jobs.next_job()?;
        let lacking = job.needs().into_iter().filter(|&id| self.known.insert((helper, id)));
        let needs = lacking.flat_map(|id| pass.world.tile_bytes(id));
        let needs = needs.map(|bytes| JsValue::from(Uint8Array::from(&*bytes)));
        let message = std::iter::once(job.id().to_string().into()).chain(needs).collect();
        self.known.insert((helper, job.id()));
        self.lent.insert(job.id(), job);
        Some(message)
    }

    /// Takes back a job. If the helper's `bytes` are not its tile, that is made here.
    pub fn receive(&mut self, id: &str, bytes: &[u8]) {
        let job = id.parse().ok().and_then(|id| self.lent.remove(&id));
        if let Some((job, (pass, _))) = job.zip(self.current.as_ref()) {
            _ = pass.world.insert_tile(bytes);
            _ = job.run();
        }
    }
}

/// A helper's copy of an order's world.
#[wasm_bindgen]
pub struct Helper(Option<World>);

#[wasm_bindgen]
impl Helper {
    #[wasm_bindgen(constructor)]
    pub fn new(order: &str, files: &JsValue) -> Self {
        let world =
            |order: Order| order.world(LOADER.with(Loader::clone), &page::from_js(files)).ok();
        Self(serde_json::from_str(order).ok().and_then(world))
    }

    /// The bytes of a tile, or none if it cannot be made here.
    pub fn make(&self, id: &str, needs: &Array) -> Vec<u8> {
        let Some((world, id)) = self.0.as_ref().zip(id.parse().ok()) else { return Vec::new() };
        needs.iter().for_each(|bytes| drop(world.insert_tile(&Uint8Array::new(&bytes).to_vec())));
        world.tile_bytes(id).unwrap_or_default()
    }
}
