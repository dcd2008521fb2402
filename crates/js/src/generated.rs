//! Generated from crates/flat by its tests. Change that crate, not this file.

use crate::convert::{Result, plain, read, read_exactly};
use crate::handles::*;
use js_sys::Object;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("generated.d.ts");

#[wasm_bindgen]
impl World {
    /// The same world with another budget of memory for its simulated tiles, which by default is 512 MiB. It
    /// starts with no tiles.
    #[wasm_bindgen(js_name = withMemory)]
    pub fn with_memory(
        &self,
        #[wasm_bindgen(js_name = mib, unchecked_param_type = "number")] mib: &JsValue,
    ) -> Result<World> {
        Ok(World(landform_flat::world::with_memory(&self.0, read(mib, "mib")?)?))
    }

    /// A quick approximation for far views, whose simulations stop at cells of about this size.
    #[wasm_bindgen(js_name = coarse)]
    pub fn coarse(
        &self,
        #[wasm_bindgen(js_name = cell)] cell: f64,
    ) -> Result<World> {
        Ok(World(landform_flat::world::coarse(&self.0, cell)?))
    }

    /// The world with these edits in place of any that it had. The two share what was simulated.
    #[wasm_bindgen(js_name = withEdits)]
    pub fn with_edits(
        &self,
        #[wasm_bindgen(js_name = edits)] edits: &Edits,
    ) -> Result<World> {
        Ok(World(landform_flat::world::with_edits(&self.0, &edits.0)?))
    }

    /// A hash of everything that determines the world. It is the same on every platform.
    #[wasm_bindgen(js_name = fingerprint, getter)]
    pub fn fingerprint(
        &self,
    ) -> Result<u64> {
        Ok(landform_flat::world::fingerprint(&self.0)?)
    }

    /// Separate hashes of the ground, the water and each kind of scatter. A new colour changes none of them.
    #[wasm_bindgen(js_name = fingerprints, getter, unchecked_return_type = "Fingerprints")]
    pub fn fingerprints(
        &self,
    ) -> Result<JsValue> {
        plain(&landform_flat::world::fingerprints(&self.0)?)
    }

    /// A lower and an upper bound on the world's heights.
    #[wasm_bindgen(js_name = bounds, getter, unchecked_return_type = "[number, number]")]
    pub fn bounds(
        &self,
    ) -> Result<JsValue> {
        plain(&landform_flat::world::bounds(&self.0)?)
    }

    /// The middle of the recipe's `map`.
    #[wasm_bindgen(js_name = center, getter, unchecked_return_type = "Point")]
    pub fn center(
        &self,
    ) -> Result<JsValue> {
        plain(&landform_flat::world::center(&self.0)?)
    }

    /// The width of the recipe's `map`.
    #[wasm_bindgen(js_name = extent, getter)]
    pub fn extent(
        &self,
    ) -> Result<f64> {
        Ok(landform_flat::world::extent(&self.0)?)
    }

    /// The names of the world's bands, in the order of their indices.
    #[wasm_bindgen(js_name = bands, getter, unchecked_return_type = "string[]")]
    pub fn bands(
        &self,
    ) -> Result<JsValue> {
        plain(&landform_flat::world::bands(&self.0)?)
    }

    /// The colours of the world's bands, as "#rrggbb" or "#rrggbbaa".
    #[wasm_bindgen(js_name = bandColors, getter, unchecked_return_type = "string[]")]
    pub fn band_colors(
        &self,
    ) -> Result<JsValue> {
        plain(&landform_flat::world::band_colors(&self.0)?)
    }

    /// The names of the world's kinds of scatter, in the order of their indices.
    #[wasm_bindgen(js_name = kinds, getter, unchecked_return_type = "string[]")]
    pub fn kinds(
        &self,
    ) -> Result<JsValue> {
        plain(&landform_flat::world::kinds(&self.0)?)
    }

    /// The names of the world's fields.
    #[wasm_bindgen(js_name = fields, getter, unchecked_return_type = "string[]")]
    pub fn fields(
        &self,
    ) -> Result<JsValue> {
        plain(&landform_flat::world::fields(&self.0)?)
    }

    /// The names of the world's kinds of site, in the order of their indices.
    #[wasm_bindgen(js_name = siteKinds, getter, unchecked_return_type = "string[]")]
    pub fn site_kinds(
        &self,
    ) -> Result<JsValue> {
        plain(&landform_flat::world::site_kinds(&self.0)?)
    }

    /// Warnings about what the recipe allows but is unlikely to mean. Show them to the recipe's author.
    #[wasm_bindgen(js_name = warnings, getter, unchecked_return_type = "string[]")]
    pub fn warnings(
        &self,
    ) -> Result<JsValue> {
        plain(&landform_flat::world::warnings(&self.0)?)
    }

    /// A message for each band or kind of scatter that saved edits name, but this world lacks.
    #[wasm_bindgen(js_name = skippedEdits, getter, unchecked_return_type = "string[]")]
    pub fn skipped_edits(
        &self,
    ) -> Result<JsValue> {
        plain(&landform_flat::world::skipped_edits(&self.0)?)
    }

    /// The memory and the work of the simulated tiles so far.
    #[wasm_bindgen(js_name = tileUsage, getter, unchecked_return_type = "TileUsage")]
    pub fn tile_usage(
        &self,
    ) -> Result<JsValue> {
        plain(&landform_flat::world::tile_usage(&self.0)?)
    }

    /// The height at a place. It is NaN more than 1e10 m from the origin.
    #[wasm_bindgen(js_name = heightAt)]
    pub fn height_at(
        &self,
        #[wasm_bindgen(js_name = x)] x: f64,
        #[wasm_bindgen(js_name = z)] z: f64,
    ) -> Result<f32> {
        Ok(landform_flat::sampling::height_at(&self.0, x, z)?)
    }

    /// The height at a place, unless that would wait for land to be simulated.
    #[wasm_bindgen(js_name = tryHeightAt)]
    pub fn try_height_at(
        &self,
        #[wasm_bindgen(js_name = x)] x: f64,
        #[wasm_bindgen(js_name = z)] z: f64,
    ) -> Result<Option<f32>> {
        Ok(landform_flat::sampling::try_height_at(&self.0, x, z)?)
    }

    /// The ground's unit normal at a place.
    #[wasm_bindgen(js_name = normalAt, unchecked_return_type = "Vector")]
    pub fn normal_at(
        &self,
        #[wasm_bindgen(js_name = x)] x: f64,
        #[wasm_bindgen(js_name = z)] z: f64,
    ) -> Result<JsValue> {
        plain(&landform_flat::sampling::normal_at(&self.0, x, z)?)
    }

    /// The slope at a place, in degrees.
    #[wasm_bindgen(js_name = slopeAt)]
    pub fn slope_at(
        &self,
        #[wasm_bindgen(js_name = x)] x: f64,
        #[wasm_bindgen(js_name = z)] z: f64,
    ) -> Result<f32> {
        Ok(landform_flat::sampling::slope_at(&self.0, x, z)?)
    }

    /// The level of the sea, the lake or the river at a place, unless it is dry.
    #[wasm_bindgen(js_name = waterLevelAt)]
    pub fn water_level_at(
        &self,
        #[wasm_bindgen(js_name = x)] x: f64,
        #[wasm_bindgen(js_name = z)] z: f64,
    ) -> Result<Option<f32>> {
        Ok(landform_flat::sampling::water_level_at(&self.0, x, z)?)
    }

    /// The name of the band with the greatest weight at a place within the world.
    #[wasm_bindgen(js_name = bandAt, unchecked_return_type = "string | undefined")]
    pub fn band_at(
        &self,
        #[wasm_bindgen(js_name = x)] x: f64,
        #[wasm_bindgen(js_name = z)] z: f64,
    ) -> Result<JsValue> {
        plain(&landform_flat::sampling::band_at(&self.0, x, z)?)
    }

    /// Whether an edit has cut a hole at a place.
    #[wasm_bindgen(js_name = isHoleAt)]
    pub fn is_hole_at(
        &self,
        #[wasm_bindgen(js_name = x)] x: f64,
        #[wasm_bindgen(js_name = z)] z: f64,
    ) -> Result<bool> {
        Ok(landform_flat::sampling::is_hole_at(&self.0, x, z)?)
    }

    /// Where a ray first meets the ground. Water does not stop it.
    #[wasm_bindgen(js_name = raycast, unchecked_return_type = "Hit | undefined")]
    pub fn raycast(
        &self,
        #[wasm_bindgen(js_name = origin, unchecked_param_type = "Vector")] origin: &JsValue,
        #[wasm_bindgen(js_name = direction, unchecked_param_type = "Vector")] direction: &JsValue,
        #[wasm_bindgen(js_name = maxDistance)] max_distance: Option<f64>,
    ) -> Result<JsValue> {
        plain(&landform_flat::sampling::raycast(&self.0, read(origin, "origin")?, read(direction, "direction")?, max_distance.unwrap_or(f64::INFINITY))?)
    }

    /// The instances from a north-west corner up to, but not on, a south-east one.
    #[wasm_bindgen(js_name = scatter, unchecked_return_type = "Instance[]")]
    pub fn scatter(
        &self,
        #[wasm_bindgen(js_name = from, unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(js_name = to, unchecked_param_type = "Point")] to: &JsValue,
    ) -> Result<JsValue> {
        plain(&landform_flat::sampling::scatter(&self.0, read(from, "from")?, read(to, "to")?, landform_flat::ALWAYS)?)
    }

    /// The instances of one kind, from a north-west corner up to, but not on, a south-east one.
    #[wasm_bindgen(js_name = scatterOf, unchecked_return_type = "Instance[]")]
    pub fn scatter_of(
        &self,
        #[wasm_bindgen(js_name = kind)] kind: &str,
        #[wasm_bindgen(js_name = from, unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(js_name = to, unchecked_param_type = "Point")] to: &JsValue,
    ) -> Result<JsValue> {
        plain(&landform_flat::sampling::scatter_of(&self.0, kind, read(from, "from")?, read(to, "to")?, landform_flat::ALWAYS)?)
    }

    /// The lakes that reach into an area, each of them whole.
    #[wasm_bindgen(js_name = lakes, unchecked_return_type = "Lake[]")]
    pub fn lakes(
        &self,
        #[wasm_bindgen(js_name = from, unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(js_name = to, unchecked_param_type = "Point")] to: &JsValue,
    ) -> Result<JsValue> {
        plain(&landform_flat::water::lakes(&self.0, read(from, "from")?, read(to, "to")?, landform_flat::ALWAYS)?)
    }

    /// The recipe's sites from a north-west corner up to, but not on, a south-east one. A coarse world lists them
    /// as they are planned, which is far quicker.
    #[wasm_bindgen(js_name = sites, unchecked_return_type = "Site[]")]
    pub fn sites(
        &self,
        #[wasm_bindgen(js_name = from, unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(js_name = to, unchecked_param_type = "Point")] to: &JsValue,
    ) -> Result<JsValue> {
        plain(&landform_flat::places::sites(&self.0, read(from, "from")?, read(to, "to")?)?)
    }

    /// The site that is nearest to a place and within some metres of it, of any kind or of the one that is named.
    #[wasm_bindgen(js_name = nearestSite, unchecked_return_type = "Site | undefined")]
    pub fn nearest_site(
        &self,
        #[wasm_bindgen(js_name = x)] x: f64,
        #[wasm_bindgen(js_name = z)] z: f64,
        #[wasm_bindgen(js_name = within)] within: f64,
        #[wasm_bindgen(js_name = kind)] kind: Option<String>,
    ) -> Result<JsValue> {
        plain(&landform_flat::places::nearest_site(&self.0, x, z, within, kind.as_deref())?)
    }

    /// The nearest point of a river, a lake, a road, the coast or a peak, within some metres of a place.
    #[wasm_bindgen(js_name = nearest, unchecked_return_type = "Vector | undefined")]
    pub fn nearest(
        &self,
        #[wasm_bindgen(js_name = target, unchecked_param_type = "Target")] target: &JsValue,
        #[wasm_bindgen(js_name = x)] x: f64,
        #[wasm_bindgen(js_name = z)] z: f64,
        #[wasm_bindgen(js_name = within)] within: f64,
    ) -> Result<JsValue> {
        plain(&landform_flat::places::nearest(&self.0, read(target, "target")?, x, z, within)?)
    }

    /// A flat, dry place near another: somewhere to spawn a player or to build.
    #[wasm_bindgen(js_name = findSite, unchecked_return_type = "Vector | undefined")]
    pub fn find_site(
        &self,
        #[wasm_bindgen(js_name = x)] x: f64,
        #[wasm_bindgen(js_name = z)] z: f64,
        #[wasm_bindgen(unchecked_optional_param_type = "SiteOptions")] options: Option<Object>,
    ) -> Result<JsValue> {
        plain(&landform_flat::places::find_site(&self.0, x, z, read(&options.into(), "options")?)?)
    }

    /// The roads that pass through an area. Those of the networks are cut up to a kilometre outside it.
    #[wasm_bindgen(js_name = roads, unchecked_return_type = "Road[]")]
    pub fn roads(
        &self,
        #[wasm_bindgen(js_name = from, unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(js_name = to, unchecked_param_type = "Point")] to: &JsValue,
    ) -> Result<JsValue> {
        plain(&landform_flat::places::roads(&self.0, read(from, "from")?, read(to, "to")?)?)
    }

    /// Plans a road through some points, as the step `Road` would. The ground stays as it is until an edit lays
    /// a path there.
    #[wasm_bindgen(js_name = planRoad, unchecked_return_type = "Road")]
    pub fn plan_road(
        &self,
        #[wasm_bindgen(js_name = points, unchecked_param_type = "readonly Point[]")] points: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "RoadOptions")] options: Option<Object>,
    ) -> Result<JsValue> {
        plain(&landform_flat::places::plan_road(&self.0, &read::<Vec<_>>(points, "points")?, read(&options.into(), "options")?)?)
    }

    /// A cheap path between two places, as points on the ground or on bridges, if there is one.
    #[wasm_bindgen(js_name = findPath, unchecked_return_type = "Vector[] | undefined")]
    pub fn find_path(
        &self,
        #[wasm_bindgen(js_name = from, unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(js_name = to, unchecked_param_type = "Point")] to: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Walker")] walker: Option<Object>,
    ) -> Result<JsValue> {
        plain(&landform_flat::paths::find_path(&self.0, read(from, "from")?, read(to, "to")?, read(&walker.into(), "walker")?, landform_flat::ALWAYS)?)
    }

    /// Starts a search for a path, which a game advances in each frame, and which says why it failed.
    #[wasm_bindgen(js_name = startPath)]
    pub fn start_path(
        &self,
        #[wasm_bindgen(js_name = from, unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(js_name = to, unchecked_param_type = "Point")] to: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Walker")] walker: Option<Object>,
    ) -> Result<PathSearch> {
        Ok(PathSearch(landform_flat::paths::start_path(&self.0, read(from, "from")?, read(to, "to")?, read(&walker.into(), "walker")?)?))
    }

    /// This world's edits, with those that shape an area of up to 512 m merged into one for each layer. The ground
    /// moves by at most `max_error`.
    #[wasm_bindgen(js_name = mergeEdits)]
    pub fn merge_edits(
        &self,
        #[wasm_bindgen(js_name = from, unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(js_name = to, unchecked_param_type = "Point")] to: &JsValue,
        #[wasm_bindgen(js_name = maxError)] max_error: f64,
    ) -> Result<Edits> {
        Ok(Edits(landform_flat::edits::merge_edits(&self.0, read(from, "from")?, read(to, "to")?, max_error)?))
    }

    /// Simulates an area ahead of time, on all cores, so that no query there waits.
    #[wasm_bindgen(js_name = prepare)]
    pub fn prepare(
        &self,
        #[wasm_bindgen(js_name = from, unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(js_name = to, unchecked_param_type = "Point")] to: &JsValue,
    ) -> Result<()> {
        Ok(landform_flat::jobs::prepare(&self.0, read(from, "from")?, read(to, "to")?, landform_flat::ALWAYS)?)
    }

    /// Whether an area can be read with no wait for a simulation.
    #[wasm_bindgen(js_name = isReady)]
    pub fn is_ready(
        &self,
        #[wasm_bindgen(js_name = from, unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(js_name = to, unchecked_param_type = "Point")] to: &JsValue,
    ) -> Result<bool> {
        Ok(landform_flat::jobs::is_ready(&self.0, read(from, "from")?, read(to, "to")?)?)
    }

    /// The work that an area still needs, for you to run on your own threads or a little in each frame.
    #[wasm_bindgen(js_name = jobs)]
    pub fn jobs(
        &self,
        #[wasm_bindgen(js_name = from, unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(js_name = to, unchecked_param_type = "Point")] to: &JsValue,
    ) -> Result<Jobs> {
        Ok(Jobs(landform_flat::jobs::jobs(&self.0, read(from, "from")?, read(to, "to")?)?))
    }
}

#[wasm_bindgen]
impl Region {
    /// A circle.
    #[wasm_bindgen(js_name = circle)]
    pub fn circle(
        #[wasm_bindgen(js_name = center, unchecked_param_type = "Point")] center: &JsValue,
        #[wasm_bindgen(js_name = radius)] radius: f64,
    ) -> Result<Region> {
        Ok(Region(landform_flat::edits::circle(read(center, "center")?, radius)?))
    }

    /// A rectangle of a width and a depth, turned clockwise by some degrees.
    #[wasm_bindgen(js_name = rectangle)]
    pub fn rectangle(
        #[wasm_bindgen(js_name = center, unchecked_param_type = "Point")] center: &JsValue,
        #[wasm_bindgen(js_name = extent, unchecked_param_type = "Point")] extent: &JsValue,
        #[wasm_bindgen(js_name = angle)] angle: Option<f64>,
    ) -> Result<Region> {
        Ok(Region(landform_flat::edits::rectangle(read(center, "center")?, read(extent, "extent")?, angle.unwrap_or(0.0))?))
    }

    /// A polygon of three or more points.
    #[wasm_bindgen(js_name = polygon)]
    pub fn polygon(
        #[wasm_bindgen(js_name = points, unchecked_param_type = "readonly Point[]")] points: &JsValue,
    ) -> Result<Region> {
        Ok(Region(landform_flat::edits::polygon(&read::<Vec<_>>(points, "points")?)?))
    }

    /// A strip along some points, with round ends.
    #[wasm_bindgen(js_name = line)]
    pub fn line(
        #[wasm_bindgen(js_name = points, unchecked_param_type = "readonly Point[]")] points: &JsValue,
        #[wasm_bindgen(js_name = width)] width: f64,
    ) -> Result<Region> {
        Ok(Region(landform_flat::edits::line(&read::<Vec<_>>(points, "points")?, width)?))
    }
}

#[wasm_bindgen]
impl Edits {
    /// An empty list, or the edits that were saved as bytes in any language.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(js_name = saved)] saved: Option<Vec<u8>>,
    ) -> Result<Edits> {
        Ok(Edits(landform_flat::edits::new(saved.as_deref())?))
    }

    /// The edits as bytes, for a file or the network.
    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(
        &self,
    ) -> Result<Vec<u8>> {
        Ok(landform_flat::edits::to_bytes(&self.0)?)
    }

    /// Removes the last edit, if there is one.
    #[wasm_bindgen(js_name = pop)]
    pub fn pop(
        &self,
    ) -> Result<()> {
        Ok(landform_flat::edits::pop(&self.0)?)
    }

    /// Levels a region at a height.
    #[wasm_bindgen(js_name = flatten)]
    pub fn flatten(
        &self,
        #[wasm_bindgen(js_name = region)] region: &Region,
        #[wasm_bindgen(js_name = height)] height: f64,
        #[wasm_bindgen(js_name = blend)] blend: Option<f64>,
    ) -> Result<()> {
        Ok(landform_flat::edits::flatten(&self.0, &region.0, height, blend.unwrap_or(0.0))?)
    }

    /// Raises a region.
    #[wasm_bindgen(js_name = raise)]
    pub fn raise(
        &self,
        #[wasm_bindgen(js_name = region)] region: &Region,
        #[wasm_bindgen(js_name = by)] by: f64,
        #[wasm_bindgen(js_name = blend)] blend: Option<f64>,
    ) -> Result<()> {
        Ok(landform_flat::edits::raise(&self.0, &region.0, by, blend.unwrap_or(0.0))?)
    }

    /// Lowers a region.
    #[wasm_bindgen(js_name = dig)]
    pub fn dig(
        &self,
        #[wasm_bindgen(js_name = region)] region: &Region,
        #[wasm_bindgen(js_name = depth)] depth: f64,
        #[wasm_bindgen(js_name = blend)] blend: Option<f64>,
    ) -> Result<()> {
        Ok(landform_flat::edits::dig(&self.0, &region.0, depth, blend.unwrap_or(0.0))?)
    }

    /// Evens out a region as it is in a world, over a radius.
    #[wasm_bindgen(js_name = smooth)]
    pub fn smooth(
        &self,
        #[wasm_bindgen(js_name = world)] world: &World,
        #[wasm_bindgen(js_name = region)] region: &Region,
        #[wasm_bindgen(js_name = radius)] radius: f64,
        #[wasm_bindgen(js_name = blend)] blend: Option<f64>,
    ) -> Result<()> {
        Ok(landform_flat::edits::smooth(&self.0, &world.0, &region.0, radius, blend.unwrap_or(0.0))?)
    }

    /// Lays a path through some points, which is level across.
    #[wasm_bindgen(js_name = path)]
    pub fn path(
        &self,
        #[wasm_bindgen(js_name = points, unchecked_param_type = "readonly Vector[]")] points: &JsValue,
        #[wasm_bindgen(js_name = width)] width: f64,
        #[wasm_bindgen(js_name = blend)] blend: Option<f64>,
    ) -> Result<()> {
        Ok(landform_flat::edits::path(&self.0, &read::<Vec<_>>(points, "points")?, width, blend.unwrap_or(0.0))?)
    }

    /// Paints a region with the band of this name.
    #[wasm_bindgen(js_name = paint)]
    pub fn paint(
        &self,
        #[wasm_bindgen(js_name = region)] region: &Region,
        #[wasm_bindgen(js_name = band)] band: &str,
        #[wasm_bindgen(js_name = blend)] blend: Option<f64>,
    ) -> Result<()> {
        Ok(landform_flat::edits::paint(&self.0, &region.0, band, blend.unwrap_or(0.0))?)
    }

    /// Takes all scatter from a region, or only the kind that is named.
    #[wasm_bindgen(js_name = clear)]
    pub fn clear(
        &self,
        #[wasm_bindgen(js_name = region)] region: &Region,
        #[wasm_bindgen(js_name = kind)] kind: Option<String>,
        #[wasm_bindgen(js_name = blend)] blend: Option<f64>,
    ) -> Result<()> {
        Ok(landform_flat::edits::clear(&self.0, &region.0, kind.as_deref(), blend.unwrap_or(0.0))?)
    }

    /// Takes away the instance with this id, which stands at this position.
    #[wasm_bindgen(js_name = remove)]
    pub fn remove(
        &self,
        #[wasm_bindgen(js_name = id, unchecked_param_type = "bigint")] id: &JsValue,
        #[wasm_bindgen(js_name = position, unchecked_param_type = "Vector")] position: &JsValue,
    ) -> Result<()> {
        Ok(landform_flat::edits::remove(&self.0, read_exactly(id, "id")?, read(position, "position")?)?)
    }

    /// Cuts a region out of the ground's surface, for a cave or a cellar of the game's own.
    #[wasm_bindgen(js_name = hole)]
    pub fn hole(
        &self,
        #[wasm_bindgen(js_name = region)] region: &Region,
    ) -> Result<()> {
        Ok(landform_flat::edits::hole(&self.0, &region.0)?)
    }

    /// Fills a region with water up to a level. Where the ground around it is lower, a bank holds the water.
    #[wasm_bindgen(js_name = pour)]
    pub fn pour(
        &self,
        #[wasm_bindgen(js_name = region)] region: &Region,
        #[wasm_bindgen(js_name = level)] level: f64,
        #[wasm_bindgen(js_name = blend)] blend: Option<f64>,
    ) -> Result<()> {
        Ok(landform_flat::edits::pour(&self.0, &region.0, level, blend.unwrap_or(0.0))?)
    }

    /// Keeps all water out of a region, but for what is poured later.
    #[wasm_bindgen(js_name = drain)]
    pub fn drain(
        &self,
        #[wasm_bindgen(js_name = region)] region: &Region,
        #[wasm_bindgen(js_name = blend)] blend: Option<f64>,
    ) -> Result<()> {
        Ok(landform_flat::edits::drain(&self.0, &region.0, blend.unwrap_or(0.0))?)
    }

    /// Sets whether water answers the last edit, as it does by default.
    #[wasm_bindgen(js_name = setMovesWater)]
    pub fn set_moves_water(
        &self,
        #[wasm_bindgen(js_name = movesWater, unchecked_param_type = "boolean")] moves_water: &JsValue,
    ) -> Result<()> {
        Ok(landform_flat::edits::set_moves_water(&self.0, read(moves_water, "movesWater")?)?)
    }

    /// Adds the edits of another list after these, as for those that a player has sent.
    #[wasm_bindgen(js_name = append)]
    pub fn append(
        &self,
        #[wasm_bindgen(js_name = other)] other: &Edits,
    ) -> Result<()> {
        Ok(landform_flat::edits::append(&self.0, &other.0)?)
    }

    /// Adds the only edit of another list under a key, in place of any that had this key.
    #[wasm_bindgen(js_name = insert)]
    pub fn insert(
        &self,
        #[wasm_bindgen(js_name = key, unchecked_param_type = "EditKey")] key: &JsValue,
        #[wasm_bindgen(js_name = other)] other: &Edits,
    ) -> Result<()> {
        Ok(landform_flat::edits::insert(&self.0, read_exactly(key, "key")?, &other.0)?)
    }

    /// Adds the edits of another list under their own keys. Lists can arrive in any order, and give the same world.
    #[wasm_bindgen(js_name = insertAll)]
    pub fn insert_all(
        &self,
        #[wasm_bindgen(js_name = other)] other: &Edits,
    ) -> Result<()> {
        Ok(landform_flat::edits::insert_all(&self.0, &other.0)?)
    }

    /// Removes the edit with a key, and says whether there was one.
    #[wasm_bindgen(js_name = removeKey)]
    pub fn remove_key(
        &self,
        #[wasm_bindgen(js_name = key, unchecked_param_type = "EditKey")] key: &JsValue,
    ) -> Result<bool> {
        Ok(landform_flat::edits::remove_key(&self.0, read_exactly(key, "key")?)?)
    }

    /// Removes every edit of a layer.
    #[wasm_bindgen(js_name = removeLayer)]
    pub fn remove_layer(
        &self,
        #[wasm_bindgen(js_name = layer, unchecked_param_type = "number")] layer: &JsValue,
    ) -> Result<()> {
        Ok(landform_flat::edits::remove_layer(&self.0, read(layer, "layer")?)?)
    }

    /// The edits that overlap an area, with their keys. With 600 m more on each side, they are all that decide
    /// the world in it.
    #[wasm_bindgen(js_name = within)]
    pub fn within(
        &self,
        #[wasm_bindgen(js_name = from, unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(js_name = to, unchecked_param_type = "Point")] to: &JsValue,
    ) -> Result<Edits> {
        Ok(Edits(landform_flat::edits::within(&self.0, read(from, "from")?, read(to, "to")?)?))
    }

    /// A hash of the keys and the edits that overlap an area, for a server and a client to compare.
    #[wasm_bindgen(js_name = fingerprintWithin)]
    pub fn fingerprint_within(
        &self,
        #[wasm_bindgen(js_name = from, unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(js_name = to, unchecked_param_type = "Point")] to: &JsValue,
    ) -> Result<u64> {
        Ok(landform_flat::edits::fingerprint_within(&self.0, read(from, "from")?, read(to, "to")?)?)
    }

    /// A description of each edit, in the order in which they apply.
    #[wasm_bindgen(js_name = describe, unchecked_return_type = "EditInfo[]")]
    pub fn describe(
        &self,
    ) -> Result<JsValue> {
        plain(&landform_flat::edits::describe(&self.0)?)
    }

    /// The same edits with no record of the ground that they were saved for, so that any world takes them.
    #[wasm_bindgen(js_name = forced)]
    pub fn forced(
        &self,
    ) -> Result<Edits> {
        Ok(Edits(landform_flat::edits::forced(&self.0)?))
    }
}

#[wasm_bindgen]
impl Chunker {
    /// Prepares to make chunks.
    #[wasm_bindgen(constructor)]
    pub fn new_chunker(
        #[wasm_bindgen(js_name = world)] world: &World,
        #[wasm_bindgen(unchecked_optional_param_type = "ChunkOptions")] options: Option<Object>,
    ) -> Result<Chunker> {
        Ok(Chunker(landform_flat::chunks::new_chunker(&world.0, read(&options.into(), "options")?)?))
    }
}

#[wasm_bindgen]
impl Streamer {
    /// A streamer of the chunks that a chunker makes.
    #[wasm_bindgen(constructor)]
    pub fn new_streamer(
        #[wasm_bindgen(js_name = chunker)] chunker: &Chunker,
        #[wasm_bindgen(unchecked_optional_param_type = "StreamOptions")] options: Option<Object>,
    ) -> Result<Streamer> {
        Ok(Streamer(landform_flat::chunks::new_streamer(&chunker.0, read(&options.into(), "options")?)?))
    }

    /// Switches to a changed world. Only the chunks that differ are replaced.
    #[wasm_bindgen(js_name = setWorld)]
    pub fn set_world(
        &self,
        #[wasm_bindgen(js_name = world)] world: &World,
    ) -> Result<()> {
        Ok(landform_flat::chunks::set_world(&self.0, &world.0)?)
    }

    /// Simulates some areas before any more chunks, and keeps them in memory, so that no query there waits. They
    /// replace those of an earlier call.
    #[wasm_bindgen(js_name = keepReady)]
    pub fn keep_ready(
        &self,
        #[wasm_bindgen(js_name = areas, unchecked_param_type = "readonly Area[]")] areas: &JsValue,
    ) -> Result<()> {
        Ok(landform_flat::chunks::keep_ready(&self.0, &read::<Vec<_>>(areas, "areas")?)?)
    }

    /// Whether the last update gave the last chunk for its cameras.
    #[wasm_bindgen(js_name = isSettled, getter)]
    pub fn is_settled(
        &self,
    ) -> Result<bool> {
        Ok(landform_flat::chunks::is_settled(&self.0)?)
    }

    /// A job for your own threads, if there is one now. Ask again whenever one ends, and in the next frame.
    #[wasm_bindgen(js_name = nextJob)]
    pub fn next_job(
        &self,
    ) -> Result<Option<Job>> {
        Ok(landform_flat::chunks::next_job(&self.0)?.map(Job))
    }
}

#[wasm_bindgen]
impl PathSearch {
    /// Visits up to this many nodes, and says whether the search has ended. On land that is ready, each takes
    /// about a microsecond.
    #[wasm_bindgen(js_name = advance)]
    pub fn advance(
        &self,
        #[wasm_bindgen(js_name = nodes, unchecked_param_type = "number")] nodes: &JsValue,
    ) -> Result<bool> {
        Ok(landform_flat::paths::advance(&self.0, read(nodes, "nodes")?)?)
    }

    /// The path, once the search has found one.
    #[wasm_bindgen(js_name = path, getter, unchecked_return_type = "Vector[] | undefined")]
    pub fn path(
        &self,
    ) -> Result<JsValue> {
        plain(&landform_flat::paths::path(&self.0)?)
    }

    /// Why there is no path, once the search has failed.
    #[wasm_bindgen(js_name = failure, getter, unchecked_return_type = "NoPath | undefined")]
    pub fn failure(
        &self,
    ) -> Result<JsValue> {
        plain(&landform_flat::paths::failure(&self.0)?)
    }
}

#[wasm_bindgen]
impl Jobs {
    /// A job that can run now. There is none while all that are left need one that is running, so ask again
    /// whenever one ends.
    #[wasm_bindgen(js_name = nextJob)]
    pub fn next_job(
        &self,
    ) -> Result<Option<Job>> {
        Ok(landform_flat::jobs::next_job(&self.0)?.map(Job))
    }

    /// Whether every job has run.
    #[wasm_bindgen(js_name = isDone, getter)]
    pub fn is_done(
        &self,
    ) -> Result<bool> {
        Ok(landform_flat::jobs::is_done(&self.0)?)
    }

    /// The fraction that is done, from 0 to 1.
    #[wasm_bindgen(js_name = progress, getter)]
    pub fn progress(
        &self,
    ) -> Result<f32> {
        Ok(landform_flat::jobs::progress(&self.0)?)
    }

    /// Hands out no more jobs, and stops those that are running. What is finished stays.
    #[wasm_bindgen(js_name = cancel)]
    pub fn cancel(
        &self,
    ) -> Result<()> {
        Ok(landform_flat::jobs::cancel(&self.0)?)
    }
}

#[wasm_bindgen]
impl Job {
    /// Runs the job on this thread. A job that has run, or was cancelled, does nothing.
    #[wasm_bindgen(js_name = run)]
    pub fn run(
        &self,
    ) -> Result<()> {
        Ok(landform_flat::jobs::run(&self.0)?)
    }
}
