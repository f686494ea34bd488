//! Sorts pairs of a key and a value on the GPU, each item's apart from the others'. `sort.wgsl` describes a step.

use wgpu::{BufferUsages, ShaderStages};

use crate::error::Result;
use crate::gpu::{self, Binding, Recorder, wgsl};

/// The distance between the uniforms of two steps, which every device can bind.
const STRIDE: u64 = 256;

/// The bytes that this many pairs take.
pub(super) fn size(count: u32) -> u64 {
    8 * u64::from(count)
}

/// The buffer to put the pairs in, and a spare.
pub(super) fn buffers(recorder: &mut Recorder<'_>, count: u32) -> Result<[wgpu::Buffer; 2]> {
    let mut buffer = |number| recorder.numbered_scratch("sorted particles", number, size(count), BufferUsages::STORAGE);
    Ok([buffer(0)?, buffer(1)?])
}

/// Sorts the lists that begin at `starts`, and returns the buffer that holds the result until the next sort.
pub(super) fn sort(
    recorder: &mut Recorder<'_>,
    mut buffers: [wgpu::Buffer; 2],
    starts: &[u32],
    count: u32,
) -> Result<wgpu::Buffer> {
    let bounds = [starts, &[count]].concat();
    let longest = bounds.windows(2).map(|list| list[1] - list[0]).max().unwrap_or(1);
    let mut uniforms = vec![[0; STRIDE as usize / 4]; longest.next_power_of_two().ilog2() as usize];
    for (step, uniform) in uniforms.iter_mut().enumerate() {
        uniform[..2].copy_from_slice(&[1 << step, starts.len() as u32]);
    }
    let steps = recorder.scratch("sorting steps", 32 * STRIDE, BufferUsages::UNIFORM)?;
    let lists = recorder.scratch("sorted lists", size_of_val(&bounds[..]) as u64, BufferUsages::STORAGE)?;
    recorder.write(&steps, 0, &uniforms)?;
    recorder.write(&lists, 0, &bounds)?;

    let mut groups = Vec::new();
    for step in 0..uniforms.len() as u64 {
        groups.push(recorder.gpu.bind(&[
            Binding::uniform(0, ShaderStages::COMPUTE, &steps).bytes(step * STRIDE..(step + 1) * STRIDE),
            Binding::read(1, ShaderStages::COMPUTE, &lists),
            Binding::read(2, ShaderStages::COMPUTE, &buffers[0]),
            Binding::write(3, ShaderStages::COMPUTE, &buffers[1]),
        ]));
        buffers.reverse();
    }
    if let Some(first) = groups.first() {
        let pipeline = recorder.gpu.compute_pipeline(&[gpu::COMMON, wgsl!("sort.wgsl")], "merge_runs", &[first])?;
        let mut pass = recorder.compute_pass("sort marks", &[]);
        for bindings in &groups {
            pass.set_bind_group(0, &bindings.group, &[]);
            gpu::dispatch(&mut pass, &pipeline, count.div_ceil(256));
        }
    }
    let [sorted, _] = buffers;
    Ok(sorted)
}
