//! Recipe version 1, frozen. These recipes give these hashes on every platform and in every later
//! release. If this fails, mend the code: new output needs a new version, beside this one.

use landform::recipe::Step;
use landform::{ChunkId, ChunkOptions, Chunker, Grid, Loader, Normals, Raster, World};

macro_rules! recipes {
    ($($name:literal),*) => { [$(($name, include_str!(concat!($name, ".ron")))),*] };
}
const RECIPES: [(&str, &str); 13] = recipes!(
    "island",
    "classic",
    "archipelago",
    "lakes",
    "continents",
    "mountains",
    "canyons",
    "dunes",
    "tileable",
    "clouds",
    "fire",
    "every-step",
    "far-area"
);

/// 64-bit FNV-1a.
fn hash(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().flat_map(u64::to_le_bytes).fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

fn floats<'a>(values: impl IntoIterator<Item = &'a f32>) -> u64 {
    hash(values.into_iter().map(|value| value.to_bits().into()))
}

fn load(text: &str) -> World {
    let samples = (0..40 * 30).map(|index| (index * index % 101) as f32);
    Loader::new()
        .raster("raster", Raster::new([40, 30], samples.collect()).unwrap())
        .ron(text)
        .unwrap()
}

/// Heights, bounds, bands, meshes, scatter and water.
fn hashes(world: &World) -> [u64; 6] {
    let map = &world.recipe().map;
    let corner = map.center.map(|middle| middle - map.extent / 8.0);
    let grids =
        [Grid::new(corner, map.extent / 256.0, [65; 2]), Grid::new([1e9, -1e9], 0.37, [17; 2])]
            .map(Result::unwrap);
    let heights = grids.map(|grid| {
        let mut heights = vec![0.0; grid.count()];
        world.fill_heights(&grid, &mut heights).unwrap();
        floats(&heights)
    });
    let options =
        ChunkOptions::drawable().cells(32).spacing(map.extent / 256.0).bands(true).weights(true);
    let chunks =
        [options.clone(), options.normals(Normals::Exact).max_error(Some(2.0))].map(|options| {
            let chunker = Chunker::new(world, options).unwrap();
            let ChunkId { x, z, .. } = chunker.locate(map.center[0], map.center[1], 0).unwrap().0;
            chunker.chunk(ChunkId::new(x - 1, z, 0)).unwrap()
        });
    let bands = [
        hash(chunks[0].bands.iter().map(|&band| band.into())),
        hash(chunks[0].colors.iter().map(|&color| u32::from_le_bytes(color).into())),
        floats(&chunks[0].weights),
    ];
    let meshes = chunks.iter().flat_map(|chunk| {
        let mesh = &chunk.mesh;
        let numbers = [
            mesh.positions.as_flattened(),
            mesh.normals.as_flattened(),
            mesh.uvs.as_flattened(),
            mesh.colors.as_flattened(),
            &chunk.bounds,
        ];
        [floats(&numbers.concat()), hash(mesh.indices.iter().map(|&index| index.into()))]
    });
    let [from, to] = grids[0].corners();
    let instances = world.scatter(from, to).unwrap().into_iter().flat_map(|one| {
        [
            one.id,
            one.kind as u64,
            hash(one.position.map(f64::to_bits)),
            floats(&[one.scale, one.rotation]),
            one.variant.into(),
        ]
    });
    let rivers = world.rivers(from, to).unwrap().into_iter().flat_map(|river| river.points);
    let rivers = rivers.flat_map(|point| {
        [hash(point.position.map(f64::to_bits)), floats(&[point.width, point.discharge])]
    });
    let lakes = world
        .lakes(from, to)
        .unwrap()
        .into_iter()
        .flat_map(|lake| [floats(&[lake.level]), lake.area.to_bits()]);
    let fields = ["water", "discharge", "wetness", "sediment"].map(|name| {
        floats(
            &(0..65)
                .map(|step| grids[0].position(step, step))
                .map(|[x, z]| world.field_at(name, x, z).unwrap())
                .collect::<Vec<_>>(),
        )
    });
    [
        hash(heights),
        floats(&world.bounds()),
        hash(bands),
        hash(meshes),
        hash(instances),
        hash(rivers.chain(lakes).chain(fields)),
    ]
}

#[test]
fn each_recipe_gives_its_frozen_hashes() {
    let line = |(name, text): (&str, &str)| {
        format!("{name:12} {}", hashes(&load(text)).map(|hash| format!("{hash:016x}")).join(" "))
    };
    let found = RECIPES.map(line);
    assert!(
        found.iter().eq(include_str!("hashes.txt").lines()),
        "the hashes are now\n{}",
        found.join("\n")
    );
}

#[test]
fn the_recipes_use_every_step() {
    let written: String = RECIPES.map(|(_, text)| load(text).recipe().to_ron()).concat();
    for step in Step::DESCRIPTIONS {
        assert!(
            written.contains(&format!("{}(", step.name)),
            "add a recipe with {}, and its hashes",
            step.name
        );
    }
}
