//! Reads accessors of every layout into packed floats or integers.
//!
//! An accessor's elements come from a buffer view, at any stride, or are all zero; a sparse list may then replace
//! some. Any component type can be read as floats, which is all that `KHR_mesh_quantization` asks.

use bytemuck::Pod;

use super::document::Document;
use super::schema::{Accessor, Int, Sparse};
use crate::error::{ErrorKind, Fault, Result, Within, ensure};

impl Document<'_> {
    /// The elements of an accessor that has `N` components, as floats.
    pub fn read<const N: usize>(&self, index: Int) -> Result<Vec<[f32; N]>>
    where
        [f32; N]: Pod,
    {
        Ok(bytemuck::cast_vec(self.read_flat::<f32>(index, N, None)?))
    }

    /// The components of an accessor that has `width` to an element, one after another. `kept` names the elements to
    /// read, if not all; it must be ascending and within the accessor's count.
    pub fn read_flat<T: Value>(&self, index: Int, width: usize, kept: Option<&[u32]>) -> Result<Vec<T>> {
        self.read_covering(index, width, kept, 0)
    }

    /// The same for an accessor that may rightly have `vertices` elements and no data, as a morph target's often has.
    pub fn read_covering<T: Value>(
        &self,
        index: Int,
        width: usize,
        kept: Option<&[u32]>,
        vertices: usize,
    ) -> Result<Vec<T>> {
        /// Any more zeros than this serve only to fill memory.
        const MAX_ZEROS: usize = 1 << 20;
        self.with_accessor(index, |accessor| {
            let wanted = kept.map_or(count(accessor)?, <[u32]>::len);
            // The buffer views must hold as many as this, which is checked when they are read.
            let stored =
                if accessor.buffer_view.is_some() { wanted } else { accessor.sparse.as_ref().map_or(0, |s| s.count.0) };
            if wanted > vertices && wanted.saturating_sub(stored) > MAX_ZEROS {
                return Err(Fault::new(
                    ErrorKind::Limit,
                    format_args!("it has {wanted} elements, but data for {stored}"),
                ));
            }
            self.decode(accessor, width, kept)
        })
    }

    /// The number of components in each of an accessor's elements.
    pub fn width(&self, index: Int) -> Result<usize> {
        self.with_accessor(index, |accessor| Ok(Layout::of(accessor)?.width()))
    }

    /// The number of elements that an accessor claims to have.
    pub fn count(&self, index: Int) -> Result<usize> {
        self.with_accessor(index, count)
    }

    /// What to multiply an accessor's values by to bring them between 0 and 1, if it should be normalised and is not.
    pub fn missing_scale(&self, index: Int) -> Result<f32> {
        Ok(match self.with_accessor(index, Layout::of)? {
            Layout { component: Component::U8, normalized: false, .. } => 1.0 / 255.0,
            Layout { component: Component::U16, normalized: false, .. } => 1.0 / 65535.0,
            _ => 1.0,
        })
    }

    /// Reads an attribute from Draco, which stands in for an accessor's buffer view.
    #[cfg(feature = "draco")]
    pub fn read_draco<T: Value>(
        &self,
        index: Int,
        width: usize,
        source: &crate::codecs::draco::Attribute,
    ) -> Result<Vec<T>> {
        self.with_accessor(index, |accessor| {
            ensure!(source.width == width, "its Draco data has {} components, but {width} are needed", source.width);
            let (component, normalized) = (Component::of(Int(source.component_type))?, accessor.normalized);
            let layout = Layout { component, normalized, rows: width, columns: 1 };
            let mut values = self.zeros(source.bytes.len() / layout.size(), width)?;
            T::convert(Elements { bytes: &source.bytes, stride: layout.size(), layout, kept: None }, &mut values);
            Ok(values)
        })
    }

    fn with_accessor<T>(&self, index: Int, action: impl FnOnce(&Accessor) -> Result<T>) -> Result<T> {
        action(index.of(&self.json.accessors, "accessor")?).within(|| format!("accessor {}", index.0))
    }

    fn decode<T: Value>(&self, accessor: &Accessor, width: usize, kept: Option<&[u32]>) -> Result<Vec<T>> {
        let (layout, count) = (Layout::of(accessor)?, count(accessor)?);
        ensure!(layout.width() == width, "it is a {}, but {width} components are needed", accessor.shape);
        let (mut replaced, mut elements) = (Vec::<u32>::new(), Vec::new());
        if let Some(Sparse { count: Int(changes), indices, values: source }) = &accessor.sparse {
            let scalars = Layout { component: Component::of(indices.component_type)?, rows: 1, columns: 1, ..layout };
            replaced = self.unpack(indices.buffer_view, indices.byte_offset, *changes, scalars, None)?;
            elements = self.unpack(source.buffer_view, source.byte_offset, *changes, layout, None)?;
        }
        let mut values = match accessor.buffer_view {
            Some(view) => self.unpack(view, accessor.byte_offset, count, layout, kept)?,
            None => self.zeros(kept.map_or(count, <[u32]>::len), width)?,
        };
        for (index, element) in replaced.into_iter().zip(elements.chunks_exact(width)) {
            ensure!((index as usize) < count, "sparse index {index} is past its {count} elements");
            if let Ok(position) = kept.map_or(Ok(index as usize), |kept| kept.binary_search(&index)) {
                values[position * width..][..width].copy_from_slice(element);
            }
        }
        Ok(values)
    }

    fn zeros<T: Value>(&self, count: usize, width: usize) -> Result<Vec<T>> {
        let length = count.saturating_mul(width);
        self.budget.spend_on::<T>(length)?;
        let no_memory = |()| Fault::new(ErrorKind::Limit, format_args!("there is no memory for {count} elements"));
        bytemuck::try_zeroed_vec(length).map_err(no_memory)
    }

    fn unpack<T: Value>(
        &self,
        view: Int,
        offset: Int,
        count: usize,
        layout: Layout,
        kept: Option<&[u32]>,
    ) -> Result<Vec<T>> {
        let (bytes, stride) = self.view(view)?;
        let size = layout.size();
        let stride = stride.unwrap_or(size);
        ensure!(stride >= size, "its elements have {size} bytes, but buffer view {} has a stride of {stride}", view.0);
        let Some(last) = count.checked_sub(1) else { return Ok(Vec::new()) };
        let end = last.saturating_mul(stride).saturating_add(size).saturating_add(offset.0);
        ensure!(
            end <= bytes.len(),
            "its {count} elements end at byte {end}, but buffer view {} has {} bytes",
            view.0,
            bytes.len()
        );
        let mut values = self.zeros(kept.map_or(count, <[u32]>::len), layout.width())?;
        T::convert(Elements { bytes: &bytes[offset.0..end], stride, layout, kept }, &mut values);
        Ok(values)
    }
}

fn count(accessor: &Accessor) -> Result<usize> {
    let Int(count) = accessor.count.ok_or_else(|| Fault::invalid("it has no count"))?;
    ensure!(u32::try_from(count).is_ok(), "its count, {count}, does not fit in 32 bits");
    Ok(count)
}

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: Int) -> Result<Self> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            other => return Err(Fault::invalid(format_args!("unknown component type {other}"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

/// How one element lies in memory.
#[derive(Clone, Copy)]
struct Layout {
    component: Component,
    normalized: bool,
    rows: usize,
    columns: usize,
}

impl Layout {
    fn of(accessor: &Accessor) -> Result<Self> {
        let (rows, columns) = match accessor.shape.as_str() {
            "SCALAR" => (1, 1),
            "VEC2" => (2, 1),
            "VEC3" => (3, 1),
            "VEC4" => (4, 1),
            "MAT2" => (2, 2),
            "MAT3" => (3, 3),
            "MAT4" => (4, 4),
            other => return Err(Fault::invalid(format_args!("unknown type {other:?}"))),
        };
        Ok(Self { component: Component::of(accessor.component_type)?, normalized: accessor.normalized, rows, columns })
    }

    fn width(self) -> usize {
        self.rows * self.columns
    }

    /// Each column of a matrix starts on a multiple of four bytes.
    fn column_size(self) -> usize {
        (self.rows * self.component.size()).next_multiple_of(if self.columns > 1 { 4 } else { 1 })
    }

    fn size(self) -> usize {
        self.columns * self.column_size()
    }
}

/// Elements whose bounds have been checked.
pub(super) struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    layout: Layout,
    kept: Option<&'a [u32]>,
}

impl Elements<'_> {
    fn map_into<T, const SIZE: usize>(&self, values: &mut [T], convert: impl Fn([u8; SIZE]) -> T) {
        let layout = self.layout;
        let column_size = layout.column_size();
        for (n, values) in values.chunks_exact_mut(layout.width()).enumerate() {
            let element = &self.bytes[self.kept.map_or(n, |kept| kept[n] as usize) * self.stride..];
            for (column, values) in element.chunks(column_size).zip(values.chunks_exact_mut(layout.rows)) {
                for (component, value) in column.as_chunks().0.iter().zip(values) {
                    *value = convert(*component);
                }
            }
        }
    }
}

/// What an accessor's components can be read as.
pub(super) trait Value: Pod {
    fn convert(elements: Elements<'_>, values: &mut [Self]);
}

impl Value for f32 {
    fn convert(elements: Elements<'_>, values: &mut [f32]) {
        let normalized = elements.layout.normalized;
        // A signed type has one more step below zero than above it, and that step also means -1.
        let scale = |value: f32, max: f32| if normalized { (value / max).max(-1.0) } else { value };
        match elements.layout.component {
            Component::I8 => elements.map_into(values, |b| scale(i8::from_le_bytes(b).into(), 127.0)),
            Component::U8 => elements.map_into(values, |b| scale(u8::from_le_bytes(b).into(), 255.0)),
            Component::I16 => elements.map_into(values, |b| scale(i16::from_le_bytes(b).into(), 32767.0)),
            Component::U16 => elements.map_into(values, |b| scale(u16::from_le_bytes(b).into(), 65535.0)),
            Component::U32 => elements.map_into(values, |b| scale(u32::from_le_bytes(b) as f32, u32::MAX as f32)),
            Component::F32 => elements.map_into(values, f32::from_le_bytes),
        }
    }
}

impl Value for u32 {
    fn convert(elements: Elements<'_>, values: &mut [u32]) {
        // Only unsigned types are allowed, but exporters use the others too. A negative value comes out too large to
        // index anything, so it is refused where it is used.
        match elements.layout.component {
            Component::I8 => elements.map_into(values, |b| i8::from_le_bytes(b) as u32),
            Component::U8 => elements.map_into(values, |b| u8::from_le_bytes(b).into()),
            Component::I16 => elements.map_into(values, |b| i16::from_le_bytes(b) as u32),
            Component::U16 => elements.map_into(values, |b| u16::from_le_bytes(b).into()),
            Component::U32 => elements.map_into(values, u32::from_le_bytes),
            Component::F32 => elements.map_into(values, |b| match f32::from_le_bytes(b) {
                value if value >= 0.0 && value.fract() == 0.0 => value as u32,
                _ => u32::MAX,
            }),
        }
    }
}
