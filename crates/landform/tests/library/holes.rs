//! Holes, for a game's own caves.

use crate::edits::{disc, edited};
use crate::{HILLS, stack, world};
use landform::{Chunk, ChunkId, ChunkOptions, Chunker, Edit, Region};

/// The area that a chunk's surface covers, seen from above.
fn covered(chunk: &Chunk) -> f32 {
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| chunk.mesh.positions[vertex as usize]);
        ((b[0] - a[0]) * (c[2] - a[2]) - (c[0] - a[0]) * (b[2] - a[2])).abs() / 2.0
    };
    chunk.mesh.indices[..chunk.mesh.surface_indices].as_chunks().0.iter().map(area).sum()
}

#[test]
fn a_chunk_leaves_out_exactly_the_cells_of_a_hole_and_still_meets_its_neighbour() {
    let plain = world(HILLS);
    let cut = |center, extent| Edit::hole(Region::rectangle(center, extent, 0.0));
    let world = edited(&plain, [cut([20.0, 30.0], [6.0, 4.0]), cut([1.0, 9.0], [2.0, 2.0])]);
    for max_error in [None, Some(0.4)] {
        let chunker = Chunker::new(&world, ChunkOptions::drawable().max_error(max_error)).unwrap();
        let [west, chunk] = [-1, 0].map(|x| chunker.chunk(ChunkId::new(x, 0, 0)).unwrap());
        assert_eq!([covered(&west), covered(&chunk)], [4096.0, 4096.0 - 28.0]);
        assert!(west.holes.is_empty() && chunk.holes[30 * 64 + 20] && !chunk.holes[30 * 64 + 23]);
        let edge = |chunk: &Chunk, column: u32| {
            let on_edge = chunk.mesh.samples.iter().filter(|&sample| sample % 65 == column);
            on_edge.map(|sample| sample / 65).collect::<std::collections::BTreeSet<_>>()
        };
        assert_eq!(edge(&west, 64), edge(&chunk, 0));
        for (x, is_hole) in [(20.5, true), (23.5, false)] {
            let hit = chunk.raycast([x, 999.0, 30.5], [0.0, -1.0, 0.0], 2e3).unwrap();
            assert_eq!([hit.is_none(), chunk.mesh_height_at(x, 30.5).is_none()], [is_hole; 2]);
        }
        let errors = (0..65 * 65).filter_map(|at| {
            Some(chunk.mesh_height_at((at % 65) as f64, (at / 65) as f64)? - chunk.heights[at])
        });
        assert!(errors.map(f32::abs).all(|error| error <= 0.401));
    }
}

#[test]
fn a_ray_passes_through_a_hole_and_can_meet_the_ground_from_below() {
    let plain =
        stack("Constant(value: 10), Circle(center: (60, 0), radius: 9, blend: 9, value: -8)");
    let world = edited(&plain, [Edit::hole(disc(5.0))]);
    let hit = |origin, direction| {
        world.raycast(origin, direction, 500.0).unwrap().map(|hit| hit.position)
    };
    assert_eq!(hit([0.0, 50.0, 0.0], [0.0, -1.0, 0.0]), None);
    assert_eq!(hit([0.0, 5.0, 0.0], [0.0, 1.0, 0.0]), None);
    assert!((hit([6.0, 50.0, 0.0], [0.0, -1.0, 0.0]).unwrap()[1] - 10.0).abs() < 1e-3);
    assert!((42.0..51.0).contains(&hit([-10.0, 11.0, 0.0], [10.0, -1.0, 0.0]).unwrap()[0]));
    assert!((5.0..6.0).contains(&hit([0.0, 10.0, 0.0], [1.0, 0.0, 0.0]).unwrap()[0]));
    assert!(world.is_hole_at(4.9, 0.0) && !world.is_hole_at(4.0, 4.0));
    assert_eq!([4.9, 5.1].map(|x| world.field_at("hole", x, 0.0).unwrap()), [1.0, 0.0]);
}

#[test]
fn nothing_grows_in_a_hole() {
    let lawn = [Edit::flatten(disc(99.0), 5.0), Edit::paint(disc(99.0), "grass")];
    let count = |hole: Option<Edit>| {
        let world = edited(&world(HILLS), lawn.iter().cloned().chain(hole));
        world.scatter([-20.0; 2], [20.0; 2]).unwrap().len()
    };
    assert!(count(None) > 9 && count(Some(Edit::hole(disc(30.0)))) == 0);
}
