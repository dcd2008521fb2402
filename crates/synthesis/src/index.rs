//! An approximate nearest-neighbour index of descriptors: a k-means tree of byte vectors.

use crate::descriptor::{Descriptor, LENGTH, SAMPLES, Style};
use std::ops::Range;

/// The most branches that a search can follow, and the most matches that it can return.
pub(crate) const MAX_BEAM: usize = 8;
/// The branches of a node.
const FAN: usize = 16;
/// The usual number of entries in a leaf. One with over twice as many is thinned.
const LEAF: usize = 28;
/// The keys for each centre from which k-means places it, and its rounds.
const TRAINING_KEYS: usize = 48;
const TRAINING_ROUNDS: usize = 5;

/// A descriptor and a style in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Key([u8; LENGTH]);

impl Key {
    /// The key of a descriptor whose first axis points uphill.
    pub fn new(descriptor: &Descriptor, style: Style) -> Self {
        let mut bytes = descriptor.values.map(|value| (200.0 * value + 128.5) as u8);
        bytes[SAMPLES] = (255.0 * descriptor.values[SAMPLES]) as u8;
        bytes[SAMPLES + 1] = (50.0 * log2(descriptor.strength) + 150.0) as u8;
        [bytes[SAMPLES + 2], bytes[SAMPLES + 3]] = style.map(|part| (128 + i16::from(part)) as u8);
        Self(bytes)
    }

    /// The sum of absolute differences.
    #[inline]
    fn distance(&self, other: &Self) -> u32 {
        // In this form, each sixteen bytes compile to one instruction.
        let part = |start: usize| {
            let mut sum = 0;
            for at in start..start + 16 {
                sum += (i32::from(self.0[at]) - i32::from(other.0[at])).unsigned_abs();
            }
            sum
        };
        (part(0) + part(16)) + (part(32) + part(48))
    }
}

/// The logarithm of a positive number, with straight lines between the powers of two.
#[inline(always)]
pub(crate) fn log2(value: f32) -> f32 {
    (value.to_bits() as i32 - 1f32.to_bits() as i32) as f32 / 8_388_608.0
}

/// The nodes at one depth of the tree.
#[derive(Default)]
struct Tier {
    centres: Vec<Key>,
    /// For each node, its children in the next tier, or its entries.
    children: Vec<Range<u32>>,
}

pub(crate) struct Index<T> {
    tiers: Vec<Tier>,
    keys: Vec<Key>,
    entries: Vec<T>,
}

impl<T: Copy> Index<T> {
    /// Indexes at least one entry, each under the key at the same position.
    pub fn new(keys: &[Key], entries: &[T]) -> Self {
        let mut groups = vec![Vec::from_iter(0..keys.len() as u32)];
        let mut tiers = vec![Tier { centres: vec![keys[0]], children: vec![] }];
        let mut capacity = 2 * LEAF;
        while capacity < keys.len() {
            capacity *= FAN;
            let is_last = capacity >= keys.len();
            let mut below = Tier::default();
            let above = tiers.last_mut().expect("there is a root");
            for group in std::mem::take(&mut groups) {
                let count = if is_last { (group.len() / LEAF).clamp(1, 2 * FAN) } else { FAN };
                let start = groups.len() as u32;
                for (centre, members) in clusters(keys, &group, count) {
                    below.centres.push(centre);
                    groups.push(members);
                }
                above.children.push(start..groups.len() as u32);
            }
            tiers.push(below);
        }
        let mut order = Vec::new();
        for group in groups {
            let start = order.len() as u32;
            order.extend(spread(&group, 2 * LEAF));
            tiers.last_mut().expect("there is a root").children.push(start..order.len() as u32);
        }
        let keys = order.iter().map(|&at| keys[at as usize]).collect();
        Self { tiers, keys, entries: order.iter().map(|&at| entries[at as usize]).collect() }
    }

    /// Up to `count` entries near a key, by a search that follows `beam` branches. An entry's distance
    /// grows by the share that is its `penalty`.
    pub fn nearest(
        &self,
        key: &Key,
        [beam, count]: [usize; 2],
        penalty: impl Fn(T) -> f32,
    ) -> impl Iterator<Item = T> {
        let mut nodes = Shortlist::new(1);
        nodes.offer(0, 0);
        for (depth, tier) in self.tiers.iter().enumerate() {
            let next = self.tiers.get(depth + 1);
            let keys = next.map_or(&self.keys, |tier| &tier.centres);
            let mut children = Shortlist::new(if next.is_some() { beam } else { count });
            for range in nodes.items().map(|node| tier.children[node as usize].clone()) {
                // With no branch between the reads, they overlap.
                let mut distances = [0; 2 * LEAF];
                for (distance, own) in
                    distances.iter_mut().zip(&keys[range.start as usize..range.end as usize])
                {
                    *distance = key.distance(own);
                }
                for (child, distance) in range.zip(distances) {
                    if distance <= children.limit() {
                        let penalty = if next.is_some() {
                            0.0
                        } else {
                            penalty(self.entries[child as usize])
                        };
                        children.offer(distance + (distance as f32 * penalty) as u32, child);
                    }
                }
            }
            nodes = children;
        }
        nodes.items().map(|entry| self.entries[entry as usize])
    }
}

/// At most `count` items, evenly spread over a list.
fn spread(items: &[u32], count: usize) -> impl Iterator<Item = u32> {
    let count = count.min(items.len());
    (0..count).map(move |at| items[(at as u64 * items.len() as u64 / count as u64) as usize])
}

/// Splits a group of keys among at most `count` centres, by k-means on a sample of it.
fn clusters(keys: &[Key], group: &[u32], count: usize) -> impl Iterator<Item = (Key, Vec<u32>)> {
    let sample = |count| Vec::from_iter(spread(group, count).map(|at| keys[at as usize]));
    let training = sample(count * TRAINING_KEYS);
    let mut centres = sample(count);
    let nearest = |centres: &[Key], key: &Key| {
        let ranked = centres.iter().zip(0..).map(|(centre, at)| centre.distance(key) << 8 | at);
        (ranked.min().expect("a group is not empty") & 0xff) as usize
    };
    for _ in 0..TRAINING_ROUNDS {
        let mut sums = vec![([0; LENGTH], 0); centres.len()];
        for key in &training {
            let (sum, members) = &mut sums[nearest(&centres, key)];
            sum.iter_mut().zip(key.0).for_each(|(sum, byte)| *sum += u32::from(byte));
            *members += 1;
        }
        for (centre, (sum, members)) in centres.iter_mut().zip(sums).filter(|(_, sum)| sum.1 > 0) {
            *centre = Key(sum.map(|sum| ((sum + members / 2) / members) as u8));
        }
    }
    let mut members = vec![Vec::new(); centres.len()];
    group.iter().for_each(|&at| members[nearest(&centres, &keys[at as usize])].push(at));
    centres.into_iter().zip(members).filter(|(_, members)| !members.is_empty())
}

/// The few items with the least distances, in order.
#[derive(Clone, Copy)]
struct Shortlist {
    /// Each is a distance in the high half, and an item in the low one.
    ranks: [u64; MAX_BEAM],
    last: usize,
}

impl Shortlist {
    fn new(count: usize) -> Self {
        Self { ranks: [u64::MAX; MAX_BEAM], last: count - 1 }
    }

    /// The greatest distance that can still enter.
    fn limit(&self) -> u32 {
        (self.ranks[self.last] >> 32) as u32
    }

    fn offer(&mut self, distance: u32, item: u32) {
        let mut rank = u64::from(distance) << 32 | u64::from(item);
        for held in &mut self.ranks[..=self.last] {
            (*held, rank) = (rank.min(*held), rank.max(*held));
        }
    }

    fn items(self) -> impl Iterator<Item = u32> {
        self.ranks.into_iter().take_while(|&rank| rank != u64::MAX).map(|rank| rank as u32)
    }
}
