//! Which line each slot has in one view: that of the latest highlight above it, or else of the nearest selection.

use rustc_hash::FxHashMap;
use scumble_scene::internal::methods::*;
use scumble_scene::internal::{CHUNK, Marked, Marking};
use scumble_scene::{Highlight, NodeId, Scene, SelectionOutline, View};
use wgpu::BufferUsages;

use crate::error::Result;
use crate::gpu::{self, GrowingBuffer, Inputs, Recorder};

/// `HIGHLIGHT` in `outline.wesl`. The rest of such a mark is the highlight's position in the view. Any other mark is one more
/// than the position of a selection's line.
const HIGHLIGHT: u32 = 1 << 31;
const MARKS_IN_ROW: u32 = 8192;

crate::shader::shared_struct! {
    struct Line = "passes::outline::outline::Line" {
        color: [f32; 4],
        width: f32,
        padding: [u32; 3],
    }
}

pub(crate) struct Selections {
    marking: Marking,
    /// The marking's numbers, as of this version of it.
    table: GrowingBuffer,
    uploaded: u64,
    texture: Option<wgpu::TextureView>,
    /// As last seen, with the scene's version.
    selected: (u64, Vec<(NodeId, SelectionOutline)>),
    highlights: Vec<Highlight>,
    /// Each distinct line of the selected nodes.
    lines: Vec<SelectionOutline>,
}

/// The lines of a view, on the GPU.
pub(super) struct Lines {
    /// Binds `lines` and `slot_marks`.
    pub(super) inputs: Inputs,
    pub(super) first_highlight: u32,
    /// A bit for each highlight that shows where it is covered, and the marks as a texture; `None` if there are none.
    pub(super) covered: Option<(u32, wgpu::TextureView)>,
    /// In logical pixels.
    pub(super) widest: f32,
}

impl Default for Selections {
    fn default() -> Self {
        let (marking, uploaded, selected, highlights, lines) = Default::default();
        Self {
            marking,
            table: GrowingBuffer::new("selections", BufferUsages::STORAGE),
            uploaded,
            texture: None,
            selected,
            highlights,
            lines,
        }
    }
}

impl Selections {
    /// `None` if nothing is outlined.
    pub(super) fn update(&mut self, recorder: &mut Recorder<'_>, scene: &Scene, view: &View) -> Result<Option<Lines>> {
        let mut has_changed = view.highlights != self.highlights;
        self.highlights.clone_from(&view.highlights);
        if self.selected.0 != scene.version() {
            let (_, old) = std::mem::replace(&mut self.selected, (scene.version(), scene.selections().collect()));
            has_changed |= old != self.selected.1;
        }
        let marks = has_changed.then(|| self.marks());
        let combine = |above: u32, own: u32| if own == 0 || above & HIGHLIGHT != 0 { above.max(own) } else { own };
        self.marking.update(scene, marks, combine);

        let is_empty = |highlight: &Highlight| highlight.nodes().is_empty() && highlight.instances().is_empty();
        if self.marking.version == 0 || (self.lines.is_empty() && self.highlights.iter().all(is_empty)) {
            return Ok(None);
        }
        let rows = ((self.marking.stamps.end() * CHUNK) as u32).div_ceil(MARKS_IN_ROW).max(1);
        let table = self.table.reserve(recorder, 4 * u64::from(rows * MARKS_IN_ROW))?;
        let record =
            |chunk: u32| -> [u32; CHUNK] { std::array::from_fn(|i| self.marking.get(chunk * CHUNK as u32 + i as u32)) };
        let stale = self.marking.stamps.since(self.uploaded).into_iter();
        recorder.write_each(table, stale.map(|chunk| (chunk, record(chunk))).collect())?;
        self.uploaded = self.marking.version;

        let shown = (0..32).zip(&self.highlights).filter(|(_, it)| it.get_show_covered() && !is_empty(it));
        let covered = Some(shown.map(|(bit, _)| 1 << bit).sum()).filter(|&mask: &u32| mask != 0).map(|mask| {
            // Some id stages have no storage binding to spare.
            let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
            let descriptor =
                gpu::describe_texture("selections", [MARKS_IN_ROW, rows], wgpu::TextureFormat::R32Uint, usage);
            self.texture.take_if(|old| old.texture().height() != rows);
            let marks = self.texture.get_or_insert_with(|| {
                recorder.gpu.device.create_texture(&descriptor).create_view(&Default::default())
            });
            let layout =
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * MARKS_IN_ROW), rows_per_image: None };
            let source = wgpu::TexelCopyBufferInfo { buffer: table, layout };
            recorder.commands.copy_buffer_to_texture(source, marks.texture().as_image_copy(), descriptor.size);
            (mask, marks.clone())
        });
        let lines = self.lines.iter().copied().chain(self.highlights.iter().map(Highlight::line));
        let lines: Vec<Line> =
            lines.map(|it| Line { color: it.color.to_array(), width: it.pixels, padding: [0; 3] }).collect();
        Ok(Some(Lines {
            inputs: Inputs::new()
                .bind("slot_marks", table)
                .bind("lines", &recorder.storage("selection lines", &lines)?),
            covered,
            first_highlight: self.lines.len() as u32,
            widest: lines.iter().map(|line| line.width).fold(0.0, f32::max),
        }))
    }

    fn marks(&mut self) -> FxHashMap<Marked, u32> {
        let (mut marks, mut numbers) = (FxHashMap::default(), FxHashMap::default());
        self.lines.clear();
        for &(node, line) in &self.selected.1 {
            let number =
                *numbers.entry((line.color.to_array().map(f32::to_bits), line.pixels.to_bits())).or_insert_with(|| {
                    self.lines.push(line);
                    self.lines.len() as u32
                });
            marks.insert((node, None), number);
        }
        for (mark, highlight) in (HIGHLIGHT..).zip(&self.highlights) {
            marks.extend(highlight.nodes().iter().map(|&node| ((node, None), mark)));
            marks.extend(highlight.instances().iter().map(|&(node, index)| ((node, Some(index)), mark)));
        }
        marks
    }
}
