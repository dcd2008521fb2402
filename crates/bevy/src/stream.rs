//! Keeping each terrain's entities in step with its streamer.

use crate::{
    FloatingOrigin, Scattered, Terrain, TerrainCamera, TerrainChunk, TerrainFocus, TerrainRecipe,
    TerrainState, meshes,
};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::tasks::futures_lite::future::yield_now;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use bevy::transform::helper::TransformHelper;
use landform::{
    Chunk, ChunkId, ChunkOptions, Chunker, Focus, StreamJob, StreamOptions, Streamer, World,
};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{ThreadId, current};

/// A recipe and a seed.
pub(crate) type Source = (AssetId<TerrainRecipe>, Option<u64>);

pub(crate) struct Streaming {
    /// The streamer. Its tasks lock it only to take a job.
    streamer: Arc<Mutex<Streamer>>,
    pub world: World,
    options: (ChunkOptions, StreamOptions),
    shown: HashMap<ChunkId, Entity>,
    tasks: Vec<Task<()>>,
}

impl TerrainState {
    fn follow(
        &mut self,
        terrain: &Terrain,
        recipe: &World,
        commands: &mut Commands,
    ) -> landform::Result<()> {
        let source = (terrain.recipe.id(), terrain.seed);
        self.seeded.take_if(|(old, _)| *old != source);
        let (_, seeded) = self.seeded.get_or_insert_with(|| {
            self.sites.searched = None;
            (source, terrain.seed.map_or(recipe.clone(), |seed| recipe.with_seed(seed)))
        });
        let world = seeded.with_edits(&terrain.edits)?;
        let options = (terrain.chunks.clone(), terrain.stream.clone());
        if let Some(streaming) = self.streaming.as_mut().filter(|old| old.options == options) {
            streaming.streamer().set_world(&world)?;
            streaming.world = world;
            return Ok(());
        }
        let chunker = Chunker::new(&world, terrain.chunks.clone())?;
        let streamer =
            Arc::new(Mutex::new(Streamer::new(chunker, terrain.stream.clone().own_jobs(true))?));
        let fresh = Streaming { streamer, world, options, shown: default(), tasks: default() };
        for chunk in
            self.streaming.replace(fresh).into_iter().flat_map(|old| old.shown.into_values())
        {
            commands.entity(chunk).try_despawn();
        }
        Ok(())
    }

    pub(crate) fn fail(&mut self, error: landform::Error) {
        if self.error.as_ref().map(ToString::to_string) != Some(error.to_string()) {
            tracing::error!("{error}");
        }
        self.error = Some(error);
    }
}

/// Follows the recipes and the terrains that have changed.
pub(crate) fn load(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<TerrainRecipe>>,
    recipes: Res<Assets<TerrainRecipe>>,
    mut terrains: Query<(Ref<Terrain>, &mut TerrainState)>,
) {
    let events: Vec<_> = events.read().collect();
    for event in &events {
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } = event {
            for warning in recipes.get(*id).into_iter().flat_map(|recipe| recipe.warnings()) {
                tracing::warn!("{warning}");
            }
        }
    }
    for (terrain, mut state) in &mut terrains {
        let is_new = events
            .iter()
            .any(|event| event.is_added(&terrain.recipe) || event.is_modified(&terrain.recipe));
        if let Some(recipe) =
            recipes.get(&terrain.recipe).filter(|_| is_new || terrain.is_changed())
        {
            state.error = None;
            state.seeded.take_if(|_| is_new);
            state.follow(&terrain, recipe, &mut commands).unwrap_or_else(|error| state.fail(error));
        }
    }
}

/// Where the cameras are in the world, in this very frame.
#[derive(bevy::ecs::system::SystemParam)]
pub(crate) struct Cameras<'w, 's> {
    marked: Query<'w, 's, (Entity, Option<&'static TerrainFocus>), With<TerrainCamera>>,
    transforms: TransformHelper<'w, 's>,
    origin: Res<'w, FloatingOrigin>,
}

impl Cameras<'_, '_> {
    pub fn foci(&self) -> Vec<Focus> {
        let focus = |(camera, limits): (Entity, Option<&TerrainFocus>)| {
            let transform = self.transforms.compute_global_transform(camera).ok()?;
            let whole = Focus::new(self.origin.to_world(transform.translation()));
            Some(limits.map_or(whole, |limits| whole.radius(limits.radius).finest(limits.finest)))
        };
        self.marked.iter().filter_map(focus).collect()
    }
}

pub(crate) fn update(
    mut commands: Commands,
    cameras: Cameras,
    mut terrains: Query<(Entity, &mut TerrainState)>,
    mut assets: Option<ResMut<Assets<Mesh>>>,
    mut scattered: MessageWriter<Scattered>,
) {
    let foci = cameras.foci();
    for (terrain, mut state) in &mut terrains {
        let Some(streaming) = state.streaming.as_mut().filter(|_| !foci.is_empty()) else {
            continue;
        };
        let changes = streaming.streamer().update_all(&foci);
        let changes = match changes {
            Ok(changes) => changes,
            Err(error) => {
                state.fail(error);
                continue;
            }
        };
        for chunk in changes.removed.iter().filter_map(|id| streaming.shown.remove(id)) {
            commands.entity(chunk).try_despawn();
        }
        for chunk in changes.added {
            let mut entity =
                commands.spawn((ChildOf(terrain), Transform::default(), Visibility::default()));
            streaming.shown.insert(chunk.id, entity.id());
            if let Some(assets) = &mut assets {
                meshes::add(&mut entity, &chunk, assets);
            }
            if !chunk.instances.is_empty() {
                scattered.write(Scattered {
                    terrain,
                    chunk: entity.id(),
                    instances: placed(&chunk),
                });
            }
            entity.insert(TerrainChunk(chunk));
        }
        streaming.start_jobs();
    }
}

impl Streaming {
    pub fn streamer(&self) -> MutexGuard<'_, Streamer> {
        self.streamer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn start_jobs(&mut self) {
        let pool = AsyncComputeTaskPool::get();
        self.tasks.retain(|task| !task.is_finished());
        while self.tasks.len() < pool.thread_num().max(1) {
            let Some(first) = self.streamer().next_job() else { return };
            self.tasks.push(pool.spawn(work(
                first,
                Arc::downgrade(&self.streamer),
                current().id(),
            )));
        }
    }
}

/// Does one job after another, so that slow frames do not hold the work up. Between two, the game's
/// own tasks get their turn.
async fn work(first: StreamJob, streamer: Weak<Mutex<Streamer>>, frames: ThreadId) {
    let mut next = Some(first);
    while let Some(job) = next {
        job.run();
        // A pool with no threads runs the task within the frame.
        if current().id() == frames {
            return;
        }
        yield_now().await;
        next = streamer.upgrade().and_then(|streamer| streamer.lock().ok()?.next_job());
    }
}

fn placed(chunk: &Chunk) -> Vec<(landform::Instance, Transform)> {
    let place = |instance: &landform::Instance| {
        let transform = Transform {
            translation: chunk.local(instance.position).into(),
            rotation: Quat::from_rotation_y(instance.rotation.to_radians()),
            scale: Vec3::splat(instance.scale),
        };
        (*instance, transform)
    };
    chunk.instances.iter().map(place).collect()
}
