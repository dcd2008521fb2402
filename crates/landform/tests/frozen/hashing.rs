//! What is hashed of a world. A change here would unfreeze the hashes, so add a function instead.

use landform::{Channel, ChunkId, ChunkOptions, Chunker, Grid, Normals, World};

/// 64-bit FNV-1a.
pub fn hash(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().flat_map(u64::to_le_bytes).fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

fn floats<'a>(values: impl IntoIterator<Item = &'a f32>) -> u64 {
    hash(values.into_iter().map(|value| value.to_bits().into()))
}

/// Heights, bounds, bands, meshes, scatter and water.
pub fn hashes(world: &World) -> [u64; 6] {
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

/// What [`hashes`] leaves out: each field, the bounds that its 16-bit export uses, slopes and
/// normals, and the rest of what rivers and lakes say.
pub fn details(world: &World) -> [u64; 4] {
    const BUILT_IN: [&str; 7] =
        ["height", "slope", "water", "water_level", "discharge", "wetness", "sediment"];
    let map = &world.recipe().map;
    let corner = map.center.map(|middle| middle - map.extent / 8.0);
    let grid = Grid::new(corner, map.extent / 160.0, [41; 2]).unwrap();
    let sample = |channels: &[Channel]| {
        let sampler = world.sampler(channels).unwrap();
        let mut values = vec![0.0; grid.count() * channels.len()];
        sampler.fill(&grid, &mut values.chunks_mut(grid.count()).collect::<Vec<_>>()).unwrap();
        [floats(&values), floats(sampler.bounds().as_flattened())]
    };
    let names = BUILT_IN.into_iter().chain(world.recipe().fields.keys().map(String::as_str));
    let [fields, bounds] =
        sample(&names.map(|name| Channel::Field(name.into())).collect::<Vec<_>>());
    let [x, z] = grid.position(17, 23);
    let slopes = sample(&[Channel::Slope, Channel::RiseEast, Channel::RiseSouth]);

    let [from, to] = grid.corners();
    let mouths = world.rivers(from, to).unwrap().into_iter().map(|river| {
        hash(format!("{:?} {}", river.mouth, river.points.len()).bytes().map(u64::from))
    });
    let lakes = world.lakes(from, to).unwrap().into_iter().map(|lake| {
        let places = [lake.deepest, lake.outlet, lake.corners[0], lake.corners[1]];
        hash(places.as_flattened().iter().map(|part| part.to_bits()))
    });
    let normal = floats(&world.normal_at(x, z));
    [fields, bounds, hash(slopes.into_iter().chain([normal])), hash(mouths.chain(lakes))]
}

/// For worlds that are too wide to erode whole: the fingerprint, a coarse map, every channel around
/// its middle, and the scatter and the water there.
pub fn glimpse(world: &World) -> [u64; 5] {
    let map = &world.recipe().map;
    let sample = |world: &World, grid: Grid, channels: &[Channel]| {
        let sampler = world.sampler(channels).unwrap();
        let mut values = vec![0.0; grid.count() * channels.len()];
        sampler.fill(&grid, &mut values.chunks_mut(grid.count()).collect::<Vec<_>>()).unwrap();
        floats(values.iter().chain(sampler.bounds().as_flattened()))
    };
    let whole = map.clone().size(33).grid().unwrap();
    let far = sample(&world.coarse(whole.spacing()).unwrap(), whole, &[Channel::Height]);

    const FIELDS: [&str; 20] = [
        "height",
        "slope",
        "water",
        "sea",
        "lake",
        "river",
        "water_level",
        "discharge",
        "wetness",
        "sediment",
        "shore",
        "road",
        "flow",
        "wear",
        "deposits",
        "rock",
        "scree",
        "curvature",
        "aspect",
        "occlusion",
    ];
    let fields = FIELDS.into_iter().map(|name| Channel::Field(name.into()));
    let channels: Vec<_> = fields.chain(Channel::COLOR).chain([Channel::Band]).collect();
    let middle = Grid::new(map.center, 15.7, [17; 2]).unwrap();
    let [from, to] = middle.corners();
    let instances = world
        .scatter(from, to)
        .unwrap()
        .into_iter()
        .flat_map(|one| [one.id, hash(one.position.map(f64::to_bits))]);
    let rivers = world.waters_within(from, to, |_| true).unwrap().rivers.into_iter();
    let rivers = rivers.flat_map(|river| {
        [river.id, hash(river.points.iter().flat_map(|point| point.position.map(f64::to_bits)))]
    });
    [world.fingerprint(), far, sample(world, middle, &channels), hash(instances), hash(rivers)]
}

/// Little enough for an emulator: its coarsest land and the bands on it,
/// in the north-east, where one tile covers it.
pub fn outline(world: &World) -> [u64; 2] {
    let map = &world.recipe().map;
    let corner = [map.center[0] + map.extent / 4.0, map.center[1] - map.extent / 4.0];
    let grid = Grid::new(corner, map.extent / 128.0, [17; 2]).unwrap();
    let channels = [Channel::Height, Channel::Band, Channel::Red, Channel::WaterDepth];
    let sampler = world.coarse(Grid::REACH).unwrap().sampler(&channels).unwrap();
    let mut values = vec![0.0; grid.count() * channels.len()];
    sampler.fill(&grid, &mut values.chunks_mut(grid.count()).collect::<Vec<_>>()).unwrap();
    [world.fingerprint(), floats(&values)]
}

/// Some fields on a grid.
fn fields(world: &World, grid: &Grid, names: &[&str]) -> u64 {
    let channels: Vec<_> = names.iter().map(|&name| Channel::Field(name.into())).collect();
    let mut values = vec![0.0; grid.count() * channels.len()];
    let sampler = world.sampler(&channels).unwrap();
    sampler.fill(grid, &mut values.chunks_mut(grid.count()).collect::<Vec<_>>()).unwrap();
    floats(&values)
}

/// What came with version 3: its fields, the depths and speeds of rivers, roads and sites, and the separate
/// fingerprints.
pub fn geography(world: &World) -> [u64; 5] {
    const FIELDS: [&str; 13] = [
        "current",
        "bars",
        "floodplain",
        "marsh",
        "ice",
        "temperature",
        "summer",
        "precipitation",
        "moisture",
        "salt",
        "snow",
        "site",
        "road",
    ];
    let map = &world.recipe().map;
    let corner = map.center.map(|middle| middle - map.extent / 8.0);
    let grid = Grid::new(corner, map.extent / 160.0, [41; 2]).unwrap();
    let [from, to] = grid.corners();
    let place = |position: [f64; 3]| hash(position.map(f64::to_bits));

    let rivers = world.waters_within(from, to, |_| true).unwrap().rivers.into_iter();
    let rivers = rivers.flat_map(|river| river.points).map(|at| floats(&[at.depth, at.speed]));
    let roads = world.roads(from, to).unwrap().into_iter().flat_map(|road| {
        let ends = road.crossings.into_iter().flat_map(|crossing| crossing.ends);
        road.points.into_iter().chain(ends).map(place)
    });
    let sites = world.sites(from, to).unwrap().into_iter().flat_map(|site| {
        [site.id, place(site.position), floats(&[site.radius, site.heading, site.score])]
    });
    let prints = world.fingerprints();
    let prints =
        [world.fingerprint(), prints.ground, prints.water].into_iter().chain(prints.scatter);
    [fields(world, &grid, &FIELDS), hash(rivers), hash(roads), hash(sites), hash(prints)]
}

/// The ground, the water and the holes around the origin.
pub fn waterside(world: &World) -> u64 {
    let grid = Grid::new([-64.0; 2], 2.0, [65; 2]).unwrap();
    fields(world, &grid, &["height", "water", "lake", "river", "hole"])
}
