//! The host's encoder, behind a queue that lets a recording run ahead of its pipelines.
//!
//! A driver may take seconds over the pipelines of a first frame. So once a recording has asked for one that is not built, its
//! commands wait here while it goes on to ask for the rest, and all are built at the same time. Otherwise they go straight through.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use wgpu::TexelCopyTextureInfoBase as Texels;

use super::builders::Builders;
use super::program::{Pipeline, Program};
use crate::error::Result;

type Command = Box<dyn FnOnce(&mut wgpu::CommandEncoder)>;
type PassCommand = Box<dyn FnOnce(&mut OpenPass<'_>)>;

pub(crate) struct Commands<'a> {
    pub(super) encoder: &'a mut wgpu::CommandEncoder,
    builders: Builders,
    waiting: Vec<Command>,
    may_wait: bool,
    /// Whether some were dropped, because a pipeline could not be built.
    pub(super) are_incomplete: bool,
}

impl<'a> Commands<'a> {
    pub(super) fn new(encoder: &'a mut wgpu::CommandEncoder) -> Self {
        Self { encoder, builders: Builders::default(), waiting: Vec::new(), may_wait: true, are_incomplete: false }
    }

    /// Has a pipeline built before any later command is recorded.
    pub(super) fn need(&mut self, program: &Arc<Program>) -> Result<()> {
        if self.may_wait && !program.is_built() && program.may_be_built_aside() {
            self.builders.start(program);
            return Ok(());
        }
        program.pipeline().map(drop)
    }

    /// Waits for the pipelines, and records what has waited for them. No later command waits.
    pub(crate) fn catch_up(&mut self) -> Result<()> {
        self.may_wait = false;
        let waiting = std::mem::take(&mut self.waiting);
        self.builders.finish().inspect_err(|_| self.are_incomplete = true)?;
        waiting.into_iter().for_each(|command| command(self.encoder));
        Ok(())
    }

    pub(super) fn record(&mut self, command: impl FnOnce(&mut wgpu::CommandEncoder) + 'static) {
        if self.builders.are_idle() { command(self.encoder) } else { self.waiting.push(Box::new(command)) }
    }

    pub(crate) fn clear_buffer(&mut self, buffer: &wgpu::Buffer, offset: u64, size: Option<u64>) {
        let buffer = buffer.clone();
        self.record(move |encoder| encoder.clear_buffer(&buffer, offset, size));
    }

    pub(crate) fn copy_buffer_to_buffer(
        &mut self,
        from: &wgpu::Buffer,
        start: u64,
        to: &wgpu::Buffer,
        at: u64,
        size: u64,
    ) {
        let (from, to) = (from.clone(), to.clone());
        self.record(move |encoder| encoder.copy_buffer_to_buffer(&from, start, &to, at, size));
    }

    pub(crate) fn copy_buffer_to_texture(
        &mut self,
        from: wgpu::TexelCopyBufferInfo<'_>,
        to: wgpu::TexelCopyTextureInfo<'_>,
        size: wgpu::Extent3d,
    ) {
        let (buffer, layout, to) = (from.buffer.clone(), from.layout, with_texture(&to, to.texture.clone()));
        self.record(move |encoder| {
            encoder.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                with_texture(&to, &to.texture),
                size,
            );
        });
    }

    pub(crate) fn copy_texture_to_texture(
        &mut self,
        from: wgpu::TexelCopyTextureInfo<'_>,
        to: wgpu::TexelCopyTextureInfo<'_>,
        size: wgpu::Extent3d,
    ) {
        let (from, to) = (with_texture(&from, from.texture.clone()), with_texture(&to, to.texture.clone()));
        self.record(move |encoder| {
            encoder.copy_texture_to_texture(with_texture(&from, &from.texture), with_texture(&to, &to.texture), size)
        });
    }

    /// The pass that `begin` starts.
    pub(super) fn render_pass(
        &mut self,
        begin: impl FnOnce(&mut wgpu::CommandEncoder) -> wgpu::RenderPass<'_> + 'static,
    ) -> RenderPass<'_> {
        if self.builders.are_idle() {
            return RenderPass(State::Open(OpenPass::new(begin(self.encoder))));
        }
        let commands = Rc::<RefCell<Vec<PassCommand>>>::default();
        let later = commands.clone();
        self.record(move |encoder| {
            let mut pass = OpenPass::new(begin(encoder));
            later.take().into_iter().for_each(|command| command(&mut pass));
        });
        RenderPass(State::Waiting(commands))
    }
}

/// One end of a copy, with another handle to its texture.
fn with_texture<T, U>(info: &Texels<T>, texture: U) -> Texels<U> {
    Texels { texture, mip_level: info.mip_level, origin: info.origin, aspect: info.aspect }
}

struct OpenPass<'a> {
    pass: wgpu::RenderPass<'a>,
    /// A pass that was open before a pipeline was asked for finds out late that it cannot be built, and then leaves out its draws.
    can_draw: bool,
}

impl<'a> OpenPass<'a> {
    fn new(pass: wgpu::RenderPass<'a>) -> Self {
        Self { pass, can_draw: false }
    }
}

#[allow(clippy::large_enum_variant, reason = "the large one is the usual one")]
enum State<'a> {
    Open(OpenPass<'a>),
    Waiting(Rc<RefCell<Vec<PassCommand>>>),
}

/// Its methods are those of wgpu's.
pub(crate) struct RenderPass<'a>(State<'a>);

impl<'a> RenderPass<'a> {
    fn record(&mut self, command: impl FnOnce(&mut OpenPass<'_>) + 'static) {
        match &mut self.0 {
            State::Open(open) => command(open),
            State::Waiting(commands) => commands.borrow_mut().push(Box::new(command)),
        }
    }

    /// wgpu's own pass, if this one began after the commands had [caught up](Commands::catch_up).
    pub(crate) fn for_host(&mut self) -> Option<&mut wgpu::RenderPass<'a>> {
        if let State::Open(open) = &mut self.0 { Some(&mut open.pass) } else { None }
    }

    pub(crate) fn forget_lifetime(self) -> RenderPass<'static> {
        RenderPass(match self.0 {
            State::Open(OpenPass { pass, can_draw }) => {
                State::Open(OpenPass { pass: pass.forget_lifetime(), can_draw })
            }
            State::Waiting(commands) => State::Waiting(commands),
        })
    }

    pub(super) fn set_pipeline(&mut self, program: Arc<Program>, groups: Arc<[wgpu::BindGroup]>) {
        self.record(move |open| {
            let Ok(Pipeline::Render(pipeline)) = program.pipeline() else { return open.can_draw = false };
            open.can_draw = true;
            open.pass.set_pipeline(pipeline);
            for (index, group) in (0..).zip(groups.iter()) {
                open.pass.set_bind_group(index, group, &[]);
            }
        });
    }

    /// They are of 32 bits, from this byte on.
    pub(crate) fn set_indices(&mut self, buffer: &wgpu::Buffer, start: u64) {
        let buffer = buffer.clone();
        self.record(move |open| open.pass.set_index_buffer(buffer.slice(start..), wgpu::IndexFormat::Uint32));
    }

    pub(crate) fn set_vertices(&mut self, buffer: &wgpu::Buffer) {
        let buffer = buffer.clone();
        self.record(move |open| open.pass.set_vertex_buffer(0, buffer.slice(..)));
    }

    /// It is at the top left corner, and has all depths.
    pub(crate) fn set_viewport(&mut self, [width, height]: [u32; 2]) {
        self.record(move |open| open.pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, 1.0));
    }

    pub(crate) fn set_scissor_rect(&mut self, x: u32, y: u32, width: u32, height: u32) {
        self.record(move |open| open.pass.set_scissor_rect(x, y, width, height));
    }

    pub(crate) fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>) {
        self.record(move |open| {
            if open.can_draw {
                open.pass.draw(vertices, instances);
            }
        });
    }

    pub(crate) fn draw_indexed(&mut self, indices: Range<u32>, instances: Range<u32>) {
        self.record(move |open| {
            if open.can_draw {
                open.pass.draw_indexed(indices, 0, instances);
            }
        });
    }
}
