//! The indexes of a list of edits: persistent radix trees, whose copies share their common nodes.
//!
//! A radix tree needs no balancing, and a change copies only the path to it. Each node has the
//! [`Total`] of its entries, so a tree of Morton codes is also a bounding volume hierarchy.

use super::entry::{Entry, Total, Traits};
use landform_core::base::Corners;
use std::sync::Arc;

const MAX_LEAF_LEN: usize = 32;

/// Gives the number that a tree sorts an entry by.
type Code = fn(&Entry) -> u128;

#[derive(Clone)]
pub(super) struct Tree {
    root: Arc<Node>,
    code: Code,
}

#[derive(Clone)]
struct Node {
    total: Total,
    content: Content,
}

#[derive(Clone)]
enum Content {
    /// Sorted by their codes.
    Leaf(Vec<Arc<Entry>>),
    /// The children's codes equal `prefix` above `bit`, and differ in that.
    Branch { prefix: u128, bit: u32, children: [Arc<Node>; 2] },
}

pub(super) fn overlaps(a: Corners, b: Corners) -> bool {
    (0..2).all(|axis| a[0][axis] <= b[1][axis] && b[0][axis] <= a[1][axis])
}

fn contains(outer: Corners, inner: Corners) -> bool {
    (0..2).all(|axis| outer[0][axis] <= inner[0][axis] && inner[1][axis] <= outer[1][axis])
}

fn side(code: u128, bit: u32) -> usize {
    (code >> bit & 1) as usize
}

/// The Morton code of an entry's centre. Its hash tells apart entries with the same centre.
fn place(entry: &Entry) -> u128 {
    /// Moves bit n to bit 2n.
    fn spread(bits: u128) -> u128 {
        [32, 16, 8, 4, 2, 1]
            .iter()
            .fold(bits, |bits, by| (bits | bits << by) & (u128::MAX / ((1 << by) + 1)))
    }
    // The 40 bits of a coordinate count sixteenths of a metre.
    let [x, z] = [0, 1].map(|axis| {
        let centre = entry.area[0][axis].midpoint(entry.area[1][axis]);
        spread(((centre >> 12) + (1 << 39)) as u128)
    });
    (x | z << 1) << 48 | u128::from(entry.hash >> 16)
}

impl Tree {
    pub fn by_key() -> Self {
        Self { root: Node::leaf(Vec::new()), code: |entry| entry.key.code() }
    }

    pub fn by_place() -> Self {
        Self { root: Node::leaf(Vec::new()), code: place }
    }

    pub fn total(&self) -> &Total {
        &self.root.total
    }

    pub fn insert(&mut self, entry: &Arc<Entry>) {
        Node::insert(&mut self.root, entry, ((self.code)(entry), &entry.total()), self.code);
    }

    /// Removes an entry that is in the tree.
    pub fn remove(&mut self, entry: &Entry) {
        Node::remove(&mut self.root, entry, (self.code)(entry));
    }

    /// The leaf that a code leads to.
    fn leaf(&self, code: u128) -> &[Arc<Entry>] {
        let mut node = &self.root;
        loop {
            match &node.content {
                Content::Leaf(entries) => return entries,
                Content::Branch { bit, children, .. } => node = &children[side(code, *bit)],
            }
        }
    }

    pub fn find(&self, code: u128) -> Option<&Arc<Entry>> {
        let leaf = self.leaf(code);
        leaf.binary_search_by_key(&code, |entry| (self.code)(entry)).ok().map(|at| &leaf[at])
    }

    pub fn last(&self) -> Option<&Arc<Entry>> {
        self.leaf(u128::MAX).last()
    }

    /// All entries, in the order of their codes.
    pub fn entries(&self) -> Vec<&Entry> {
        let mut entries = Vec::with_capacity(self.total().count);
        self.search(Traits::all(), &|_| true, &mut |entry| entries.push(entry));
        entries
    }

    /// Visits each entry that has any of `traits`, and whose area is wanted. `is_wanted` must also
    /// accept any area that contains a wanted one.
    pub fn search<'a>(
        &'a self,
        traits: Traits,
        is_wanted: &impl Fn(Corners) -> bool,
        visit: &mut impl FnMut(&'a Entry),
    ) {
        self.root.search(traits, is_wanted, visit);
    }

    /// Whether any entry with any of `traits` overlaps an area.
    pub fn meets(&self, traits: Traits, area: Corners) -> bool {
        self.root.meets(traits, area)
    }

    /// The total of the entries that overlap an area, and perhaps of others that lie within `slack`.
    /// With some slack, a pile of edits at one place is not walked.
    pub fn total_within(&self, area: Corners, slack: Corners) -> Total {
        self.root.total_within(area, slack)
    }

    /// Each entry that only one of two trees has. `None` if there are more than `most`.
    pub fn differences<'a>(&'a self, other: &'a Self, most: usize) -> Option<Vec<&'a Entry>> {
        let mut found = Vec::new();
        let mut pending = vec![[Some(&*self.root), Some(&*other.root)]];
        while let Some(pair) = pending.pop() {
            let [own, theirs] =
                pair.map(|node| node.map(|node| (node.total.count, node.total.hash)));
            if own == theirs {
                continue;
            }
            let branches = pair.map(|node| match &node?.content {
                Content::Branch { prefix, bit, children } => {
                    Some((*bit, *prefix >> *bit >> 1, children))
                }
                Content::Leaf(_) => None,
            });
            if let [Some((bit, prefix, own)), Some((other_bit, other_prefix, theirs))] = branches {
                if (bit, prefix) == (other_bit, other_prefix) {
                    pending.extend([0, 1].map(|side| [Some(&*own[side]), Some(&*theirs[side])]));
                    continue;
                }
                // The lower branch can only have entries in common with one child of the higher.
                let (high, low) = if bit > other_bit { (0, 1) } else { (1, 0) };
                let [(bit, _, children), (low_bit, low_prefix, _)] =
                    [high, low].map(|at| branches[at].expect("both are branches"));
                let shared = side(low_prefix << 1 << low_bit, bit);
                pending.push([Some(&*children[shared]), pair[low]]);
                pending.push([Some(&*children[1 - shared]), None]);
                continue;
            }
            let counts = [own, theirs].map(|total| total.map_or(0, |(count, _)| count));
            (found.len() + counts[0].abs_diff(counts[1]) <= most).then_some(())?;
            let mut both = Vec::new();
            for node in pair.into_iter().flatten() {
                node.search(Traits::all(), &|_| true, &mut |entry| both.push(entry));
            }
            both.sort_unstable_by_key(|entry| entry.hash);
            found.extend(
                both.chunk_by(|a, b| a.hash == b.hash).filter(|run| run.len() == 1).flatten(),
            );
        }
        (found.len() <= most).then_some(found)
    }
}

impl Node {
    fn leaf(entries: Vec<Arc<Entry>>) -> Arc<Self> {
        let total = entries.iter().fold(Total::NONE, |total, entry| total.with(entry.total()));
        Arc::new(Self { total, content: Content::Leaf(entries) })
    }

    fn branch(prefix: u128, bit: u32, children: [Arc<Self>; 2]) -> Arc<Self> {
        let total = children[0].total.with(children[1].total);
        Arc::new(Self { total, content: Content::Branch { prefix, bit, children } })
    }

    fn insert(this: &mut Arc<Self>, entry: &Arc<Entry>, (own, total): (u128, &Total), code: Code) {
        if let Content::Branch { prefix, bit, .. } = this.content
            && let Some(parting) = (prefix ^ own).checked_ilog2().filter(|&parting| parting > bit)
        {
            let mut children = [Arc::clone(this), Self::leaf(vec![Arc::clone(entry)])];
            children.swap(1, side(own, parting));
            *this = Self::branch(prefix, parting, children);
            return;
        }
        let node = Arc::make_mut(this);
        node.total = node.total.with(*total);
        match &mut node.content {
            Content::Branch { bit, children, .. } => {
                Self::insert(&mut children[side(own, *bit)], entry, (own, total), code);
            }
            Content::Leaf(entries) => {
                entries.insert(entries.partition_point(|other| code(other) < own), entry.clone());
                if entries.len() <= MAX_LEAF_LEN {
                    return;
                }
                let [first, last] = [0, entries.len() - 1].map(|at| code(&entries[at]));
                if let Some(bit) = (first ^ last).checked_ilog2() {
                    let middle = entries.partition_point(|entry| side(code(entry), bit) == 0);
                    let halves = [&entries[..middle], &entries[middle..]];
                    *this = Self::branch(first, bit, halves.map(|half| Self::leaf(half.to_vec())));
                }
            }
        }
    }

    fn remove(this: &mut Arc<Self>, entry: &Entry, own: u128) {
        *this = match &this.content {
            Content::Leaf(entries) => {
                Self::leaf(entries.iter().filter(|other| other.key != entry.key).cloned().collect())
            }
            Content::Branch { prefix, bit, children } => {
                let mut children = children.clone();
                let side = side(own, *bit);
                Self::remove(&mut children[side], entry, own);
                match children[side].total.count {
                    0 => Arc::clone(&children[1 - side]),
                    _ => Self::branch(*prefix, *bit, children),
                }
            }
        };
    }

    fn search<'a>(
        &'a self,
        traits: Traits,
        is_wanted: &impl Fn(Corners) -> bool,
        visit: &mut impl FnMut(&'a Entry),
    ) {
        match &self.content {
            _ if !self.total.traits.intersects(traits) || !is_wanted(self.total.area) => {}
            Content::Leaf(entries) => entries
                .iter()
                .filter(|entry| is_wanted(entry.area) && entry.traits().intersects(traits))
                .for_each(|entry| visit(entry)),
            Content::Branch { children, .. } => {
                children.iter().for_each(|child| child.search(traits, is_wanted, visit));
            }
        }
    }

    fn meets(&self, traits: Traits, area: Corners) -> bool {
        self.total.traits.intersects(traits)
            && overlaps(self.total.area, area)
            && match &self.content {
                Content::Leaf(entries) => entries
                    .iter()
                    .any(|entry| overlaps(entry.area, area) && entry.traits().intersects(traits)),
                Content::Branch { children, .. } => {
                    children.iter().any(|child| child.meets(traits, area))
                }
            }
    }

    fn total_within(&self, area: Corners, slack: Corners) -> Total {
        match &self.content {
            _ if !overlaps(self.total.area, area) => Total::NONE,
            _ if contains(slack, self.total.area) => self.total,
            Content::Leaf(entries) => entries
                .iter()
                .filter(|entry| overlaps(entry.area, area))
                .fold(Total::NONE, |total, entry| total.with(entry.total())),
            Content::Branch { children, .. } => {
                children[0].total_within(area, slack).with(children[1].total_within(area, slack))
            }
        }
    }
}
