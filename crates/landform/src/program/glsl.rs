//! A program as a GLSL function, and the table of numbers that the function reads.
//!
//! The text depends only on the program's shape. Every number is in the table, so a changed
//! parameter or a new anchor needs no new shader.
//!
//! A loop for each noise would hang some compilers: Mesa's llvmpipe takes minutes over forty.
//! So there is one loop nest for each *kernel*, inside one loop over *stages*. A stage works out
//! the positions that it can, and then the kernels run that stage's *jobs*, a job being one source
//! at one position. Only a warp makes another stage.

use super::{Id, Math, Measure, Op, Output, Position, Program, metres};
use landform_noise::engine::{KernelSource, Trace};
use std::collections::HashMap;
use std::fmt::Write;

/// One `uvec4` of the table, or for a source a run of them.
#[derive(Debug)]
enum Entry {
    Words([u32; 4]),
    /// The anchor's measure along each axis, and then two lengths in ticks.
    Anchor([Measure; 2], [i64; 2]),
    Source(usize),
}

#[derive(Debug)]
pub(crate) struct Glsl {
    pub text: String,
    /// How many octaves one call sums.
    pub octaves: usize,
    entries: Vec<Entry>,
}

impl Glsl {
    /// Defines `vec4 name(vec2 p)`, which calls `uvec4 name_table(int index)`.
    pub fn new(program: &Program, outputs: &[Output], name: &str) -> Self {
        let glsl = Self { text: String::new(), octaves: 0, entries: vec![] };
        let (names, positions, jobs) = Default::default();
        Writer {
            program,
            name,
            glsl,
            length: 0,
            names,
            positions,
            jobs,
            kernels: vec![],
            stages: vec![],
        }
        .write(outputs)
    }

    /// The table for positions that are offsets from `anchor`.
    pub fn table(&self, program: &Program, anchor: [i64; 2]) -> Vec<[u32; 4]> {
        let mut table = Vec::new();
        for entry in &self.entries {
            match entry {
                Entry::Words(words) => table.push(*words),
                Entry::Anchor([x, z], lengths) => {
                    let [width, depth] = lengths.map(|length| metres(length) as f32);
                    table.push([x.of(anchor[0]), z.of(anchor[1]), width, depth].map(f32::to_bits));
                }
                Entry::Source(index) => {
                    let source = &program.sources[*index];
                    source.octaves.write_table(source.locate(anchor), &mut table);
                }
            }
        }
        table
    }
}

struct Job {
    stage: usize,
    kernel: usize,
    source: usize,
    node: Id,
}

struct Writer<'a> {
    program: &'a Program,
    name: &'a str,
    glsl: Glsl,
    /// How long the table is so far.
    length: usize,
    /// Each node's expression, and the stage from which it is known.
    names: HashMap<Id, (String, usize)>,
    positions: HashMap<usize, String>,
    jobs: Vec<Job>,
    kernels: Vec<KernelSource>,
    /// The statements of each stage.
    stages: Vec<String>,
}

impl Writer<'_> {
    fn write(mut self, outputs: &[Output]) -> Glsl {
        let needed = self.program.needed(outputs);
        self.schedule(&needed);
        let mut variables = Vec::new();
        for &id in &needed {
            let (target, stage) = self.names[&id].clone();
            let op = self.program.ops[id.0];
            if let Op::Noise { frame, .. } = op {
                let mut at = self.position(frame.position);
                if let Some([x, z]) = frame.displacement {
                    at = format!("{at} + vec2({}, {})", self.names[&x].0, self.names[&z].0);
                }
                let _ =
                    writeln!(self.stages[stage - 1], "    at{} = {at};", &target["noise".len()..]);
            } else {
                let statements = self.statements(op, &target);
                self.stages[stage] += &statements;
                variables.push(target);
            }
        }
        let mut results = vec!["0.0".to_owned(); 4];
        for (result, Output { id, bounds: [least, most] }) in results.iter_mut().zip(outputs) {
            let bounds = self.floats(Entry::Words([*least, *most, 0.0, 0.0].map(f32::to_bits)));
            *result = format!("clamp({}, {bounds}.x, {bounds}.y)", self.names[id].0);
        }

        let name = self.name;
        let mut text = format!(
            "vec4 {name}_floats(int index) {{ return uintBitsToFloat({name}_table(index)); }}\n"
        );
        for (index, kernel) in self.kernels.iter().enumerate() {
            text += &kernel.function(&format!("{name}_kernel{index}"), false);
        }
        let _ = writeln!(text, "vec4 {name}(vec2 p) {{\n    vec4 k;");
        for some in variables.chunks(10) {
            let _ = writeln!(text, "    float {} = 0.0;", some.join(" = 0.0, "));
        }
        let mut positions: Vec<_> = self.positions.values().cloned().collect();
        positions.sort();
        positions.iter().for_each(|position| text += &format!("    vec2 {position} = p;\n"));
        let last = self.stages.pop().unwrap_or_default();
        if !self.jobs.is_empty() {
            text += &self.loops();
        }
        let _ =
            writeln!(text, "{last}    return vec4(\n        {});\n}}", results.join(",\n        "));
        Glsl { text, ..self.glsl }
    }

    /// Names each node, and numbers the jobs so that those of one stage and kernel are together.
    fn schedule(&mut self, needed: &[Id]) {
        for (number, &id) in needed.iter().enumerate() {
            let op = &self.program.ops[id.0];
            let mut stage =
                op.operands().iter().map(|operand| self.names[operand].1).max().unwrap_or(0);
            if let Op::Noise { source, .. } = *op {
                let octaves = &self.program.sources[source].octaves;
                let kernel =
                    self.kernels.iter().position(|&known| known == octaves.kernel_source());
                let kernel = kernel.unwrap_or_else(|| {
                    self.kernels.push(octaves.kernel_source());
                    self.kernels.len() - 1
                });
                self.glsl.octaves += octaves.count();
                self.jobs.push(Job { stage, kernel, source, node: id });
                stage += 1;
            }
            self.stages.resize(self.stages.len().max(stage + 1), String::new());
            self.names.insert(id, (format!("v{number}"), stage));
        }
        self.jobs.sort_by_key(|job| (job.stage, job.kernel));
        for (number, job) in self.jobs.iter().enumerate() {
            self.names.insert(job.node, (format!("noise[{number}]"), job.stage + 1));
        }
    }

    /// Adds to the table, and gives the index.
    fn push(&mut self, entry: Entry) -> usize {
        let index = self.length;
        let length = match entry {
            Entry::Source(source) => {
                let octaves = &self.program.sources[source].octaves;
                octaves.count() * octaves.kernel_source().entries()
            }
            _ => 1,
        };
        self.length += length;
        self.glsl.entries.push(entry);
        index
    }

    /// Adds to the table, and gives the expression that reads it back.
    fn floats(&mut self, entry: Entry) -> String {
        let index = self.push(entry);
        format!("{}_floats({index})", self.name)
    }

    /// The variable that holds a position's offset from the anchor.
    fn position(&mut self, index: usize) -> String {
        if let Some(known) = self.positions.get(&index) {
            return known.clone();
        }
        let (entry, formula) = match self.program.positions[index] {
            Position::Sample => return "p".into(),
            Position::Shift(_, by) => (Entry::Anchor([Measure::Within(1); 2], by), "$ + k.zw"),
            Position::Snap(_, cell) => (
                Entry::Anchor(cell.map(Measure::Within), cell),
                "(floor(($ + k.xy) / k.zw) + 0.5) * k.zw - k.xy",
            ),
        };
        let formula = formula.replace('$', &self.position(self.program.positions[index].parent()));
        let (knobs, variable) = (self.floats(entry), format!("p{}", self.positions.len()));
        let _ = writeln!(self.stages[0], "    k = {knobs}; {variable} = {formula};");
        self.positions.insert(index, variable.clone());
        variable
    }

    fn statements(&mut self, op: Op, target: &str) -> String {
        match op {
            Op::Math { math, knobs, .. } => self.math(math, op.operands(), knobs, target),
            Op::Coordinate { position, axis, measure } => {
                let (at, component) = (self.position(position), ["x", "y"][axis]);
                let sum = format!("k.{component} + {at}.{component}");
                let (cell, value) = match measure {
                    Measure::From(_) => (0, sum),
                    Measure::Within(cell) => (cell, format!("mod({sum}, k.z)")),
                };
                format!(
                    "    k = {}; {target} = {value};\n",
                    self.floats(Entry::Anchor([measure; 2], [cell; 2]))
                )
            }
            Op::Noise { .. } => unreachable!("noise is a job"),
        }
    }

    fn math(&mut self, math: Math, operands: &[Id], knobs: [u32; 4], target: &str) -> String {
        let l = &Trace::default();
        let operands = [0, 1, 2]
            .map(|index| l.input(operands.get(index).map_or("0.0", |id| &self.names[id].0)));
        let (body, results) = l.finish(&[math.apply(
            l,
            operands,
            ["k.x", "k.y", "k.z", "k.w"].map(|knob| l.input(knob)),
        )]);
        let mut statement = format!("{target} = {};", results[0]);
        if !body.is_empty() {
            statement = format!("{{\n{}        {statement}\n    }}", indent(&body));
        }
        match math.knob_count() {
            0 => format!("    {statement}\n"),
            _ => format!("    k = {}; {statement}\n", self.floats(Entry::Words(knobs))),
        }
    }

    /// The loop over all stages but the last, which has no jobs.
    fn loops(&mut self) -> String {
        let (name, jobs, kernels) =
            (self.name, std::mem::take(&mut self.jobs), self.kernels.clone());
        let mut starts = HashMap::new();
        for job in &jobs {
            starts.entry(job.source).or_insert_with(|| self.push(Entry::Source(job.source)));
        }
        let first_job = self.length;
        for job in &jobs {
            let (octaves, start) = (&self.program.sources[job.source].octaves, starts[&job.source]);
            let end = start + octaves.count() * kernels[job.kernel].entries();
            self.push(Entry::Words([start as u32, end as u32, octaves.bias().to_bits(), 0]));
        }
        let first_span = self.length;
        for key in (0..self.stages.len())
            .flat_map(|stage| (0..kernels.len()).map(move |kernel| (stage, kernel)))
        {
            let start = jobs.partition_point(|job| (job.stage, job.kernel) < key);
            let end = jobs.partition_point(|job| (job.stage, job.kernel) <= key);
            self.push(Entry::Words([start as u32, end as u32, 0, 0]));
        }

        let mut text = format!("    vec2 at[{0}];\n    float noise[{0}];\n", jobs.len());
        let _ =
            writeln!(text, "    for (int stage = 0; stage < {}; stage++) {{", self.stages.len());
        for (stage, statements) in self.stages.iter().enumerate() {
            let _ = writeln!(
                text,
                "        if (stage == {stage}) {{\n{}        }}",
                indent(&indent(statements))
            );
        }
        for (index, kernel) in kernels.iter().enumerate() {
            let (span, count, entries) = (first_span + index, kernels.len(), kernel.entries());
            let arguments: String =
                (0..entries).map(|entry| format!("{name}_table(i + {entry}), ")).collect();
            let _ = write!(
                text,
                "        ivec4 jobs{index} = ivec4({name}_table({span} + stage * {count}));
        for (int job = jobs{index}.x; job < jobs{index}.y; job++) {{
            uvec4 head = {name}_table({first_job} + job);
            vec4 q = vec4(at[job], 0.0, 0.0);
            float sum = uintBitsToFloat(head.z);
            for (int i = int(head.x); i < int(head.y); i += {entries})
                sum += {name}_kernel{index}({arguments}q);
            noise[job] = sum;
        }}
"
            );
        }
        text + "    }\n"
    }
}

fn indent(lines: &str) -> String {
    lines.lines().map(|line| format!("    {line}\n")).collect()
}
