//! Chunks and their meshes.

use crate::{HILLS, cases, heights, square, stack, world};
use landform::{Chunk, ChunkId, ChunkOptions, Chunker, Mesh, Normals};
use proptest::prelude::*;

fn chunker(options: ChunkOptions) -> Chunker {
    Chunker::new(&world(HILLS), options).unwrap()
}

/// Near the origin, on either side, and some 10⁹ m away.
fn index() -> impl Strategy<Value = i64> {
    prop_oneof![-3i64..3, 4_000_000i64..4_000_009, -4_000_009i64..-4_000_000]
}

/// The vertices of a mesh's surface on its western or eastern edge: z and height.
fn edge(chunk: &Chunk, column: usize) -> Vec<(u32, u32)> {
    let used = &chunk.mesh.indices[..chunk.mesh.surface_indices];
    let on_edge = used
        .iter()
        .filter(|&&vertex| chunk.mesh.samples[vertex as usize] as usize % chunk.size == column);
    let places = on_edge
        .map(|&vertex| chunk.mesh.positions[vertex as usize])
        .map(|[_, y, z]| (z.to_bits(), y.to_bits()));
    places.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn neighbours_share_their_edge(x in index(), z in index(), level in 0u8..3, spacing in prop::sample::select(vec![0.1, 1.0, 3.7]), exact: bool) {
        let normals = if exact { Normals::Exact } else { Normals::Smooth };
        let chunker = chunker(ChunkOptions::drawable().cells(16).spacing(spacing).normals(normals).bands(true).max_error(Some(0.3)));
        let [here, east, south] = [(0, 0), (1, 0), (0, 1)].map(|(dx, dz)| chunker.chunk(ChunkId::new(x + dx, z + dz, level)).unwrap());
        let sample = |chunk: &Chunk, at: usize| (chunk.heights[at].to_bits(), chunk.normals[at], chunk.bands[at], chunk.colors[at]);
        for at in 0..17 {
            prop_assert_eq!(sample(&here, at * 17 + 16), sample(&east, at * 17));
            prop_assert_eq!(sample(&here, 16 * 17 + at), sample(&south, at));
        }
        prop_assert_eq!(edge(&here, 16), edge(&east, 0));
        prop_assert_eq!(here.bounds, crate::extremes(&here.heights));
    }

    #[test]
    fn a_level_keeps_every_second_sample_and_its_exact_normal(x in index(), z in index(), spacing in prop::sample::select(vec![0.1, 2.0])) {
        let chunker = chunker(ChunkOptions::new().cells(8).spacing(spacing).normals(Normals::Exact));
        let id = ChunkId::new(x, z, 1);
        let (coarse, fine) = (chunker.chunk(id).unwrap(), chunker.chunk(id.children().unwrap()[0]).unwrap());
        for (column, row) in (0..25).map(|at| (at % 5, at / 5)) {
            let (a, b) = (row * 9 + column, 2 * (row * 9 + column));
            prop_assert_eq!((coarse.heights[a], coarse.normals[a]), (fine.heights[b], fine.normals[b]));
        }
    }

    #[test]
    fn skirts_close_the_gap_between_levels(x in index(), z in index(), error in prop::option::of(0.0..2.0)) {
        let chunker = chunker(ChunkOptions::drawable().cells(8).spacing(4.0).max_error(error));
        let [coarse, fine] = [ChunkId::new(x, z, 1), ChunkId::new(2 * x + 2, 2 * z, 0)].map(|id| chunker.chunk(id).unwrap());
        let skirt = |chunk: &Chunk| {
            let last = chunk.mesh.positions.len() - 1;
            chunk.heights[chunk.mesh.samples[last] as usize] - chunk.mesh.positions[last][1]
        };
        for step in 0..=32 {
            let [a, b] = [&coarse, &fine].map(|chunk| chunk.mesh_height_at(fine.origin[0], fine.origin[1] + f64::from(step)).unwrap());
            prop_assert!(a - b <= skirt(&coarse) && b - a <= skirt(&fine));
        }
    }

    #[test]
    fn an_adaptive_mesh_covers_the_chunk_within_its_error(x in index(), z in index(), error in 0.0..3.0) {
        let chunk = chunker(ChunkOptions::drawable().cells(24).spacing(2.0).max_error(Some(error))).chunk(ChunkId::new(x, z, 0)).unwrap();
        for (at, height) in chunk.heights.iter().enumerate() {
            let drawn = chunk.mesh_height_at(chunk.origin[0] + (at % 25 * 2) as f64, chunk.origin[1] + (at / 25 * 2) as f64).unwrap();
            prop_assert!(f64::from((drawn - height).abs()) <= error + 1e-5);
        }
        let areas = areas(&chunk.mesh);
        prop_assert!(areas.iter().all(|&area| area > 0.0) && areas.iter().sum::<f32>() == 48.0 * 48.0);
    }
}

/// Seen from above; positive where a triangle runs counter-clockwise.
fn areas(mesh: &Mesh) -> Vec<f32> {
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
        ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2])) / 2.0
    };
    mesh.indices[..mesh.surface_indices].as_chunks().0.iter().map(area).collect()
}

#[test]
fn negative_coordinates_lie_in_negative_chunks() {
    assert_eq!(
        chunker(ChunkOptions::new()).locate(-1.0, 64.0, 0).unwrap(),
        (ChunkId::new(-1, 1, 0), [63, 0])
    );
}

#[test]
fn a_plane_has_one_normal_upward_faces_and_needs_two_triangles() {
    let plane = stack("Plane(from: (-128, 0), to: (128, 0), range: (-64, 64))");
    let chunk = Chunker::new(&plane, ChunkOptions::drawable())
        .unwrap()
        .chunk(ChunkId::new(-1, 0, 0))
        .unwrap();
    assert!(chunk.mesh.normals.iter().all(|normal| {
        (0..3).all(|axis| (normal[axis] - [-0.4472, 0.8944, 0.0][axis]).abs() < 1e-4)
    }));
    assert_eq!(areas(&chunk.mesh), vec![0.5; 2 * 64 * 64]);
    assert_eq!(
        (chunk.mesh_height_at(-10.25, 3.6), chunk.mesh_height_at(1.0, 3.0)),
        (Some(-5.125), None)
    );
    let grid = square([0.0; 2], 1.0, 50);
    assert_eq!(
        Mesh::from_heights(&grid, &heights(&plane, &grid), Some(0.01)).unwrap().indices.len(),
        6
    );
}

#[test]
fn a_chunk_that_is_filled_again_allocates_nothing() {
    let (chunker, mut chunk) = (
        chunker(ChunkOptions::drawable().bands(true).weights(true).scatter_levels(1)),
        Chunk::default(),
    );
    let mut fill =
        || (0..6).for_each(|x| chunker.fill(ChunkId::new(x, 1, x as u8 % 2), &mut chunk).unwrap());
    fill();
    assert_eq!(allocation_counter::measure(fill).count_total, 0);
    assert_eq!(chunk, chunker.chunk(ChunkId::new(5, 1, 1)).unwrap());
}
