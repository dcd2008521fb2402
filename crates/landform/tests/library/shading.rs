//! What chunks hold for an engine's shaders and physics.

use crate::{HILLS, field, positions, stack, world};
use landform::{Chunk, ChunkId, ChunkOptions, Chunker, World};

const ERODED: &str =
    "World(version: 2, height: [Noise(size: 3000, range: (100, 600)), Erode(cell: 20, lakes: 1)])";

fn chunk(world: &World, options: ChunkOptions, id: ChunkId) -> Chunk {
    Chunker::new(world, options).unwrap().chunk(id).unwrap()
}

fn cross(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[test]
fn parent_heights_lie_on_the_parent_s_mesh_also_where_that_is_coarser_land() {
    for (text, spacing) in [(HILLS, 5.0), (ERODED, 20.0)] {
        let options =
            ChunkOptions::drawable().cells(16).spacing(spacing).parent_heights(true).coarse(true);
        let chunker = Chunker::new(&world(text), options).unwrap();
        let id = ChunkId::new(-3, 1, 0);
        let [own, parent] = [id, id.parent()].map(|id| chunker.chunk(id).unwrap());
        assert!(own.parent_heights.len() == 289 && own.parent_heights != own.heights);
        for ([x, z], height) in positions(&chunker.grid(id).unwrap()).zip(own.parent_heights) {
            assert!((parent.mesh_height_at(x, z).unwrap() - height).abs() < 1e-3);
        }
    }
}

#[test]
fn packed_weights_sum_to_255_and_follow_the_exact_ones() {
    let band = |index: u32| {
        format!(r##"(name: "b{index}", color: "#123", below: {}, blend: 90),"##, 12 * index)
    };
    let bands: String = (0..7).map(band).collect();
    let world =
        world(&format!("World(height: [Noise(size: 200, range: (-40, 140))], bands: [{bands}])"));
    let options = ChunkOptions::new().spacing(9.0).weights(true).splats(true).heaviest(true);
    let Chunk { weights, splats, heaviest, heights, .. } =
        chunk(&world, options, ChunkId::default());
    let count = heights.len();
    assert_eq!([splats.len(), heaviest.len()], [2 * count, count]);
    for (at, heaviest) in heaviest.iter().enumerate() {
        let exact: Vec<_> =
            weights[at..].iter().step_by(count).map(|weight| 255.0 * weight).collect();
        let bytes = [splats[at], splats[count + at]].concat();
        for all in [&bytes[..], &heaviest.weights] {
            assert_eq!(all.iter().map(|&byte| u32::from(byte)).sum::<u32>(), 255);
        }
        assert!(
            exact.iter().zip(&bytes).all(|(exact, &byte)| (exact - f32::from(byte)).abs() < 1.001)
        );
        let mut sorted = exact.clone();
        sorted.sort_by(|a, b| b.total_cmp(a));
        let scale = 255.0 / sorted[..4].iter().sum::<f32>();
        for rank in (0..4).filter(|&rank| sorted[rank] > 0.0) {
            assert_eq!(exact[usize::from(heaviest.bands[rank])], sorted[rank]);
            assert!((sorted[rank] * scale - f32::from(heaviest.weights[rank])).abs() < 1.001);
        }
    }
}

#[test]
fn fields_tangents_and_winding_are_as_asked_for() {
    let world = world(HILLS);
    let options = ChunkOptions::drawable()
        .cells(16)
        .tangents(true)
        .fields(vec!["damp".into(), "curvature".into()]);
    for max_error in [None, Some(0.05)] {
        let options = options.clone().max_error(max_error);
        let [usual, turned] = [false, true]
            .map(|flag| chunk(&world, options.clone().clockwise(flag), ChunkId::default()));
        let grid = crate::square([0.0; 2], 1.0, 17);
        assert!(
            usual.fields
                == [field(&world, "damp", &grid), field(&world, "curvature", &grid)].concat()
        );
        assert_eq!(usual.mesh.tangents.len(), usual.mesh.positions.len());
        for (&[x, y, z, hand], &normal) in usual.mesh.tangents.iter().zip(&usual.mesh.normals) {
            let north = cross(normal, [x, y, z]);
            let length = north.iter().map(|part| part * part).sum::<f32>();
            assert!(x > 0.0 && z == 0.0 && north[2] * hand < 0.0 && (length - 1.0).abs() < 1e-5);
        }
        for (chunk, sign) in [(&usual, 1.0), (&turned, -1.0)] {
            for triangle in chunk.mesh.indices[..chunk.mesh.surface_indices].chunks(3) {
                let [a, b, c] =
                    [0, 1, 2].map(|corner| chunk.mesh.positions[triangle[corner] as usize]);
                let sides = [b, c].map(|to| [0, 1, 2].map(|axis| to[axis] - a[axis]));
                assert!(cross(sides[0], sides[1])[1] * sign > 0.0);
            }
            assert!(
                (chunk.mesh_height_at(3.3, 7.1).unwrap() - world.height_at(3.3, 7.1)).abs() < 0.2
            );
        }
    }
    assert!(Chunker::new(&world, ChunkOptions::new().tangents(true)).is_err());
    assert!(Chunker::new(&world, ChunkOptions::new().fields(vec!["dump".into()])).is_err());
}

#[test]
fn the_water_s_mesh_covers_lakes_and_rivers_runs_downstream_and_has_no_seam() {
    let world = world(ERODED);
    let chunker = Chunker::new(&world, ChunkOptions::new().cells(32).water(true)).unwrap();
    let waters = world.waters_within([-2500.0; 2], [2500.0; 2], |_| true).unwrap();
    let pairs = waters.rivers.iter().flat_map(|river| river.points.windows(2));
    let mut agreements = Vec::new();
    for pair in pairs
        .filter(|pair| pair[0].width > 3.0 && pair[0].position[1] > pair[1].position[1])
        .step_by(9)
    {
        let [x, level, z] =
            [0, 1, 2].map(|axis| pair[0].position[axis].midpoint(pair[1].position[axis]));
        let (id, _) = chunker.locate(x, z, 0).unwrap();
        let [own, east] =
            [id, ChunkId::new(id.x + 1, id.z, 0)].map(|id| chunker.chunk(id).unwrap());
        let [x, _, z] = own.local([x, level, z]);
        let nearest = own
            .water
            .positions
            .iter()
            .position(|at| [at[0], at[2]] == [x.round(), z.round()])
            .unwrap();
        assert!((f64::from(own.water.positions[nearest][1]) - level).abs() < 1.0);
        let way = [0, 2].map(|axis| pair[1].position[axis] - pair[0].position[axis]);
        let flow = own.water.flows[nearest].map(f64::from);
        agreements.push((flow[0] * way[0] + flow[1] * way[1]) / libm::hypot(way[0], way[1]) > 0.7);
        for (index, at) in own.water.positions.iter().enumerate().filter(|(_, at)| at[0] == 32.0) {
            let twin =
                east.water.positions.iter().position(|other| [other[0], other[2]] == [0.0, at[2]]);
            assert!(twin.is_some() || own.water.depths[index] == 0.0);
            assert!(
                twin.is_none_or(|twin| (east.water.positions[twin][1], east.water.flows[twin])
                    == (at[1], own.water.flows[index]))
            );
        }
    }
    let agreeing = agreements.iter().filter(|&&agrees| agrees).count();
    assert!(
        agreeing > 20 && agreeing * 10 >= agreements.len() * 9,
        "{agreeing} of {}",
        agreements.len()
    );

    let lake =
        stack("Constant(value: 30), Lake(center: (16, 16), radius: 200, level: 25, depth: 9)");
    let still = chunk(&lake, chunker.options().clone(), ChunkId::default()).water;
    assert!(still.indices.len() == 6 * 32 * 32 && still.positions.iter().all(|at| at[1] == 25.0));
    assert!(still.flows.iter().all(|flow| *flow == [0.0; 2]));
    let sea = chunk(&stack("Constant(value: -5)"), chunker.options().clone(), ChunkId::default());
    assert!(sea.water.indices.is_empty());
}

#[test]
fn a_ray_meets_a_chunk_where_its_mesh_is() {
    let world = world(HILLS);
    for options in
        [ChunkOptions::new(), ChunkOptions::drawable().max_error(Some(1.0)).clockwise(true)]
    {
        let chunk = chunk(&world, options.cells(16).spacing(8.0), ChunkId::new(7_000_000, -2, 0));
        let [west, north] = chunk.origin;
        for (case, way) in
            [[0.0, -1.0, 0.0], [1.0, -2.0, 0.0], [0.0, -2.0, -1.0], [-1.0, -3.0, 0.7]]
                .iter()
                .cycle()
                .take(64)
                .enumerate()
        {
            // Half of them aim at an edge or a corner.
            let [x, z] = [west + 32.0 + case as f64, north + 48.0 + (case % 8) as f64 * 4.0];
            let target = [x, chunk.mesh_height_at(x, z).unwrap().into(), z];
            let origin = [0, 1, 2].map(|axis| target[axis] - 20.0 * way[axis]);
            let hit = chunk.raycast(origin, *way, f64::INFINITY).unwrap().unwrap();
            assert!((0..3).all(|axis| (hit.position[axis] - target[axis]).abs() < 1e-3), "{case}");
            assert!(
                hit.normal[1] > 0.5
                    && chunk.raycast(origin, *way, hit.distance - 0.1).unwrap().is_none()
            );
            assert_eq!(chunk.raycast(origin, way.map(|part| -part), 1e9).unwrap(), None);
        }
    }
    assert_eq!(Chunk::default().raycast([0.0; 3], [1.0; 3], 9.0).unwrap(), None);
}

#[test]
fn ground_weights_leave_out_the_bands_that_are_water_or_say_so() {
    for (flags, ground, under_the_sea) in [
        (["", ""], vec![1, 2], [0.0, 1.0, 0.0]),
        (["", "water: true"], vec![2], [0.0, 0.0, 1.0]),
        (["water: false", ""], vec![0, 1, 2], [1.0, 0.0, 0.0]),
    ] {
        let [sea, surf] = flags;
        let world = crate::world(&format!(
            r##"World(height: [Constant(value: -5)], bands: [
                (name: "sea", color: "#00f", below: 0, {sea}),
                (name: "surf", color: "#fff", below: 2, {surf}),
                (name: "grass", color: "#0f0")])"##
        ));
        let mut weights = [0.0; 3];
        let channels = [0, 1, 2].map(landform::Channel::GroundWeight);
        let grid = crate::square([0.0; 2], 1.0, 1);
        world
            .sampler(&channels)
            .unwrap()
            .fill(&grid, &mut weights.each_mut().map(std::slice::from_mut))
            .unwrap();
        assert_eq!((world.ground_bands(), weights), (ground, under_the_sea));
    }
}
