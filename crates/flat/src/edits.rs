//! Changing the ground in play.

use crate::{Area, Extent, Point, Vector, lock};
use landform::{Change, Edit, Error, Raster, Region, Result, World};
use std::sync::Mutex;

/// Changes to a world, which any threads can share.
#[derive(Debug)]
pub struct Edits(pub(crate) Mutex<landform::Edits>);

section! {
    /// What an edit does. Each is named after the call that makes it.
    enum EditKind {
        /// Its amount is the height.
        Flatten = "flatten",
        /// Its amount is the metres that the ground rises, which are negative if it was dug.
        Raise = "raise",
        /// Its amount is the radius.
        Smooth = "smooth",
        /// Its amount is the width.
        Path = "path",
        /// Its amount is the factor of its heights.
        Stamp = "stamp",
        /// Its name is the band.
        Paint = "paint",
        /// Its name is any kind of scatter.
        Clear = "clear",
        /// It takes one instance away.
        Remove = "remove",
        /// It opens the ground.
        Hole = "hole",
        /// Its amount is the water's level.
        Pour = "pour",
        /// It keeps water out.
        Drain = "drain",
    }

    records {
        /// An edit's place in the order. Edits apply by their layers, then their times, and then their authors.
        struct EditKey {
            /// Higher layers apply after lower ones, such as the players' edits after a quest's.
            layer: u32,
            /// Any count that grows, such as the game's tick.
            time: u64,
            /// Tells apart the edits of one time, such as those of two players.
            author: u32,
        }

        /// What a server needs to know of an edit to accept it.
        struct EditInfo {
            /// The edit's place in the order.
            key: EditKey,
            /// What the edit does.
            kind: EditKind,
            /// The rectangle that the edit acts on.
            corners: Area,
            /// The number that its kind describes, or else 0.
            amount: f64,
            /// The name that its kind describes.
            name: Option<String>,
            /// The metres over which the edit eases out.
            blend: f64,
            /// Whether water answers the edit.
            moves_water: bool,
        }
    }

    impl Region {
        /// A circle.
        fn circle(center: Point, radius: f64) -> Region {
            Ok(Region::circle(center, radius))
        }

        /// A rectangle of a width and a depth, turned clockwise by some degrees.
        fn rectangle(center: Point, extent: Extent, angle: f64 = 0.0) -> Region {
            Ok(Region::rectangle(center, extent, angle))
        }

        /// A polygon of three or more points.
        fn polygon(points: &[Point]) -> Region {
            Ok(Region::polygon(points.iter().copied()))
        }

        /// A strip along some points, with round ends.
        fn line(points: &[Point], width: f64) -> Region {
            Ok(Region::line(points.iter().copied(), width))
        }
    }

    impl Edits {
        /// An empty list, or the edits that were saved as bytes in any language.
        [own_c = "landform_edits_from_bytes", own_csharp]
        fn new(saved: Option<&[u8]> = None) -> Edits {
            Ok(saved.map(landform::Edits::from_bytes).transpose()?.unwrap_or_default().into())
        }

        /// The edits as bytes, for a file or the network.
        fn to_bytes(edits: &Edits) -> Vec<u8> {
            Ok(lock(&edits.0).to_bytes())
        }

        /// The number of edits.
        [getter, own_js = "length", own_python = "__len__"]
        fn count(edits: &Edits) -> usize {
            Ok(lock(&edits.0).len())
        }

        /// Removes the last edit, if there is one.
        fn pop(edits: &Edits) -> () {
            lock(&edits.0).pop();
            Ok(())
        }

        /// Levels a region at a height.
        fn flatten(edits: &Edits, region: &Region, height: f64, blend: f64 = 0.0) -> () {
            edits.push(Edit::flatten(region.clone(), height).blend(blend))
        }

        /// Raises a region.
        fn raise(edits: &Edits, region: &Region, by: f64, blend: f64 = 0.0) -> () {
            edits.push(Edit::raise(region.clone(), by).blend(blend))
        }

        /// Lowers a region.
        fn dig(edits: &Edits, region: &Region, depth: f64, blend: f64 = 0.0) -> () {
            edits.push(Edit::dig(region.clone(), depth).blend(blend))
        }

        /// Evens out a region as it is in a world, over a radius.
        fn smooth(edits: &Edits, world: &World, region: &Region, radius: f64, blend: f64 = 0.0) -> () {
            edits.push(Edit::smooth(world, region.clone(), radius)?.blend(blend))
        }

        /// Lays a path through some points, which is level across.
        fn path(edits: &Edits, points: &[Vector], width: f64, blend: f64 = 0.0) -> () {
            edits.push(Edit::path(points.iter().copied(), width).blend(blend))
        }

        /// Adds rows of heights, stretched over a rectangle.
        [own_c, own_csharp, own_js, own_python]
        fn stamp(edits: &Edits, heights: &Raster, center: Point, extent: Extent, angle: f64, blend: f64) -> () {
            edits.push(Edit::stamp(heights, center, extent, angle, 1.0).blend(blend))
        }

        /// Paints a region with the band of this name.
        fn paint(edits: &Edits, region: &Region, band: &str, blend: f64 = 0.0) -> () {
            edits.push(Edit::paint(region.clone(), band).blend(blend))
        }

        /// Takes all scatter from a region, or only the kind that is named.
        fn clear(edits: &Edits, region: &Region, kind: Option<&str> = None, blend: f64 = 0.0) -> () {
            let edit = kind.map_or(Edit::clear(region.clone()), |kind| Edit::clear_kind(region.clone(), kind));
            edits.push(edit.blend(blend))
        }

        /// Takes away the instance with this id, which stands at this position.
        [own_c, own_csharp]
        fn remove(edits: &Edits, id: u64, position: Vector) -> () {
            edits.push(Edit::remove_id(id, [position[0], position[2]]))
        }

        /// Cuts a region out of the ground's surface, for a cave or a cellar of the game's own.
        fn hole(edits: &Edits, region: &Region) -> () {
            edits.push(Edit::hole(region.clone()))
        }

        /// Fills a region with water up to a level. Where the ground around it is lower, a bank holds the water.
        fn pour(edits: &Edits, region: &Region, level: f64, blend: f64 = 0.0) -> () {
            edits.push(Edit::pour(region.clone(), level).blend(blend))
        }

        /// Keeps all water out of a region, but for what is poured later.
        fn drain(edits: &Edits, region: &Region, blend: f64 = 0.0) -> () {
            edits.push(Edit::drain(region.clone()).blend(blend))
        }

        /// Sets whether water answers the last edit, as it does by default.
        fn set_moves_water(edits: &Edits, moves_water: bool) -> () {
            let mut list = lock(&edits.0);
            let last = list.keyed().next_back().map(|(key, edit)| (key, edit.clone()));
            let (key, edit) = last.ok_or_else(|| Error::Argument("there is no edit to change".into()))?;
            list.insert(key, edit.moves_water(moves_water));
            Ok(())
        }

        /// Adds the edits of another list after these, as for those that a player has sent.
        fn append(edits: &Edits, other: &Edits) -> () {
            let other = edits.vetted(other)?;
            lock(&edits.0).extend(other.iter().cloned());
            Ok(())
        }

        /// Adds the only edit of another list under a key, in place of any that had this key.
        fn insert(edits: &Edits, key: EditKey, other: &Edits) -> () {
            let other = edits.vetted(other)?;
            let Some(edit) = other.iter().next().filter(|_| other.len() == 1) else {
                return Err(Error::Argument(format!("a key is for one edit, but that list has {}", other.len())));
            };
            lock(&edits.0).insert(key.into(), edit.clone());
            Ok(())
        }

        /// Adds the edits of another list under their own keys. Lists can arrive in any order, and give the same world.
        fn insert_all(edits: &Edits, other: &Edits) -> () {
            let other = edits.vetted(other)?;
            let mut list = lock(&edits.0);
            other.keyed().for_each(|(key, edit)| drop(list.insert(key, edit.clone())));
            Ok(())
        }

        /// Removes the edit with a key, and says whether there was one.
        fn remove_key(edits: &Edits, key: EditKey) -> bool {
            Ok(lock(&edits.0).remove(key.into()).is_some())
        }

        /// Removes every edit of a layer.
        fn remove_layer(edits: &Edits, layer: u32) -> () {
            lock(&edits.0).remove_layer(layer);
            Ok(())
        }

        /// The edits that overlap an area, with their keys. With 600 m more on each side, they are all that decide
        /// the world in it.
        fn within(edits: &Edits, from: Point, to: Point) -> Edits {
            let list = lock(&edits.0);
            let found = list.within(from, to)?.into_iter().map(|(key, edit)| (key, edit.clone()));
            Ok(landform::Edits::from_keyed(found).into())
        }

        /// A hash of the keys and the edits that overlap an area, for a server and a client to compare.
        fn fingerprint_within(edits: &Edits, from: Point, to: Point) -> u64 {
            lock(&edits.0).fingerprint_within(from, to)
        }

        /// A description of each edit, in the order in which they apply.
        fn describe(edits: &Edits) -> Vec<EditInfo> {
            lock(&edits.0).keyed().map(|(key, edit)| EditInfo::new(key, edit)).collect()
        }

        /// The same edits with no record of the ground that they were saved for, so that any world takes them.
        fn forced(edits: &Edits) -> Edits {
            Ok(lock(&edits.0).clone().forced().into())
        }
    }

    impl World {
        /// This world's edits, with those that shape an area of up to 512 m merged into one for each layer. The ground
        /// moves by at most `max_error`.
        fn merge_edits(world: &World, from: Point, to: Point, max_error: f64) -> Edits {
            Ok(world.merge_edits(from, to, max_error)?.into())
        }
    }
}

impl Edits {
    fn push(&self, edit: Edit) -> Result<()> {
        edit.corners()?;
        lock(&self.0).push(edit);
        Ok(())
    }

    /// A copy of another list, if all of it can join this one. The two can be the same.
    fn vetted(&self, other: &Self) -> Result<landform::Edits> {
        let other = lock(&other.0).clone();
        other.iter().try_for_each(|edit| edit.corners().map(drop))?;
        match lock(&self.0).ground().zip(other.ground()) {
            Some((own, theirs)) if own != theirs => Err(Error::Edits(
                "those edits were made for other ground; to add them all the same, use `forced`"
                    .into(),
            )),
            _ => Ok(other),
        }
    }
}

impl From<landform::Edits> for Edits {
    fn from(edits: landform::Edits) -> Self {
        Self(Mutex::new(edits))
    }
}

impl From<EditKey> for landform::EditKey {
    fn from(EditKey { layer, time, author }: EditKey) -> Self {
        Self::new(time, author).layer(layer)
    }
}

impl EditInfo {
    fn new(key: landform::EditKey, edit: &Edit) -> Result<Self> {
        let (kind, amount, name) = match edit.change() {
            Change::Flatten { height, .. } => (EditKind::Flatten, *height, None),
            Change::Raise { by, .. } => (EditKind::Raise, *by, None),
            Change::Smooth { radius, .. } => (EditKind::Smooth, *radius, None),
            Change::Path { width, .. } => (EditKind::Path, *width, None),
            Change::Stamp { scale, .. } => (EditKind::Stamp, *scale, None),
            Change::Paint { band, .. } => (EditKind::Paint, 0.0, Some(band.clone())),
            Change::Clear { kind, .. } => (EditKind::Clear, 0.0, kind.clone()),
            Change::Remove { .. } => (EditKind::Remove, 0.0, None),
            Change::Hole { .. } => (EditKind::Hole, 0.0, None),
            Change::Pour { level, .. } => (EditKind::Pour, *level, None),
            Change::Drain { .. } => (EditKind::Drain, 0.0, None),
            other => return Err(Error::Internal(format!("the bindings do not know {other:?}"))),
        };
        Ok(Self {
            key: EditKey { layer: key.layer, time: key.time, author: key.author },
            kind,
            corners: edit.corners()?,
            amount,
            name,
            blend: edit.blend_width(),
            moves_water: edit.is_moving_water(),
        })
    }
}
