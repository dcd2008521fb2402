//! A grid's samples, gathered into a mesh.

use crate::format::Format;
use crate::output::Output;
use crate::strips::{Rows, normal};
use landform::Mesh;
use std::io;

/// What a format does not need is empty.
pub(super) struct Surface {
    /// With normals.
    pub mesh: Mesh,
    /// The rest is for each sample, not each vertex.
    pub heights: Vec<f32>,
    pub colors: Vec<[u8; 4]>,
    /// The level of the water, or NaN where it is dry.
    pub water: Vec<f32>,
}

impl Surface {
    pub fn read(output: &Output, rows: &mut Rows) -> io::Result<Self> {
        let (mut heights, mut colors, mut water, mut rises) = (vec![], vec![], vec![], vec![]);
        for _ in 0..output.grid.size()[1] {
            let row = rows.take()?;
            heights.extend(row.channel(0));
            if output.format != Format::Stl {
                rises.extend(row.rises());
                colors.extend(row.colors(1));
            }
            if output.format == Format::Glb {
                let levels = row.channel(5).iter().zip(row.channel(6));
                water.extend(
                    levels.map(|(&level, &depth)| if depth > 0.0 { level } else { f32::NAN }),
                );
            }
        }
        let mut mesh = Mesh::from_heights(&output.grid, &heights, output.export.max_error)
            .map_err(io::Error::other)?;
        let per_metre = (1.0 / output.grid.spacing()) as f32;
        mesh.normals = mesh
            .samples
            .iter()
            .filter_map(|&at| Some(normal(*rises.get(at as usize)?, per_metre)))
            .collect();
        Ok(Self { mesh, heights, colors, water })
    }
}
