//! A server with no window, whose players roam and dig: `cargo run --release --example server`.
//!
//! It keeps a collider under each player. Two clients each apply their own edits at once, and get the other's
//! some ticks late. Their edits cross on the way, and all three still end with the same world.

use landform::{
    ChunkOptions, Chunker, Edit, EditKey, Edits, Focus, Region, Site, StreamOptions, Streamer,
    Walker, World,
};
use std::collections::{HashMap, VecDeque};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const RECIPE: &str =
    "World(version: 3, height: [Noise(size: 3000, range: (20, 200)), Erode(cell: 12)])";
const TICKS: usize = 200;
/// The ticks that an edit takes to reach the other client.
const LAG: usize = 7;

/// The places that a player passes, one in each tick, to and fro.
fn patrol(world: &World, [x, z]: [f64; 2]) -> Outcome<Vec<[f64; 3]>> {
    let site = |x: f64| -> Outcome<[f64; 2]> {
        let [x, _, z] = world.find_site(x, z, &Site::new())?.ok_or("there is no place to stand")?;
        Ok([x, z])
    };
    let way =
        world.find_path(site(x)?, site(x + 300.0)?, &Walker::new())?.ok_or("there is no way")?;
    Ok(way.iter().chain(way.iter().rev()).copied().cycle().take(TICKS).collect())
}

fn main() -> Outcome {
    let world = World::from_ron(RECIPE)?;
    let client = World::from_ron(RECIPE)?;
    assert_eq!(client.fingerprint(), world.fingerprint(), "the client has another world");

    let starts = [[0.0, 0.0], [2.0, 1.0], [-900.0, 700.0]];
    let players = starts.iter().map(|&start| patrol(&world, start)).collect::<Outcome<Vec<_>>>()?;
    // With a view this short, all chunks are of the finest level.
    let chunker = Chunker::new(&world, ChunkOptions::new().cells(32))?;
    let mut streamer = Streamer::new(chunker, StreamOptions::new().view_distance(100.0))?;
    let mut colliders = HashMap::new();
    let mut edits = Edits::new();
    let mut clients = [Edits::new(), Edits::new()];
    let mut in_transit = VecDeque::new();
    let mut made = 0;

    for tick in 0..TICKS {
        let foci: Vec<_> = players.iter().map(|way| Focus::new(way[tick]).radius(40.0)).collect();
        if tick % 10 == 0 && tick + LAG < TICKS {
            // One digs where the other levels, so their order matters.
            let [x, y, z] = foci[0].position;
            let place = Region::circle([x, z], 1.5);
            let own = [Edit::dig(place.clone(), 1.0), Edit::flatten(place, y + 0.5)];
            for (player, edit) in own.into_iter().enumerate() {
                let key = EditKey::new(tick as u64, player as u32);
                let edit = edit.blend(2.5);
                in_transit.push_back((
                    tick + LAG,
                    1 - player,
                    serde_json::to_string(&(key, &edit))?,
                ));
                clients[player].insert(key, edit.clone());
                edits.insert(key, edit);
            }
            streamer.set_world(&world.with_edits(&edits)?)?;
        }
        while let Some((_, player, message)) = in_transit.pop_front_if(|(due, ..)| *due <= tick) {
            let (key, edit) = serde_json::from_str(&message)?;
            clients[player].insert(key, edit);
        }
        let [x, _, z] = foci[tick % foci.len()].position;
        // A real server would go on with its tick, and hold a player whose ground has not come.
        loop {
            let changes = streamer.update_all(&foci)?;
            changes.removed.iter().for_each(|id| drop(colliders.remove(id)));
            made += changes.added.len();
            colliders.extend(changes.added.into_iter().map(|chunk| (chunk.id, chunk)));
            if streamer.is_settled() {
                break;
            }
            std::thread::yield_now();
        }
        let (under, _) = streamer.chunker().locate(x, z, 0)?;
        let ground = colliders[&under].raycast([x, 1000.0, z], [0.0, -1.0, 0.0], 2000.0)?;
        let height = streamer.chunker().world().height_at(x, z);
        assert!(ground.is_some_and(|hit| (hit.position[1] - f64::from(height)).abs() < 0.5));
    }

    let fingerprint = streamer.chunker().world().fingerprint();
    for received in &clients {
        assert_eq!(client.with_edits(received)?.fingerprint(), fingerprint);
    }
    println!("{} players, {made} colliders made and {} kept", players.len(), colliders.len());
    println!(
        "{} edits in {} bytes; all three have world {fingerprint:016x}",
        edits.len(),
        edits.to_bytes().len()
    );
    Ok(())
}

#[test]
fn each_player_stands_on_the_edited_ground_and_the_clients_agree() {
    main().unwrap();
}
