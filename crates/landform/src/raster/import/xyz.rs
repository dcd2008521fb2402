//! A regular grid as lines of easting, northing and height, in any order and with any of them left out.

use super::text::{self, number};
use super::{Reading, sidecars};
use crate::raster::earth::{Name, Place, Projection, System};
use crate::raster::{Decoding, NO_ROOM, Raster, Sheet, Unit, count, filled};
use std::io::{self, BufRead};

const LONGEST_LINE: usize = 2000;

const NO_GRID: &str =
    "its points lie on no regular grid; make one of them with `gdal_grid`, QGIS or PDAL";

pub(super) fn read(file: impl BufRead, reading: &mut Reading<'_>) -> Decoding {
    /// A grid has a point in at least one of this many cells. A cloud that is rounded to centimetres has not.
    const SPARSEST: usize = 50;
    let mut axes = [Axis::default(), Axis::default()];
    let mut points = Vec::new();
    each_point(text::decoded(file), |[east, north, height]| {
        if points.len() == Raster::MOST_SAMPLES {
            return Err("it has more than 16385² points; use a smaller one".into());
        }
        points.try_reserve(1).map_err(|_| NO_ROOM)?;
        points.push(([axes[0].name(east)?, axes[1].name(north)?], height as f32));
        Ok(())
    })?;
    let [columns, rows] = [axes[0].space()?, axes[1].space()?];
    let size = [columns.count, rows.count];
    if size[0].saturating_mul(size[1]) > SPARSEST.saturating_mul(points.len()) {
        return Err(NO_GRID.into());
    }
    let mut values = filled(count(size)?, f32::NAN)?;
    for ([east, north], height) in points {
        let row = size[1] - 1 - rows.indices[usize::from(north)];
        let known = std::mem::replace(
            &mut values[row * size[0] + columns.indices[usize::from(east)]],
            height,
        );
        if !known.is_nan() && known != height {
            return Err(
                format!("it has the heights {known} and {height} at one place; {NO_GRID}").into()
            );
        }
    }
    let system = System::new(Name::Unknown, Projection::True);
    let place = Place::upright(system, [columns.ends[0], rows.ends[1]], [columns.step, rows.step]);
    let place = Some(sidecars::with_system(place, size, reading));
    Ok(Sheet { place, ..Sheet::new(size, values, Unit::Metres) })
}

fn each_point(
    mut file: impl BufRead,
    mut take: impl FnMut([f64; 3]) -> Decoding<()>,
) -> Decoding<()> {
    /// Lines of titles and comments before the first point.
    const MOST_TITLES: usize = 50;
    let mut order = [0, 1, 2];
    let mut columns = order.len();
    let mut has_begun = false;
    let mut bytes = Vec::new();
    for line in 1.. {
        if !next_line(&mut file, &mut bytes)? {
            break;
        }
        if bytes.len() > LONGEST_LINE {
            return Err(format!("line {line} is too long for an easting, a northing and a height; is it an XYZ grid?").into());
        }
        let text = String::from_utf8_lossy(&bytes);
        let fields = fields(&text);
        let is_title = fields.first().is_none_or(|first| first.starts_with('#'))
            || fields.iter().all(|field| number(field).is_err());
        if fields.is_empty() || is_title && !has_begun && line <= MOST_TITLES {
            if let Some(named) = named_columns(&fields) {
                (order, columns) = (named, fields.len());
            }
            continue;
        }
        let mistake = |why: &str| {
            format!("line {line} must hold an easting, a northing and a height, but {why}")
        };
        let value = |index: usize| {
            let field = fields.get(index).ok_or_else(|| mistake("it is too short"))?;
            number(field).map_err(|why| mistake(&why))
        };
        if fields.len() > columns {
            return Err(mistake(&format!(
                "it has {} columns; name each on a first line, with x, y and z among them, and write numbers with no commas",
                fields.len()
            ))
            .into());
        }
        let [east, north, up] = order;
        take([value(east)?, value(north)?, value(up)?])?;
        has_begun = true;
    }
    Ok(())
}

/// Reads up to any line end, since spreadsheets on a Mac write a lone `\r`. `false` at the file's end.
fn next_line(file: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    while let Some(&byte) = file.fill_buf()?.first() {
        file.consume(1);
        if byte == b'\r' && file.fill_buf()?.starts_with(b"\n") {
            file.consume(1);
        }
        if matches!(byte, b'\r' | b'\n') || line.len() > LONGEST_LINE {
            return Ok(true);
        }
        line.push(byte);
    }
    Ok(!line.is_empty())
}

/// A comma divides them only if nothing else does, since it can be a decimal one.
fn fields(line: &str) -> Vec<&str> {
    let is_title = line.contains(|c: char| c.is_alphabetic() && !"eE".contains(c));
    let is_spaced = line.split_whitespace().count() >= 3 && !(is_title && line.contains(','));
    let dividers: &[char] = match () {
        () if line.contains([';', '\t']) => &[';', '\t'],
        () if is_spaced => &[' '],
        () => &[','],
    };
    let fields = line.split(dividers).map(|field| field.trim().trim_matches(['"', ',']));
    // Blanks can pad, but an empty cell of a table keeps the next ones in their columns.
    let is_table = dividers == [','] || line.contains(';');
    let mut fields: Vec<_> = fields.filter(|field| is_table || !field.is_empty()).collect();
    while fields.pop_if(|field| field.is_empty()).is_some() {}
    fields
}

/// Which columns a line of titles calls the easting, the northing and the height.
fn named_columns(titles: &[&str]) -> Option<[usize; 3]> {
    const STARTS: [&[&str]; 3] =
        [&["x", "lon", "lng", "east"], &["y", "lat", "north"], &["z", "h", "alt", "elev"]];
    let find = |starts: &[&str]| {
        let is_it = |title: &&str| {
            starts
                .iter()
                .any(|start| title.to_lowercase().trim_start_matches(['#', '/']).starts_with(start))
        };
        titles.iter().filter(|title| **title != "#").position(is_it)
    };
    Some([find(STARTS[0])?, find(STARTS[1])?, find(STARTS[2])?])
}

/// The different coordinates along one axis, in the order in which they were met.
#[derive(Default)]
struct Axis {
    coordinates: Vec<f64>,
    names: foldhash::HashMap<u64, u16>,
}

/// Those coordinates on evenly spaced lines.
struct Spaced {
    ends: [f64; 2],
    step: f64,
    count: usize,
    /// The line of each.
    indices: Vec<usize>,
}

impl Axis {
    /// Its index among them.
    fn name(&mut self, coordinate: f64) -> Decoding<u16> {
        if !coordinate.is_finite() || self.coordinates.len() > Raster::LONGEST_SIDE {
            return Err(NO_GRID.into());
        }
        Ok(*self.names.entry((coordinate + 0.0).to_bits()).or_insert_with(|| {
            self.coordinates.push(coordinate);
            self.coordinates.len() as u16 - 1
        }))
    }

    fn space(&self) -> Decoding<Spaced> {
        /// In cells, for coordinates that were printed with few digits.
        const SLACK: f64 = 0.1;
        let mut sorted = self.coordinates.clone();
        sorted.sort_by(f64::total_cmp);
        let mut gaps: Vec<_> = sorted.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort_by(f64::total_cmp);
        let usual = *gaps
            .get(gaps.len().saturating_sub(1) / 2)
            .ok_or("it has fewer than 2×2 points; is it an Esri ASCII or an XYZ grid?")?;
        let cells: f64 = gaps.iter().map(|gap| (gap / usual).round()).sum();
        let ends = [sorted[0], sorted[gaps.len()]];
        let step = (ends[1] - ends[0]) / cells;
        let index = |coordinate: &f64| {
            let at = (coordinate - ends[0]) / step;
            ((at - at.round()).abs() < SLACK).then_some(at.round() as usize).ok_or(NO_GRID)
        };
        let indices = self.coordinates.iter().map(index).collect::<Result<_, _>>()?;
        Ok(Spaced { ends, step, count: (cells + 1.0) as usize, indices })
    }
}
