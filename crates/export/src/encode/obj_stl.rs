//! OBJ, and STL for printing.

use super::surface::Surface;
use crate::base::staged_file::StagedFile;
use crate::model::face_normal;
use crate::plan::Output;
use landform::internal::rim_index;
use std::io::{self, Write};

/// Encodes an OBJ in the world's own axes, with each vertex's sRGB colour after its position.
pub(super) fn obj(output: &Output, file: &mut StagedFile, surface: &Surface<'_>) -> io::Result<()> {
    writeln!(file, "o terrain")?;
    surface.each(surface.vertices(), |vertex| {
        let [column, row] = surface.place(vertex);
        let sample = surface.sample(vertex);
        let [x, z] = output.grid.position(column, row);
        let [red, green, blue] = surface.colors[sample].map(|code| f32::from(code) / 255.0);
        writeln!(file, "v {x} {} {z} {red:.3} {green:.3} {blue:.3}", surface.heights[sample])
    })?;
    surface.each(surface.vertices(), |vertex| {
        let [u, v] = surface.uv(vertex);
        writeln!(file, "vt {u} {}", 1.0 - v)
    })?;
    surface.each(surface.vertices(), |vertex| {
        let [x, y, z] = surface.normal(vertex);
        writeln!(file, "vn {x:.4} {y:.4} {z:.4}")
    })?;
    surface.each(surface.triangles(), |index| {
        let Some(vertices) = surface.solid_triangle(index) else { return Ok(()) };
        let [a, b, c] = vertices.map(|vertex| vertex + 1);
        writeln!(file, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")
    })
}

/// Encodes an STL of a closed block, as printers want it: x east, y north and z up, from the origin.
pub(super) fn stl(output: &Output, file: &mut StagedFile, surface: &Surface<'_>) -> io::Result<()> {
    let export = &output.export;
    let [across, down] = output.grid.size().map(|samples| samples - 1);
    let along = |cells: usize| (cells as f64 * output.grid.spacing()) as f32;
    let [width, depth] = [across, down].map(along);
    let heights = (0..surface.vertices()).map(|vertex| surface.position(vertex)[1]);
    let lowest = output.min_height.unwrap_or_else(|| heights.fold(f32::MAX, f32::min));
    // The last tiles can be narrower than the others, and must be as thick.
    let base = export
        .base
        .map_or(export.tile.map_or(width, |side| along(side as usize - 1)) / 50.0, |base| {
            base as f32
        });
    let top = |vertex: u32| {
        let [x, y, z] = surface.position(vertex as usize);
        [x, depth - z, (y - lowest) * export.strength as f32 + base]
    };
    let foot = |vertex: u32| [top(vertex)[0], top(vertex)[1], 0.0];

    let place_on_rim = |vertex: usize| rim_index(output.grid.size(), surface.place(vertex));
    let mut rim: Vec<_> = (0..surface.vertices())
        .filter_map(|vertex| Some((place_on_rim(vertex)?, vertex as u32)))
        .collect();
    rim.sort_unstable();

    write!(file, "{:80}", "landform terrain, one unit a metre")?;
    file.write_all(&((surface.triangles() + 3 * rim.len()) as u32).to_le_bytes())?;
    surface.each(surface.triangles(), |index| face(file, surface.triangle(index).map(top)))?;
    surface.each(rim.len(), |index| {
        let [a, b] = [index, (index + 1) % rim.len()].map(|index| rim[index].1);
        face(file, [top(a), top(b), foot(a)])?;
        face(file, [foot(a), top(b), foot(b)])?;
        face(file, [[width / 2.0, depth / 2.0, 0.0], foot(a), foot(b)])
    })
}

fn face(file: &mut StagedFile, corners: [[f32; 3]; 3]) -> io::Result<()> {
    let mut record = [0; 50];
    let numbers = std::iter::once(face_normal(corners)).chain(corners).flatten();
    record
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip(numbers)
        .for_each(|(bytes, number)| *bytes = number.to_le_bytes());
    file.write_all(&record)
}
