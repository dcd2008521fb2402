//! The surface of the lakes and rivers on a chunk.

/// Lakes and rivers as triangles, which reach a little way under their banks. The sea is not in it:
/// that is one plane, at height 0. A stream that is narrower than the spacing shows only in parts.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WaterMesh {
    /// As those of the ground's [`Mesh`](crate::Mesh).
    pub positions: Vec<[f32; 3]>,
    /// The unit direction in which the water runs, as (x, z). It is zero on still water.
    pub flows: Vec<[f32; 2]>,
    /// The metres of water under each vertex, which is 0 on the bank.
    pub depths: Vec<f32>,
    /// Three vertices for each triangle, in the same winding as the ground's.
    pub indices: Vec<u32>,
}

/// Squares of samples, with a border of one around the chunk.
#[derive(Clone, Copy)]
pub(super) struct Water<'a> {
    /// Where it is dry, the ground.
    pub levels: &'a [f32],
    pub depths: &'a [f32],
    pub pitch: usize,
    pub has_sea: bool,
}

impl Water<'_> {
    fn is_inland(&self, at: usize) -> bool {
        self.depths[at] > 0.0 && !(self.has_sea && self.levels[at] == 0.0)
    }

    /// The level and the flow at a sample, from the water on and around it. So chunks agree on both.
    fn vertex(&self, at: usize) -> (f32, [f32; 2]) {
        let wet = (0..9).filter_map(|side: usize| {
            let other = at + side / 3 * self.pitch + side % 3 - self.pitch - 1;
            self.is_inland(other)
                .then(|| ([(side % 3) as f32, (side / 3) as f32], self.levels[other]))
        });
        let count = wet.clone().count() as f32;
        let first = wet.clone().next().map_or(0.0, |(_, level)| level);
        let mean = wet.clone().map(|(_, level)| level - first).sum::<f32>() / count;
        let fall = [0, 1].map(|axis| {
            wet.clone().map(|(way, level)| way[axis] * (mean - (level - first))).sum::<f32>()
        });
        let length = (fall[0] * fall[0] + fall[1] * fall[1]).sqrt();
        let flow = if length > 0.0 { fall.map(|part| part / length) } else { [0.0; 2] };
        // Where the bank is narrower than a cell, the water must not hang over the ground beyond it.
        let own = self.levels[at];
        (if self.is_inland(at) { own } else { libm::fminf(first + mean, own) }, flow)
    }
}

impl WaterMesh {
    pub(super) fn clear(&mut self) {
        self.positions.clear();
        self.flows.clear();
        self.depths.clear();
        self.indices.clear();
    }

    /// `vertices` is memory to work in.
    pub(super) fn build(&mut self, water: Water<'_>, spacing: f64, vertices: &mut Vec<u32>) {
        let pitch = water.pitch;
        vertices.clear();
        vertices.resize(pitch * pitch, u32::MAX);
        let cells =
            (1..pitch - 2).flat_map(|row| (1..pitch - 2).map(move |column| row * pitch + column));
        let triangles =
            cells.flat_map(|nw| [[nw, nw + pitch, nw + 1], [nw + 1, nw + pitch, nw + pitch + 1]]);
        for at in
            triangles.filter(|corners| corners.iter().any(|&at| water.is_inland(at))).flatten()
        {
            if vertices[at] == u32::MAX {
                vertices[at] = self.positions.len() as u32;
                let [x, z] =
                    [at % pitch, at / pitch].map(|index| ((index - 1) as f64 * spacing) as f32);
                let (level, flow) = water.vertex(at);
                self.positions.push([x, level, z]);
                self.flows.push(flow);
                self.depths.push(water.depths[at]);
            }
            self.indices.push(vertices[at]);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.positions)
            + size_of_val(&*self.flows)
            + size_of_val(&*self.depths)
            + size_of_val(&*self.indices)
    }
}
