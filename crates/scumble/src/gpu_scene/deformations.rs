//! The joint matrices, morph weights and bounds of each deformed node.
//!
//! Headers come first, at places that depend only on the scene's structure, so draws can keep referring to them.

use scumble_scene::internal::{Deformation, Posed, Revision};

use super::rows::{ROW, Row, floats, vector_and};
use crate::error::Result;
use crate::gpu::{GrowingBuffer, Recorder};

const HEADER_ROWS: usize = 3;

pub(super) struct Deformations {
    pub(super) buffer: GrowingBuffer,
    /// The row at which each one's body starts, and last the end of the table.
    starts: Vec<usize>,
    seen: Revision,
}

impl Default for Deformations {
    fn default() -> Self {
        let buffer = GrowingBuffer::windowed("joints", wgpu::BufferUsages::empty());
        Self { buffer, starts: Vec::new(), seen: Revision::default() }
    }
}

fn body_rows(deformation: &Deformation) -> usize {
    3 * (deformation.joints.len() + 1) + deformation.weights.len()
}

/// Appends a deformation's header and its body, which will start at row `start`.
fn append(deformation: &Deformation, start: usize, headers: &mut Vec<Row>, bodies: &mut Vec<Row>) {
    let end = bodies.len() + body_rows(deformation);
    for joint in deformation.joints.iter().chain([&deformation.frame_from_node]) {
        let row = |i: usize| floats(joint.matrix3.row(i).extend(joint.translation[i]).as_vec4());
        bodies.extend([row(0), row(1), row(2)]);
    }
    let active = || (0..).zip(&deformation.weights).filter(|&(_, &weight)| weight != 0.0);
    bodies.extend(active().map(|(target, weight)| [target, weight.to_bits(), 0, 0]));
    bodies.resize(end, Row::default());

    let (bounds, joints) = (deformation.bounds, deformation.joints.len());
    headers.push(vector_and(bounds.center().as_vec3(), 0));
    headers.push(vector_and(bounds.size().as_vec3() / 2.0, 0));
    headers.push([start, joints, start + 3 * (joints + 1), active().count()].map(|value| value as u32));
}

impl Deformations {
    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, posed: &Posed<'_>) -> Result<()> {
        if posed.revision() == self.seen && !self.starts.is_empty() {
            return Ok(());
        }
        let all = posed.deformations();
        let mut starts = vec![HEADER_ROWS * all.len()];
        for deformation in all {
            starts.push(starts[starts.len() - 1] + body_rows(deformation));
        }
        let buffer = self.buffer.reserve(recorder, starts[all.len()] as u64 * ROW)?;
        let settled = if starts == self.starts { posed.revision().settled_since(&self.seen) } else { 0 };
        let stale: Vec<usize> = (0..all.len()).filter(|&i| all[i].stamp > settled).collect();
        for run in stale.chunk_by(|a, b| a + 1 == *b) {
            let (mut headers, mut bodies) = (Vec::new(), Vec::new());
            run.iter().for_each(|&i| append(&all[i], starts[i], &mut headers, &mut bodies));
            recorder.write(buffer, (HEADER_ROWS * run[0]) as u64 * ROW, &headers)?;
            recorder.write(buffer, starts[run[0]] as u64 * ROW, &bodies)?;
        }
        (self.starts, self.seen) = (starts, posed.revision());
        Ok(())
    }
}
