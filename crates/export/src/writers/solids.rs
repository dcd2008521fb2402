//! OBJ, and STL for printing.

use super::surface::Surface;
use crate::draft::Draft;
use crate::output::Output;
use std::io::{self, Write};

/// In the world's own axes, with each vertex's sRGB colour after its position.
pub(super) fn obj(
    output: &Output,
    file: &mut Draft,
    Surface { mesh, colors, .. }: &Surface,
) -> io::Result<()> {
    let width = output.grid.size()[0];
    writeln!(file, "o terrain")?;
    for (position, &sample) in mesh.positions.iter().zip(&mesh.samples) {
        let [x, z] = output.grid.position(sample as usize % width, sample as usize / width);
        let [red, green, blue, _] = colors[sample as usize].map(|code| f32::from(code) / 255.0);
        writeln!(file, "v {x} {} {z} {red:.3} {green:.3} {blue:.3}", position[1])?;
    }
    mesh.uvs.iter().try_for_each(|[u, v]| writeln!(file, "vt {u} {}", 1.0 - v))?;
    mesh.normals.iter().try_for_each(|[x, y, z]| writeln!(file, "vn {x:.4} {y:.4} {z:.4}"))?;
    mesh.indices.as_chunks().0.iter().try_for_each(|triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| vertex + 1);
        writeln!(file, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")
    })
}

/// A closed block as printers want it: x east, y north and z up, from the origin.
pub(super) fn stl(
    output: &Output,
    file: &mut Draft,
    Surface { mesh, .. }: &Surface,
) -> io::Result<()> {
    let ([across, down], export) =
        (output.grid.size().map(|samples| samples as u32 - 1), &output.export);
    let [width, depth] =
        [across, down].map(|cells| (f64::from(cells) * output.grid.spacing()) as f32);
    let lowest = mesh.positions.iter().map(|position| position[1]).fold(f32::MAX, f32::min);
    let base = export.base.map_or(width / 50.0, |base| base as f32);
    let top = |vertex: u32| {
        let [x, y, z] = mesh.positions[vertex as usize];
        [x, depth - z, (y - lowest) * export.strength as f32 + base]
    };
    let foot = |vertex: u32| [top(vertex)[0], top(vertex)[1], 0.0];

    let way_round = |sample: u32| match (sample % (across + 1), sample / (across + 1)) {
        (column, 0) => Some(column),
        (column, row) if column == across => Some(across + row),
        (column, row) if row == down => Some(2 * across + down - column),
        (column, row) => (column == 0).then_some(2 * (across + down) - row),
    };
    let mut rim: Vec<_> = (0..)
        .zip(&mesh.samples)
        .filter_map(|(vertex, &sample)| Some((way_round(sample)?, vertex)))
        .collect();
    rim.sort_unstable();
    let walls = rim.iter().zip(rim.iter().cycle().skip(1)).flat_map(|(&(_, a), &(_, b))| {
        [
            [top(a), top(b), foot(a)],
            [foot(a), top(b), foot(b)],
            [[width / 2.0, depth / 2.0, 0.0], foot(a), foot(b)],
        ]
    });
    let surface = mesh.indices.as_chunks().0.iter().map(|triangle: &[u32; 3]| triangle.map(top));

    write!(file, "{:80}", "landform terrain, one unit a metre")?;
    file.write_all(&((surface.len() + 3 * rim.len()) as u32).to_le_bytes())?;
    for corners in surface.chain(walls) {
        let mut record = [0; 50];
        let numbers = std::iter::once(crate::model::face_normal(corners)).chain(corners).flatten();
        record
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(numbers)
            .for_each(|(bytes, number)| *bytes = number.to_le_bytes());
        file.write_all(&record)?;
    }
    Ok(())
}
